{{- include "fairlead.prepare" . -}}
{{- /* Takes CEL for a Service, and gives its ports, each as TCP/80 is. */}}
{{- define "fairlead.portsOf" -}}
{{ . }}.spec.?ports.orValue([]).map(each, each.?protocol.orValue("TCP") + "/" + string(each.port))
{{- end }}
{{- /* Takes CEL for a test of a condition's type, and tells whether the stored Service shows addresses with such a one. */}}
{{- define "fairlead.showsAddressesTagged" -}}
(oldObject != null && size(oldObject.?status.?loadBalancer.?ingress.orValue([])) > 0 && oldObject.status.?conditions.orValue([]).exists(each, each.type{{ . }}))
{{- end }}
# kube-proxy serves a Service's new port on the addresses that it already shows, before the operator can object.
# This policy needs no pool, so it holds at all times.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "fairlead.labelled" (list . (dict "name" "fairlead-vital-ports")) | nindent 2 }}
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [services]}
  matchConditions:
    - name: on-the-nodes-addresses
      expression: {{ include "fairlead.showsAddressesTagged" `.startsWith("nodes.fairlead.io/")` | squote }}
  variables:
    - name: vital
      expression: >-
        ["TCP/22", "TCP/2379", "TCP/2380", "TCP/6443", "TCP/10250"]
    - name: refused
      expression: >-
        {{ include "fairlead.portsOf" "object" }}.filter(port, port in variables.vital
        && !(port in {{ include "fairlead.portsOf" "oldObject" }}))
  validations:
    - messageExpression: >-
        "This Service has the nodes' own addresses, where " + variables.refused[0] +
        " is kept for SSH, etcd, the API server or the kubelet. Use another port, or a pool of ranges."
      expression: size(variables.refused) == 0 || object.spec.type != "LoadBalancer"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  {{- include "fairlead.labelled" (list . (dict "name" "fairlead-vital-ports")) | nindent 2 }}
spec:
  policyName: fairlead-vital-ports
  validationActions: [Deny]
---
# The same for every port that a pool with nodeAddresses lists as taken, also by way of externalIPs.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "fairlead.labelled" (list . (dict "name" "fairlead-taken-ports")) | nindent 2 }}
spec:
  # With Fail, the API server would refuse every Service while it cannot find the pools.
  failurePolicy: Ignore
  paramKind: {apiVersion: fairlead.io/v1beta1, kind: IPAddressPool}
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}
  matchConditions:
    - {name: a-pool-of-nodes, expression: "dyn(params).?status.?nodeAddresses.hasValue()"}
  variables:
    - {name: pool, expression: dyn(params).status.nodeAddresses}
    - name: shows
      expression: >-
        object.spec.type == "LoadBalancer" &&
        {{ include "fairlead.showsAddressesTagged" ` == "nodes.fairlead.io/" + dyn(params).metadata.name` }}
    - name: named
      expression: >-
        {{- if include "fairlead.guardsExternalIPs" . }}
        object.spec.?externalIPs.orValue([]).filter(a, isIP(a) && string(ip(a)) in variables.pool.?addresses.orValue([]))
        {{- else }}
        [""].filter(a, false)
        {{- end }}
    - name: newlyNamed
      expression: variables.named.exists(a, oldObject == null || !(a in oldObject.spec.?externalIPs.orValue([])))
    - name: had
      expression: >-
        oldObject == null || variables.newlyNamed ? [] : {{ include "fairlead.portsOf" "oldObject" }}
    - name: taken
      expression: variables.pool.?takenPorts.orValue({})
    - name: refused
      expression: >-
        !variables.shows && size(variables.named) == 0 ? [] :
        {{ include "fairlead.portsOf" "object" }}.filter(port, port in variables.taken && !(port in variables.had)
        && variables.taken[port] != "Service " + request.namespace + "/" + object.metadata.name)
  validations:
    # An expression that runs out of its budget is ignored, so a long list must not get that far.
    - message: Fairlead cannot check more than 500 ports on the nodes' own addresses. Spread them over several Services.
      expression: >-
        (!variables.shows && size(variables.named) == 0) || size(object.spec.?ports.orValue([])) <= 500 ||
        (oldObject != null && !variables.newlyNamed && object.spec.ports == oldObject.spec.ports)
    - messageExpression: >-
        "This Service would take " + variables.refused[0] + " on the nodes' own addresses from " +
        string(variables.taken[variables.refused[0]]) + ". Use another port."
      expression: size(variables.refused) == 0
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  {{- include "fairlead.labelled" (list . (dict "name" "fairlead-taken-ports")) | nindent 2 }}
spec:
  policyName: fairlead-taken-ports
  paramRef: {selector: {}, parameterNotFoundAction: Allow}
  validationActions: [Deny]
