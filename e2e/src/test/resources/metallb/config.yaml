apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: lan
  namespace: default
spec:
  addresses:
    - 198.18.7.1-198.18.7.20
  avoidBuggyIPs: true
---
apiVersion: metallb.io/v1beta1
kind: IPAddressPool
metadata:
  name: routed
  namespace: default
spec:
  addresses:
    - 198.18.8.0/28
  autoAssign: false
---
apiVersion: metallb.io/v1beta1
kind: L2Advertisement
metadata:
  name: lan
  namespace: default
spec:
  ipAddressPools:
    - lan
  nodeSelectors:
    - matchLabels:
        kubernetes.io/hostname: node2
---
apiVersion: metallb.io/v1beta1
kind: BGPAdvertisement
metadata:
  name: uplink
  namespace: default
spec:
  ipAddressPools:
    - routed
