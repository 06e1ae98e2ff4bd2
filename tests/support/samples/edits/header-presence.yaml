apiVersion: networking.istio.io/v1
kind: VirtualService
metadata:
  name: shop
  namespace: cases
spec:
  hosts:
  - shop
  http:
  - match:
    - headers:
        x-beta: {}
    route:
    - destination:
        host: shop-beta
  - route:
    - destination:
        host: shop
