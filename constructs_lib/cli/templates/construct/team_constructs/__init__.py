"""Constructs that other teams import into their stacks."""

from team_constructs.status_page import StatusPage

__all__ = ["StatusPage"]
