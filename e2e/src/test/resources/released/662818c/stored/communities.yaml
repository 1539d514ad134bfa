apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: Community
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"Community","metadata":{"annotations":{},"name":"site"},"spec":{"communities":[{"name":"inside","value":"64512:100"}]}}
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
          f:communities: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:20Z"
    name: site
    resourceVersion: "507"
    uid: ed4b7e37-dc17-43bb-b792-1d113a5a28d9
  spec:
    communities:
    - name: inside
      value: 64512:100
kind: List
metadata:
  resourceVersion: ""
