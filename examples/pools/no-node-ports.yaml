# Closes the NodePorts that nobody asked for, so that the address is the only way in.
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: no-node-ports
spec:
  addresses:
    - 192.168.5.240-192.168.5.250
  nodePorts:
    policy: Release
