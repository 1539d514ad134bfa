# Applied after the names are recorded, since what a session that never comes up says depends on the moment.
apiVersion: fairlead.io/v1beta1
kind: BGPPeer
metadata: {name: signed}
spec:
  myASN: 64513
  dynamicASN: external
  peerAddress: 198.18.0.60
  peerPort: 1179
  password: not-a-secret
  holdTime: 30s
  keepaliveTime: 5s
  ebgpMultiHop: true
  enableGracefulRestart: false
  dualStackAddressFamily: true
