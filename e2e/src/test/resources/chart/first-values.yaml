# The chart's first defaults, which helm upgrade --reuse-values puts in place of today's.
image:
  repository: fairlead
  tag: ""
  buildId: ""
  pullPolicy: IfNotPresent
  pullSecrets: []
pools: {}
operator:
  replicas: 1
  serveClassless: true
  httpPort: 7480
  resources:
    requests: {cpu: 20m, memory: 180Mi}
    limits: {memory: 512Mi}
  priorityClassName: system-cluster-critical
  nodeSelector: {}
  tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
  extraArgs: []
speaker:
  failoverTime: 150ms
  burstRate: 2000
  httpPort: 7481
  resources:
    requests: {cpu: 20m, memory: 128Mi}
    limits: {memory: 256Mi}
  priorityClassName: system-node-critical
  nodeSelector: {}
  tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
  extraArgs: []
balancer:
  drainSeconds: 60
  httpPort: 7482
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 512Mi}
  priorityClassName: system-node-critical
  nodeSelector: {}
  tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
  extraArgs: []
metrics:
  serviceMonitor:
    enabled: false
    labels: {}
  alerts:
    enabled: false
    labels: {}
