apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: EndpointProbe
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"EndpointProbe","metadata":{"annotations":{},"name":"plain","namespace":"default"},"spec":{"service":"plain"}}
    creationTimestamp: "2026-12-26T12:33:10Z"
    generation: 1
    managedFields:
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
      time: "2026-12-26T12:33:10Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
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
      time: "2026-12-26T12:33:11Z"
    name: plain
    namespace: default
    resourceVersion: "1349"
    uid: 0caebe5f-a16a-49c5-8ec5-b44d6e65a93e
  spec:
    service: plain
  status:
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
    - address: 10.244.3.9
      node: node3
      pod: web
      port: 8080
kind: List
metadata:
  resourceVersion: ""
