"""Stand-ins for what cannot run on loopback: Alibaba Cloud, EKS Anywhere and OpenYurt."""
