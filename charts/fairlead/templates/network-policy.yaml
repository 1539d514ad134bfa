{{- include "fairlead.prepare" . -}}
{{- /* Takes (list $ ROLE). Egress is open: the API server's address is unknown here, and a balancer reaches any pod. */}}
{{- define "fairlead.networkPolicy" }}
{{- $values := (first .).Values }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "fairlead.metadata" (append . "NetworkPolicy") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "fairlead.selector" (last .) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress: [{}]
  {{- with (index $values (last .)).httpPort }}
  ingress:
    - ports: [{protocol: TCP, port: {{ . }}}]
      {{- include "fairlead.fields" (dict "from" $values.networkPolicy.metricsFrom) | nindent 6 }}
  {{- end }}
  {{- if eq (last .) "balancer" }}
    - ports:
        - {protocol: TCP, port: 20000, endPort: 29999}
        - {protocol: UDP, port: 20000, endPort: 29999}
    - ports: [{protocol: TCP, port: 7483}]
      from:
        - podSelector:
            matchLabels:
              {{- include "fairlead.selector" "balancer" | nindent 14 }}
  {{- end }}
{{- end }}
{{- /* Policies do not reach the speakers, which use the node's network. */}}
{{- if (.Values.networkPolicy).enabled }}
{{- include "fairlead.networkPolicy" (list . "operator") }}
{{- include "fairlead.networkPolicy" (list . "balancer") }}
{{- end }}
