{{- include "fairlead.prepare" . -}}
{{- if include "fairlead.on" (.Values.cleanup).enabled }}
{{- /* It runs where and as the operator does. */}}
{{- $inherited := pick .Values.operator "podSecurityContext" "securityContext" "resources" "tolerations" "nodeSelector" "runtimeClassName" "extraInitContainers" }}
{{- $_ := set .Values "cleanup" (merge $inherited (.Values.cleanup | default dict)) }}
{{- $cleanup := list . "cleanup" -}}
# After an uninstall, removes what the roles wrote and Helm does not know of.
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "fairlead.metadata" (append $cleanup "Job") | nindent 2 }}
spec:
  backoffLimit: 2
  # Within the five minutes that Helm waits for a hook.
  activeDeadlineSeconds: 280
  # A failed Job stays for a day, for its log.
  ttlSecondsAfterFinished: 86400
  template:
    metadata:
      {{- include "fairlead.podMetadata" $cleanup | nindent 6 }}
    spec:
      {{- include "fairlead.podSettings" $cleanup | nindent 6 }}
      restartPolicy: Never
      containers:
        - name: cleanup
          {{- include "fairlead.containerSettings" $cleanup | nindent 10 }}
          args: [cleanup, "--namespace={{ .Release.Namespace }}"]
          {{- include "fairlead.fields" (dict "env" .Values.operator.extraEnv "volumeMounts" .Values.operator.extraVolumeMounts) | nindent 10 }}
      {{- include "fairlead.fields" (dict "volumes" .Values.operator.extraVolumes) | nindent 6 }}
{{- include "fairlead.account" $cleanup }}
{{- if include "fairlead.on" (.Values.rbac).create }}
{{- include "fairlead.bindings" $cleanup }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- include "fairlead.metadata" (append $cleanup "ClusterRole") | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [services], verbs: [get, list]}
  - {apiGroups: [""], resources: [services/status], verbs: [update]}
  - {apiGroups: [""], resources: [events], verbs: [get, create, update]}
  - {apiGroups: [fairlead.io], resources: [addressclaims], verbs: [get, list]}
  - {apiGroups: [fairlead.io], resources: [addressclaims/status], verbs: [update]}
  - {apiGroups: [fairlead.io], resources: [ipaddresspools, bgppeers, bgpadvertisements, dhcpleases], verbs: [get, list]}
  - {apiGroups: [fairlead.io], resources: [ipaddresspools/status, bgppeers/status, bgpadvertisements/status, dhcpleases/status], verbs: [patch]}
  - {apiGroups: [fairlead.io], resources: [speakers], verbs: [list, delete, deletecollection]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "fairlead.metadata" (append $cleanup "Role") | nindent 2 }}
rules:
  - {apiGroups: [""], resources: [services], verbs: [delete]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [list, delete, deletecollection]}
  - {apiGroups: [apps], resources: [deployments], resourceNames: [fairlead-operator], verbs: [get]}
{{- end }}
{{- if (.Values.networkPolicy).enabled }}
{{- include "fairlead.networkPolicy" $cleanup }}
{{- end }}
{{- end }}
