# helm upgrade --reuse-values renders with the installed chart's values.yaml, and a template cannot
# read the new one. These are the defaults that values without a valuesVersion lack.
valuesVersion: 2
operator:
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: {drop: [ALL]}
    seccompProfile: {type: RuntimeDefault}
  topologySpreadConstraints:
    - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
  startupProbe: {periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 300}
  livenessProbe: {timeoutSeconds: 5, failureThreshold: 6}
  readinessProbe: {periodSeconds: 5, timeoutSeconds: 5}
speaker:
  securityContext:
    runAsUser: 0
    runAsGroup: 0
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: {drop: [ALL], add: [NET_RAW]}
    seccompProfile: {type: RuntimeDefault}
  readinessProbe: {periodSeconds: 5, timeoutSeconds: 5}
balancer:
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: {drop: [ALL]}
    seccompProfile: {type: RuntimeDefault}
  readinessProbe: {periodSeconds: 2, timeoutSeconds: 5}
  updateStrategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
