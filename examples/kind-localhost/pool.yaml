# Services get the address of the node that has the port mappings.
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: nodes
spec:
  nodeAddresses:
    nodeSelectors:
      - matchLabels: {fairlead.example/entrance: "true"}
