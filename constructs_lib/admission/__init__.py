"""What a cluster and a team say of an object beyond its kind: policies, Pod Security, rules."""
