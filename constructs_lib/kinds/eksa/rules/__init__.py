"""What EKS Anywhere v0.26 refuses or stalls on. Each rule sees an object after its defaults."""
