"""The order within a bundle: by layer, with Helm's hooks before and after the rest."""

import re
from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from constructs_lib.charts.hooks import hook_events
from constructs_lib.kinds.builtin.layers import Layer, layer_of
from constructs_lib.objects import Identity
from constructs_lib.objects.values import dig

# Kustomize's suffix, or a checksum as charts write it.
_GENERATED_NAME = re.compile(r".+-(?:[2456789bcdfghkmt]{10}|(?=.*[a-f])[0-9a-f]{8,64})")


class Phase(IntEnum):
    DEFINITIONS = 0
    PRE_HOOKS = 1
    RELEASE = 2
    POST_HOOKS = 3


class Stage(NamedTuple):
    """Objects that are deployed side by side, once all earlier stages are done."""

    phase: Phase
    weight: int
    layer: Layer
    name: str = ""
    """Of a hook that runs, since Helm runs them one at a time."""

    @staticmethod
    def of_layer(layer: Layer) -> "Stage":
        """The stage of an object that is no hook."""
        return Stage(Phase.RELEASE if layer else Phase.DEFINITIONS, 0, layer)

    @staticmethod
    def of(manifest: Mapping[str, Any]) -> "Stage":
        """An object's stage. A hook for both before and after is there from before."""
        layer, events = layer_of(manifest), hook_events(manifest)
        if not layer or not {"pre-install", "pre-upgrade", "post-install", "post-upgrade"} & events:
            return Stage.of_layer(layer)
        phase = Phase.PRE_HOOKS if {"pre-install", "pre-upgrade"} & events else Phase.POST_HOOKS
        weight = str(dig(manifest, "metadata", "annotations", "helm.sh/hook-weight"))
        name = Identity.of(manifest).name if runs_once(manifest) else ""
        return Stage(
            phase, int(weight) if re.fullmatch(r"[-+]?[0-9]{1,18}", weight) else 0, layer, name
        )

    @property
    def is_hook(self) -> bool:
        """Whether it comes before or after the release."""
        return self.phase in (Phase.PRE_HOOKS, Phase.POST_HOOKS)

    @property
    def id(self) -> str:
        """The construct id of the barrier in front of it."""
        hook = (self.phase.name, str(self.weight)) if self.is_hook else ()
        return "-".join(filter(None, ("before", *hook, self.layer.name, self.name))).lower()


def runs_once(manifest: Mapping[str, Any]) -> bool:
    """Whether an object runs to its end."""
    return Identity.of(manifest)[:2] in (("batch", "Job"), ("", "Pod"))


def has_generated_name(identity: Identity) -> bool:
    """Whether a ConfigMap's or Secret's name ends in a digest of its content."""
    is_config = identity[:2] in (("", "ConfigMap"), ("", "Secret"))
    return is_config and _GENERATED_NAME.fullmatch(identity.name) is not None
