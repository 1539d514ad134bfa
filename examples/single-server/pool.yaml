# Services get the server's own address, each with the ports that it asks for.
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: nodes
spec:
  nodeAddresses: {}
