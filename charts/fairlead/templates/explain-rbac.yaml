# Whoever may edit a namespace may have the speakers try its Services, as fairlead explain does.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fairlead-explain
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - {apiGroups: [fairlead.io], resources: [endpointprobes], verbs: [create, get, delete]}
