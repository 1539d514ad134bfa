{{- include "fairlead.prepare" . -}}
{{- /* Takes CEL for an address. CEL cannot order addresses, so this spells one with all its zeros, and its family first. */}}
{{- define "fairlead.sortable" -}}
({{ . }}.contains(":")
  ? ["6" + {{ . }}.lowerAscii().split("::").map(half, half == "" ? "" : half.split(":").map(g, ("0000" + g).substring(size(g))).join()).join("*")]
    .map(s, s.replace("*", "000000000000000000000000000000000".substring(size(s) - 1)))[0]
  : "4" + {{ . }}.split(".").map(g, ("000" + g).substring(size(g))).join())
{{- end }}
{{- if include "fairlead.guardsExternalIPs" . }}
# kube-proxy sends an address's traffic to any Service that lists it in externalIPs, whoever has the address.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "fairlead.labelled" (list . (dict "name" "fairlead-external-ips")) | nindent 2 }}
spec:
  # The API server looks for the pools before it reads matchConditions. With Fail, it would refuse every Service
  # while it cannot find them: just after an install or its own start, and once the CRDs are deleted.
  failurePolicy: Ignore
  paramKind: {apiVersion: fairlead.io/v1beta1, kind: IPAddressPool}
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [services]}
  matchConditions:
    - {name: has-external-ips, expression: has(object.spec.externalIPs)}
  variables:
    - name: had
      expression: >-
        oldObject == null ? [] : oldObject.spec.?externalIPs.orValue([]) +
        oldObject.?status.?loadBalancer.?ingress.orValue([]).map(each, each.?ip.orValue(""))
    - {name: added, expression: "object.spec.externalIPs.filter(a, !(a in variables.had))"}
    # A pool has no guard in its status until the CRDs and the operator are of this release.
    - {name: guard, expression: "dyn(params).?status.?guard.orValue(dyn(params).?status.orValue({}))"}
    - name: ranges
      expression: >-
        variables.guard.?ranges.orValue([]).map(range, range.split("-").map(end,
        {{- include "fairlead.sortable" "end" | nindent 8 }}))
    - name: plain
      expression: variables.added.filter(a, isIP(a)).map(a, string(ip(a)))
    - name: inRanges
      expression: >-
        variables.plain.filter(a, !(a in variables.guard.?except.orValue([])) && [
        {{- include "fairlead.sortable" "a" | nindent 8 }}]
        .exists(key, variables.ranges.exists(ends, ends[0] <= key && key <= ends[size(ends) - 1])))
    - name: refused
      expression: variables.inRanges + variables.plain.filter(a, a in variables.guard.?addresses.orValue([]))
  validations:
    # An expression that runs out of its budget is ignored, so a long list must not get that far.
    - message: Fairlead cannot check more than 100 addresses in spec.externalIPs. Spread them over several Services.
      expression: >-
        size(object.spec.externalIPs) <= 100 ||
        (size(object.spec.externalIPs) <= size(variables.had) && size(variables.added) == 0)
    - message: Write each address in spec.externalIPs plainly, with no leading zeros and no IPv4 inside IPv6.
      expression: variables.added.all(a, isIP(a))
    - messageExpression: >-
        "spec.externalIPs has " + variables.refused[0] + ", which is Fairlead's to give out, and would take the traffic of " +
        "the Service that has it. Remove it there, and ask for it with type LoadBalancer and the annotation " +
        "fairlead.io/addresses. For a Gateway, remove spec.addresses and put that annotation under " +
        "spec.infrastructure.annotations."
      expression: size(variables.refused) == 0
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  {{- include "fairlead.labelled" (list . (dict "name" "fairlead-external-ips")) | nindent 2 }}
spec:
  policyName: fairlead-external-ips
  paramRef: {selector: {}, parameterNotFoundAction: Allow}
  validationActions: [Deny]
{{- end }}
