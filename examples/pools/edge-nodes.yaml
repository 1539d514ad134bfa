# Announced only from eth1 of the nodes labelled edge=true.
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: edge-nodes
spec:
  addresses:
    - 192.168.7.240-192.168.7.250
---
apiVersion: fairlead.io/v1beta1
kind: L2Advertisement
metadata:
  name: edge-nodes
spec:
  ipAddressPools: [edge-nodes]
  nodeSelectors:
    - matchLabels: {edge: "true"}
  interfaces: [eth1]
