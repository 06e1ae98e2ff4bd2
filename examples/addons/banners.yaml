# A CRD together with an object of its kind.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: banners.shop.example.com
spec:
  group: shop.example.com
  scope: Namespaced
  names: {kind: Banner, plural: banners}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [text]
              properties:
                text: {type: string}
                links:
                  type: array
                  items:
                    type: object
                    properties:
                      label: {type: string}
                      url: {type: string}
---
apiVersion: shop.example.com/v1
kind: Banner
metadata:
  name: restocking
spec:
  text: Orders ship a day later this week.
  links:
    - {label: Details, url: /help/shipping}
