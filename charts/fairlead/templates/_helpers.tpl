{{/* Names are fixed, since a cluster has one Fairlead. Each helper takes the role's name or values. */}}

{{- define "fairlead.selector" -}}
app.kubernetes.io/name: fairlead
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* Takes (list $ ROLE). */}}
{{- define "fairlead.metadata" -}}
name: fairlead-{{ index . 1 }}
namespace: {{ (index . 0).Release.Namespace }}
labels:
  {{- include "fairlead.selector" (index . 1) | nindent 2 }}
{{- end }}

{{/* Takes (list $ ROLE). */}}
{{- define "fairlead.podSettings" -}}
{{- $values := (index . 0).Values }}
{{- $role := index $values (index . 1) -}}
serviceAccountName: fairlead-{{ index . 1 }}
priorityClassName: {{ $role.priorityClassName | quote }}
enableServiceLinks: false
nodeSelector:
  {{- toYaml (merge (dict "kubernetes.io/os" "linux") $role.nodeSelector) | nindent 2 }}
tolerations:
  {{- toYaml $role.tolerations | nindent 2 }}
{{- with $values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Takes (list $ ROLE). */}}
{{- define "fairlead.podMetadata" -}}
labels:
  {{- include "fairlead.selector" (index . 1) | nindent 2 }}
{{- with (index . 0).Values.image.buildId }}
annotations:
  fairlead.io/build-id: {{ . | quote }}
{{- end }}
{{- end }}

{{- define "fairlead.image" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{- end }}

{{- define "fairlead.unprivileged" -}}
runAsNonRoot: true
runAsUser: 65532
runAsGroup: 65532
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities: {drop: [ALL]}
seccompProfile: {type: RuntimeDefault}
{{- end }}

{{/* Takes (list $ ROLE): its ServiceAccount, bound to the ClusterRole and the Role of the same name. */}}
{{- define "fairlead.account" -}}
{{- $namespace := (index . 0).Release.Namespace }}
{{- $name := printf "fairlead-%s" (index . 1) -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "fairlead.metadata" . | nindent 2 }}
{{- range list "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ . }}Binding
metadata:
  name: {{ $name }}
  {{- if eq . "Role" }}
  namespace: {{ $namespace }}
  {{- end }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ . }}, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ $namespace }}}
{{- end }}
{{- end }}
