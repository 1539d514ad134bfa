# Docker carries port 8080 of localhost to port 80 of the labelled node.
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
nodes:
  - role: control-plane
    labels: {fairlead.example/entrance: "true"}
    extraPortMappings:
      - {listenAddress: 127.0.0.1, hostPort: 8080, containerPort: 80}
  - role: worker
