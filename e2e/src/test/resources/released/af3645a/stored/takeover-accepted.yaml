apiVersion: fairlead.io/v1beta1
kind: AddressClaim
metadata:
  creationTimestamp: "2026-12-26T12:32:27Z"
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
    time: "2026-12-26T12:33:16Z"
  - apiVersion: fairlead.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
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
    time: "2026-12-26T12:33:24Z"
  name: 198.18.21.1
  resourceVersion: "1464"
  uid: e26c6850-dded-4b61-8b24-2f721f07a1f0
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
  - grantedAt: "1009"
    name: roaming
    namespace: default
    ports:
    - TCP/80
    requestedPool: edge
    uid: bac0fb4f-58fb-4704-871c-db8143f98101
status:
  conditions:
  - lastTransitionTime: "2026-12-26T12:32:29Z"
    message: 198.18.21.1 is announced from node node2 on interface eth0.
    reason: Announced
    status: "True"
    type: Announced
  interfaceName: eth0
  node: node2
  state: Announced
  term: 2
