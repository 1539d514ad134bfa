apiVersion: v1
items:
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    annotations:
      fairlead.io/serving: d1edf5580c79 e7e72205afa1
    creationTimestamp: "2026-12-31T02:34:58Z"
    managedFields:
    - apiVersion: coordination.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/serving: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"60d10003-bd5a-4aee-85b1-87f838f6b6e4"}: {}
        f:spec:
          f:holderIdentity: {}
          f:renewTime: {}
      manager: fairlead
      operation: Update
      time: "2026-12-31T02:35:27Z"
    name: fairlead-balancer-node1
    namespace: fairlead-system
    ownerReferences:
    - apiVersion: v1
      kind: Pod
      name: balancer-node1-1
      uid: 60d10003-bd5a-4aee-85b1-87f838f6b6e4
    resourceVersion: "989"
    uid: 2e299a9d-6874-4660-bc1a-6ea5971d8f43
  spec:
    holderIdentity: balancer-node1-1
    renewTime: "2026-12-31T02:35:27.004732Z"
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    annotations:
      fairlead.io/serving: d1edf5580c79 e7e72205afa1
    creationTimestamp: "2026-12-31T02:35:01Z"
    managedFields:
    - apiVersion: coordination.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/serving: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"82ccba7c-8cea-4cab-82a5-e8291a16703d"}: {}
        f:spec:
          f:holderIdentity: {}
          f:renewTime: {}
      manager: fairlead
      operation: Update
      time: "2026-12-31T02:35:19Z"
    name: fairlead-balancer-node2
    namespace: fairlead-system
    ownerReferences:
    - apiVersion: v1
      kind: Pod
      name: balancer-node2-2
      uid: 82ccba7c-8cea-4cab-82a5-e8291a16703d
    resourceVersion: "939"
    uid: 8f0d8234-c43d-4d45-9fad-37636874f8ba
  spec:
    holderIdentity: balancer-node2-2
    renewTime: "2026-12-31T02:35:19.379982Z"
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    annotations:
      fairlead.io/serving: d1edf5580c79 e7e72205afa1
    creationTimestamp: "2026-12-31T02:35:03Z"
    managedFields:
    - apiVersion: coordination.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/serving: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"293ce67e-c75b-458e-8773-4a8fcc07201b"}: {}
        f:spec:
          f:holderIdentity: {}
          f:renewTime: {}
      manager: fairlead
      operation: Update
      time: "2026-12-31T02:35:20Z"
    name: fairlead-balancer-node3
    namespace: fairlead-system
    ownerReferences:
    - apiVersion: v1
      kind: Pod
      name: balancer-node3-3
      uid: 293ce67e-c75b-458e-8773-4a8fcc07201b
    resourceVersion: "949"
    uid: 43259aa8-0a4f-4876-ab3b-0bb994884581
  spec:
    holderIdentity: balancer-node3-3
    renewTime: "2026-12-31T02:35:20.731806Z"
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    creationTimestamp: "2026-12-31T02:34:11Z"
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
      time: "2026-12-31T02:35:28Z"
    name: fairlead-operator
    namespace: fairlead-system
    resourceVersion: "993"
    uid: fec96f48-b5a5-4607-a176-96a5fea080f5
  spec:
    acquireTime: "2026-12-31T02:34:24.102329Z"
    holderIdentity: operator
    leaseDurationSeconds: 15
    leaseTransitions: 2
    renewTime: "2026-12-31T02:35:28.270402Z"
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    annotations:
      fairlead.io/deprecated-prefixes: ""
      fairlead.io/service-proxy: Healthy
      fairlead.io/without-ipv6: ""
    creationTimestamp: "2026-12-31T02:34:07Z"
    labels:
      fairlead.io/speaker: "true"
    managedFields:
    - apiVersion: coordination.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/deprecated-prefixes: {}
            f:fairlead.io/service-proxy: {}
            f:fairlead.io/without-ipv6: {}
          f:labels:
            .: {}
            f:fairlead.io/speaker: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"93d284b8-9930-4897-a6be-1a8f8f42aa4e"}: {}
        f:spec:
          f:holderIdentity: {}
          f:leaseDurationSeconds: {}
          f:renewTime: {}
      manager: fairlead
      operation: Update
      time: "2026-12-31T02:35:21Z"
    name: fairlead-speaker-node1
    namespace: fairlead-system
    ownerReferences:
    - apiVersion: fairlead.io/v1beta1
      blockOwnerDeletion: false
      controller: false
      kind: Speaker
      name: node1
      uid: 93d284b8-9930-4897-a6be-1a8f8f42aa4e
    resourceVersion: "953"
    uid: 1324bb66-d316-4d40-88a6-c6667bf1d0c4
  spec:
    holderIdentity: node1
    leaseDurationSeconds: 40
    renewTime: "2026-12-31T02:35:21.946884Z"
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    annotations:
      fairlead.io/deprecated-prefixes: ""
      fairlead.io/service-proxy: Healthy
      fairlead.io/without-ipv6: ""
    creationTimestamp: "2026-12-31T02:34:07Z"
    labels:
      fairlead.io/speaker: "true"
    managedFields:
    - apiVersion: coordination.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/deprecated-prefixes: {}
            f:fairlead.io/service-proxy: {}
            f:fairlead.io/without-ipv6: {}
          f:labels:
            .: {}
            f:fairlead.io/speaker: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"2184760c-b9f9-4f3e-b820-5a41bd691a56"}: {}
        f:spec:
          f:holderIdentity: {}
          f:leaseDurationSeconds: {}
          f:renewTime: {}
      manager: fairlead
      operation: Update
      time: "2026-12-31T02:35:20Z"
    name: fairlead-speaker-node2
    namespace: fairlead-system
    ownerReferences:
    - apiVersion: fairlead.io/v1beta1
      blockOwnerDeletion: false
      controller: false
      kind: Speaker
      name: node2
      uid: 2184760c-b9f9-4f3e-b820-5a41bd691a56
    resourceVersion: "941"
    uid: ca5d5d72-ddd8-47b6-8d3d-815f19d1017e
  spec:
    holderIdentity: node2
    leaseDurationSeconds: 40
    renewTime: "2026-12-31T02:35:19.992935Z"
- apiVersion: coordination.k8s.io/v1
  kind: Lease
  metadata:
    annotations:
      fairlead.io/deprecated-prefixes: ""
      fairlead.io/service-proxy: Healthy
      fairlead.io/without-ipv6: ""
    creationTimestamp: "2026-12-31T02:34:08Z"
    labels:
      fairlead.io/speaker: "true"
    managedFields:
    - apiVersion: coordination.k8s.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:fairlead.io/deprecated-prefixes: {}
            f:fairlead.io/service-proxy: {}
            f:fairlead.io/without-ipv6: {}
          f:labels:
            .: {}
            f:fairlead.io/speaker: {}
          f:ownerReferences:
            .: {}
            k:{"uid":"95f3a19b-9606-490e-9ef2-a361a6ed37d0"}: {}
        f:spec:
          f:holderIdentity: {}
          f:leaseDurationSeconds: {}
          f:renewTime: {}
      manager: fairlead
      operation: Update
      time: "2026-12-31T02:35:22Z"
    name: fairlead-speaker-node3
    namespace: fairlead-system
    ownerReferences:
    - apiVersion: fairlead.io/v1beta1
      blockOwnerDeletion: false
      controller: false
      kind: Speaker
      name: node3
      uid: 95f3a19b-9606-490e-9ef2-a361a6ed37d0
    resourceVersion: "955"
    uid: 7429665d-e23c-432c-8425-8aca4ef2f23c
  spec:
    holderIdentity: node3
    leaseDurationSeconds: 40
    renewTime: "2026-12-31T02:35:22.533246Z"
kind: List
metadata:
  resourceVersion: ""
