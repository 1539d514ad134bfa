apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: default
spec:
  # The lab's LAN. Use free addresses of your nodes' LAN; "fairlead init" proposes some.
  addresses:
    - 198.18.1.1-198.18.1.20
