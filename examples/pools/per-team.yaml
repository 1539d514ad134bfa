# For the namespace shop and those labelled team=shop, which try it before any other pool.
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: per-team
spec:
  addresses:
    - 192.168.4.64/28
  serviceAllocation:
    priority: 10
    namespaces: [shop]
    namespaceSelectors:
      - matchLabels: {team: shop}
