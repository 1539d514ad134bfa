apiVersion: apps/v1
kind: Deployment
metadata:
  name: calls
spec:
  replicas: 2
  selector:
    matchLabels: {app: calls}
  template:
    metadata:
      labels: {app: calls}
    spec:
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
  name: calls
  annotations:
    fairlead.io/balance: least-connections
spec:
  type: LoadBalancer
  # Left over from an earlier attempt. It has no effect on a LoadBalancer.
  externalName: calls.example.com
  selector: {app: calls}
  ports:
    - port: 80
      targetPort: http
      nodePort: 32001
      appProtocol: http
