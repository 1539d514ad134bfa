# Change the router's address and the two AS numbers to your own.
apiVersion: fairlead.io/v1beta1
kind: BFDProfile
metadata:
  name: router
spec:
  receiveInterval: 300
  transmitInterval: 300
  detectMultiplier: 6
---
apiVersion: fairlead.io/v1beta1
kind: BGPPeer
metadata:
  name: router
spec:
  myASN: 64513
  peerASN: 64512
  peerAddress: 198.18.0.50
  bfdProfile: router
---
apiVersion: fairlead.io/v1beta1
kind: BGPAdvertisement
metadata:
  name: router
spec:
  ipAddressPools: [routed]
---
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: routed
spec:
  addresses: [203.0.113.0/24]
  avoidBuggyIPs: true
