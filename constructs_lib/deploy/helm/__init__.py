"""What a deploy does for Helm releases."""
