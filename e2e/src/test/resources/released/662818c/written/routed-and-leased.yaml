# What is served through an upgrade with the help of a BGP router and a DHCP server.
apiVersion: fairlead.io/v1beta1
kind: BFDProfile
metadata: {name: router}
spec: {receiveInterval: 1000, transmitInterval: 1000, detectMultiplier: 5, passiveMode: false, minimumTtl: 254}
---
apiVersion: fairlead.io/v1beta1
kind: BGPPeer
metadata: {name: router}
spec: {myASN: 64513, peerASN: 64512, peerAddress: 198.18.0.50, bfdProfile: router, connectTime: 1s}
---
apiVersion: fairlead.io/v1beta1
kind: Community
metadata: {name: site}
spec:
  communities: [{name: inside, value: "64512:100"}]
---
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata: {name: ecmp}
spec:
  addresses: [203.0.113.1-203.0.113.9]
  autoAssign: false
---
apiVersion: fairlead.io/v1beta1
kind: BGPAdvertisement
metadata: {name: ecmp}
spec:
  ipAddressPools: [ecmp]
  peers: [router]
  aggregationLength: 32
  aggregationLengthV6: 128
  communities: [inside, "large:64512:1:2"]
---
apiVersion: v1
kind: Service
metadata:
  name: ecmp
  annotations: {fairlead.io/pool: ecmp}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata: {name: single-node}
spec:
  addresses: [203.0.113.129-203.0.113.139]
  autoAssign: false
---
apiVersion: fairlead.io/v1beta1
kind: BGPAdvertisement
metadata: {name: single-node}
spec: {ipAddressPools: [single-node], mode: SingleNode}
---
apiVersion: v1
kind: Service
metadata:
  name: single-node
  annotations: {fairlead.io/pool: single-node}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata: {name: leased}
spec:
  dhcp: {interface: eth0, server: 198.18.0.60, maxLeases: 4, clusterID: released}
  autoAssign: false
---
apiVersion: v1
kind: Service
metadata:
  name: leased
  annotations: {fairlead.io/pool: leased, fairlead.io/hostname: printer}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
