apiVersion: fairlead.io/v1beta1
kind: AddressClaim
metadata:
  annotations:
    fairlead.io/moves: 2026-12-31T02:35:36Z node1 node2 Takeover
  creationTimestamp: "2026-12-31T02:34:29Z"
  generation: 2
  managedFields:
  - apiVersion: fairlead.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:status:
        .: {}
        f:conditions: {}
        f:interfaceName: {}
        f:node: {}
        f:state: {}
        f:term: {}
    manager: fairlead
    operation: Update
    subresource: status
    time: "2026-12-31T02:35:31Z"
  - apiVersion: fairlead.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          .: {}
          f:fairlead.io/moves: {}
      f:spec:
        .: {}
        f:address: {}
        f:announce: {}
        f:conflictCheck: {}
        f:placement:
          .: {}
          f:holder: {}
          f:interfaces:
            .: {}
            f:node1: {}
            f:node2: {}
          f:standbys: {}
          f:term: {}
        f:pool: {}
        f:services: {}
    manager: fairlead
    operation: Update
    time: "2026-12-31T02:35:36Z"
  name: 198.18.21.1
  resourceVersion: "1149"
  uid: 0fdb4b3d-75a7-4959-8561-69163e5f25d3
spec:
  address: 198.18.21.1
  announce: true
  conflictCheck: true
  placement:
    holder: node2
    interfaces:
      node1:
      - eth0
      node2:
      - eth0
    standbys:
    - node1
    term: 2
  pool: edge
  services:
  - grantedAt: "448"
    name: roaming
    namespace: default
    ports:
    - TCP/80
    requestedPool: edge
    uid: e2d94cb1-fdf9-4f76-81bb-34c9c1f698f1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T02:34:31Z"
    message: 198.18.21.1 is announced from node node2 on interface eth0.
    reason: Announced
    status: "True"
    type: Announced
  interfaceName: eth0
  node: node2
  state: Announced
  term: 2
