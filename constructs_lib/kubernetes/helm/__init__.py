"""A Helm chart as a bundle, and as a release."""
