"""How rate limiters and circuit breakers pick their traffic."""

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Literal, Self, TypeAlias

from pydantic import BeforeValidator, ConfigDict, Field

from constructs_lib.objects.constraints import AtMostOne
from constructs_lib.objects.fields import Bool, Choice, Int, Int32, UInt32
from constructs_lib.objects.model import Model, PartialModel


class SecondsAndNanos(Model):
    """A length of time as an object. `SecondsAndNanos.of` makes one from a `timedelta`."""

    seconds: Int | None = None
    nanos: Annotated[Int | None, Field(ge=-999_999_999, le=999_999_999)] = None

    @classmethod
    def of(cls, duration: timedelta) -> Self:
        """The same length of time."""
        sign = -1 if duration < timedelta(0) else 1
        seconds, micros = divmod(abs(duration) // timedelta(microseconds=1), 10**6)
        return cls(seconds=sign * seconds, nanos=sign * micros * 1000 or None)


def _from_timedelta(value: object) -> object:
    return SecondsAndNanos.of(value) if isinstance(value, timedelta) else value


if TYPE_CHECKING:
    Interval: TypeAlias = SecondsAndNanos | timedelta
else:
    Interval = Annotated[SecondsAndNanos, BeforeValidator(_from_timedelta)]

_TEXT_MATCHES = ("exact_match", "prefix_match", "suffix_match", "regex_match")


class HeaderMatch(PartialModel):
    """A condition on one request header."""

    name: str | None = None
    exact_match: str | None = None
    prefix_match: str | None = None
    suffix_match: str | None = None
    regex_match: str | None = None
    present_match: Bool | None = None
    invert_match: Bool | None = None
    is_exact_match_empty: Bool | None = None

    __constraints__ = (AtMostOne(*_TEXT_MATCHES, "present_match"),)


class RouteHeaderMatch(HeaderMatch):
    """A condition on one request header of a route."""

    model_config = ConfigDict(extra="forbid")


class QueryMatch(PartialModel):
    """A condition on one query parameter."""

    name: str | None = None
    exact_match: str | None = None
    prefix_match: str | None = None
    suffix_match: str | None = None
    regex_match: str | None = None
    contains_match: str | None = None
    present_match: Bool | None = None
    ignore_case: Bool | None = None

    __constraints__ = (AtMostOne(*_TEXT_MATCHES, "contains_match", "present_match"),)


class RemoteAddress(PartialModel):
    """A condition on the client's address."""

    address: str | None = None
    v4_prefix_mask_len: UInt32 | None = None
    v6_prefix_mask_len: UInt32 | None = None


class RequestMatch(PartialModel):
    """The requests that get a limit of their own."""

    header_match: list[HeaderMatch] | None = None
    query_match: list[QueryMatch] | None = None
    remote_address: RemoteAddress | None = None


class RouteMatch(Model):
    """A route of a VirtualService, by its name."""

    name_match: str | None = None
    header_match: list[RouteHeaderMatch] | None = None


class VirtualHost(Model):
    """A host and port. For a sidecar's inbound traffic the name is `*`."""

    name: str | None = None
    port: Int32 | None = None
    route: RouteMatch | None = None


class Match(Model):
    """The traffic that a rule applies to."""

    vhost: VirtualHost | None = None


class TargetService(Model):
    """The traffic that a rule applies to, from ASM 1.25. `section_name` names a route."""

    name: str | None = None
    namespace: str | None = None
    kind: Choice[Literal["Service", "ServiceEntry", "VirtualService"]] | None = None
    section_name: str | None = None
    port: Int | None = None
