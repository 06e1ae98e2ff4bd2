"""What runs beside a cluster: ownership, readiness and field managers.

Synth packs this package into a program that Terraform runs, and the command imports it. So it uses
the standard library alone, and nothing that Python 3.9 lacks.
"""
