"""What a sandbox starts with: CRDs for the typed kinds, and a policy to stay on loopback."""

import os
from pathlib import Path

from constructs_lib.codegen.derive import derive_crd
from constructs_lib.kinds.builtin.layers import defined_kind
from constructs_lib.kinds.registry import library_kinds, typed_kind
from constructs_lib.objects import read
from constructs_lib.objects.values import JsonObject

_POLICY = "stay-on-loopback"
_ADMISSION = "admissionregistration.k8s.io/v1"

# The server's outgoing calls are cut off as well. This policy is for the clear message.
STAY_ON_LOOPBACK: tuple[JsonObject, ...] = (
    {
        "apiVersion": _ADMISSION,
        "kind": "ValidatingAdmissionPolicy",
        "metadata": {"name": _POLICY},
        "spec": {
            "matchConstraints": {
                "resourceRules": [
                    {
                        "apiGroups": ["apiextensions.k8s.io"],
                        "apiVersions": ["*"],
                        "operations": ["CREATE", "UPDATE"],
                        "resources": ["customresourcedefinitions"],
                    }
                ]
            },
            "validations": [
                {
                    "expression": "!object.spec.?conversion.?webhook.?clientConfig.?url.hasValue()",
                    "message": "the sandbox calls no URL. Remove the conversion webhook for tests.",
                }
            ],
        },
    },
    {
        "apiVersion": _ADMISSION,
        "kind": "ValidatingAdmissionPolicyBinding",
        "metadata": {"name": _POLICY},
        "spec": {"policyName": _POLICY, "validationActions": ["Deny"]},
    },
)

OFF_LOOPBACK_PROBE: JsonObject = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "probes.sandbox.test"},
    "spec": {
        "group": "sandbox.test",
        "scope": "Cluster",
        "names": {"kind": "Probe", "plural": "probes"},
        "versions": [
            {
                "name": "v1",
                "served": True,
                "storage": True,
                "schema": {"openAPIV3Schema": {"type": "object"}},
            }
        ],
        "conversion": {
            "strategy": "Webhook",
            "webhook": {
                "conversionReviewVersions": ["v1"],
                "clientConfig": {"url": "https://127.0.0.1:1"},
            },
        },
    },
}
"""An object that the policy refuses, for a dry run that shows when it has taken effect."""


def library_crds() -> list[JsonObject]:
    """A CRD for each typed kind: the real one under `UPSTREAM_DIR`, or else a derived one."""
    crds: dict[tuple[str, str], JsonObject] = {}
    if upstream := os.environ.get("UPSTREAM_DIR"):
        paths = sorted(Path(upstream, "crds").rglob("*.yaml"))
        if not paths:
            raise FileNotFoundError(f"UPSTREAM_DIR: there is no YAML file under {upstream}/crds.")
        paths += Path(upstream).glob("eksa-packages/*.yaml")
        for crd in (document for path in paths for document in read(path)):
            crds[defined_kind(crd)] = crd
        for crd in (each for path in Path(upstream).glob("openyurt/*.yaml") for each in read(path)):
            # Without OpenYurt's webhook, only the stored version would be served.
            crd["spec"].pop("conversion", None)
            if typed_kind(*defined_kind(crd)):
                crds[defined_kind(crd)] = crd
    for kind in library_kinds():
        if (key := (kind.traits.group, kind.traits.kind)) not in crds:
            crds[key] = derive_crd(kind)
    return list(crds.values())
