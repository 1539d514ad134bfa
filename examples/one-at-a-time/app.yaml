apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 5
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
    spec:
      containers:
        - name: worker
          image: docker.io/traefik/whoami:v1.10
          args: [--port=8080]
          ports:
            - {name: http, containerPort: 8080}
---
apiVersion: v1
kind: Service
metadata:
  name: worker
  annotations:
    fairlead.io/balance: round-robin
    fairlead.io/max-concurrency: "1"
spec:
  type: LoadBalancer
  selector: {app: worker}
  ports:
    - port: 80
      targetPort: http
      appProtocol: http
