{{- include "fairlead.prepare" . -}}
{{- /* Takes (list NAME FIELD...): CEL that holds if NAMEBefore and NAMEAfter differ in those fields at most. */}}
{{- define "fairlead.sameExcept" -}}
{{- $before := printf "variables.%sBefore" (first .) }}
{{- $after := printf "variables.%sAfter" (first .) -}}
{{ $before }}.all(f, f in {{ rest . | toJson }} || f in {{ $after }}) &&
{{ $after }}.all(f, f in {{ rest . | toJson }} ||
  (f in {{ $before }} && {{ $after }}[f] == {{ $before }}[f]))
{{- end }}
{{- $required := "requiredDuringSchedulingIgnoredDuringExecution" }}
{{- $message := "The operator may only start and stop the balancer's pods." -}}
# RBAC cannot limit a patch to one field. Without this, the operator could run any pod on every node.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "fairlead.metadata" (list . "balancer" "ValidatingAdmissionPolicy") | nindent 2 }}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [daemonsets], resourceNames: [fairlead-balancer]}
  matchConditions:
    - name: by-the-operator
      expression: request.userInfo.username == "system:serviceaccount:{{ .Release.Namespace }}:{{ include "fairlead.accountName" (list . "operator") }}"
  variables:
    {{- range $when, $object := dict "Before" "oldObject" "After" "object" }}
    - {name: metadata{{ $when }}, expression: "dyn({{ $object }}.metadata)"}
    - {name: annotations{{ $when }}, expression: "has(variables.metadata{{ $when }}.annotations) ? variables.metadata{{ $when }}.annotations : dyn({})"}
    - {name: spec{{ $when }}, expression: "dyn({{ $object }}.spec)"}
    - {name: pod{{ $when }}, expression: "dyn({{ $object }}.spec.template.spec)"}
    - {name: affinity{{ $when }}, expression: "has(variables.pod{{ $when }}.affinity) ? variables.pod{{ $when }}.affinity : dyn({})"}
    - {name: nodes{{ $when }}, expression: "has(variables.affinity{{ $when }}.nodeAffinity) ? variables.affinity{{ $when }}.nodeAffinity : dyn({})"}
    {{- end }}
  validations:
    # The API server itself changes the excepted fields.
    - message: {{ $message }} It may not change the DaemonSet's metadata.
      expression: >-
        {{- include "fairlead.sameExcept" (list "metadata" "annotations" "generation" "managedFields") | nindent 8 }} &&
        {{- include "fairlead.sameExcept" (list "annotations" "deprecated.daemonset.template.generation") | nindent 8 }}
    - message: {{ $message }} It may change no other field.
      expression: >-
        object.spec.template.metadata == oldObject.spec.template.metadata &&
        {{- include "fairlead.sameExcept" (list "spec" "template") | nindent 8 }} &&
        {{- include "fairlead.sameExcept" (list "pod" "nodeName" "affinity") | nindent 8 }}
    - message: {{ $message }} It may set nodeName only to fairlead-balancer-not-needed.
      expression: >-
        !has(variables.podAfter.nodeName) || variables.podAfter.nodeName == "fairlead-balancer-not-needed" ||
        (has(variables.podBefore.nodeName) && variables.podAfter.nodeName == variables.podBefore.nodeName)
    - message: {{ $message }} Of the affinity, it may only remove the term that an earlier release stopped them with.
      expression: >-
        variables.affinityAfter == variables.affinityBefore || (
        has(variables.nodesBefore.{{ $required }}) &&
        variables.nodesBefore.{{ $required }} ==
          {"nodeSelectorTerms": [{"matchExpressions": [{"key": "fairlead.io/balancer-not-needed", "operator": "Exists"}]}]} &&
        !has(variables.nodesAfter.{{ $required }}) &&
        {{- include "fairlead.sameExcept" (list "affinity" "nodeAffinity") | nindent 8 }} &&
        {{- include "fairlead.sameExcept" (list "nodes" $required) | nindent 8 }})
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  {{- include "fairlead.metadata" (list . "balancer" "ValidatingAdmissionPolicyBinding") | nindent 2 }}
spec:
  policyName: fairlead-balancer
  validationActions: [Deny]
