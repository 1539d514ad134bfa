# What is served through an upgrade.
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata: {name: lan}
spec:
  addresses: [198.18.20.1-198.18.20.20, "fd00:18::20:1-fd00:18::20:20"]
---
apiVersion: v1
kind: Service
metadata: {name: plain}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata: {name: dual-stack}
spec:
  type: LoadBalancer
  loadBalancerClass: fairlead.io/l2
  ipFamilyPolicy: RequireDualStack
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: shared-a
  annotations: {fairlead.io/sharing-key: both, fairlead.io/addresses: 198.18.20.20}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: shared-b
  annotations: {fairlead.io/sharing-key: both, fairlead.io/addresses: 198.18.20.20}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 81, targetPort: 8080}]
---
apiVersion: v1
kind: Service
metadata:
  name: balanced
  annotations: {fairlead.io/balance: least-connections, fairlead.io/max-concurrency: "50", fairlead.io/queue-timeout: 30s}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
---
# Only node1 and node2 announce this one, so that it can fail over while the others stay.
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: edge
  labels: {zone: edge}
spec:
  addresses: [198.18.21.0/28]
  autoAssign: false
  avoidBuggyIPs: true
---
apiVersion: fairlead.io/v1beta1
kind: L2Advertisement
metadata: {name: edge}
spec:
  ipAddressPools: [edge]
  ipAddressPoolSelectors: [{matchLabels: {zone: edge}}]
  nodeSelectors: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node1, node2]}]}]
  serviceSelectors: [{matchLabels: {zone: edge}}]
  interfaces: [eth0]
---
apiVersion: v1
kind: Service
metadata:
  name: roaming
  labels: {zone: edge}
  annotations: {fairlead.io/pool: edge}
spec:
  type: LoadBalancer
  selector: {app: web}
  ports: [{port: 80, targetPort: 8080}]
