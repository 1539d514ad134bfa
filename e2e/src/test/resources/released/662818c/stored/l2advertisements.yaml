apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: L2Advertisement
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"L2Advertisement","metadata":{"annotations":{},"name":"edge"},"spec":{"interfaces":["eth0"],"ipAddressPoolSelectors":[{"matchLabels":{"zone":"edge"}}],"ipAddressPools":["edge"],"nodeSelectors":[{"matchExpressions":[{"key":"kubernetes.io/hostname","operator":"In","values":["node1","node2"]}]}],"serviceSelectors":[{"matchLabels":{"zone":"edge"}}]}}
    creationTimestamp: "2026-12-31T02:34:14Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          .: {}
          f:interfaces: {}
          f:ipAddressPoolSelectors: {}
          f:ipAddressPools: {}
          f:nodeSelectors: {}
          f:serviceSelectors: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:14Z"
    name: edge
    resourceVersion: "445"
    uid: 23a10b58-2560-4e14-997a-03ea97ac222d
  spec:
    interfaces:
    - eth0
    ipAddressPoolSelectors:
    - matchLabels:
        zone: edge
    ipAddressPools:
    - edge
    nodeSelectors:
    - matchExpressions:
      - key: kubernetes.io/hostname
        operator: In
        values:
        - node1
        - node2
    serviceSelectors:
    - matchLabels:
        zone: edge
kind: List
metadata:
  resourceVersion: ""
