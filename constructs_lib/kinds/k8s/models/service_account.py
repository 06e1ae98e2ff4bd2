# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.shared import LocalObjectReference, ObjectReference
from constructs_lib.objects.fields import Bool


class ServiceAccount(BuiltinKind):
    """A ServiceAccount of `v1`."""

    traits = traits_of("v1", "ServiceAccount")

    api_version: Annotated[Literal["v1"], Field(alias="apiVersion")] = "v1"
    kind: Literal["ServiceAccount"] = "ServiceAccount"
    automount_service_account_token: Annotated[
        Bool | None, Field(alias="automountServiceAccountToken")
    ] = None
    image_pull_secrets: Annotated[
        list[LocalObjectReference] | None, Field(alias="imagePullSecrets")
    ] = None
    secrets: list[ObjectReference] | None = None
