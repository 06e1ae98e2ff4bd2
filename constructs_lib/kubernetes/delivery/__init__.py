"""How an object and its intent become Terraform blocks: one module for each resource type."""
