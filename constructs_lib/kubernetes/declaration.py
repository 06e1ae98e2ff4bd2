"""What a `Manifest` has been told so far. It can change until synth, which makes it final."""

from dataclasses import dataclass, field

from constructs_lib.errors import Finding
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.kubernetes.delivery.base import Delivery
from constructs_lib.kubernetes.intent import Intent
from constructs_lib.kubernetes.metadata_keys import declared_but_ignored
from constructs_lib.kubernetes.secret import literal_values
from constructs_lib.objects import Identity
from constructs_lib.objects.lowering import raise_unless_lowerable
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.overrides import Overrides
from constructs_lib.terraform.resources import DataSource
from constructs_lib.terraform.state.adoption import AdoptableResource


@dataclass(eq=False, kw_only=True)
class Declaration:
    """One object in the model."""

    construct: AdoptableResource
    scope: Construct
    id: str
    stack: StackModel
    canonical: CanonicalObject
    intent: Intent
    warnings: list[Finding]
    provider: framework.TerraformProvider | None
    """None stands for the stack's default kubernetes provider."""
    names_its_provider: bool
    delivery: Delivery
    restart_on: list["Declaration"]
    names_its_origin: bool
    """Its own `moved_from=`, and not that of a construct around it, says where it was."""
    meta_arguments: JsonObject = field(default_factory=dict)
    """`provider` and `lifecycle` entries by dotted path, which hold whatever is rendered."""
    overrides: Overrides = field(default_factory=Overrides)
    has_meta_arguments_in_node: bool = False
    """Something was assigned to its `count`, `for_each` or `depends_on`."""
    chosen_id: str | None = None
    """From `override_logical_id`."""
    lookups: dict[str, DataSource] = field(default_factory=dict)
    is_deleted_last: bool = False
    """It gets a new name with each change, and the old one must outlast its users."""
    has_lent_its_node: bool = False
    """Someone may have added dependencies to its node, which costs a round trip to find out."""

    @property
    def identity(self) -> Identity:
        """As declared, without the overrides. The address comes from this."""
        return self.canonical.identity

    def edited_body(self) -> JsonObject:
        """The object with the user's overrides."""
        return self.delivery.edited(self.canonical.manifest, self.overrides)


def checked(canonical: CanonicalObject, intent: Intent, delivery: Delivery) -> list[Finding]:
    """Raise the errors about an object and its options, and return what synth is to judge."""
    found = [
        *literal_values(canonical),
        *delivery.findings(canonical, intent),
        *declared_but_ignored(canonical, intent.ignored_keys),
    ]
    return raise_unless_lowerable([*canonical.warnings, *map(canonical.place, found)])
