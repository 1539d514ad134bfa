{{- include "fairlead.prepare" . -}}
{{- if include "fairlead.on" (.Values.rbac).create }}
# Whoever may edit a namespace may have the speakers try its Services, as fairlead explain does.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "fairlead.labelled" (list . (dict "name" "fairlead-explain" "labels" (dict "rbac.authorization.k8s.io/aggregate-to-edit" "true"))) | nindent 2 }}
rules:
  - {apiGroups: [fairlead.io], resources: [endpointprobes], verbs: [create, get, delete]}
{{- end }}
