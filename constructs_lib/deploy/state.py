"""The objects that the running Terraform's state records."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from constructs_lib.deploy.helm.releases import API_VERSION, KIND, alias_behind, marked_object
from constructs_lib.deploy.objects import DEFAULT_ALIAS, Json, Ref, dig

_PATIENCE_SECONDS = 600
_LONGEST_WRITE_SECONDS = 5


@dataclass(frozen=True)
class Recorded:
    """One `kubectl_manifest`, one `helm_release`, or a release's receipt."""

    address: str
    """Without an instance's key."""
    alias: str
    """Of its provider."""
    uid: str
    body: Json
    """Empty unless it is JSON, as the library's are."""
    is_tainted: bool = False
    is_never_deleted: bool = False

    @property
    def ref(self) -> Ref:
        """The object."""
        return Ref.of(self.body)


def pull_state() -> list[Recorded] | None:
    """What `terraform state pull` gives here. None if that fails."""
    parent = Path(f"/proc/{os.getppid()}/exe")
    program = str(parent.resolve()) if parent.exists() else shutil.which("terraform") or "tofu"
    # Options that are meant for the apply would make this command fail.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("TF_CLI_ARGS")}
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        # Asked before too, because a pull on a busy machine can take longer than a write.
        was_being_written = _is_being_written()
        try:
            command = [program, "state", "pull"]
            pulled = subprocess.run(command, env=environment, capture_output=True, check=False)
            return list(parse_state(json.loads(pulled.stdout)))
        except OSError:
            return None
        except ValueError:
            if time.monotonic() >= deadline or not (was_being_written or _is_being_written()):
                return None
        time.sleep(0.3)


def parse_state(state: Json) -> Iterator[Recorded]:
    """The objects in a state's file."""
    for resource in state.get("resources") or ():
        steps = (resource.get("module"), resource["type"], resource["name"])
        for instance in resource["instances"] if resource["mode"] == "managed" else ():
            attributes = instance["attributes"]
            uid, body = _uid_and_body(resource["type"], resource["name"], attributes)
            if uid or body or resource["type"] == "kubectl_manifest":
                yield Recorded(
                    address=".".join(filter(None, steps)),
                    alias=alias_behind(resource["provider"].rpartition("]")[2].lstrip("."))
                    or (DEFAULT_ALIAS if resource["type"] == "helm_release" else ""),
                    uid=uid,
                    body=body,
                    is_tainted=instance.get("status") == "tainted",
                    is_never_deleted=bool(attributes.get("apply_only")),
                )


def _uid_and_body(resource_type: str, name: str, attributes: Json) -> tuple[str, Json]:
    if resource_type == "helm_release":
        ref = Ref(API_VERSION, KIND, attributes["namespace"], attributes["name"])
        return "", marked_object(ref, attributes.get("description") or "")
    if resource_type == "terraform_data" and name.endswith("_receipt"):
        return str(dig(attributes, "input", "value")), {}
    if resource_type != "kubectl_manifest":
        return "", {}
    body = json_object(attributes["yaml_body"])
    if body and attributes.get("override_namespace"):
        body["metadata"]["namespace"] = attributes["override_namespace"]
    return attributes.get("uid") or "", body


def json_object(text: str) -> Json:
    """The object in a text. Empty unless that is JSON."""
    try:
        body: Json = json.loads(text)
    except ValueError:
        return {}
    return body if dig(body, "metadata", "name") else {}


def _is_being_written() -> bool:
    """During an apply, Terraform empties a local state's file and fills it again and again.

    OpenTofu leaves a new one empty for as long as this program runs.
    """
    settings = Path(os.environ.get("TF_DATA_DIR") or ".terraform", "terraform.tfstate")
    backend = dig(json.loads(settings.read_bytes()), "backend") if settings.exists() else None
    path = dig(backend, "config", "path")
    if dig(backend, "type") != "local" or not path or not Path(path).exists():
        return False
    return time.time() - Path(path).stat().st_mtime < _LONGEST_WRITE_SECONDS
