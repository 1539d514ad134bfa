apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: Speaker
  metadata:
    creationTimestamp: "2026-12-31T02:34:07Z"
    generation: 3
    name: node1
    resourceVersion: "982"
    uid: 93d284b8-9930-4897-a6be-1a8f8f42aa4e
  spec:
    advertisements:
    - communities:
      - 64512:100
      - large:64512:1:2
      name: ecmp
      peers:
      - router
      withdrawn: false
    - name: single-node
      peers:
      - router
      - signed
      withdrawn: false
    leaving: false
    peers:
    - address: 198.18.0.50
      bfd:
        detectMultiplier: 5
        minimumTtl: 254
        passiveMode: false
        receiveInterval: 1000
        transmitInterval: 1000
      families:
      - IPv4
      gracefulRestart: true
      holdSeconds: 90
      multihop: false
      name: router
      ownAs: 64513
      port: 179
      redialSeconds: 1
      routerAs: 64512
      routerId: 198.18.0.11
      signed: false
    - address: 198.18.0.60
      families:
      - IPv4
      - IPv6
      gracefulRestart: false
      holdSeconds: 30
      keepaliveSeconds: 5
      multihop: true
      name: signed
      ownAs: 64513
      port: 1179
      redialSeconds: 10
      routerId: 198.18.0.11
      signed: true
  status:
    interfaces:
    - defaultRoute: true
      mac: 2e:73:7e:e7:ea:c9
      name: eth0
      subnets:
      - 198.18.0.11/16
      - fd00:18::11/64
    peers:
    - node: node2
      state: Up
    - node: node3
      state: Up
    sessions:
    - bfd: Up
      families:
      - IPv4
      node: node1
      peer: router
      state: Established
    - node: node1
      peer: signed
      state: Connecting
    summary:
      interfaces: eth0
      peers: node2=Up,node3=Up
- apiVersion: fairlead.io/v1beta1
  kind: Speaker
  metadata:
    creationTimestamp: "2026-12-31T02:34:07Z"
    generation: 3
    name: node2
    resourceVersion: "986"
    uid: 2184760c-b9f9-4f3e-b820-5a41bd691a56
  spec:
    advertisements:
    - communities:
      - 64512:100
      - large:64512:1:2
      name: ecmp
      peers:
      - router
      withdrawn: false
    - name: single-node
      peers:
      - router
      - signed
      withdrawn: false
    leaving: false
    peers:
    - address: 198.18.0.50
      bfd:
        detectMultiplier: 5
        minimumTtl: 254
        passiveMode: false
        receiveInterval: 1000
        transmitInterval: 1000
      families:
      - IPv4
      gracefulRestart: true
      holdSeconds: 90
      multihop: false
      name: router
      ownAs: 64513
      port: 179
      redialSeconds: 1
      routerAs: 64512
      routerId: 198.18.0.12
      signed: false
    - address: 198.18.0.60
      families:
      - IPv4
      - IPv6
      gracefulRestart: false
      holdSeconds: 30
      keepaliveSeconds: 5
      multihop: true
      name: signed
      ownAs: 64513
      port: 1179
      redialSeconds: 10
      routerId: 198.18.0.12
      signed: true
  status:
    interfaces:
    - defaultRoute: true
      mac: 56:8a:72:55:bb:1d
      name: eth0
      subnets:
      - 198.18.0.12/16
      - fd00:18::12/64
    peers:
    - node: node1
      state: Up
    - node: node3
      state: Up
    sessions:
    - bfd: Up
      families:
      - IPv4
      node: node2
      peer: router
      state: Established
    - node: node2
      peer: signed
      state: Connecting
    summary:
      interfaces: eth0
      peers: node1=Up,node3=Up
- apiVersion: fairlead.io/v1beta1
  kind: Speaker
  metadata:
    creationTimestamp: "2026-12-31T02:34:08Z"
    generation: 4
    name: node3
    resourceVersion: "985"
    uid: 95f3a19b-9606-490e-9ef2-a361a6ed37d0
  spec:
    advertisements:
    - communities:
      - 64512:100
      - large:64512:1:2
      name: ecmp
      peers:
      - router
      withdrawn: true
    - name: single-node
      peers:
      - router
      - signed
      withdrawn: true
    leaving: true
    peers:
    - address: 198.18.0.50
      bfd:
        detectMultiplier: 5
        minimumTtl: 254
        passiveMode: false
        receiveInterval: 1000
        transmitInterval: 1000
      families:
      - IPv4
      gracefulRestart: true
      holdSeconds: 90
      multihop: false
      name: router
      ownAs: 64513
      port: 179
      redialSeconds: 1
      routerAs: 64512
      routerId: 198.18.0.13
      signed: false
    - address: 198.18.0.60
      families:
      - IPv4
      - IPv6
      gracefulRestart: false
      holdSeconds: 30
      keepaliveSeconds: 5
      multihop: true
      name: signed
      ownAs: 64513
      port: 1179
      redialSeconds: 10
      routerId: 198.18.0.13
      signed: true
  status:
    interfaces:
    - defaultRoute: true
      mac: d6:b6:f3:ca:c2:06
      name: eth0
      subnets:
      - 198.18.0.13/16
      - fd00:18::13/64
    peers:
    - node: node1
      state: Up
    - node: node2
      state: Up
    sessions:
    - bfd: Up
      families:
      - IPv4
      node: node3
      peer: router
      state: Established
    - node: node3
      peer: signed
      state: Connecting
    summary:
      interfaces: eth0
      peers: node1=Up,node2=Up
kind: List
metadata:
  resourceVersion: ""
