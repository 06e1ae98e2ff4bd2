"""ASMCredential: a TLS certificate that the mesh holds."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, V1
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.model import PartialModel


class ASMCredentialSpec(PartialModel):
    """`type` is `tls` or `mtls`. `key` is a secret, so give it as a sensitive variable."""

    type: str | None = None
    cert: str | None = None
    key: Annotated[str | None, Field(repr=False)] = None
    ca_cert: Annotated[str | None, Field(alias="caCert")] = None


class ASMCredential(Kind):
    """A certificate. Namespaced. Unknown fields are kept, with a warning."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMCredential",
        namespaced=True,
        plural="asmcredentials",
        versions=("v1",),
    )

    api_version: V1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMCredential"] = "ASMCredential"
    spec: ASMCredentialSpec | None = None
