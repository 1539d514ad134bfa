{{- include "fairlead.prepare" . -}}
{{- range $name, $spec := .Values.pools }}
---
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  {{- include "fairlead.labelled" (list $ (dict "name" $name)) | nindent 2 }}
spec:
  {{- toYaml $spec | nindent 2 }}
{{- end }}
