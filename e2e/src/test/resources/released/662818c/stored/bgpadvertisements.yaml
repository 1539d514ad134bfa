apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: BGPAdvertisement
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"BGPAdvertisement","metadata":{"annotations":{},"name":"ecmp"},"spec":{"aggregationLength":32,"aggregationLengthV6":128,"communities":["inside","large:64512:1:2"],"ipAddressPools":["ecmp"],"peers":["router"]}}
    creationTimestamp: "2026-12-31T02:34:20Z"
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
          f:aggregationLength: {}
          f:aggregationLengthV6: {}
          f:communities: {}
          f:ipAddressPools: {}
          f:peers: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:20Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:30Z"
    name: ecmp
    resourceVersion: "592"
    uid: 6d612ada-71e1-427a-ac02-81e25bf9dfe1
  spec:
    aggregationLength: 32
    aggregationLengthV6: 128
    communities:
    - inside
    - large:64512:1:2
    ipAddressPools:
    - ecmp
    peers:
    - router
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: The advertisement is ready.
      reason: AdvertisementReady
      status: "True"
      type: Ready
- apiVersion: fairlead.io/v1beta1
  kind: BGPAdvertisement
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"BGPAdvertisement","metadata":{"annotations":{},"name":"single-node"},"spec":{"ipAddressPools":["single-node"],"mode":"SingleNode"}}
    creationTimestamp: "2026-12-31T02:34:20Z"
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
          f:ipAddressPools: {}
          f:mode: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:20Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:31Z"
    name: single-node
    resourceVersion: "614"
    uid: de2f9126-8258-40f0-b3a6-3d871ec5f2f7
  spec:
    ipAddressPools:
    - single-node
    mode: SingleNode
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:31Z"
      message: The advertisement is ready.
      reason: AdvertisementReady
      status: "True"
      type: Ready
kind: List
metadata:
  resourceVersion: ""
