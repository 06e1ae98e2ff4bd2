"""What a service, a worker and a scheduled job have in common."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any, Unpack

from constructs_lib.apps.options import AppOptions, Storage
from constructs_lib.apps.permissions import role_with_binding, rule_for
from constructs_lib.apps.pods import Pods
from constructs_lib.errors import Finding, did_you_mean, raise_errors
from constructs_lib.kubernetes import Component, ComponentOptions, Manifest
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import depend
from constructs_lib.terraform.engine import Construct
from constructs_lib.terraform.model import StackModel, errors_at


class Application(Component):
    """The base of the three kinds of app. Its pods meet the `restricted` Pod Security level.

    Args:
        image: Of its container.
        options: These, and those of `Component`.
        name: Of its objects. Default: `id`.
        namespace: Default: `default`.
        command: Default: the image's.
        args: Default: the image's.
        env: Variables. Like `secrets` and `files`, they may be tokens, and a change rolls the pods.
        secrets: Variables that come from a Secret.
        files: The text of each file to mount, by its path. One with a token is kept in the Secret.
        storage: Claims to mount. Default: only `/tmp` can be written.
        sidecars: More containers. They get the main one's security context, unless they say.
        cpu: What it requests. Default: `100m`, with no limit.
        memory: What it requests, and its limit. Default: `256Mi`.
        user: The id of its user and its group, or None for the image's own. Default: 65532.
        labels: More for its objects and its pods.
        container: Fields to merge into its container, as a bundle's patch. None removes a default.
        pod: The same for its pod's spec.

    Attributes:
        service_account: Its own. The pods have its token only after a `grant`.
        config: The ConfigMap of its files, if it has one.
        secret: The Secret, if it has one.
        claims: By the name of their `Storage`.
    """

    def __init__(
        self, scope: Construct, id: str, *, image: str, **options: Unpack[AppOptions]
    ) -> None:
        given: dict[str, Any] = {"name": id, **options, "image": image}
        shared = {key: given.pop(key) for key in ComponentOptions.__annotations__ if key in given}
        if isinstance(given.get("storage"), Storage):
            given["storage"] = [given["storage"]]
        with errors_at(scope, id):
            known = [each.name for each in fields(Pods)]
            raise_errors(
                Finding((key,), f"is no option.{did_you_mean(key, known)}")
                for key in given
                if key not in known
            )
            self._pods = pods = Pods(
                **{key: v for key, v in given.items() if v is not None or key in ("image", "user")}
            )
            raise_errors(pods.findings())
        super().__init__(scope, id, **shared)
        self._objects: dict[str, Manifest] = {}
        self._rules: dict[str, list[JsonObject]] = {}
        self.service_account = self._declare("account", self._object("ServiceAccount"))
        plain, secret = pods.plain_files(), pods.secret_data()
        self.config = (
            self._declare("files", self._object("ConfigMap", data=plain)) if plain else None
        )
        self.secret = (
            self._declare("secret", self._object("Secret", stringData=secret)) if secret else None
        )
        protect = StackModel.of(self).options_in(self)[1] is not False
        self.claims = {
            each.name: self._declare(f"claim-{each.name}", self._claim(each), protect=protect)
            for each in pods.storage
        }

    @property
    def manifests(self) -> list[Manifest]:
        """The construct of every object that it has so far."""
        return [each for each in self.node.find_all() if isinstance(each, Manifest)]

    def grant(
        self, *verbs: str, on: Manifest | str | Sequence[Manifest | str], everywhere: bool = False
    ) -> None:
        """Let the app call the API server.

        Args:
            verbs: Such as `get`, `list` and `watch`.
            on: Objects, or resources as kubectl names them: `pods/log`, `deployments.apps`.
            everywhere: Grant the resources in the whole cluster. Default: in the app's namespace.
        """
        with errors_at(self):
            if not verbs:
                raise Finding(("grant",), 'needs a verb, such as "get".').as_error()
            targets = [on] if isinstance(on, str | Manifest) else list(on)
            rules = [rule_for(each, verbs) for each in targets]
        own = "" if everywhere else self._pods.namespace
        for target, rule in zip(targets, rules, strict=True):
            where = target.identity.namespace if isinstance(target, Manifest) else own
            self._rules.setdefault(where, []).append(rule)
            role, binding = role_with_binding(self._pods, where, self._rules[where])
            # An id cannot have a token.
            place = f"{list(self._rules).index(where)}" if is_token(where) else where
            suffix = f"in-{place}" if where else "everywhere"
            made = self._declare(f"role-{suffix}", role)
            self._declare(f"binding-{suffix}", binding, depends_on=made)
        self._update_pods()

    def _update_pods(self) -> None:
        """Declare the workloads as the app now is."""
        raise NotImplementedError

    def _template(
        self, pods: Pods, *, labels: dict[str, str], container: JsonObject, spec: JsonObject
    ) -> JsonObject:
        spec = {"automountServiceAccountToken": bool(self._rules), **spec}
        return pods.template(labels=labels, container=container, spec=spec)

    def _configs(self) -> list[Manifest]:
        return [each for each in (self.config, self.secret) if each]

    def _come_after_their_needs(self, workload: Manifest) -> None:
        bindings = (each for id, each in self._objects.items() if id.startswith("binding-"))
        depend(workload, [self.service_account, *self._configs(), *self.claims.values(), *bindings])

    def _declare(self, id: str, manifest: JsonObject, **options: Any) -> Manifest:
        """Make an object, or declare it anew."""
        if id in self._objects:
            self._objects[id].update(manifest)
        else:
            self._objects[id] = Manifest(self, id, manifest, **options)
            self._objects[id].amend(has_fixed_version=True)
        return self._objects[id]

    def _object(
        self, kind: str, api_version: str = "v1", name: str | None = None, **fields: Any
    ) -> JsonObject:
        return {
            "apiVersion": api_version,
            "kind": kind,
            "metadata": self._pods.metadata(name),
            **fields,
        }

    def _claim(self, storage: Storage) -> JsonObject:
        spec = {
            "accessModes": ["ReadWriteMany" if storage.shared else "ReadWriteOnce"],
            "storageClassName": storage.storage_class,
            "resources": {"requests": {"storage": storage.size}},
        }
        return self._object(
            "PersistentVolumeClaim", name=f"{self._pods.name}-{storage.name}", spec=spec
        )
