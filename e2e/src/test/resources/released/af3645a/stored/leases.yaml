apiVersion: v1
items:
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    creationTimestamp: "2026-12-26T12:32:18Z"
    managedFields:
    - apiVersion: coordination.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:acquireTime: {}
          f:holderIdentity: {}
          f:leaseDurationSeconds: {}
          f:leaseTransitions: {}
          f:renewTime: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:33:11Z"
    name: fairlead-operator
    namespace: fairlead-system
    resourceVersion: "1348"
    uid: 1997050d-7641-40b6-bf39-9b8a426c769e
  spec:
    acquireTime: "2026-12-26T12:32:20.396545Z"
    holderIdentity: operator
    leaseDurationSeconds: 15
    leaseTransitions: 0
    renewTime: "2026-12-26T12:33:11.033773Z"
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    creationTimestamp: "2026-12-26T12:32:15Z"
    labels:
      fairlead.io/speaker: "true"
    managedFields:
    - apiVersion: coordination.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:fairlead.io/speaker: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"58e9032e-e395-47c4-b2d0-a1a720bb0165"}: {}
        f:spec:
          f:holderIdentity: {}
          f:leaseDurationSeconds: {}
          f:renewTime: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:33:07Z"
    name: fairlead-speaker-node1
    namespace: fairlead-system
    ownerReferences:
    - apiVersion: fairlead.io/v1beta1
      kind: Speaker
      name: node1
      uid: 58e9032e-e395-47c4-b2d0-a1a720bb0165
    resourceVersion: "1341"
    uid: a7a77be5-9e35-48e1-b61e-2d1e422c2da0
  spec:
    holderIdentity: node1
    leaseDurationSeconds: 40
    renewTime: "2026-12-26T12:33:07.323892Z"
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    creationTimestamp: "2026-12-26T12:32:15Z"
    labels:
      fairlead.io/speaker: "true"
    managedFields:
    - apiVersion: coordination.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:fairlead.io/speaker: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"8c7ee0b3-282d-4560-9ab1-94c71132e3ec"}: {}
        f:spec:
          f:holderIdentity: {}
          f:leaseDurationSeconds: {}
          f:renewTime: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:33:07Z"
    name: fairlead-speaker-node2
    namespace: fairlead-system
    ownerReferences:
    - apiVersion: fairlead.io/v1beta1
      kind: Speaker
      name: node2
      uid: 8c7ee0b3-282d-4560-9ab1-94c71132e3ec
    resourceVersion: "1342"
    uid: 03c5d6a1-e13b-4c6d-a8c3-e7eb8606a81a
  spec:
    holderIdentity: node2
    leaseDurationSeconds: 40
    renewTime: "2026-12-26T12:33:07.503764Z"
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    creationTimestamp: "2026-12-26T12:32:15Z"
    labels:
      fairlead.io/speaker: "true"
    managedFields:
    - apiVersion: coordination.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:labels:
            .: {}
            f:fairlead.io/speaker: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"386d6533-4122-4e0f-a6e4-247574925704"}: {}
        f:spec:
          f:holderIdentity: {}
          f:leaseDurationSeconds: {}
          f:renewTime: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:33:07Z"
    name: fairlead-speaker-node3
    namespace: fairlead-system
    ownerReferences:
    - apiVersion: fairlead.io/v1beta1
      kind: Speaker
      name: node3
      uid: 386d6533-4122-4e0f-a6e4-247574925704
    resourceVersion: "1338"
    uid: 9cf66251-1882-4fe3-839a-6502bb6835d2
  spec:
    holderIdentity: node3
    leaseDurationSeconds: 40
    renewTime: "2026-12-26T12:33:06.923920Z"
kind: List
metadata:
  resourceVersion: ""
