"""Reading YAML from text, files and URLs. Plain Python."""
