image:
  # No image is published yet. "./dev image" builds this one.
  repository: fairlead
  # Empty means the chart's appVersion.
  tag: ""
  # Any text. A change restarts the pods, for an image that is rebuilt under the same tag.
  buildId: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# IPAddressPools to create, by name. Each value is the pool's spec:
#   pools:
#     default:
#       addresses: [192.168.1.240-192.168.1.250]
pools: {}

operator:
  # A second replica waits, and takes over within about 15 s.
  replicas: 1
  # false leaves Services without a loadBalancerClass to another load balancer.
  serveClassless: true
  httpPort: 7480
  # No CPU limit: throttling would only delay addresses.
  resources:
    requests: {cpu: 20m, memory: 180Mi}
    limits: {memory: 512Mi}
  priorityClassName: system-cluster-critical
  nodeSelector: {}
  tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
  extraArgs: []

speaker:
  # From a node's last sign of life to the takeover. Use about 1s on Wi-Fi.
  failoverTime: 150ms
  # ARP and NDP frames a second when many addresses move. Use about 8 behind switches that inspect ARP.
  burstRate: 2000
  # A port of the node. It listens on 127.0.0.1 unless metrics.serviceMonitor is enabled.
  httpPort: 7481
  # No CPU limit: a throttled speaker would answer late.
  resources:
    requests: {cpu: 20m, memory: 128Mi}
    limits: {memory: 256Mi}
  priorityClassName: system-node-critical
  nodeSelector: {}
  tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
  extraArgs: []

# Its pods run only while a Service asks for the balancer.
balancer:
  # How long open connections may take to finish when a pod is replaced.
  drainSeconds: 60
  httpPort: 7482
  # No CPU limit: throttling would delay every request.
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 512Mi}
  priorityClassName: system-node-critical
  # Only nodes with a balancer announce the addresses of balanced Services.
  nodeSelector: {}
  tolerations:
    - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
  extraArgs: []

# Both need the Prometheus Operator's CRDs.
metrics:
  serviceMonitor:
    enabled: false
    labels: {}
  alerts:
    enabled: false
    labels: {}
