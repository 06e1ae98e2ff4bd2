"""Before a subset of a DestinationRule goes, point the live routes that use it at another.

Subsets are written before routes, which suits a new one. This makes it safe for a removal too. The
deploy then overwrites these patches.
"""

from __future__ import annotations

from constructs_lib.deploy.client import Client
from constructs_lib.deploy.description import Subsets
from constructs_lib.objects.values import JsonObject, dig


def retire_subsets(client: Client, rule: JsonObject, manager: str, plan: Subsets) -> None:
    """Do so for the live DestinationRule."""
    successor = plan.successor

    def add_successor(live: JsonObject) -> list[JsonObject]:
        # A DestinationRule that is adopted may have no list to add to.
        names = [each.get("name") for each in dig(live, "spec", "subsets") or ()]
        is_missing = names and successor["name"] not in names
        return [{"op": "add", "path": "/spec/subsets/-", "value": successor}] if is_missing else []

    def redirect(live: JsonObject) -> list[JsonObject]:
        return [
            {
                "op": "replace",
                "path": f"/spec/http/{i}/route/{j}/destination/subset",
                "value": successor["name"],
            }
            for i, route in enumerate(dig(live, "spec", "http") or ())
            for j, share in enumerate(route.get("route") or ())
            if dig(share, "destination", "host") == plan.host
            and dig(share, "destination", "subset") not in (None, "", *plan.kept)
        ]

    client.edit(rule, manager, add_successor)
    for routes in filter(None, client.get(plan.routes)):
        client.edit(routes, manager, redirect)
