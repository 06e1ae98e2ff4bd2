"""The blocks that run the deploy's program: gates, preparations and waits."""
