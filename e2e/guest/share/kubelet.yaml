apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: cgroupfs
authentication:
  x509: {clientCAFile: /share/kubelet-client.crt}
# Emulation makes each of these rounds costly.
volumeStatsAggPeriod: 10m
syncFrequency: 5m
