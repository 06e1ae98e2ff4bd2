"""Run Terraform or OpenTofu on synthesized stacks, offline and on state of their own."""

import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from constructs_lib.deploy.marks import OWNER
from constructs_lib.kubernetes.synth.renames import FIRST_DEPLOYED
from constructs_lib.objects.values import JsonObject
from constructs_lib.review.readers.marks import BODIES
from constructs_lib.testing.commands import run, sealed_environment
from constructs_lib.testing.mirror import add_to_mirror, write_mirror
from constructs_lib.testing.synthesis import Synthesized
from constructs_lib.testing.tools import PROVIDER_VERSIONS, program


@dataclass(frozen=True)
class Plan:
    """A plan, as people read it and as `terraform show -json` gives it."""

    text: str
    json: JsonObject

    @property
    def changes(self) -> dict[str, list[str]]:
        """The actions on each address that has any, such as `["delete", "create"]`.

        What the library adds for a whole stack, such as its owner, is left out.
        """
        changes = {}
        for resource in self.json.get("resource_changes", ()):
            actions = [action for action in resource["change"]["actions"] if action != "no-op"]
            if "importing" in resource["change"]:
                actions.insert(0, "import")
            if actions and not resource["address"].startswith(
                (*FIRST_DEPLOYED, OWNER, BODIES, "ephemeral.")
            ):
                changes[resource["address"]] = actions
        return changes


class Terraform:
    """Keeps one working folder and one state for each stack name.

    Attributes:
        binary: `terraform` or `tofu`. It and `provider_version` can be set before the first run.
        provider_version: The kubernetes provider's version: 2.38.0 or 3.1.0.
        variables: Values for the stacks' variables.
        extra_environment: More environment variables for Terraform and what it starts.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.binary = "terraform"
        self.provider_version = PROVIDER_VERSIONS[0]
        self.variables: dict[str, str] = {}
        self.extra_environment: dict[str, str] = {}
        self._initialized: dict[str, str] = {}

    def add_provider(self, source: str, version: str, executable: Path) -> None:
        """Offer another provider, such as `aliyun/alicloud`, from a local file."""
        add_to_mirror(self.folder, source, version, executable)

    def environment(self) -> dict[str, str]:
        """The environment for Terraform, or for a `cdktf` command that starts it."""
        environment = sealed_environment(self.folder)
        tools = (self._program.parent, program("kubernetes", "kubectl").parent)
        return {
            **environment,
            "PATH": os.pathsep.join([*map(str, tools), environment.get("PATH", os.defpath)]),
            "TF_CLI_CONFIG_FILE": str(self._cli_configuration),
            "TF_IN_AUTOMATION": "1",
            "TF_INPUT": "0",
            "CHECKPOINT_DISABLE": "1",
            **{f"TF_VAR_{name}": value for name, value in self.variables.items()},
            **self.extra_environment,
        }

    def run(self, stack: Synthesized, command: str, *arguments: str) -> str:
        """Run a command on the stack as it now is, and return the output."""
        folder = self.folder / "stacks" / stack.name
        shutil.copytree(stack.folder, folder, dirs_exist_ok=True)
        # Whatever backend the stack names, its real state must stay out of reach.
        configuration = stack.with_state_in(self.folder, every_backend=True)
        (folder / "cdk.tf.json").write_text(json.dumps(configuration, indent=1))
        needs = json.dumps([configuration["terraform"], configuration.get("module")])
        if self._initialized.get(stack.name) != needs:
            self._run(stack.name, "init", "-upgrade")
            self._initialized[stack.name] = needs
        return self._run(stack.name, command, *arguments)

    def plan(self, stack: Synthesized, *arguments: str) -> Plan:
        """Plan the stack."""
        text = self.run(stack, "plan", "-out=plan", *arguments)
        return Plan(text, json.loads(self._run(stack.name, "show", "-json", "plan")))

    def outputs(self, name: str) -> dict[str, Any]:
        """The outputs of a deployed stack."""
        state: Mapping[str, Any] = json.loads((self.folder / f"{name}.tfstate").read_bytes())
        return {key: output["value"] for key, output in state["outputs"].items()}

    def _run(self, name: str, command: str, *arguments: str) -> str:
        return run(
            [self._program, *command.split(), "-no-color", *arguments],
            environment=self.environment(),
            folder=self.folder / "stacks" / name,
            has_terminal=True,
        )

    @property
    def _program(self) -> Path:
        return program(self.binary, self.binary.rpartition("-")[2])

    @cached_property
    def _cli_configuration(self) -> Path:
        return write_mirror(self.folder, self.provider_version)
