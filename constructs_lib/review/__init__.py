"""Plans, states and clusters, read and compared. Plain Python: nothing here starts Node."""
