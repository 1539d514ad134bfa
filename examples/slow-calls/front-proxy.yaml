# For "fairlead tunnel" on a machine in front of the cluster. It chooses a node, so the pods are spread over
# the nodes, and the policy Local keeps kube-proxy from choosing again.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: calls-front
spec:
  replicas: 2
  selector:
    matchLabels: {app: calls-front}
  template:
    metadata:
      labels: {app: calls-front}
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: calls-front}
      containers:
        - name: calls
          image: docker.io/traefik/whoami:v1.10
          args: [--port=8080]
          ports:
            - {name: http, containerPort: 8080}
---
apiVersion: v1
kind: Service
metadata:
  name: calls-front
  annotations:
    fairlead.io/balance: least-connections
spec:
  type: LoadBalancer
  loadBalancerClass: fairlead.io/tunnel
  externalTrafficPolicy: Local
  selector: {app: calls-front}
  ports:
    - port: 8080
      targetPort: http
      nodePort: 32002
      appProtocol: http
