# A router already sends these addresses to the nodes, so no node answers ARP for them.
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: routed
spec:
  addresses:
    - 203.0.113.0/24
  avoidBuggyIPs: true
  announce: false
