"""From a stack's declarations to its output."""
