"""Find, render and pack a Helm chart, with the helm command and without a cluster."""
