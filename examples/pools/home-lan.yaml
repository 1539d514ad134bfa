# A few addresses of the nodes' LAN, outside the router's DHCP range.
apiVersion: fairlead.io/v1beta1
kind: IPAddressPool
metadata:
  name: home-lan
spec:
  addresses:
    - 192.168.1.240-192.168.1.250
