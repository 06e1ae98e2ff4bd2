"""Read a plan, with its stack's description."""

from dataclasses import replace
from pathlib import Path

from constructs_lib.deploy.description import FILE_NAME, digest_of_file
from constructs_lib.errors import ConfigError
from constructs_lib.review.inputs import PLAN_FILE, read_description, read_json
from constructs_lib.review.plan.changes import Plan, parse_plan


def read_plan(argument: str) -> Plan:
    """From its file or its stack's folder. A description beside it counts if it is the plan's."""
    path = Path(argument)
    if argument != "-" and path.is_dir():
        if not (path := path / PLAN_FILE).exists():
            raise ConfigError(f"has no {PLAN_FILE}. Run constructs-lib plan on it, and see why.")
        argument = str(path)
    plan = read_json(argument, parse_plan, "terraform show -json PLAN_FILE")
    file = path.parent / FILE_NAME
    if not file.is_file() or plan.digests - {digest_of_file(file.read_bytes())}:
        return plan
    return replace(plan, description=read_description(path.parent))
