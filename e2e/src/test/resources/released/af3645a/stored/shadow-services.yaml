apiVersion: v1
items:
- apiVersion: v1
  kind: Service
  metadata:
    annotations:
      fairlead.io/balance: least-connections
      fairlead.io/max-concurrency: "50"
      fairlead.io/origin: default/balanced
      fairlead.io/origin-uid: 169a6576-30d2-4842-bad8-4f8c3d27e402
      fairlead.io/queue-timeout: 30000ms
    creationTimestamp: "2026-12-26T12:32:27Z"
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
      time: "2026-12-26T12:32:27Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:47Z"
    name: shadow-balanced-f14e4d5312623aba
    namespace: fairlead-system
    resourceVersion: "1282"
    uid: 0bc864b9-73ce-4a08-8f82-a81732857607
  spec:
    allocateLoadBalancerNodePorts: false
    clusterIP: 10.96.211.248
    clusterIPs:
    - 10.96.211.248
    - fd00:96::6386
    externalTrafficPolicy: Local
    healthCheckNodePort: 32176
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
      fairlead.io/origin-uid: fa403f22-879d-44b3-9ab4-45775b21503c
      fairlead.io/proxy-protocol: v2
    creationTimestamp: "2026-12-26T12:32:27Z"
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
      time: "2026-12-26T12:32:27Z"
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          f:loadBalancer:
            f:ingress: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:47Z"
    name: shadow-proxy-protocol-d2d4d93032d638dd
    namespace: fairlead-system
    resourceVersion: "1284"
    uid: 381f7afb-b714-475c-94dc-bec66c51cf38
  spec:
    allocateLoadBalancerNodePorts: false
    clusterIP: 10.96.69.211
    clusterIPs:
    - 10.96.69.211
    - fd00:96::2a3b
    externalTrafficPolicy: Local
    healthCheckNodePort: 31355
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
    loadBalancer:
      ingress:
      - ip: 198.18.20.5
        ipMode: VIP
kind: List
metadata:
  resourceVersion: ""
