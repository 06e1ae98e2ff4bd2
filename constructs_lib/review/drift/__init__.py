"""What people have changed in a stack's live objects, and its undoing."""
