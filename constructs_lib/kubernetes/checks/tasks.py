"""The blocks that run one of the program's tasks, with a `deploy.request.Request` as input."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from constructs_lib.deploy.marks import OWNER
from constructs_lib.deploy.program import PART_PREFIX
from constructs_lib.kubernetes.access import Connection
from constructs_lib.kubernetes.checks.program import FILE_NAME
from constructs_lib.kubernetes.delivery.base import Rendered
from constructs_lib.kubernetes.providers.gate import EPHEMERAL, gate_address, gate_name
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import block_at, nested_at
from constructs_lib.terraform.literals import Expression, escape, hcl

_PYTHON = ("python3", "-I", "-X", "utf8", FILE_NAME)
_FOLDER = Expression("path.module")
_PART_LENGTH = 100_000


@dataclass(frozen=True)
class Tasks:
    """Those for the objects of one provider."""

    provider_key: str
    connection: Connection
    guarded: Sequence[str]
    """The providers that wait for its gate. With none, it only finds out that tasks can run."""

    @property
    def name(self) -> str:
        """That of its gate."""
        return gate_name(self.provider_key)

    @property
    def gate(self) -> str:
        """The gate's address."""
        return gate_address(self.provider_key)

    @property
    def handover(self) -> str:
        """The address of what comes between the gate and every write."""
        return f"{EPHEMERAL}.handover_of_{self.name}"

    def access_block(self) -> JsonObject:
        """How each task reaches the cluster."""
        path = self.connection.config_path
        access = {
            "path": path and Expression(f"pathexpand({hcl(path)})"),
            "text": self.connection.kubeconfig_text(),
            "context": self.connection.config_context,
            # For that provider, KUBE_CONFIG_PATH and KUBE_CTX win over its own settings.
            "obeys_environment": self.provider_key.startswith("kubernetes") or None,
        }
        return {"locals": {f"access_of_{self.name}": escape(access)}}

    def ephemeral(
        self, address: str, arguments: Sequence[str], repetition: JsonObject, **request: object
    ) -> JsonObject:
        """A block that is in no plan and no state."""
        if address != self.gate:
            request["gate_output"] = Expression(f"{self.gate}.stdout")
        code = self._request(applying=Expression("terraform.applying"), **request)
        block = {
            "command": _PYTHON[0],
            "arguments": [*_PYTHON[1:], *arguments],
            "working_directory": _FOLDER,
            "stdin": Expression(code),
        }
        return nested_at(address, escape(block) | repetition)

    def for_objects(
        self, task: str, members: Sequence[Rendered], fields: Iterable[str]
    ) -> JsonObject:
        """The block at `task_address`, which gets the tokens in these fields of its objects."""
        return self.ephemeral(
            task_address(task, members),
            [task],
            members[0].final.repetition(),
            addresses=[each.address for each in members],
            values=values_of(members, fields) or None,
        )

    def resource(self, address: str, each: Rendered, fields: Iterable[str]) -> JsonObject:
        """A resource that prepares one object whenever it is made anew."""
        code = self._request(addresses=[each.address], values=values_of([each], fields))
        # One sensitive value would hide all of the program's output. Terraform neither prints nor
        # stores a provisioner's environment, so nothing is revealed.
        packed = f"nonsensitive(sensitive(base64gzip({code})))"
        numbers = f"range(ceil(length(packed) / {_PART_LENGTH}))"
        part = f'"{PART_PREFIX}${{n}}" => substr(packed, n * {_PART_LENGTH}, {_PART_LENGTH})'
        parts = f"[for packed in [{packed}] : {{for n in {numbers} : {part}}}][0]"
        command = {
            "interpreter": _PYTHON,
            "command": "prepare-in-resource",
            "working_dir": _FOLDER,
            "quiet": True,
            "environment": Expression(parts),
        }
        return block_at(address, {"provisioner": [{"local-exec": command}]})

    def _request(self, **fields: object) -> str:
        owner = Expression(f"{OWNER}.input") if self.guarded else None
        access = Expression(f"local.access_of_{self.name}")
        return f"jsonencode({hcl({'gate': self.name, 'access': access, 'owner': owner, **fields})})"


def task_address(task: str, members: Sequence[Rendered]) -> str:
    """A task is named after its first object. No state has the name, so it may change."""
    return f"{EPHEMERAL}.{members[0].name}_{task.rpartition('-')[2]}"


def values_of(members: Sequence[Rendered], fields: Iterable[str]) -> JsonObject:
    """By address, those of some fields that the description cannot have."""
    wanted = set(fields)
    found = {e.address: {n: v for n, v in e.unknown_fields.items() if n in wanted} for e in members}
    return {address: values for address, values in found.items() if values}
