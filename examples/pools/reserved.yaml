# Only for Services with the annotation fairlead.io/pool: reserved, or that ask for one of these addresses.
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: reserved
spec:
  addresses:
    - 192.168.3.53
    - 192.168.3.80
  autoAssign: false
