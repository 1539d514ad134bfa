{{- include "fairlead.prepare" . -}}
{{- include "fairlead.account" (list . "speaker") }}
{{- if include "fairlead.on" (.Values.rbac).create }}
{{- include "fairlead.bindings" (list . "speaker") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "fairlead.metadata" (list . "speaker" "ClusterRole") | nindent 2 }}
rules:
  - {apiGroups: [fairlead.io], resources: [addressclaims, l2advertisements, dhcpleases], verbs: [list, watch]}
  - {apiGroups: [fairlead.io], resources: [speakers], verbs: [get, list, watch, create]}
  - {apiGroups: [fairlead.io], resources: [addressclaims/status, speakers/status, dhcpleases/status], verbs: [update]}
  - {apiGroups: [fairlead.io], resources: [endpointprobes], verbs: [list, watch]}
  - {apiGroups: [fairlead.io], resources: [endpointprobes/status], verbs: [patch]}
  # For a password that is written in the BGPPeer itself.
  - {apiGroups: [fairlead.io], resources: [bgppeers], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "fairlead.metadata" (list . "speaker" "Role") | nindent 2 }}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
  # Its own pod tells a speaker whether it is being replaced, or its node is shutting down.
  - {apiGroups: [""], resources: [pods], verbs: [get]}
  {{- with .Values.speaker.bgpSecrets }}
  - {apiGroups: [""], resources: [secrets], resourceNames: {{ toJson . }}, verbs: [get]}
  {{- end }}
  {{- if .Values.openshift }}
  # No other built-in constraint allows both the node's network and NET_RAW.
  - {apiGroups: [security.openshift.io], resources: [securitycontextconstraints], resourceNames: [privileged], verbs: [use]}
  {{- end }}
{{- end }}
