{{- include "fairlead.prepare" . -}}
{{- $monitor := (.Values.metrics).serviceMonitor | default dict }}
{{- if $monitor.enabled }}
{{- range $role := list "operator" "speaker" "balancer" }}
apiVersion: v1
kind: Service
metadata:
  {{- include "fairlead.metadata" (list $ $role "Service") | nindent 2 }}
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
  {{- include "fairlead.labelled" (list . (dict "name" "fairlead" "namespace" .Release.Namespace "labels" $monitor.labels "annotations" $monitor.annotations)) | nindent 2 }}
spec:
  {{- include "fairlead.fields" (pick $monitor "jobLabel") | nindent 2 }}
  selector:
    matchLabels:
      app.kubernetes.io/name: fairlead
  endpoints:
    - port: metrics
      {{- include "fairlead.fields" (pick $monitor "interval" "scrapeTimeout" "honorLabels" "relabelings" "metricRelabelings") | nindent 6 }}
{{- end }}
