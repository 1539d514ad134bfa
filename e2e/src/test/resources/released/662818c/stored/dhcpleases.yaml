apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: DHCPLease
  metadata:
    creationTimestamp: "2026-12-31T02:34:27Z"
    generation: 3
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:hostname: {}
          f:interfaces: {}
          f:mac: {}
          f:node: {}
          f:owner:
            .: {}
            f:pool: {}
            f:service: {}
          f:server: {}
          f:verdict:
            .: {}
            f:address: {}
            f:answer: {}
      manager: fairlead
      operation: Update
      time: "2026-12-31T02:34:34Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:grant:
            .: {}
            f:address: {}
            f:expiresAt: {}
            f:grantedAt: {}
            f:rebindAt: {}
            f:renewAt: {}
            f:server: {}
            f:serverMac: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:35:27Z"
    name: default.leased
    resourceVersion: "988"
    uid: 7e822260-92a3-4b07-b062-0ce9c96aeb49
  spec:
    hostname: printer
    interfaces:
    - eth0
    mac: 7e:47:35:65:db:81
    node: node2
    owner:
      pool: leased
      service: default/leased
    server: 198.18.0.60
    verdict:
      address: 198.18.5.69
      answer: Take
  status:
    grant:
      address: 198.18.5.69
      expiresAt: "2026-12-31T02:45:27Z"
      grantedAt: "2026-12-31T02:35:27.001Z"
      rebindAt: "2026-12-31T02:35:33Z"
      renewAt: "2026-12-31T02:35:30Z"
      server: 198.18.0.60
      serverMac: 02:00:00:00:00:60
    interfaceName: eth0
    node: node2
    state: Bound
kind: List
metadata:
  resourceVersion: ""
