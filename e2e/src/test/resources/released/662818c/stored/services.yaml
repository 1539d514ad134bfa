apiVersion: v1
items:
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"adopted","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:loadBalancer:
            f:ingress: {}
      manager: kubectl-patch
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:21Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.20.17"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:31Z"
    name: adopted
    namespace: default
    resourceVersion: "613"
    uid: 1f466281-74c5-4581-97df-aa9a2a156335
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.236.245
    clusterIPs:
    - 10.96.236.245
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 30706
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:26Z"
      message: Assigned 198.18.20.17 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:26Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.20.17
    - lastTransitionTime: "2026-12-31T02:34:26Z"
      message: 198.18.20.17:80 (TCP) -> pod port 8080; NodePort 30706 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    - lastTransitionTime: "2026-12-31T02:34:31Z"
      message: 198.18.20.17 is announced from node node1 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    loadBalancer:
      ingress:
      - ip: 198.18.20.17
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/balance: least-connections
      fairlead.io/max-concurrency: "50"
      fairlead.io/queue-timeout: 30s
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/balance":"least-connections","fairlead.io/max-concurrency":"50","fairlead.io/queue-timeout":"30s"},"name":"balanced","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:14Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/balance: {}
            f:fairlead.io/max-concurrency: {}
            f:fairlead.io/queue-timeout: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:14Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.20.2"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Balanced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:58Z"
    name: balanced
    namespace: default
    resourceVersion: "852"
    uid: 4af5b14e-ac49-43c3-bd99-d9fd56597c66
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.174.82
    clusterIPs:
    - 10.96.174.82
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 32739
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: Assigned 198.18.20.2 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.20.2
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: 198.18.20.2 is announced from node node1 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:58Z"
      message: 'Traffic goes through the balancer: least-connections, at most 50 at
        once per pod.'
      reason: Balanced
      status: "True"
      type: fairlead.io/Balanced
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: 198.18.20.2:80 (TCP) -> pod port 8080; NodePort 32739 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.20.2
        ipMode: Proxy
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/addresses: 198.18.20.19
    creationTimestamp: "2026-12-31T02:34:39Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/addresses: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
            k:{"port":80,"protocol":"UDP"}:
              .: {}
              f:name: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: fabric8-kubernetes-client
      operation: Update
      time: "2026-12-31T02:34:39Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.20.19"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:39Z"
    name: blocked
    namespace: default
    resourceVersion: "765"
    uid: 59f5604a-413b-41ce-a19a-e4fb099fa3cd
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.190.33
    clusterIPs:
    - 10.96.190.33
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: tcp
      nodePort: 30840
      port: 80
      protocol: TCP
      targetPort: 8080
    - name: udp
      nodePort: 30840
      port: 80
      protocol: UDP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:39Z"
      message: Assigned 198.18.20.19 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:39Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.20.19
    - lastTransitionTime: "2026-12-31T02:34:39Z"
      message: Another machine (02:68:48:16:c7:02) answers for 198.18.20.19, so no
        node announces it. Move that machine or the Service to another address, and
        keep the pool outside the DHCP range.
      reason: AddressConflict
      status: "False"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:39Z"
      message: 198.18.20.19:80 (TCP) -> pod port 8080; NodePort 30840 is open on every
        node, chosen by Kubernetes, and the address does not need it. 198.18.20.19:80
        (UDP) -> pod port 8080; NodePort 30840 is open on every node, chosen by Kubernetes,
        and the address does not need it. Set allocateLoadBalancerNodePorts to false
        to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.20.19
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"dual-stack","namespace":"default"},"spec":{"ipFamilyPolicy":"RequireDualStack","loadBalancerClass":"fairlead.io/l2","ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:14Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ipFamilyPolicy: {}
          f:loadBalancerClass: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:14Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.20.1"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"assigned.fairlead.io/fd00-18-0-0-0-0-20-1"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:30Z"
    name: dual-stack
    namespace: default
    resourceVersion: "596"
    uid: 19e83f20-3856-4db1-b0bd-7419963e2cc8
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.44.218
    clusterIPs:
    - 10.96.44.218
    - fd00:96::1ca0
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    - IPv6
    ipFamilyPolicy: RequireDualStack
    loadBalancerClass: fairlead.io/l2
    ports:
    - nodePort: 32705
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: Assigned 198.18.20.1 from pool lan. Assigned fd00:18::20:1 from pool
        lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.20.1
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/fd00-18-0-0-0-0-20-1
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: 198.18.20.1 is announced from node node2 on interface eth0. fd00:18::20:1
        is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: 198.18.20.1:80 and [fd00:18::20:1]:80 (TCP) -> pod port 8080; NodePort
        32705 is open on every node, chosen by Kubernetes, and the address does not
        need it. Set allocateLoadBalancerNodePorts to false to close those that are
        not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.20.1
        ipMode: VIP
      - ip: fd00:18::20:1
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/pool: ecmp
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/pool":"ecmp"},"name":"ecmp","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:20Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/pool: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:20Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/203.0.113.1"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:34Z"
    name: ecmp
    namespace: default
    resourceVersion: "659"
    uid: f92fd942-5f13-4d31-b8d6-243c14b5e4e7
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.69.198
    clusterIPs:
    - 10.96.69.198
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 31986
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:27Z"
      message: Assigned 203.0.113.1 from pool ecmp.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:27Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/203.0.113.1
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: 203.0.113.1 is advertised by BGP to router.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:27Z"
      message: 203.0.113.1:80 (TCP) -> pod port 8080; NodePort 31986 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 203.0.113.1
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"metallb.io/ip-allocated-from-pool":"old"},"name":"from-metallb","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
      metallb.io/ip-allocated-from-pool: old
    creationTimestamp: "2026-12-31T02:34:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
            f:metallb.io/ip-allocated-from-pool: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:loadBalancer:
            f:ingress: {}
      manager: kubectl-patch
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:21Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:28Z"
    name: from-metallb
    namespace: default
    resourceVersion: "562"
    uid: 19dbabcb-0217-45bd-bc4f-0950a2d7b64c
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.186.181
    clusterIPs:
    - 10.96.186.181
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 30724
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:26Z"
      message: MetalLB gave this Service 198.18.26.1, which is in no valid IPAddressPool.
        Add it to one to keep it, or remove the annotation ip-allocated-from-pool
        to get a new address.
      reason: AddressOutsidePools
      status: "False"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:26Z"
      message: 198.18.26.1:80 (TCP) -> pod port 8080; NodePort 30724 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.26.1
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/hostname: printer
      fairlead.io/pool: leased
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/hostname":"printer","fairlead.io/pool":"leased"},"name":"leased","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:20Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/hostname: {}
            f:fairlead.io/pool: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:20Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.5.69"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"leased.fairlead.io/198.18.5.69"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:35:27Z"
    name: leased
    namespace: default
    resourceVersion: "990"
    uid: 0677c7ef-9aa1-4829-a39a-8b3f7e07e7aa
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.6.48
    clusterIPs:
    - 10.96.6.48
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 30510
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:35Z"
      message: Assigned 198.18.5.69 from pool leased. It is leased from the DHCP server
        198.18.0.60 until 2026-12-31T02:45:27Z, for the MAC 7e:47:35:65:db:81 and
        the name printer.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:35Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.5.69
    - lastTransitionTime: "2026-12-31T02:34:35Z"
      message: This address is a DHCP server's to take back.
      reason: Assigned
      status: "True"
      type: leased.fairlead.io/198.18.5.69
    - lastTransitionTime: "2026-12-31T02:34:35Z"
      message: 198.18.5.69 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:35Z"
      message: 198.18.5.69:80 (TCP) -> pod port 8080; NodePort 30510 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.5.69
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/sharing-key: alone
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/sharing-key":"alone"},"name":"local-without-pods","namespace":"default"},"spec":{"externalTrafficPolicy":"Local","ports":[{"port":80,"targetPort":8080}],"selector":{"app":"absent"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/sharing-key: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.20.3"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:32Z"
    name: local-without-pods
    namespace: default
    resourceVersion: "628"
    uid: d38b97de-9c71-4dbd-8522-e97173dcd2aa
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.38.173
    clusterIPs:
    - 10.96.38.173
    externalTrafficPolicy: Local
    healthCheckNodePort: 30306
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 32481
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: absent
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: Assigned 198.18.20.3 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.20.3
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: externalTrafficPolicy is Local, and no node that may announce 198.18.20.3
        has a ready pod. Check the Service's selector and its pods' readiness.
      reason: NoLocalEndpoints
      status: "False"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: 198.18.20.3:80 (TCP) -> pod port 8080; NodePort 32481 is open on every
        node, chosen by Kubernetes, and the address does not need it. NodePort 30306
        is kube-proxy's health check. Set allocateLoadBalancerNodePorts to false to
        close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.20.3
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/addresses: 198.18.20.18
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/addresses":"198.18.20.18"},"name":"node-conflict","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/addresses: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.20.18"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:32Z"
    name: node-conflict
    namespace: default
    resourceVersion: "619"
    uid: cccde825-4e6d-4d06-acaa-b3739ad9e633
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.173.118
    clusterIPs:
    - 10.96.173.118
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 30574
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: Assigned 198.18.20.18 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.20.18
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: Something else on node node3 (d6:b6:f3:ca:c2:06) answers for 198.18.20.18.
        If kube-proxy runs in IPVS mode, set ipvs.strictARP to true in its configuration;
        otherwise stop MetalLB's speaker there, or remove the address from that node.
      reason: AddressConflict
      status: "False"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: 198.18.20.18:80 (TCP) -> pod port 8080; NodePort 30574 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.20.18
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/pool: deleted
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/pool":"deleted"},"name":"outside-pools","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/pool: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.25.1"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:37Z"
    name: outside-pools
    namespace: default
    resourceVersion: "706"
    uid: 0cf7ba71-1e36-477a-aa98-e8ba61983459
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.159.69
    clusterIPs:
    - 10.96.159.69
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 32603
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: Assigned 198.18.25.1, which is now outside the pools. It is kept; add
        it to a pool again, or move the Service with the annotation fairlead.io/pool.
      reason: AssignedOutsidePools
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.25.1
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: 198.18.25.1 is announced from node node1 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: 198.18.25.1:80 (TCP) -> pod port 8080; NodePort 32603 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.25.1
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/node: node2
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/node":"node2"},"name":"pinned","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/node: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.20.4"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:32Z"
    name: pinned
    namespace: default
    resourceVersion: "630"
    uid: 9e43b550-8c38-40d7-bc81-fa7bf2479d94
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.142.201
    clusterIPs:
    - 10.96.142.201
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 32545
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: Assigned 198.18.20.4 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.20.4
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: 198.18.20.4 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: 198.18.20.4:80 (TCP) -> pod port 8080; NodePort 32545 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.20.4
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"plain","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:14Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:14Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.20.5"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:32Z"
    name: plain
    namespace: default
    resourceVersion: "636"
    uid: d4f27249-ccf1-4547-a135-58f307210fb6
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.174.8
    clusterIPs:
    - 10.96.174.8
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 31282
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: Assigned 198.18.20.5 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.20.5
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: 198.18.20.5 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: 198.18.20.5:80 (TCP) -> pod port 8080; NodePort 31282 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.20.5
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/node-ports-moved: "30010"
      fairlead.io/pool: routed
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/pool":"routed"},"name":"ports-moved","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/pool: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.23.1"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:34Z"
    name: ports-moved
    namespace: default
    resourceVersion: "667"
    uid: 65b59bdd-5561-4e86-930e-3403c2dd1c34
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.229.100
    clusterIPs:
    - 10.96.229.100
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 30010
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: Assigned 198.18.23.1 from pool routed.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.23.1
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: Pool routed has announce false, so no node answers for 198.18.23.1.
      reason: AnnouncementOff
      status: "False"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: 198.18.23.1:80 (TCP) -> pod port 8080; NodePort 30010 is open on every
        node, chosen by Fairlead from the pool's range, and the address does not need
        it. Set allocateLoadBalancerNodePorts to false to close those that are not
        pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.23.1
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/node-ports-released: "true"
      fairlead.io/pool: closed
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/pool":"closed"},"name":"ports-released","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/pool: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.22.1"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:35Z"
    name: ports-released
    namespace: default
    resourceVersion: "672"
    uid: 476cdb9b-eec1-40cc-bbc9-459de2270fe7
  spec:
    allocateLoadBalancerNodePorts: false
    clusterIP: 10.96.45.95
    clusterIPs:
    - 10.96.45.95
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: Assigned 198.18.22.1 from pool closed.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.22.1
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: 198.18.22.1 is announced from node node1 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: 198.18.22.1:80 (TCP) -> pod port 8080; no NodePort is open, and the
        address needs none. The pool's policy is Release.
      reason: NodePortsReleased
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.22.1
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/proxy-protocol: v2
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/proxy-protocol":"v2"},"name":"proxy-protocol","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/proxy-protocol: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.20.6"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Balanced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:35:01Z"
    name: proxy-protocol
    namespace: default
    resourceVersion: "872"
    uid: 5a8b663d-3e9a-499e-95ba-2627ed6c9d09
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.132.118
    clusterIPs:
    - 10.96.132.118
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 32143
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: Assigned 198.18.20.6 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.20.6
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: 198.18.20.6 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:35:01Z"
      message: 'Traffic goes through the balancer: round-robin.'
      reason: Balanced
      status: "True"
      type: fairlead.io/Balanced
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: 198.18.20.6:80 (TCP) -> pod port 8080; NodePort 32143 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.20.6
        ipMode: Proxy
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/pool: absent
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/pool":"absent"},"name":"refused","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/pool: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:29Z"
    name: refused
    namespace: default
    resourceVersion: "577"
    uid: de7cc5f8-4be8-4263-aec4-b8ba7c807955
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.179.190
    clusterIPs:
    - 10.96.179.190
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 30783
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:29Z"
      message: There is no IPAddressPool named "absent". Create it, or correct the
        annotation fairlead.io/pool.
      reason: PoolNotFound
      status: "False"
      type: fairlead.io/AddressAssigned
    loadBalancer: {}
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/pool: edge
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/pool":"edge"},"labels":{"zone":"edge"},"name":"roaming","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:14Z"
    labels:
      zone: edge
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/pool: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
          f:labels:
            .: {}
            f:zone: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:14Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.21.1"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:34Z"
    name: roaming
    namespace: default
    resourceVersion: "664"
    uid: e2d94cb1-fdf9-4f76-81bb-34c9c1f698f1
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.150.170
    clusterIPs:
    - 10.96.150.170
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 32340
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: Assigned 198.18.21.1 from pool edge.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.21.1
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: 198.18.21.1 is announced from node node1 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: 198.18.21.1:80 (TCP) -> pod port 8080; NodePort 32340 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.21.1
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/addresses: 198.18.20.20
      fairlead.io/sharing-key: both
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/addresses":"198.18.20.20","fairlead.io/sharing-key":"both"},"name":"shared-a","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:14Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/addresses: {}
            f:fairlead.io/sharing-key: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:14Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.20.20"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:34Z"
    name: shared-a
    namespace: default
    resourceVersion: "658"
    uid: d4d9de42-5e61-412b-8cbe-6c5a76d48997
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.108.152
    clusterIPs:
    - 10.96.108.152
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 32221
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: Assigned 198.18.20.20 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.20.20
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: 198.18.20.20 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: 198.18.20.20:80 (TCP) -> pod port 8080; NodePort 32221 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.20.20
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/addresses: 198.18.20.20
      fairlead.io/sharing-key: both
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/addresses":"198.18.20.20","fairlead.io/sharing-key":"both"},"name":"shared-b","namespace":"default"},"spec":{"ports":[{"port":81,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:14Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/addresses: {}
            f:fairlead.io/sharing-key: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":81,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:14Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/198.18.20.20"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:34Z"
    name: shared-b
    namespace: default
    resourceVersion: "668"
    uid: c13fa336-3244-4692-a0f0-ead883c9f885
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.66.172
    clusterIPs:
    - 10.96.66.172
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 31594
      port: 81
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: Assigned 198.18.20.20 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/198.18.20.20
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: 198.18.20.20 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: 198.18.20.20:81 (TCP) -> pod port 8080; NodePort 31594 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.20.20
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/pool: single-node
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/pool":"single-node"},"name":"single-node","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:20Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/pool: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:ports:
            .: {}
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:20Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/203.0.113.129"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/Announced"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:34Z"
    name: single-node
    namespace: default
    resourceVersion: "657"
    uid: 8af26e4a-5708-43fe-aa96-a4133c943e13
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.104.237
    clusterIPs:
    - 10.96.104.237
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 31817
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: Assigned 203.0.113.129 from pool single-node.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/203.0.113.129
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: 203.0.113.129:80 (TCP) -> pod port 8080; NodePort 31817 is open on
        every node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: 203.0.113.129 is advertised by BGP to router. Its traffic enters through
        node node1.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    loadBalancer:
      ingress:
      - ip: 203.0.113.129
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"tunnelled","namespace":"default"},"spec":{"loadBalancerClass":"fairlead.io/tunnel","ports":[{"port":8100,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-31T02:34:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          f:allocateLoadBalancerNodePorts: {}
          f:externalTrafficPolicy: {}
          f:internalTrafficPolicy: {}
          f:loadBalancerClass: {}
          f:ports:
            .: {}
            k:{"port":8100,"protocol":"TCP"}:
              .: {}
              f:port: {}
              f:protocol: {}
              f:targetPort: {}
          f:selector: {}
          f:sessionAffinity: {}
          f:type: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"assigned.fairlead.io/127.0.0.1"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/AddressAssigned"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"fairlead.io/NodePortsReady"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"tunnel-host.fairlead.io/laptop"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"tunnel-run.fairlead.io/da6c7af19c40cd78"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
            k:{"type":"tunnel-via.fairlead.io/node-ports"}:
              .: {}
              f:lastTransitionTime: {}
              f:message: {}
              f:reason: {}
              f:status: {}
              f:type: {}
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:35:09Z"
    name: tunnelled
    namespace: default
    resourceVersion: "902"
    uid: 14f97699-4d9a-44ac-9375-39462dbdc5b5
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.245.53
    clusterIPs:
    - 10.96.245.53
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    loadBalancerClass: fairlead.io/tunnel
    ports:
    - nodePort: 32112
      port: 8100
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:35:09Z"
      message: Listening on 127.0.0.1:8100, and reaching the pods through NodePorts.
        (fairlead tunnel on laptop)
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-31T02:35:09Z"
      message: The machine whose tunnel wrote this status.
      reason: Assigned
      status: "True"
      type: tunnel-host.fairlead.io/laptop
    - lastTransitionTime: "2026-12-31T02:35:09Z"
      message: The run of that tunnel.
      reason: Assigned
      status: "True"
      type: tunnel-run.fairlead.io/da6c7af19c40cd78
    - lastTransitionTime: "2026-12-31T02:35:09Z"
      message: Its way to the pods.
      reason: Assigned
      status: "True"
      type: tunnel-via.fairlead.io/node-ports
    - lastTransitionTime: "2026-12-31T02:35:09Z"
      message: Fairlead gave this address.
      reason: Assigned
      status: "True"
      type: assigned.fairlead.io/127.0.0.1
    - lastTransitionTime: "2026-12-31T02:35:09Z"
      message: 127.0.0.1:8100 (TCP) -> pod port 8080; NodePort 32112 is open on every
        node, chosen by Kubernetes, and the address needs it.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 127.0.0.1
        ipMode: Proxy
kind: List
metadata:
  resourceVersion: ""
