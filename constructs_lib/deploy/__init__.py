"""The program that runs in a deploy: ownership, preparation and waits. The review shares it.

Synth packs this package, with the few modules that it imports, into a file that Terraform runs. So
all of those use the standard library alone, and nothing that Python 3.9 lacks.
"""
