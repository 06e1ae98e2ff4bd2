"""Compare a synthesized stack with its cluster, and undo what people changed there."""
