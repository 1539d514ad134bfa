{{- range $name, $spec := .Values.pools }}
---
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: {{ $name | quote }}
spec:
  {{- toYaml $spec | nindent 2 }}
{{- end }}
