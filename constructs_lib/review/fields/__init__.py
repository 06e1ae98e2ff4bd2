"""Compare two objects field by field, and show the result without a secret in it."""
