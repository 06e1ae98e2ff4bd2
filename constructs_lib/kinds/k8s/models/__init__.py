# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""One module for each kind, with its parts."""
