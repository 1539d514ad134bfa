# A dual-stack Service takes both of its addresses from one pool.
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: dual-stack
spec:
  addresses:
    - 192.168.2.240/29
    - fd00:2::ff00/120
