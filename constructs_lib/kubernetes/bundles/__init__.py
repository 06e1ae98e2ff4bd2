"""`Bundle`, and how it gathers, chooses and edits its documents."""
