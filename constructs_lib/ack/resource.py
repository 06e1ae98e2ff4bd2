"""What every resource of the alicloud provider needs for its second plan to be empty."""

import re
from collections.abc import Mapping
from typing import Any

from constructs_lib.ack.read_back import unset_but_read_back
from constructs_lib.errors import ConfigError
from constructs_lib.kubernetes.synth.passes import synthesized
from constructs_lib.objects.values import JsonObject, select
from constructs_lib.terraform.blocks import block_at
from constructs_lib.terraform.dependencies import Dependencies
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import errors_at
from constructs_lib.terraform.resources import precondition
from constructs_lib.terraform.state.adoption import AdoptableResource


class AlibabaResource(AdoptableResource):
    """It ignores whatever the provider reads back and nobody has set, overrides included."""

    is_adopted_by_id = True
    """False where creating it takes over what exists."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        resource_type: str,
        arguments: Mapping[str, Any],
        *,
        import_id: str | None = None,
        protect: bool | None = None,
        provider: framework.TerraformProvider | None = None,
        depends_on: Dependencies = (),
    ) -> None:
        adopt, protect, _ = synthesized(scope).options_in(scope, protect=protect)
        if adopt and import_id is None and self.is_adopted_by_id:
            message = "is inside an adopted component, and would be made anew. Pass adopt= its id."
            with errors_at(scope, id):
                raise ConfigError(message)
        super().__init__(
            scope,
            id,
            resource_type,
            arguments,
            import_id=import_id,
            protect=protect,
            provider=provider,
            depends_on=depends_on,
        )
        self._lifecycle: JsonObject = {}

    @property
    def is_protected(self) -> bool:
        return self._protection == "protected"

    def release(self) -> None:
        """Stop managing this, with any pools, add-ons and grants, and delete none of them."""
        super().release()
        for part in self.node.children:
            if isinstance(part, AdoptableResource):
                part.release()

    def own_blocks(self) -> list[JsonObject]:
        blocks = super().own_blocks()
        for _, arguments in select(self.to_terraform(), "resource.*.*"):
            unset = unset_but_read_back(self.terraform_resource_type, arguments)
            ignored = sorted({*self._lifecycle.get("ignore_changes", ()), *unset})
            if self._lifecycle or ignored:
                lifecycle = {**self._lifecycle, "ignore_changes": ignored or None}
                blocks.append(block_at(self.address, {"lifecycle": lifecycle}))
        return blocks

    def _ignore(self, path: str) -> None:
        self._lifecycle.setdefault("ignore_changes", []).append(path)

    def _expect(self, condition: str, advice: str) -> None:
        """Fail the plan unless Terraform code about `self` holds."""
        entry = precondition(condition, f"{self.node.path}: {advice}")
        self._lifecycle.setdefault("postcondition", []).append(entry)

    def _follow_short_version(self, version: object) -> None:
        """The provider reads a version in full, and would upgrade to `1.30` in every apply."""
        if isinstance(version, str) and re.fullmatch(r"v?\d+(\.\d+)*", version):
            self._ignore("version")
            live = '"${replace(trimprefix(self.version, "v"), "-", ".")}."'
            self._expect(
                f'startswith({live}, "{version.removeprefix("v")}.")',
                f"the live version is not {version}. To upgrade, write the version in full.",
            )
