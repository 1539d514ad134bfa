# RBAC cannot limit a patch to one field. Without this, the operator could run any pod on every node.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fairlead-balancer
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], operations: [UPDATE], resources: [daemonsets], resourceNames: [fairlead-balancer]}
  matchConditions:
    - name: by-the-operator
      expression: request.userInfo.username == "system:serviceaccount:{{ .Release.Namespace }}:fairlead-operator"
  variables:
    - {name: after, expression: dyn(object.spec.template.spec)}
    - {name: before, expression: dyn(oldObject.spec.template.spec)}
  validations:
    - message: The operator may change only the balancer's affinity.
      expression: >-
        object.spec.template.metadata == oldObject.spec.template.metadata &&
        variables.before.all(field, field == "affinity" || field in variables.after) &&
        variables.after.all(field, field == "affinity" ||
          (field in variables.before && variables.after[field] == variables.before[field]))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: fairlead-balancer
spec:
  policyName: fairlead-balancer
  validationActions: [Deny]
