"""CEL, and a CRD's structural schema as a judge."""
