apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: IPAddressPool
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"IPAddressPool","metadata":{"annotations":{},"name":"closed"},"spec":{"addresses":["198.18.22.1-198.18.22.9"],"autoAssign":false,"nodePorts":{"policy":"Release"},"serviceAllocation":{"namespaceSelectors":[{"matchLabels":{"team":"a"}}],"namespaces":["default"],"priority":5,"serviceSelectors":[{"matchExpressions":[{"key":"private","operator":"DoesNotExist"}]}]}}}
    creationTimestamp: "2026-12-31T02:34:15Z"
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
          f:addresses: {}
          f:announce: {}
          f:autoAssign: {}
          f:avoidBuggyIPs: {}
          f:conflictCheck: {}
          f:nodePorts:
            .: {}
            f:policy: {}
          f:serviceAllocation:
            .: {}
            f:namespaceSelectors: {}
            f:namespaces: {}
            f:priority: {}
            f:serviceSelectors: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:assignedIPv4: {}
          f:assignedIPv6: {}
          f:availableIPv4: {}
          f:availableIPv6: {}
          f:conditions: {}
          f:free: {}
          f:ranges: {}
          f:used: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:35Z"
    name: closed
    resourceVersion: "675"
    uid: fab88aec-4428-4ba2-af8a-edbd557a8399
  spec:
    addresses:
    - 198.18.22.1-198.18.22.9
    announce: true
    autoAssign: false
    avoidBuggyIPs: false
    conflictCheck: true
    nodePorts:
      policy: Release
    serviceAllocation:
      namespaceSelectors:
      - matchLabels:
          team: a
      namespaces:
      - default
      priority: 5
      serviceSelectors:
      - matchExpressions:
        - key: private
          operator: DoesNotExist
  status:
    assignedIPv4: 1
    assignedIPv6: 0
    availableIPv4: 8
    availableIPv6: 0
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:26Z"
      message: The pool is ready.
      reason: PoolReady
      status: "True"
      type: Ready
    free: 8
    ranges:
    - 198.18.22.1-198.18.22.9
    used: 1
- apiVersion: fairlead.io/v1beta1
  kind: IPAddressPool
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"IPAddressPool","metadata":{"annotations":{},"name":"ecmp"},"spec":{"addresses":["203.0.113.1-203.0.113.9"],"autoAssign":false}}
    creationTimestamp: "2026-12-31T02:34:20Z"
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
          f:addresses: {}
          f:announce: {}
          f:autoAssign: {}
          f:avoidBuggyIPs: {}
          f:conflictCheck: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:20Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:assignedIPv4: {}
          f:assignedIPv6: {}
          f:availableIPv4: {}
          f:availableIPv6: {}
          f:conditions: {}
          f:free: {}
          f:ranges: {}
          f:used: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:31Z"
    name: ecmp
    resourceVersion: "617"
    uid: eef89895-3f1d-4ed9-9b0b-845cf517d02b
  spec:
    addresses:
    - 203.0.113.1-203.0.113.9
    announce: true
    autoAssign: false
    avoidBuggyIPs: false
    conflictCheck: true
  status:
    assignedIPv4: 1
    assignedIPv6: 0
    availableIPv4: 8
    availableIPv6: 0
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:31Z"
      message: The pool is ready.
      reason: PoolReady
      status: "True"
      type: Ready
    free: 8
    ranges:
    - 203.0.113.1-203.0.113.9
    used: 1
- apiVersion: fairlead.io/v1beta1
  kind: IPAddressPool
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"IPAddressPool","metadata":{"annotations":{},"labels":{"zone":"edge"},"name":"edge"},"spec":{"addresses":["198.18.21.0/28"],"autoAssign":false,"avoidBuggyIPs":true}}
    creationTimestamp: "2026-12-31T02:34:14Z"
    generation: 1
    labels:
      zone: edge
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            .: {}
            f:kubectl.kubernetes.io/last-applied-configuration: {}
          f:labels:
            .: {}
            f:zone: {}
        f:spec:
          .: {}
          f:addresses: {}
          f:announce: {}
          f:autoAssign: {}
          f:avoidBuggyIPs: {}
          f:conflictCheck: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:14Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:assignedIPv4: {}
          f:assignedIPv6: {}
          f:availableIPv4: {}
          f:availableIPv6: {}
          f:conditions: {}
          f:free: {}
          f:ranges: {}
          f:used: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:32Z"
    name: edge
    resourceVersion: "626"
    uid: 1d959958-a9b6-4493-888a-b98bd0dd5ce1
  spec:
    addresses:
    - 198.18.21.0/28
    announce: true
    autoAssign: false
    avoidBuggyIPs: true
    conflictCheck: true
  status:
    assignedIPv4: 1
    assignedIPv6: 0
    availableIPv4: 14
    availableIPv6: 0
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: The pool is ready.
      reason: PoolReady
      status: "True"
      type: Ready
    free: 14
    ranges:
    - 198.18.21.0-198.18.21.15
    used: 1
- apiVersion: fairlead.io/v1beta1
  kind: IPAddressPool
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"IPAddressPool","metadata":{"annotations":{},"name":"lan"},"spec":{"addresses":["198.18.20.1-198.18.20.20","fd00:18::20:1-fd00:18::20:20"]}}
    creationTimestamp: "2026-12-31T02:34:14Z"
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
          f:addresses: {}
          f:announce: {}
          f:autoAssign: {}
          f:avoidBuggyIPs: {}
          f:conflictCheck: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:14Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:assignedIPv4: {}
          f:assignedIPv6: {}
          f:availableIPv4: {}
          f:availableIPv6: {}
          f:conditions: {}
          f:free: {}
          f:ranges: {}
          f:used: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:39Z"
    name: lan
    resourceVersion: "766"
    uid: b6938140-0bff-43eb-9b01-71b8cb08f2f9
  spec:
    addresses:
    - 198.18.20.1-198.18.20.20
    - fd00:18::20:1-fd00:18::20:20
    announce: true
    autoAssign: true
    avoidBuggyIPs: false
    conflictCheck: true
  status:
    assignedIPv4: 10
    assignedIPv6: 1
    availableIPv4: 10
    availableIPv6: 31
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:32Z"
      message: The pool is ready.
      reason: PoolReady
      status: "True"
      type: Ready
    free: 41
    ranges:
    - 198.18.20.1-198.18.20.20
    - fd00:18::20:1-fd00:18::20:20
    used: 11
- apiVersion: fairlead.io/v1beta1
  kind: IPAddressPool
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"IPAddressPool","metadata":{"annotations":{},"name":"leased"},"spec":{"autoAssign":false,"dhcp":{"clusterID":"released","interface":"eth0","maxLeases":4,"server":"198.18.0.60"}}}
    creationTimestamp: "2026-12-31T02:34:20Z"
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
          f:announce: {}
          f:autoAssign: {}
          f:avoidBuggyIPs: {}
          f:conflictCheck: {}
          f:dhcp:
            .: {}
            f:clusterID: {}
            f:interface: {}
            f:maxLeases: {}
            f:server: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:20Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:assignedIPv4: {}
          f:assignedIPv6: {}
          f:availableIPv4: {}
          f:availableIPv6: {}
          f:clusterID: {}
          f:conditions: {}
          f:free: {}
          f:ranges: {}
          f:used: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:33Z"
    name: leased
    resourceVersion: "644"
    uid: 637e8469-8af3-4117-8560-2ed0cee3a153
  spec:
    announce: true
    autoAssign: false
    avoidBuggyIPs: false
    conflictCheck: true
    dhcp:
      clusterID: released
      interface: eth0
      maxLeases: 4
      server: 198.18.0.60
  status:
    assignedIPv4: 1
    assignedIPv6: 0
    availableIPv4: 3
    availableIPv6: 0
    clusterID: released
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: The pool is ready.
      reason: PoolReady
      status: "True"
      type: Ready
    free: 3
    ranges: []
    used: 1
- apiVersion: fairlead.io/v1beta1
  kind: IPAddressPool
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"IPAddressPool","metadata":{"annotations":{},"name":"reversed"},"spec":{"addresses":["198.18.24.9-198.18.24.1"]}}
    creationTimestamp: "2026-12-31T02:34:15Z"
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
          f:addresses: {}
          f:announce: {}
          f:autoAssign: {}
          f:avoidBuggyIPs: {}
          f:conflictCheck: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:assignedIPv4: {}
          f:assignedIPv6: {}
          f:availableIPv4: {}
          f:availableIPv6: {}
          f:conditions: {}
          f:free: {}
          f:ranges: {}
          f:used: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:33Z"
    name: reversed
    resourceVersion: "650"
    uid: c26879e5-cc9a-4c08-955e-510a76ef57db
  spec:
    addresses:
    - 198.18.24.9-198.18.24.1
    announce: true
    autoAssign: true
    avoidBuggyIPs: false
    conflictCheck: true
  status:
    assignedIPv4: 0
    assignedIPv6: 0
    availableIPv4: 0
    availableIPv6: 0
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:33Z"
      message: '"198.18.24.9-198.18.24.1" ends before it starts; write 198.18.24.1-198.18.24.9.'
      reason: InvalidEntry
      status: "False"
      type: Ready
    free: 0
    ranges: []
    used: 0
- apiVersion: fairlead.io/v1beta1
  kind: IPAddressPool
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"IPAddressPool","metadata":{"annotations":{},"name":"routed"},"spec":{"addresses":["198.18.23.1-198.18.23.9"],"announce":false,"autoAssign":false,"conflictCheck":false,"nodePorts":{"range":"30010-30019"}}}
    creationTimestamp: "2026-12-31T02:34:15Z"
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
          f:addresses: {}
          f:announce: {}
          f:autoAssign: {}
          f:avoidBuggyIPs: {}
          f:conflictCheck: {}
          f:nodePorts:
            .: {}
            f:policy: {}
            f:range: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:15Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:assignedIPv4: {}
          f:assignedIPv6: {}
          f:availableIPv4: {}
          f:availableIPv6: {}
          f:conditions: {}
          f:free: {}
          f:ranges: {}
          f:used: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:34Z"
    name: routed
    resourceVersion: "655"
    uid: d3e27738-c0b4-40e8-81ef-7506304b8196
  spec:
    addresses:
    - 198.18.23.1-198.18.23.9
    announce: false
    autoAssign: false
    avoidBuggyIPs: false
    conflictCheck: false
    nodePorts:
      policy: Keep
      range: 30010-30019
  status:
    assignedIPv4: 1
    assignedIPv6: 0
    availableIPv4: 8
    availableIPv6: 0
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: The pool is ready.
      reason: PoolReady
      status: "True"
      type: Ready
    free: 8
    ranges:
    - 198.18.23.1-198.18.23.9
    used: 1
- apiVersion: fairlead.io/v1beta1
  kind: IPAddressPool
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"IPAddressPool","metadata":{"annotations":{},"name":"single-node"},"spec":{"addresses":["203.0.113.129-203.0.113.139"],"autoAssign":false}}
    creationTimestamp: "2026-12-31T02:34:20Z"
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
          f:addresses: {}
          f:announce: {}
          f:autoAssign: {}
          f:avoidBuggyIPs: {}
          f:conflictCheck: {}
      manager: kubectl-client-side-apply
      operation: Update
      time: "2026-12-31T02:34:20Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:assignedIPv4: {}
          f:assignedIPv6: {}
          f:availableIPv4: {}
          f:availableIPv6: {}
          f:conditions: {}
          f:free: {}
          f:ranges: {}
          f:used: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-31T02:34:34Z"
    name: single-node
    resourceVersion: "666"
    uid: e429287a-8bd5-4bb2-bd32-22dfd855a1a0
  spec:
    addresses:
    - 203.0.113.129-203.0.113.139
    announce: true
    autoAssign: false
    avoidBuggyIPs: false
    conflictCheck: true
  status:
    assignedIPv4: 1
    assignedIPv6: 0
    availableIPv4: 10
    availableIPv6: 0
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: The pool is ready.
      reason: PoolReady
      status: "True"
      type: Ready
    free: 10
    ranges:
    - 203.0.113.129-203.0.113.139
    used: 1
kind: List
metadata:
  resourceVersion: ""
