apiVersion: v1
kind: Pod
metadata:
  name: foo-app
  labels: {app: http-echo}
spec:
  containers:
    - name: echo
      image: registry.k8s.io/e2e-test-images/agnhost:2.53
      args: [serve-hostname, --port=8080]
---
apiVersion: v1
kind: Pod
metadata:
  name: bar-app
  labels: {app: http-echo}
spec:
  containers:
    - name: echo
      image: registry.k8s.io/e2e-test-images/agnhost:2.53
      args: [serve-hostname, --port=8080]
---
apiVersion: v1
kind: Service
metadata:
  name: foo-service
spec:
  type: LoadBalancer
  selector: {app: http-echo}
  ports:
    - port: 5678
      targetPort: 8080
