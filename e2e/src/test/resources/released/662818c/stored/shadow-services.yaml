apiVersion: v1
items:
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/balance: least-connections
      fairlead.io/max-concurrency: "50"
      fairlead.io/origin: default/balanced
      fairlead.io/origin-uid: 4af5b14e-ac49-43c3-bd99-d9fd56597c66
      fairlead.io/queue-timeout: 30000ms
    creationTimestamp: "2026-12-31T02:34:27Z"
    labels:
      fairlead.io/shadow: "true"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/balance: {}
            f:fairlead.io/max-concurrency: {}
            f:fairlead.io/origin: {}
            f:fairlead.io/origin-uid: {}
            f:fairlead.io/queue-timeout: {}
          f:labels:
            .: {}
            f:fairlead.io/shadow: {}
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
      manager: fairlead
      operation: Update
      time: "2026-12-31T02:34:27Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"fairlead.io/SoleOwner"}:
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
      time: "2026-12-31T02:34:59Z"
    name: shadow-balanced-f14e4d5312623aba
    namespace: fairlead-system
    resourceVersion: "856"
    uid: 414ad5cb-b637-4ed3-9ea4-820cf564bc5c
  spec:
    allocateLoadBalancerNodePorts: false
    clusterIP: 10.96.14.210
    clusterIPs:
    - 10.96.14.210
    - fd00:96::6d84
    externalTrafficPolicy: Local
    healthCheckNodePort: 32386
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    - IPv6
    ipFamilyPolicy: PreferDualStack
    loadBalancerClass: fairlead.io/shadow
    ports:
    - port: 80
      protocol: TCP
      targetPort: 25118
    selector:
      app.kubernetes.io/component: balancer
      app.kubernetes.io/name: fairlead
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:59Z"
      message: The service proxy sends these addresses to the balancer alone.
      reason: OriginLetGo
      status: "True"
      type: fairlead.io/SoleOwner
    loadBalancer:
      ingress:
      - ip: 198.18.20.2
        ipMode: VIP
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/balance: round-robin
      fairlead.io/origin: default/proxy-protocol
      fairlead.io/origin-uid: 5a8b663d-3e9a-499e-95ba-2627ed6c9d09
      fairlead.io/proxy-protocol: v2
    creationTimestamp: "2026-12-31T02:34:30Z"
    labels:
      fairlead.io/shadow: "true"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/balance: {}
            f:fairlead.io/origin: {}
            f:fairlead.io/origin-uid: {}
            f:fairlead.io/proxy-protocol: {}
          f:labels:
            .: {}
            f:fairlead.io/shadow: {}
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
      manager: fairlead
      operation: Update
      time: "2026-12-31T02:34:30Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:conditions:
            .: {}
            k:{"type":"fairlead.io/SoleOwner"}:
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
      time: "2026-12-31T02:35:03Z"
    name: shadow-proxy-protocol-d2d4d93032d638dd
    namespace: fairlead-system
    resourceVersion: "888"
    uid: c400fda2-cc5e-44f9-b772-348f6bb93f33
  spec:
    allocateLoadBalancerNodePorts: false
    clusterIP: 10.96.219.223
    clusterIPs:
    - 10.96.219.223
    - fd00:96::b6c6
    externalTrafficPolicy: Local
    healthCheckNodePort: 31385
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    - IPv6
    ipFamilyPolicy: PreferDualStack
    loadBalancerClass: fairlead.io/shadow
    ports:
    - port: 80
      protocol: TCP
      targetPort: 25053
    selector:
      app.kubernetes.io/component: balancer
      app.kubernetes.io/name: fairlead
    sessionAffinity: None
    type: LoadBalancer
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:35:03Z"
      message: The service proxy sends these addresses to the balancer alone.
      reason: OriginLetGo
      status: "True"
      type: fairlead.io/SoleOwner
    loadBalancer:
      ingress:
      - ip: 198.18.20.6
        ipMode: VIP
kind: List
metadata:
  resourceVersion: ""
