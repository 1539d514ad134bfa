{{- include "fairlead.prepare" . -}}
{{- /* Takes CEL for an address. CEL cannot order addresses, so this spells one with all its zeros, and its family first. */}}
{{- define "fairlead.sortable" -}}
({{ . }}.contains(":")
  ? ["6" + {{ . }}.lowerAscii().split("::").map(half, half == "" ? "" : half.split(":").map(g, ("0000" + g).substring(size(g))).join()).join("*")]
    .map(s, s.replace("*", "000000000000000000000000000000000".substring(size(s) - 1)))[0]
  : "4" + {{ . }}.split(".").map(g, ("000" + g).substring(size(g))).join())
{{- end }}
{{- if (.Values.admission).denyExternalIPsInPools }}
# kube-proxy sends an address's traffic to any Service that lists it in externalIPs, whoever has the address.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  {{- include "fairlead.labelled" (list . (dict "name" "fairlead-external-ips")) | nindent 2 }}
spec:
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
    - name: ranges
      expression: >-
        dyn(params).?status.?ranges.orValue([]).map(range, range.split("-").map(end,
        {{- include "fairlead.sortable" "end" | nindent 8 }}))
  validations:
    - message: Write each address in spec.externalIPs plainly, with no leading zeros and no IPv4 inside IPv6.
      expression: variables.added.all(a, isIP(a))
    - messageExpression: >-
        "spec.externalIPs has an address of the IPAddressPool " + params.metadata.name +
        ". Ask for it with type LoadBalancer and the annotation fairlead.io/addresses."
      expression: >-
        variables.added.filter(a, isIP(a)).map(a, string(ip(a))).map(a,
        {{- include "fairlead.sortable" "a" | nindent 8 }})
        .all(a, !variables.ranges.exists(ends, ends[0] <= a && a <= ends[size(ends) - 1]))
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
