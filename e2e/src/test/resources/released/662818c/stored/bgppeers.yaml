apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: BGPPeer
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"BGPPeer","metadata":{"annotations":{},"name":"router"},"spec":{"bfdProfile":"router","connectTime":"1s","myASN":64513,"peerASN":64512,"peerAddress":"198.18.0.50"}}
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
          f:bfdProfile: {}
          f:connectTime: {}
          f:myASN: {}
          f:peerASN: {}
          f:peerAddress: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:20Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:established: {}
          f:sessions: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:35Z"
    name: router
    resourceVersion: "674"
    uid: d0a13d5b-e1ef-4902-8751-36ed35b8d9ba
  spec:
    bfdProfile: router
    connectTime: 1s
    myASN: 64513
    peerASN: 64512
    peerAddress: 198.18.0.50
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: Every node's session is up.
      reason: Established
      status: "True"
      type: Ready
    established: 3/3
    sessions:
    - bfd: Up
      families:
      - IPv4
      node: node1
      peer: router
      state: Established
    - bfd: Up
      families:
      - IPv4
      node: node2
      peer: router
      state: Established
    - bfd: Up
      families:
      - IPv4
      node: node3
      peer: router
      state: Established
- apiVersion: fairlead.io/v1beta1
  kind: BGPPeer
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"BGPPeer","metadata":{"annotations":{},"name":"signed"},"spec":{"dualStackAddressFamily":true,"dynamicASN":"external","ebgpMultiHop":true,"enableGracefulRestart":false,"holdTime":"30s","keepaliveTime":"5s","myASN":64513,"password":"not-a-secret","peerAddress":"198.18.0.60","peerPort":1179}}
    creationTimestamp: "2026-12-31T02:35:25Z"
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
          f:dualStackAddressFamily: {}
          f:dynamicASN: {}
          f:ebgpMultiHop: {}
          f:enableGracefulRestart: {}
          f:holdTime: {}
          f:keepaliveTime: {}
          f:myASN: {}
          f:password: {}
          f:peerAddress: {}
          f:peerPort: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:35:25Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:established: {}
          f:sessions: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:35:26Z"
    name: signed
    resourceVersion: "983"
    uid: 3a13ec5a-d79a-4c28-9617-a41bd6f2b950
  spec:
    dualStackAddressFamily: true
    dynamicASN: external
    ebgpMultiHop: true
    enableGracefulRestart: false
    holdTime: 30s
    keepaliveTime: 5s
    myASN: 64513
    password: not-a-secret
    peerAddress: 198.18.0.60
    peerPort: 1179
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:35:26Z"
      message: The nodes are connecting. If this lasts, check that their speakers
        are of this release.
      reason: Connecting
      status: "False"
      type: Ready
    established: 0/3
    sessions:
    - node: node1
      peer: signed
      state: Connecting
    - node: node2
      peer: signed
      state: Connecting
    - node: node3
      peer: signed
      state: Connecting
kind: List
metadata:
  resourceVersion: ""
