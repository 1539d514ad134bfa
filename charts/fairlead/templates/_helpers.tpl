{{/* Names are fixed, since a cluster has one Fairlead, and the operator finds the balancer by name. */}}

{{/* Takes a dict, and prints those of its fields that are not empty. */}}
{{- define "fairlead.fields" -}}
{{- $fields := dict }}
{{- range $key, $value := . }}
  {{- if $value }}{{ $_ := set $fields $key $value }}{{ end }}
{{- end }}
{{- with $fields }}{{ toYaml . }}{{ end }}
{{- end }}

{{/* Takes the role's name. */}}
{{- define "fairlead.selector" -}}
app.kubernetes.io/name: fairlead
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* Takes (list $ METADATA), and adds the common labels under METADATA's own. */}}
{{- define "fairlead.labelled" -}}
{{- $labels := mergeOverwrite (dict) ((first .).Values.commonLabels | default dict) ((last .).labels | default dict) }}
{{- include "fairlead.fields" (set (last .) "labels" $labels) }}
{{- end }}

{{/* Takes (list $ ROLE KIND). */}}
{{- define "fairlead.metadata" -}}
{{- $root := first . }}
{{- $name := index . 1 }}
{{- $kind := last . }}
{{- $role := index $root.Values $name }}
{{- $metadata := dict "name" (print "fairlead-" $name) }}
{{- if not (regexMatch "^(Cluster|Validating)" $kind) }}
  {{- $_ := set $metadata "namespace" $root.Release.Namespace }}
{{- end }}
{{- if has $kind (list "Deployment" "DaemonSet") }}
  {{- $_ := mergeOverwrite $metadata (pick $role "labels" "annotations" | deepCopy) }}
{{- else if eq $kind "ServiceAccount" }}
  {{- $_ := mergeOverwrite $metadata (pick ($role.serviceAccount | default dict) "name" "annotations" | deepCopy) }}
{{- end }}
{{- if eq $name "cleanup" }}
  {{- $_ := mergeOverwrite $metadata (dict "annotations" (include "fairlead.cleanupHook" $kind | fromYaml)) }}
{{- end }}
{{- $_ := mergeOverwrite $metadata (dict "labels" (include "fairlead.selector" $name | fromYaml)) }}
{{- include "fairlead.labelled" (list $root $metadata) }}
{{- end }}

{{/* Takes the object's kind. The Job comes after all that it needs. */}}
{{- define "fairlead.cleanupHook" -}}
helm.sh/hook: post-delete
helm.sh/hook-weight: {{ eq . "Job" | ternary "0" (hasSuffix "Binding" . | ternary "-1" "-2") | quote }}
helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
{{- end }}

{{/* Takes a switch that is on unless it is false, and prints something if it is on. */}}
{{- define "fairlead.on" -}}
{{- if ne (toString .) "false" }}on{{ end }}
{{- end }}

{{/* Wraps a query on the balancer's metrics, so that its label namespace is the balanced Service's, beside name. */}}
{{- define "fairlead.byService" -}}
label_replace(label_replace(label_replace({{ . }}, "service", "$1", "exported_service", "(.+)"), "namespace", "$1", "service", "(.+)/.+"), "name", "$1", "service", ".+/(.+)")
{{- end }}

{{/* Only false turns the guard off, so that values from before it existed get it too. */}}
{{- define "fairlead.guardsExternalIPs" -}}
{{- if ne (toString (.Values.admission).denyExternalIPsInPools) "false" }}true{{ end }}
{{- end }}
