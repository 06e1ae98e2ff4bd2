"""The file that synth writes beside `cdk.tf.json`, and that tells the command a stack's intent.

It is JSON. `docs/reference/objects-file.md` has the format.
"""

import json
from dataclasses import dataclass

from constructs_lib.deploy import objects
from constructs_lib.deploy.helm.releases import alias_behind
from constructs_lib.errors import ConfigError, FieldPath
from constructs_lib.objects.values import JsonObject

FILE_NAME = "constructs-lib.json"
VERSION = 1
DEFAULT_CLUSTER = "default"
DEFAULT_ALIAS = objects.DEFAULT_ALIAS
"""Objects always name a `KubectlProvider` by an alias. Were that to leave the code, Terraform would
refuse to go on, where for a default provider it makes up one that reads ~/.kube/config."""


@dataclass(frozen=True, eq=False, kw_only=True)
class StackObject:
    """One object, and what is intended for it."""

    address: str
    cluster: str
    body: JsonObject
    """With `UNKNOWN` for each token and each secret value."""
    adopted: bool
    field_manager: str
    ignored: list[FieldPath]


@dataclass(frozen=True, eq=False, kw_only=True)
class StackObjects:
    """The content of the file."""

    contexts: dict[str, str | None]
    """By cluster, the kubeconfig's context that its provider names."""
    objects: list[StackObject]
    bookkeeping: frozenset[str]
    """The addresses of the `terraform_data` resources that the library adds."""
    other_resources: frozenset[str]
    """Those of the resources that are not the library's."""
    fleet_member: str | None = None
    """Its cluster's name in its fleet."""


def cluster_name(provider_key: str) -> str:
    """What the file and the command call a provider's cluster: its alias, or `default`."""
    alias = alias_behind(provider_key.partition(".")[2])
    return DEFAULT_CLUSTER if alias in ("", DEFAULT_ALIAS) else alias


def parse_objects_file(data: bytes) -> StackObjects:
    """The content of such a file."""
    try:
        content = json.loads(data)
        if content["version"] != VERSION:
            raise ConfigError(
                f"has version {content['version']}, and this command reads version {VERSION}. "
                "Use the command of the library that synthesized it."
            )
        return StackObjects(
            contexts={name: each["context"] for name, each in content["clusters"].items()},
            objects=[
                StackObject(
                    address=each["address"],
                    cluster=each["cluster"],
                    body=each["body"],
                    adopted=each["adopted"],
                    field_manager=each["field_manager"],
                    ignored=list(map(tuple, each["ignored"])),
                )
                for each in content["objects"]
            ],
            bookkeeping=frozenset(content["bookkeeping"]),
            other_resources=frozenset(content["other_resources"]),
            fleet_member=content.get("fleet_member"),
        )
    except ConfigError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ConfigError("is not what cdktf synth wrote. Run that again.") from None
