apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: Speaker
  metadata:
    creationTimestamp: "2026-12-26T12:32:15Z"
    generation: 1
    name: node1
    resourceVersion: "1151"
    uid: 58e9032e-e395-47c4-b2d0-a1a720bb0165
  status:
    interfaces:
    - defaultRoute: true
      mac: e2:dc:b4:a3:cd:0f
      name: eth0
      subnets:
      - 198.18.0.11/16
      - fd00:18::11/64
    peers:
    - node: node2
      state: Up
    - node: node3
      state: Up
    summary:
      interfaces: eth0
      peers: node2=Up,node3=Up
- apiVersion: fairlead.io/v1beta1
  kind: Speaker
  metadata:
    creationTimestamp: "2026-12-26T12:32:15Z"
    generation: 1
    name: node2
    resourceVersion: "1136"
    uid: 8c7ee0b3-282d-4560-9ab1-94c71132e3ec
  status:
    interfaces:
    - defaultRoute: true
      mac: 96:67:a5:d0:11:e5
      name: eth0
      subnets:
      - 198.18.0.12/16
      - fd00:18::12/64
    peers:
    - node: node1
      state: Up
    - node: node3
      state: Up
    summary:
      interfaces: eth0
      peers: node1=Up,node3=Up
- apiVersion: fairlead.io/v1beta1
  kind: Speaker
  metadata:
    creationTimestamp: "2026-12-26T12:32:15Z"
    generation: 1
    name: node3
    resourceVersion: "1141"
    uid: 386d6533-4122-4e0f-a6e4-247574925704
  status:
    interfaces:
    - defaultRoute: true
      mac: a6:93:ab:84:49:61
      name: eth0
      subnets:
      - 198.18.0.13/16
      - fd00:18::13/64
    peers:
    - node: node1
      state: Up
    - node: node2
      state: Up
    summary:
      interfaces: eth0
      peers: node1=Up,node2=Up
kind: List
metadata:
  resourceVersion: ""
