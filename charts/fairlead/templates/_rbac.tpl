{{/* Each helper takes (list $ ROLE). */}}

{{- define "fairlead.accountName" -}}
{{- (index (first .).Values (last .)).serviceAccount | default dict | dig "name" (print "fairlead-" (last .)) }}
{{- end }}

{{- define "fairlead.account" -}}
{{- if include "fairlead.on" ((index (first .).Values (last .)).serviceAccount).create }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "fairlead.metadata" (append . "ServiceAccount") | nindent 2 }}
{{- end }}
{{- end }}

{{/* Binds the role's account to its ClusterRole and its Role. */}}
{{- define "fairlead.bindings" -}}
{{- range $kind := list "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata:
  {{- include "fairlead.metadata" (append $ (print $kind "Binding")) | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: fairlead-{{ last $ }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "fairlead.accountName" $ | quote }}, namespace: {{ (first $).Release.Namespace | quote }}}
{{- end }}
{{- end }}
