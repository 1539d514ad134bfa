{{ include "fairlead.account" (list . "speaker") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fairlead-speaker
rules:
  - {apiGroups: [fairlead.io], resources: [addressclaims], verbs: [list, watch]}
  - {apiGroups: [fairlead.io], resources: [speakers], verbs: [get, list, watch, create]}
  - {apiGroups: [fairlead.io], resources: [addressclaims/status, speakers/status], verbs: [update]}
  - {apiGroups: [fairlead.io], resources: [endpointprobes], verbs: [list, watch]}
  - {apiGroups: [fairlead.io], resources: [endpointprobes/status], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "fairlead.metadata" (list . "speaker") | nindent 2 }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
