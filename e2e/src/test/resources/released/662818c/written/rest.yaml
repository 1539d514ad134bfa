# With served.yaml, these make Fairlead store one of everything.
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata: {name: closed}
spec:
  addresses: [198.18.22.1-198.18.22.9]
  autoAssign: false
  nodePorts: {policy: Release}
  serviceAllocation:
    priority: 5
    namespaces: [default]
    namespaceSelectors: [{matchLabels: {team: a}}]
    serviceSelectors: [{matchExpressions: [{key: private, operator: DoesNotExist}]}]
---
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata: {name: routed}
spec:
  addresses: [198.18.23.1-198.18.23.9]
  autoAssign: false
  announce: false
  conflictCheck: false
  nodePorts: {range: 30010-30019}
---
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata: {name: reversed}
spec:
  addresses: [198.18.24.9-198.18.24.1]
---
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata: {name: deleted}
spec:
  addresses: [198.18.25.1]
  autoAssign: false
---
apiVersion: v1
kind: Service
metadata:
  name: ports-released
  annotations: {fairlead.io/pool: closed}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: ports-moved
  annotations: {fairlead.io/pool: routed}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: outside-pools
  annotations: {fairlead.io/pool: deleted}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: refused
  annotations: {fairlead.io/pool: absent}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
# A node's kernel has this address.
apiVersion: v1
kind: Service
metadata:
  name: node-conflict
  annotations: {fairlead.io/addresses: 198.18.20.18}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: local-without-pods
  annotations: {fairlead.io/sharing-key: alone}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: {app: absent}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: proxy-protocol
  annotations: {fairlead.io/proxy-protocol: v2}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
# These two have an address in their status before the operator starts.
apiVersion: v1
kind: Service
metadata: {name: adopted}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: from-metallb
  annotations: {metallb.io/ip-allocated-from-pool: old}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: tunnelled}
spec:
  type: LoadBalancer
  loadBalancerClass: fairlead.io/tunnel
  selector: {app: web}
  ports: [{port: 8100, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec: {type: ExternalName, externalName: web.example}
---
apiVersion: v1
kind: Service
metadata:
  name: pinned
  annotations: {fairlead.io/node: node2}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
