apiVersion: v1
items:
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"adopted","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:loadBalancer:
            f:ingress: {}
      manager: kubectl-patch
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:28Z"
    name: adopted
    namespace: default
    resourceVersion: "1138"
    uid: fdc0c4eb-7720-470f-ab75-cfe4d53853e8
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.234.52
    clusterIPs:
    - 10.96.234.52
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 31483
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:26Z"
      message: Assigned 198.18.20.17 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:26Z"
      message: 198.18.20.17:80 (TCP) -> pod port 8080; NodePort 31483 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    - lastTransitionTime: "2026-12-26T12:32:28Z"
      message: 198.18.20.17 is announced from node node2 on interface eth0.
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
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:47Z"
    name: balanced
    namespace: default
    resourceVersion: "1286"
    uid: 169a6576-30d2-4842-bad8-4f8c3d27e402
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.91.54
    clusterIPs:
    - 10.96.91.54
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 30219
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: Assigned 198.18.20.2 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.20.2 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:47Z"
      message: 'Traffic goes through the balancer: least-connections, at most 50 at
        once per pod.'
      reason: Balanced
      status: "True"
      type: fairlead.io/Balanced
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.20.2:80 (TCP) -> pod port 8080; NodePort 30219 is open on every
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
    creationTimestamp: "2026-12-26T12:32:31Z"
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
      time: "2026-12-26T12:32:31Z"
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
      time: "2026-12-26T12:32:31Z"
    name: blocked
    namespace: default
    resourceVersion: "1195"
    uid: fcaf0a5c-6a4a-4076-bfea-d52dc7628ab2
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.116.246
    clusterIPs:
    - 10.96.116.246
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - name: tcp
      nodePort: 31867
      port: 80
      protocol: TCP
      targetPort: 8080
    - name: udp
      nodePort: 31867
      port: 80
      protocol: UDP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:31Z"
      message: Assigned 198.18.20.19 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:31Z"
      message: Another machine (3a:09:01:b4:35:e5) answers for 198.18.20.19, so no
        node announces it. Move that machine or the Service to another address, and
        keep the pool outside the DHCP range.
      reason: AddressConflict
      status: "False"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:31Z"
      message: 198.18.20.19:80 (TCP) -> pod port 8080; NodePort 31867 is open on every
        node, chosen by Kubernetes, and the address does not need it. 198.18.20.19:80
        (UDP) -> pod port 8080; NodePort 31867 is open on every node, chosen by Kubernetes,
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
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:30Z"
    name: dual-stack
    namespace: default
    resourceVersion: "1168"
    uid: f9e36919-b33a-4815-89a4-bbeee207711f
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.239.179
    clusterIPs:
    - 10.96.239.179
    - fd00:96::5876
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    - IPv6
    ipFamilyPolicy: RequireDualStack
    loadBalancerClass: fairlead.io/l2
    ports:
    - nodePort: 31800
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: Assigned 198.18.20.1 from pool lan. Assigned fd00:18::20:1 from pool
        lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: 198.18.20.1 is announced from node node1 on interface eth0. fd00:18::20:1
        is announced from node node1 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: 198.18.20.1:80 and [fd00:18::20:1]:80 (TCP) -> pod port 8080; NodePort
        31800 is open on every node, chosen by Kubernetes, and the address does not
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
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"metallb.io/ip-allocated-from-pool":"old"},"name":"from-metallb","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
      metallb.io/ip-allocated-from-pool: old
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:loadBalancer:
            f:ingress: {}
      manager: kubectl-patch
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:22Z"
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
      time: "2026-12-26T12:32:27Z"
    name: from-metallb
    namespace: default
    resourceVersion: "1092"
    uid: 7cedc752-b3ae-4e0e-bfe8-1dec6f41995d
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.216.231
    clusterIPs:
    - 10.96.216.231
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 32324
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:26Z"
      message: MetalLB gave this Service 198.18.26.1, which is in no valid IPAddressPool.
        Add it to one to keep it, or remove the annotation ip-allocated-from-pool
        to get a new address.
      reason: AddressOutsidePools
      status: "False"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:26Z"
      message: 198.18.26.1:80 (TCP) -> pod port 8080; NodePort 32324 is open on every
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
      fairlead.io/sharing-key: alone
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/sharing-key":"alone"},"name":"local-without-pods","namespace":"default"},"spec":{"externalTrafficPolicy":"Local","ports":[{"port":80,"targetPort":8080}],"selector":{"app":"absent"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:29Z"
    name: local-without-pods
    namespace: default
    resourceVersion: "1159"
    uid: 06e475c1-a5cf-4334-aa4c-b9dc0a9fc475
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.94.160
    clusterIPs:
    - 10.96.94.160
    externalTrafficPolicy: Local
    healthCheckNodePort: 31024
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 32025
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: absent
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: Assigned 198.18.20.3 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: externalTrafficPolicy is Local, and no node that may announce 198.18.20.3
        has a ready pod. Check the Service's selector and its pods' readiness.
      reason: NoLocalEndpoints
      status: "False"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.20.3:80 (TCP) -> pod port 8080; NodePort 32025 is open on every
        node, chosen by Kubernetes, and the address does not need it. NodePort 31024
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
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:29Z"
    name: node-conflict
    namespace: default
    resourceVersion: "1155"
    uid: 5260d29a-67f9-46a6-9ace-b2bcb66a04c6
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.65.246
    clusterIPs:
    - 10.96.65.246
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 30252
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: Assigned 198.18.20.18 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: Something else on node node3 (a6:93:ab:84:49:61) answers for 198.18.20.18.
        If kube-proxy runs in IPVS mode, set ipvs.strictARP to true in its configuration;
        otherwise stop MetalLB's speaker there, or remove the address from that node.
      reason: AddressConflict
      status: "False"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.20.18:80 (TCP) -> pod port 8080; NodePort 30252 is open on every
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
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:30Z"
    name: outside-pools
    namespace: default
    resourceVersion: "1184"
    uid: 6e2c24a9-77a1-4743-b61e-50276b8096d8
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.244.192
    clusterIPs:
    - 10.96.244.192
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 30426
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: Assigned 198.18.25.1, which is now outside the pools. It is kept; add
        it to a pool again, or move the Service with the annotation fairlead.io/pool.
      reason: AssignedOutsidePools
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.25.1 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.25.1:80 (TCP) -> pod port 8080; NodePort 30426 is open on every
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
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"plain","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:29Z"
    name: plain
    namespace: default
    resourceVersion: "1163"
    uid: 4a17e79a-d212-4626-a0c9-964ba5d99e32
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.130.120
    clusterIPs:
    - 10.96.130.120
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 32150
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: Assigned 198.18.20.4 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.20.4 is announced from node node1 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.20.4:80 (TCP) -> pod port 8080; NodePort 32150 is open on every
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
      fairlead.io/node-ports-moved: "30010"
      fairlead.io/pool: routed
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/pool":"routed"},"name":"ports-moved","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:28Z"
    name: ports-moved
    namespace: default
    resourceVersion: "1135"
    uid: e749302b-1c6a-4fe2-8372-d57f66ee4dac
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.158.14
    clusterIPs:
    - 10.96.158.14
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
    - lastTransitionTime: "2026-12-26T12:32:27Z"
      message: Assigned 198.18.23.1 from pool routed.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:27Z"
      message: Pool routed has announce false, so no node answers for 198.18.23.1.
      reason: AnnouncementOff
      status: "False"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:28Z"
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
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:30Z"
    name: ports-released
    namespace: default
    resourceVersion: "1176"
    uid: 6f6847ad-f809-4fde-82f4-a276d6b12d41
  spec:
    allocateLoadBalancerNodePorts: false
    clusterIP: 10.96.249.195
    clusterIPs:
    - 10.96.249.195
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
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: Assigned 198.18.22.1 from pool closed.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.22.1 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:30Z"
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
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:47Z"
    name: proxy-protocol
    namespace: default
    resourceVersion: "1287"
    uid: fa403f22-879d-44b3-9ab4-45775b21503c
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.228.197
    clusterIPs:
    - 10.96.228.197
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 30999
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: Assigned 198.18.20.5 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.20.5 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:47Z"
      message: 'Traffic goes through the balancer: round-robin.'
      reason: Balanced
      status: "True"
      type: fairlead.io/Balanced
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.20.5:80 (TCP) -> pod port 8080; NodePort 30999 is open on every
        node, chosen by Kubernetes, and the address does not need it. Set allocateLoadBalancerNodePorts
        to false to close those that are not pinned.
      reason: NodePortsOpen
      status: "True"
      type: fairlead.io/NodePortsReady
    loadBalancer:
      ingress:
      - ip: 198.18.20.5
        ipMode: Proxy
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/pool: absent
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{"fairlead.io/pool":"absent"},"name":"refused","namespace":"default"},"spec":{"ports":[{"port":80,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:27Z"
    name: refused
    namespace: default
    resourceVersion: "1087"
    uid: 69aef98f-bbe6-4e8c-9007-fee2525d0854
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.207.151
    clusterIPs:
    - 10.96.207.151
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 30649
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:27Z"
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
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:30Z"
    name: roaming
    namespace: default
    resourceVersion: "1170"
    uid: bac0fb4f-58fb-4704-871c-db8143f98101
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.90.95
    clusterIPs:
    - 10.96.90.95
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 31240
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: Assigned 198.18.21.1 from pool edge.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: 198.18.21.1 is announced from node node1 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: 198.18.21.1:80 (TCP) -> pod port 8080; NodePort 31240 is open on every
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
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:30Z"
    name: shared-a
    namespace: default
    resourceVersion: "1169"
    uid: a82d6a0e-6a73-4a59-a4bd-5b3be62ef784
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.224.56
    clusterIPs:
    - 10.96.224.56
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 31696
      port: 80
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: Assigned 198.18.20.20 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: 198.18.20.20 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: 198.18.20.20:80 (TCP) -> pod port 8080; NodePort 31696 is open on every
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
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:30Z"
    name: shared-b
    namespace: default
    resourceVersion: "1173"
    uid: baabab89-ae0f-4d83-97cf-618ea7cde5fa
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.112.111
    clusterIPs:
    - 10.96.112.111
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - nodePort: 31853
      port: 81
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: Assigned 198.18.20.20 from pool lan.
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: 198.18.20.20 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: fairlead.io/Announced
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: 198.18.20.20:81 (TCP) -> pod port 8080; NodePort 31853 is open on every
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
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"v1","kind":"Service","metadata":{"annotations":{},"name":"tunnelled","namespace":"default"},"spec":{"loadBalancerClass":"fairlead.io/tunnel","ports":[{"port":8100,"targetPort":8080}],"selector":{"app":"web"},"type":"LoadBalancer"}}
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:54Z"
    name: tunnelled
    namespace: default
    resourceVersion: "1306"
    uid: 9b204115-e45f-45f0-948d-427ed7c59f46
  spec:
    allocateLoadBalancerNodePorts: true
    clusterIP: 10.96.37.81
    clusterIPs:
    - 10.96.37.81
    externalTrafficPolicy: Cluster
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    loadBalancerClass: fairlead.io/tunnel
    ports:
    - nodePort: 31872
      port: 8100
      protocol: TCP
      targetPort: 8080
    selector:
      app: web
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:54Z"
      message: Listening on 127.0.0.1:8100, and reaching the pods through NodePorts.
        (fairlead tunnel on laptop)
      reason: Assigned
      status: "True"
      type: fairlead.io/AddressAssigned
    - lastTransitionTime: "2026-12-26T12:32:54Z"
      message: 127.0.0.1:8100 (TCP) -> pod port 8080; NodePort 31872 is open on every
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
