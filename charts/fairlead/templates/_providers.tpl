{{/* Prints what operator.providers adds to the operator's pod, as lists of args, env, mounts and volumes. */}}
{{- define "fairlead.providers" -}}
{{- $args := list }}
{{- $env := list }}
{{- $mounts := list }}
{{- $volumes := list }}
{{- range $name, $provider := .Values.operator.providers }}
  {{- if eq (empty $provider.configMap) (empty $provider.volume) }}
    {{- fail (printf "operator.providers.%s needs either a configMap or a volume with its jars, and not both." $name) }}
  {{- end }}
  {{- $sources := dict "jars" ($provider.volume | default (dict "configMap" (dict "name" (toString $provider.configMap)))) }}
  {{- with $provider.secret }}{{ $_ := set $sources "secret" (dict "secret" (dict "secretName" (toString .))) }}{{ end }}
  {{- range $folder, $source := $sources }}
    {{- $volume := printf "provider-%s-%s" $name $folder }}
    {{- $volumes = append $volumes (merge (dict "name" $volume) $source) }}
    {{- $mounts = append $mounts (dict "name" $volume "mountPath" (printf "/providers/%s/%s" $name $folder) "readOnly" true) }}
  {{- end }}
  {{- $args = append $args (printf "--provider-jar=/providers/%s/jars" $name) }}
  {{- range $variable, $value := $provider.env }}
    {{- $env = append $env (include "fairlead.fields" (dict "name" $variable "value" $value) | fromYaml) }}
  {{- end }}
{{- end }}
{{- toYaml (dict "args" $args "env" $env "mounts" $mounts "volumes" $volumes) }}
{{- end }}
