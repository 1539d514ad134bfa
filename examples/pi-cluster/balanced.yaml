# The same pods behind the balancer, which skips those that it cannot reach.
apiVersion: v1
kind: Service
metadata:
  name: site-balanced
  annotations:
    fairlead.io/balance: round-robin
spec:
  type: LoadBalancer
  selector: {app: site}
  ports:
    - port: 8080
      appProtocol: http
