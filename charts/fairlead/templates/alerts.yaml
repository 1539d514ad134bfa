{{- include "fairlead.prepare" . -}}
{{- $alerts := (.Values.metrics).alerts | default dict }}
{{- if $alerts.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "fairlead.labelled" (list . (dict "name" "fairlead" "namespace" .Release.Namespace "labels" $alerts.labels "annotations" $alerts.annotations)) | nindent 2 }}
spec:
  groups:
    - name: fairlead
      rules:
        - alert: FairleadServiceFault
          expr: sum by (type, reason) (fairlead_service_conditions{status="False", reason!~"AnnouncementOff|BalancingOff|BalancerStarting"}) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: {{ "Services report {{ $labels.reason }}. kubectl describe gives the cure." | quote }}
        - alert: FairleadPoolFull
          expr: fairlead_pool_addresses{state="free"} == 0
          for: 15m
          labels: {severity: info}
          annotations:
            summary: {{ "Pool {{ $labels.pool }} has no free {{ $labels.family }} address." | quote }}
        - alert: FairleadNoLeader
          expr: absent(fairlead_operator_leader == 1)
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: No operator is leading. Existing addresses work, but new Services stay pending.
        - alert: FairleadSlowFailover
          expr: fairlead_speaker_peers{state="UpWithoutPing"} > 0
          for: 15m
          labels: {severity: info}
          annotations:
            summary: A firewall drops pings between nodes, so failover takes seconds.
        - alert: FairleadStaleCrds
          expr: fairlead_stale_crds > 0
          labels: {severity: warning}
          annotations:
            summary: The CRDs are older than the operator. Apply the chart's, then restart the operator.
        {{- include "fairlead.extra" $alerts.extraRules | nindent 8 }}
{{- end }}
