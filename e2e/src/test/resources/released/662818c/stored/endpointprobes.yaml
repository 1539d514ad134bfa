apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: EndpointProbe
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"EndpointProbe","metadata":{"annotations":{},"name":"plain","namespace":"default"},"spec":{"service":"plain"}}
    creationTimestamp: "2026-12-31T02:35:25Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:entered:
            .: {}
            f:node1: {}
            f:node3: {}
          f:entrances: {}
          f:nodes: {}
          f:partial: {}
          f:results:
            .: {}
            f:node1: {}
            f:node2: {}
            f:node3: {}
          f:targets: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:35:25Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
        f:spec:
          .: {}
          f:service: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:35:25Z"
    name: plain
    namespace: default
    resourceVersion: "976"
    uid: 7d21fbd6-f4f9-4c1b-939a-ef5f58155bc4
  spec:
    service: plain
  status:
    entered:
      node1:
      - Connected
      node3:
      - Connected
    entrances:
    - address: 198.18.20.5
      holder: node2
      interfaceName: eth0
      mac: 56:8a:72:55:bb:1d
      node: node1
      port: 80
      source: 198.18.0.11
    - address: 198.18.20.5
      holder: node2
      interfaceName: eth0
      mac: 56:8a:72:55:bb:1d
      node: node3
      port: 80
      source: 198.18.0.13
    nodes:
    - node1
    - node2
    - node3
    partial: false
    results:
      node1:
      - Connected
      node2:
      - Connected
      node3:
      - Connected
    targets:
    - address: 10.244.3.2
      node: node3
      pod: web
      port: 8080
kind: List
metadata:
  resourceVersion: ""
