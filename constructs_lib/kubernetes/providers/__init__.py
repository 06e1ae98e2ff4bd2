"""The providers of Kubernetes objects."""
