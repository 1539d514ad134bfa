apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:26Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:holder: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:26Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:28Z"
    name: 198.18.20.1
    resourceVersion: "1139"
    uid: da814ca7-1d79-4d93-9775-7fa45cebd5e7
  spec:
    address: 198.18.20.1
    announce: true
    conflictCheck: true
    placement:
      holder: node1
      standbys:
      - node2
      - node3
      term: 1
    pool: lan
    services:
    - grantedAt: "990"
      name: dual-stack
      namespace: default
      ports:
      - TCP/80
      uid: f9e36919-b33a-4815-89a4-bbeee207711f
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:28Z"
      message: 198.18.20.1 is announced from node node1 on interface eth0.
      reason: Announced
      status: "True"
      type: Announced
    interfaceName: eth0
    node: node1
    state: Announced
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:26Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:holder: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:26Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:28Z"
    name: 198.18.20.17
    resourceVersion: "1130"
    uid: c168ce9b-bdb8-462d-8360-3dc4d7f09ded
  spec:
    address: 198.18.20.17
    announce: true
    conflictCheck: true
    placement:
      holder: node2
      standbys:
      - node1
      - node3
      term: 1
    pool: lan
    services:
    - grantedAt: "1058"
      name: adopted
      namespace: default
      ports:
      - TCP/80
      uid: fdc0c4eb-7720-470f-ab75-cfe4d53853e8
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:28Z"
      message: 198.18.20.17 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: Announced
    interfaceName: eth0
    node: node2
    state: Announced
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:26Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:holder: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:26Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:conflictMac: {}
          f:conflictNode: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:29Z"
    name: 198.18.20.18
    resourceVersion: "1152"
    uid: 0b9ca7e1-ba58-4bcf-a5f0-20074c4fe14e
  spec:
    address: 198.18.20.18
    announce: true
    conflictCheck: true
    placement:
      holder: node1
      standbys:
      - node2
      - node3
      term: 1
    pool: lan
    services:
    - grantedAt: "1033"
      name: node-conflict
      namespace: default
      ports:
      - TCP/80
      uid: 5260d29a-67f9-46a6-9ace-b2bcb66a04c6
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: Something else on node node3 (a6:93:ab:84:49:61) answers for 198.18.20.18.
        If kube-proxy runs in IPVS mode, set ipvs.strictARP to true in its configuration;
        otherwise stop MetalLB's speaker there, or remove the address from that node.
      reason: AddressConflict
      status: "False"
      type: Announced
    conflictMac: a6:93:ab:84:49:61
    conflictNode: node3
    interfaceName: eth0
    node: node1
    state: Announced
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:31Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:holder: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:31Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:conflictMac: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:31Z"
    name: 198.18.20.19
    resourceVersion: "1194"
    uid: 0823e25d-e476-448f-8e3a-e0ab47c5ddf9
  spec:
    address: 198.18.20.19
    announce: true
    conflictCheck: true
    placement:
      holder: node1
      standbys:
      - node2
      - node3
      term: 1
    pool: lan
    services:
    - grantedAt: "1189"
      name: blocked
      namespace: default
      ports:
      - TCP/80
      - UDP/80
      uid: fcaf0a5c-6a4a-4076-bfea-d52dc7628ab2
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:31Z"
      message: Another machine (3a:09:01:b4:35:e5) answers for 198.18.20.19, so no
        node announces it. Move that machine or the Service to another address, and
        keep the pool outside the DHCP range.
      reason: AddressConflict
      status: "False"
      type: Announced
    conflictMac: 3a:09:01:b4:35:e5
    interfaceName: eth0
    node: node1
    state: Blocked
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:26Z"
    generation: 3
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:29Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:holder: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:48Z"
    name: 198.18.20.2
    resourceVersion: "1299"
    uid: 1f30c139-3751-4a45-8aa7-2b940b0374d5
  spec:
    address: 198.18.20.2
    announce: true
    conflictCheck: true
    placement:
      holder: node2
      standbys:
      - node1
      - node3
      term: 1
    pool: lan
    services:
    - grantedAt: "1003"
      name: balanced
      namespace: default
      ports:
      - TCP/80
      uid: 169a6576-30d2-4842-bad8-4f8c3d27e402
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.20.2 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: Announced
    interfaceName: eth0
    node: node2
    state: Announced
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:27Z"
    generation: 2
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:holder: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:27Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:30Z"
    name: 198.18.20.20
    resourceVersion: "1167"
    uid: b80bc236-5dea-43de-8113-ed916c4e2aec
  spec:
    address: 198.18.20.20
    announce: true
    conflictCheck: true
    placement:
      holder: node2
      standbys:
      - node1
      - node3
      term: 1
    pool: lan
    services:
    - grantedAt: "995"
      name: shared-a
      namespace: default
      ports:
      - TCP/80
      sharingKey: both
      uid: a82d6a0e-6a73-4a59-a4bd-5b3be62ef784
    - grantedAt: "999"
      name: shared-b
      namespace: default
      ports:
      - TCP/81
      sharingKey: both
      uid: baabab89-ae0f-4d83-97cf-618ea7cde5fa
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:30Z"
      message: 198.18.20.20 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: Announced
    interfaceName: eth0
    node: node2
    state: Announced
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:26Z"
    generation: 2
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:26Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:29Z"
    name: 198.18.20.3
    resourceVersion: "1157"
    uid: c97381c7-cedd-4b9b-96a8-e66dfe8f2fe3
  spec:
    address: 198.18.20.3
    announce: true
    conflictCheck: true
    placement:
      term: 1
    pool: lan
    services:
    - grantedAt: "1038"
      localTo: default/{app=absent}
      name: local-without-pods
      namespace: default
      ports:
      - TCP/80
      sharingKey: alone
      uid: 06e475c1-a5cf-4334-aa4c-b9dc0a9fc475
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.20.3 is free on the LAN, and waits for a node with a ready pod.
      reason: NoLocalEndpoints
      status: "False"
      type: Announced
    interfaceName: eth0
    node: node2
    state: Checked
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:26Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:holder: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:26Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:29Z"
    name: 198.18.20.4
    resourceVersion: "1156"
    uid: 366981f3-c3d3-43af-9d56-14fabb9b1c9c
  spec:
    address: 198.18.20.4
    announce: true
    conflictCheck: true
    placement:
      holder: node1
      standbys:
      - node2
      - node3
      term: 1
    pool: lan
    services:
    - grantedAt: "985"
      name: plain
      namespace: default
      ports:
      - TCP/80
      uid: 4a17e79a-d212-4626-a0c9-964ba5d99e32
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.20.4 is announced from node node1 on interface eth0.
      reason: Announced
      status: "True"
      type: Announced
    interfaceName: eth0
    node: node1
    state: Announced
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:27Z"
    generation: 3
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:29Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:holder: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:48Z"
    name: 198.18.20.5
    resourceVersion: "1298"
    uid: 79ed6ef0-47f7-4387-bfd4-a936452cc1e1
  spec:
    address: 198.18.20.5
    announce: true
    conflictCheck: true
    placement:
      holder: node2
      standbys:
      - node1
      - node3
      term: 1
    pool: lan
    services:
    - grantedAt: "1042"
      name: proxy-protocol
      namespace: default
      ports:
      - TCP/80
      uid: fa403f22-879d-44b3-9ab4-45775b21503c
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.20.5 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: Announced
    interfaceName: eth0
    node: node2
    state: Announced
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:27Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:holder: {}
            f:interfaces:
              .: {}
              f:node1: {}
              f:node2: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:27Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:30Z"
    name: 198.18.21.1
    resourceVersion: "1166"
    uid: e26c6850-dded-4b61-8b24-2f721f07a1f0
  spec:
    address: 198.18.21.1
    announce: true
    conflictCheck: true
    placement:
      holder: node1
      interfaces:
        node1:
        - eth0
        node2:
        - eth0
      standbys:
      - node2
      term: 1
    pool: edge
    services:
    - grantedAt: "1009"
      name: roaming
      namespace: default
      ports:
      - TCP/80
      requestedPool: edge
      uid: bac0fb4f-58fb-4704-871c-db8143f98101
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.21.1 is announced from node node1 on interface eth0.
      reason: Announced
      status: "True"
      type: Announced
    interfaceName: eth0
    node: node1
    state: Announced
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:27Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:holder: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:27Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:29Z"
    name: 198.18.22.1
    resourceVersion: "1161"
    uid: 9897f79d-81b5-4a01-ae39-2b2dc361c2f9
  spec:
    address: 198.18.22.1
    announce: true
    conflictCheck: true
    placement:
      holder: node2
      standbys:
      - node1
      - node3
      term: 1
    pool: closed
    services:
    - grantedAt: "1017"
      name: ports-released
      namespace: default
      ports:
      - TCP/80
      requestedPool: closed
      uid: 6f6847ad-f809-4fde-82f4-a276d6b12d41
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: 198.18.22.1 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: Announced
    interfaceName: eth0
    node: node2
    state: Announced
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:27Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:27Z"
    name: 198.18.23.1
    resourceVersion: "1090"
    uid: 5bdea60e-b0dc-424f-9aea-f6255b5ed83d
  spec:
    address: 198.18.23.1
    announce: false
    conflictCheck: false
    placement:
      term: 0
    pool: routed
    services:
    - grantedAt: "1021"
      name: ports-moved
      namespace: default
      ports:
      - TCP/80
      requestedPool: routed
      uid: e749302b-1c6a-4fe2-8372-d57f66ee4dac
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:26Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:holder: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:26Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:28Z"
    name: 198.18.25.1
    resourceVersion: "1137"
    uid: 6dc2195d-1d32-4b69-a064-09c07b7e9698
  spec:
    address: 198.18.25.1
    announce: true
    conflictCheck: true
    placement:
      holder: node2
      standbys:
      - node1
      - node3
      term: 1
    pool: deleted
    services:
    - grantedAt: "1025"
      name: outside-pools
      namespace: default
      ports:
      - TCP/80
      requestedPool: deleted
      uid: 6e2c24a9-77a1-4743-b61e-50276b8096d8
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:28Z"
      message: 198.18.25.1 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: Announced
    interfaceName: eth0
    node: node2
    state: Announced
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-26T12:32:27Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:holder: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-26T12:32:27Z"
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:status:
          .: {}
          f:conditions: {}
          f:interfaceName: {}
          f:node: {}
          f:state: {}
          f:term: {}
      manager: fairlead
      operation: Update
      subresource: status
      time: "2026-12-26T12:32:29Z"
    name: fd00-18-0-0-0-0-20-1
    resourceVersion: "1162"
    uid: e0b1a6d3-1dce-4851-b40f-cf8cb8796c55
  spec:
    address: fd00:18::20:1
    announce: true
    conflictCheck: true
    placement:
      holder: node1
      standbys:
      - node2
      - node3
      term: 1
    pool: lan
    services:
    - grantedAt: "990"
      name: dual-stack
      namespace: default
      ports:
      - TCP/80
      uid: f9e36919-b33a-4815-89a4-bbeee207711f
  status:
    conditions:
    - lastTransitionTime: "2026-12-26T12:32:29Z"
      message: fd00:18::20:1 is announced from node node1 on interface eth0.
      reason: Announced
      status: "True"
      type: Announced
    interfaceName: eth0
    node: node1
    state: Announced
    term: 1
kind: List
metadata:
  resourceVersion: ""
