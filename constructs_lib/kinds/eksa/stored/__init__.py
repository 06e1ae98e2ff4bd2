"""What EKS Anywhere's webhooks and controllers turn a declared object into."""
