"""The built-in kinds that extend the API server: CRDs, webhooks and API services."""

from collections.abc import Iterable
from typing import ClassVar

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.builtin.traits import BuiltinTraits, LooseNameTraits, declared_paths
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, dig, remove, select

_ENCODED_NEWLINE = "Cg=="


class CaBundleTraits(BuiltinTraits):
    """A kind that names a CA, which cert-manager or the backend itself usually writes."""

    ca_bundle: ClassVar[str] = "spec.caBundle"

    def canonicalize(self, manifest: JsonObject) -> Iterable[Finding]:
        yield from super().canonicalize(manifest)
        for path, value in list(select(manifest, self.ca_bundle)):
            # A placeholder from when the field was required. It keeps a CRD from being served.
            if value == _ENCODED_NEWLINE:
                remove(manifest, *path)

    def controller_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        return declared_paths(manifest, self.ca_bundle)


class ApiServiceTraits(CaBundleTraits, LooseNameTraits):
    """An APIService is named after its version and group, and the core group's is `v1.`."""


class WebhookTraits(CaBundleTraits):
    """A mutating or validating webhook configuration."""

    ca_bundle = "webhooks.*.clientConfig.caBundle"

    def controller_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        yield from super().controller_paths(manifest)
        if dig(manifest, "metadata", "labels", "app") == "istiod":
            # istiod turns Ignore into Fail once it is serving.
            policies = select(manifest, "webhooks.*.failurePolicy")
            yield from (path for path, policy in policies if policy == "Ignore")


class CrdTraits(CaBundleTraits):
    """Deleting a CRD deletes every object of its kind."""

    protected = True
    holds_schemas = True
    wait_condition = "Established"
    ca_bundle = "spec.conversion.webhook.clientConfig.caBundle"

    def with_server_defaults(self, manifest: JsonObject) -> JsonObject:
        # A schema has none, and is too large to search for nothing.
        return manifest

    def check(self, manifest: JsonObject) -> Iterable[Finding]:
        yield from super().check(manifest)
        name = dig(manifest, "metadata", "name")
        parts = [dig(manifest, "spec", "names", "plural"), dig(manifest, "spec", "group")]
        expected = f"{parts[0]}.{parts[1]}"
        if all(parts) and not contains_token([name, *parts]) and name != expected:
            yield Finding(("metadata", "name"), f'must be the plural and the group: "{expected}".')
