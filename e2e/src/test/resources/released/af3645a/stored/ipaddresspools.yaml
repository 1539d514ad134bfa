apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: IPAddressPool
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"IPAddressPool","metadata":{"annotations":{},"name":"closed"},"spec":{"addresses":["198.18.22.1-198.18.22.9"],"autoAssign":false,"nodePorts":{"policy":"Release"},"serviceAllocation":{"namespaceSelectors":[{"matchLabels":{"team":"a"}}],"namespaces":["default"],"priority":5,"serviceSelectors":[{"matchExpressions":[{"key":"private","operator":"DoesNotExist"}]}]}}}
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:27Z"
    name: closed
    resourceVersion: "1103"
    uid: 1dd4d30d-00b3-4b57-8d5f-19a757bf575a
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
    - lastTransitionTime: "2026-12-26T12:32:25Z"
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
        {"apiVersion":"fairlead.io/v1beta1","kind":"IPAddressPool","metadata":{"annotations":{},"labels":{"zone":"edge"},"name":"edge"},"spec":{"addresses":["198.18.21.0/28"],"autoAssign":false,"avoidBuggyIPs":true}}
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:27Z"
    name: edge
    resourceVersion: "1112"
    uid: fc722496-fc97-439a-837a-0c6e58ad0601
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
    - lastTransitionTime: "2026-12-26T12:32:26Z"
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
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:31Z"
    name: lan
    resourceVersion: "1196"
    uid: e2023866-972a-4883-8be1-5b4133465b4f
  spec:
    addresses:
    - 198.18.20.1-198.18.20.20
    - fd00:18::20:1-fd00:18::20:20
    announce: true
    autoAssign: true
    avoidBuggyIPs: false
    conflictCheck: true
  status:
    assignedIPv4: 9
    assignedIPv6: 1
    availableIPv4: 11
    availableIPv6: 31
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:26Z"
      message: The pool is ready.
      reason: PoolReady
      status: "True"
      type: Ready
    free: 42
    ranges:
    - 198.18.20.1-198.18.20.20
    - fd00:18::20:1-fd00:18::20:20
    used: 10
- apiVersion: fairlead.io/v1beta1
  kind: IPAddressPool
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"apiVersion":"fairlead.io/v1beta1","kind":"IPAddressPool","metadata":{"annotations":{},"name":"reversed"},"spec":{"addresses":["198.18.24.9-198.18.24.1"]}}
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:26Z"
    name: reversed
    resourceVersion: "1074"
    uid: f050ec6d-1abb-4f12-ac22-9ea4fbe93fa8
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
    - lastTransitionTime: "2026-12-26T12:32:26Z"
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
    creationTimestamp: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:21Z"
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
      time: "2026-12-26T12:32:28Z"
    name: routed
    resourceVersion: "1129"
    uid: c6ab3925-0781-42f6-8470-1de124fa2f7b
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
    - lastTransitionTime: "2026-12-26T12:32:26Z"
      message: The pool is ready.
      reason: PoolReady
      status: "True"
      type: Ready
    free: 8
    ranges:
    - 198.18.23.1-198.18.23.9
    used: 1
kind: List
metadata:
  resourceVersion: ""
