# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""One module for each OpenYurt kind, with a class for each of its parts."""
