apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: BFDProfile
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"BFDProfile","metadata":{"annotations":{},"name":"router"},"spec":{"detectMultiplier":5,"minimumTtl":254,"passiveMode":false,"receiveInterval":1000,"transmitInterval":1000}}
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
          f:detectMultiplier: {}
          f:minimumTtl: {}
          f:passiveMode: {}
          f:receiveInterval: {}
          f:transmitInterval: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:20Z"
    name: router
    resourceVersion: "505"
    uid: ba6ecf58-ca4d-4258-92a9-942bb50c6a28
  spec:
    detectMultiplier: 5
    minimumTtl: 254
    passiveMode: false
    receiveInterval: 1000
    transmitInterval: 1000
kind: List
metadata:
  resourceVersion: ""
