{{- if .Values.metrics.serviceMonitor.enabled }}
{{- range $role := list "operator" "speaker" "balancer" }}
apiVersion: v1
kind: Service
metadata:
  {{- include "fairlead.metadata" (list $ $role) | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "fairlead.selector" $role | nindent 4 }}
  ports:
    - {name: metrics, port: {{ (index $.Values $role).httpPort }}}
---
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: fairlead
  namespace: {{ .Release.Namespace }}
  labels:
    {{- toYaml .Values.metrics.serviceMonitor.labels | nindent 4 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: fairlead
  endpoints:
    - port: metrics
{{- end }}
