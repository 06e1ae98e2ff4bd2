"""What a trip through Go's types does to a spec: it respells values and drops optional zeros."""

from collections.abc import Iterator
from fractions import Fraction

from constructs_lib.errors import FieldPath
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.objects.durations import parse_duration
from constructs_lib.objects.quantities import canonical_quantity


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


FREE_FORM = _names("kubeletConfiguration helmValues")
STRING_MAPS = _names("""
    labels apiServerExtraArgs symlinks userCustomDetails hardwareSelector matchLabels environment
    sysctlSettings bootKernelParameters cpuManagerPolicyOptions evictionHard evictionSoft
    evictionSoftGracePeriod kubeReserved systemReserved""")
_DURATIONS = _names("""
    nodeStartupTimeout unhealthyMachineTimeout timeout cpuManagerReconcilePeriod
    shutdownGracePeriod shutdownGracePeriodCriticalPods""")
_QUANTITIES = _names("memorySize systemDiskSize")

# Zeros that stay: the schema requires the field, or Go holds it by pointer so that 0 has a meaning.
# A name that only some of a kind's structs keep has its parent's name in front.
_ZEROS_KEPT = {
    "Cluster": _names("""
        count maxSurge maxUnavailable maxUnhealthy cachesize skipUpgrade cniExclusive cidrMaskSize
        namespace key effect"""),
    "VSphereDatacenterConfig": _names("insecure thumbprint"),
    "VSphereMachineConfig": _names("folder name sshAuthorizedKeys"),
    "TinkerbellMachineConfig": _names("name sshAuthorizedKeys key"),
    "TinkerbellTemplateConfig": _names(
        "global_timeout id name version tasks actions image timeout worker"
    ),
    "SnowMachineConfig": _names("vlanID"),
    "NutanixMachineConfig": _names(
        "deviceID users.name image.name cluster.name subnet.name project.name sshAuthorizedKeys"
    ),
    "CloudStackDatacenterConfig": _names(
        "credentialsRef domain managementApiEndpoint availabilityZones.name"
    ),
    "CloudStackMachineConfig": _names(
        "device filesystem label mountPath users.name sshAuthorizedKeys"
    ),
}


def fields_of(node: Node) -> Iterator[tuple[Node, str]]:
    """Each field of a Go struct under `node`, as its owner and its name."""
    for item in node:
        yield from fields_of(item)
    for name, field in list(node.entries()):
        yield node, name
        if name not in FREE_FORM and name not in STRING_MAPS:
            yield from fields_of(field)


def respell(spec: Node) -> None:
    """Write durations and quantities as Go prints them: `10m0s`, `4Gi`."""
    for owner, name in fields_of(spec):
        field = owner[name]
        if name in _DURATIONS and (seconds := parse_duration(field.text)) is not None:
            owner.value[name] = go_duration(seconds)
        elif name in _QUANTITIES and field.present:
            owner.value[name] = canonical_quantity(field.value)


def unknown_spellings(spec: Node) -> Iterator[FieldPath]:
    """The durations and quantities that only Terraform knows, and so cannot be respelled."""
    for owner, name in fields_of(spec):
        if (name in _DURATIONS or name in _QUANTITIES) and owner[name].unknown:
            yield owner[name].path


def vanishing_zeros(kind: str, spec: Node) -> list[tuple[Node, str]]:
    """The fields that the next write by a webhook or controller removes."""
    return [
        (owner, name)
        for owner, name in fields_of(spec)
        if owner[name].empty
        and {name, f"{_field_name(owner)}.{name}"}.isdisjoint(_ZEROS_KEPT.get(kind, ()))
        and (name in STRING_MAPS or not isinstance(owner[name].value, dict))
    ]


def _field_name(node: Node) -> str:
    return next(step for step in reversed(node.path) if isinstance(step, str))


def go_duration(seconds: Fraction) -> str:
    """A duration as Go's `time.Duration.String` spells it."""
    sign, nanos = "-" if seconds < 0 else "", int(abs(seconds) * 10**9)
    if nanos == 0:
        return "0s"
    for unit, digits in (("ns", 0), ("\N{MICRO SIGN}s", 3), ("ms", 6)):
        if nanos < 10 ** (digits + 3):
            return f"{sign}{_decimal(nanos, digits)}{unit}"
    minutes, nanos = divmod(nanos, 60 * 10**9)
    hours, minutes = divmod(minutes, 60)
    larger = f"{hours}h{minutes}m" if hours else f"{minutes}m" if minutes else ""
    return f"{sign}{larger}{_decimal(nanos, 9)}s"


def _decimal(number: int, digits: int) -> str:
    whole, fraction = divmod(number, 10**digits)
    return f"{whole}.{fraction:0{digits}d}".rstrip("0").rstrip(".")
