apiVersion: v1
items:
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-31T02:34:26Z"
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
      time: "2026-12-31T02:34:26Z"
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
      time: "2026-12-31T02:34:27Z"
    name: 198.18.20.1
    resourceVersion: "553"
    uid: f6eb80c0-ee00-4de5-9dc1-bf1d4682893d
  spec:
    address: 198.18.20.1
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
    - grantedAt: "429"
      name: dual-stack
      namespace: default
      ports:
      - TCP/80
      uid: 19e83f20-3856-4db1-b0bd-7419963e2cc8
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:27Z"
      message: 198.18.20.1 is announced from node node2 on interface eth0.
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
    creationTimestamp: "2026-12-31T02:34:26Z"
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
      time: "2026-12-31T02:34:26Z"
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
      time: "2026-12-31T02:34:27Z"
    name: 198.18.20.17
    resourceVersion: "549"
    uid: 7ef551dc-27ca-4db7-b56c-2a76a18be282
  spec:
    address: 198.18.20.17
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
    - grantedAt: "525"
      name: adopted
      namespace: default
      ports:
      - TCP/80
      uid: 1f466281-74c5-4581-97df-aa9a2a156335
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:27Z"
      message: 198.18.20.17 is announced from node node1 on interface eth0.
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
    creationTimestamp: "2026-12-31T02:34:27Z"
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
      time: "2026-12-31T02:34:27Z"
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
      time: "2026-12-31T02:34:29Z"
    name: 198.18.20.18
    resourceVersion: "569"
    uid: 1708deb7-55d4-48ec-8398-22fdd5edd712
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
    - grantedAt: "473"
      name: node-conflict
      namespace: default
      ports:
      - TCP/80
      uid: cccde825-4e6d-4d06-acaa-b3739ad9e633
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:29Z"
      message: Something else on node node3 (d6:b6:f3:ca:c2:06) answers for 198.18.20.18.
        If kube-proxy runs in IPVS mode, set ipvs.strictARP to true in its configuration;
        otherwise stop MetalLB's speaker there, or remove the address from that node.
      reason: AddressConflict
      status: "False"
      type: Announced
    conflictMac: d6:b6:f3:ca:c2:06
    conflictNode: node3
    interfaceName: eth0
    node: node1
    state: Announced
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-31T02:34:39Z"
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
      time: "2026-12-31T02:34:39Z"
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
      time: "2026-12-31T02:34:39Z"
    name: 198.18.20.19
    resourceVersion: "764"
    uid: 232af504-6204-4c21-883e-f3b124781abd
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
    - grantedAt: "760"
      name: blocked
      namespace: default
      ports:
      - TCP/80
      - UDP/80
      uid: 59f5604a-413b-41ce-a19a-e4fb099fa3cd
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:39Z"
      message: Another machine (02:68:48:16:c7:02) answers for 198.18.20.19, so no
        node announces it. Move that machine or the Service to another address, and
        keep the pool outside the DHCP range.
      reason: AddressConflict
      status: "False"
      type: Announced
    conflictMac: 02:68:48:16:c7:02
    interfaceName: eth0
    node: node1
    state: Blocked
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-31T02:34:26Z"
    generation: 4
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
      time: "2026-12-31T02:34:29Z"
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
      time: "2026-12-31T02:35:02Z"
    name: 198.18.20.2
    resourceVersion: "883"
    uid: 20452249-3432-424f-a4b6-ca10ee414e22
  spec:
    address: 198.18.20.2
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
    - grantedAt: "442"
      name: balanced
      namespace: default
      ports:
      - TCP/80
      uid: 4af5b14e-ac49-43c3-bd99-d9fd56597c66
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:29Z"
      message: 198.18.20.2 is announced from node node1 on interface eth0.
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
    creationTimestamp: "2026-12-31T02:34:29Z"
    generation: 2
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
      time: "2026-12-31T02:34:31Z"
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
      time: "2026-12-31T02:34:33Z"
    name: 198.18.20.20
    resourceVersion: "649"
    uid: 9864cc81-af81-45c7-9a6c-f1dda3616af3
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
    - grantedAt: "438"
      name: shared-b
      namespace: default
      ports:
      - TCP/81
      sharingKey: both
      uid: c13fa336-3244-4692-a0f0-ead883c9f885
    - grantedAt: "434"
      name: shared-a
      namespace: default
      ports:
      - TCP/80
      sharingKey: both
      uid: d4d9de42-5e61-412b-8cbe-6c5a76d48997
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:31Z"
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
    creationTimestamp: "2026-12-31T02:34:26Z"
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
      time: "2026-12-31T02:34:26Z"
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
      time: "2026-12-31T02:34:28Z"
    name: 198.18.20.3
    resourceVersion: "632"
    uid: 26c9fc2d-68f6-4431-bee5-aaf6646c27af
  spec:
    address: 198.18.20.3
    announce: true
    conflictCheck: true
    placement:
      term: 1
    pool: lan
    services:
    - grantedAt: "478"
      localTo: default/{app=absent}
      name: local-without-pods
      namespace: default
      ports:
      - TCP/80
      sharingKey: alone
      uid: d38b97de-9c71-4dbd-8522-e97173dcd2aa
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:28Z"
      message: 198.18.20.3 is free on the LAN, and waits for a node with a ready pod.
      reason: NoLocalEndpoints
      status: "False"
      type: Announced
    interfaceName: eth0
    node: node1
    state: Checked
    term: 1
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-31T02:34:27Z"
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
      time: "2026-12-31T02:34:27Z"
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
      time: "2026-12-31T02:34:29Z"
    name: 198.18.20.4
    resourceVersion: "570"
    uid: 6c1191a5-9e17-43a0-8e28-1193257dd8ba
  spec:
    address: 198.18.20.4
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
    - grantedAt: "499"
      name: pinned
      namespace: default
      ports:
      - TCP/80
      uid: 9e43b550-8c38-40d7-bc81-fa7bf2479d94
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:29Z"
      message: 198.18.20.4 is announced from node node2 on interface eth0.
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
    creationTimestamp: "2026-12-31T02:34:28Z"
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
      time: "2026-12-31T02:34:28Z"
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
      time: "2026-12-31T02:34:30Z"
    name: 198.18.20.5
    resourceVersion: "588"
    uid: 5e14ee4e-c72e-4d9c-8702-6dea3e8bbd06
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
    - grantedAt: "424"
      name: plain
      namespace: default
      ports:
      - TCP/80
      uid: d4f27249-ccf1-4547-a135-58f307210fb6
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:29Z"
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
    creationTimestamp: "2026-12-31T02:34:29Z"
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
      time: "2026-12-31T02:34:30Z"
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
      time: "2026-12-31T02:35:02Z"
    name: 198.18.20.6
    resourceVersion: "882"
    uid: 58774c2b-5d58-481d-a6f3-7bdd8cea3a79
  spec:
    address: 198.18.20.6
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
    - grantedAt: "482"
      name: proxy-protocol
      namespace: default
      ports:
      - TCP/80
      uid: 5a8b663d-3e9a-499e-95ba-2627ed6c9d09
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: 198.18.20.6 is announced from node node2 on interface eth0.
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
    creationTimestamp: "2026-12-31T02:34:29Z"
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
      time: "2026-12-31T02:34:29Z"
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
      time: "2026-12-31T02:34:31Z"
    name: 198.18.21.1
    resourceVersion: "606"
    uid: 0fdb4b3d-75a7-4959-8561-69163e5f25d3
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
    - grantedAt: "448"
      name: roaming
      namespace: default
      ports:
      - TCP/80
      requestedPool: edge
      uid: e2d94cb1-fdf9-4f76-81bb-34c9c1f698f1
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:31Z"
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
    creationTimestamp: "2026-12-31T02:34:29Z"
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
      time: "2026-12-31T02:34:29Z"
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
      time: "2026-12-31T02:34:31Z"
    name: 198.18.22.1
    resourceVersion: "601"
    uid: a5187885-7c2b-4ecd-8b3c-04335b85849d
  spec:
    address: 198.18.22.1
    announce: true
    conflictCheck: true
    placement:
      holder: node1
      standbys:
      - node2
      - node3
      term: 1
    pool: closed
    services:
    - grantedAt: "456"
      name: ports-released
      namespace: default
      ports:
      - TCP/80
      requestedPool: closed
      uid: 476cdb9b-eec1-40cc-bbc9-459de2270fe7
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:31Z"
      message: 198.18.22.1 is announced from node node1 on interface eth0.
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
    creationTimestamp: "2026-12-31T02:34:28Z"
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
      time: "2026-12-31T02:34:28Z"
    name: 198.18.23.1
    resourceVersion: "565"
    uid: 7db20ca3-af23-4e59-8f60-fc6b9b14ef11
  spec:
    address: 198.18.23.1
    announce: false
    conflictCheck: false
    placement:
      term: 0
    pool: routed
    services:
    - grantedAt: "460"
      name: ports-moved
      namespace: default
      ports:
      - TCP/80
      requestedPool: routed
      uid: 65b59bdd-5561-4e86-930e-3403c2dd1c34
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-31T02:34:27Z"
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
      time: "2026-12-31T02:34:27Z"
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
      time: "2026-12-31T02:34:30Z"
    name: 198.18.25.1
    resourceVersion: "589"
    uid: 8171c81d-3b3f-4b30-a8f4-7496de4796e8
  spec:
    address: 198.18.25.1
    announce: true
    conflictCheck: true
    placement:
      holder: node1
      standbys:
      - node2
      - node3
      term: 1
    pool: deleted
    services:
    - grantedAt: "464"
      name: outside-pools
      namespace: default
      ports:
      - TCP/80
      requestedPool: deleted
      uid: 0cf7ba71-1e36-477a-aa98-e8ba61983459
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:30Z"
      message: 198.18.25.1 is announced from node node1 on interface eth0.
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
    creationTimestamp: "2026-12-31T02:34:34Z"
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
              f:node3: {}
            f:standbys: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-31T02:34:34Z"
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
      time: "2026-12-31T02:34:34Z"
    name: 198.18.5.69
    resourceVersion: "663"
    uid: e162b7f3-c86d-45c4-b5de-f52853ba509c
  spec:
    address: 198.18.5.69
    announce: true
    conflictCheck: true
    placement:
      holder: node2
      interfaces:
        node1:
        - eth0
        node2:
        - eth0
        node3:
        - eth0
      standbys:
      - node1
      - node3
      term: 1
    pool: leased
    services:
    - grantedAt: "551"
      name: leased
      namespace: default
      ports:
      - TCP/80
      requestedPool: leased
      uid: 0677c7ef-9aa1-4829-a39a-8b3f7e07e7aa
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:34Z"
      message: 198.18.5.69 is announced from node node2 on interface eth0.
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
    creationTimestamp: "2026-12-31T02:34:25Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:bgp:
            .: {}
            f:layer2: {}
            f:routes: {}
          f:conflictCheck: {}
          f:placement:
            .: {}
            f:term: {}
          f:pool: {}
          f:services: {}
      manager: fairlead
      operation: Update
      time: "2026-12-31T02:34:25Z"
    name: 203.0.113.1
    resourceVersion: "531"
    uid: 3b64dfa2-ba25-4d45-a7bc-23a6b4815560
  spec:
    address: 203.0.113.1
    announce: true
    bgp:
      layer2: false
      routes:
      - advertisement: ecmp
        prefixLength: 32
        singleNode: false
    conflictCheck: false
    placement:
      term: 0
    pool: ecmp
    services:
    - grantedAt: "512"
      name: ecmp
      namespace: default
      ports:
      - TCP/80
      requestedPool: ecmp
      uid: f92fd942-5f13-4d31-b8d6-243c14b5e4e7
- apiVersion: fairlead.io/v1beta1
  kind: AddressClaim
  metadata:
    creationTimestamp: "2026-12-31T02:34:30Z"
    generation: 1
    managedFields:
    - apiVersion: fairlead.io/v1beta1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
          f:address: {}
          f:announce: {}
          f:bgp:
            .: {}
            f:layer2: {}
            f:routes: {}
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
      time: "2026-12-31T02:34:30Z"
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
      time: "2026-12-31T02:34:31Z"
    name: 203.0.113.129
    resourceVersion: "608"
    uid: 719e0b5d-e132-4289-9f0f-b8ae94d6553e
  spec:
    address: 203.0.113.129
    announce: true
    bgp:
      layer2: false
      routes:
      - advertisement: single-node
        prefixLength: 32
        singleNode: true
    conflictCheck: false
    placement:
      holder: node1
      standbys:
      - node2
      - node3
      term: 1
    pool: single-node
    services:
    - grantedAt: "518"
      name: single-node
      namespace: default
      ports:
      - TCP/80
      requestedPool: single-node
      uid: 8af26e4a-5708-43fe-aa96-a4133c943e13
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:31Z"
      message: 203.0.113.129 is announced from node node1 on interface eth0.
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
    creationTimestamp: "2026-12-31T02:34:27Z"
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
      time: "2026-12-31T02:34:27Z"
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
      time: "2026-12-31T02:34:28Z"
    name: fd00-18-0-0-0-0-20-1
    resourceVersion: "560"
    uid: b145a65e-420b-4c5c-87ff-6ebb735237ea
  spec:
    address: fd00:18::20:1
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
    - grantedAt: "429"
      name: dual-stack
      namespace: default
      ports:
      - TCP/80
      uid: 19e83f20-3856-4db1-b0bd-7419963e2cc8
  status:
    conditions:
    - lastTransitionTime: "2026-12-31T02:34:28Z"
      message: fd00:18::20:1 is announced from node node2 on interface eth0.
      reason: Announced
      status: "True"
      type: Announced
    interfaceName: eth0
    node: node2
    state: Announced
    term: 1
kind: List
metadata:
  resourceVersion: ""
