"""An object as the `yaml_body` of a `kubectl_manifest`.

Each body gets an annotation whose key ends with a digest of the rest. After a failed update the
provider's state has the new body, and it notices only that a declared *key* is missing from the
live object. So this one has the update planned until it succeeds. Its value names the owner: the
state, and the resource in it.
"""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from typing import Any

from constructs_lib.deploy.marks import OWNER
from constructs_lib.deploy.objects import MARK_PREFIX
from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.kubernetes.secret import is_secret
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, decomposed_findings, is_decomposed, leaves
from constructs_lib.objects.yaml_text import BEYOND_ASCII, ESCAPE
from constructs_lib.review.readers.marks import ADOPTION_MARK
from constructs_lib.terraform.concealed import Concealed, yaml_pieces
from constructs_lib.terraform.literals import NULL_VALUE, Escaped, Expression, escape, hcl

_DIGEST_LENGTH = 16
_UNREADABLE = re.compile("[\x7f-\x9f\ufffe\uffff]")


def declared_object(canonical: CanonicalObject, *, adopted: bool) -> JsonObject:
    """The object as it is to be sent. It may share its parts with `canonical`."""
    manifest = canonical.with_blanks()
    if is_secret(canonical.identity) and "stringData" in manifest:
        # The server moves stringData into data, from where no apply would ever remove a key.
        manifest = dict(manifest)
        manifest["data"] = _joined(manifest.get("data", {}), _encoded(manifest.pop("stringData")))
    if adopted:
        # The provider takes all the fields of whoever owns this annotation, and then deletes those
        # that are not declared. Owning it ourselves leaves `kubectl apply` its fields.
        manifest = annotated(manifest, ADOPTION_MARK)
    return manifest


def unreadable_findings(canonical: CanonicalObject) -> Iterator[Finding]:
    """An error for each text that the provider's trip through YAML would change or fail on."""
    manifest = canonical.manifest
    if is_secret(canonical.identity):
        # Terraform encodes a text that has a token in it.
        texts = {path[-1]: text for path, text in leaves(manifest.get("stringData")) if path}
        yield from decomposed_findings(
            {"stringData": {k: t for k, t in texts.items() if is_token(t)}}
        )
        manifest = {name: value for name, value in manifest.items() if name != "stringData"}
    text = json.dumps(manifest, ensure_ascii=False, default=repr)
    if not _UNREADABLE.search(text) and '"<<"' not in text:
        return
    for path, value in leaves(manifest):
        if any(isinstance(each, str) and _UNREADABLE.search(each) for each in (*path, value)):
            message = (
                "kubectl_manifest cannot carry the control characters U+007F to U+009F, U+FFFE "
                "and U+FFFF. Remove them, or send the text as base64."
            )
            yield Finding(path, message)
        elif "<<" in path:
            message = "kubectl_manifest takes this key for a YAML merge. Use KubernetesProvider."
            yield Finding(path[: path.index("<<") + 1], message)


def literal_body(manifest: JsonObject, digest: str, name: str) -> Escaped:
    """The body of an object that has no token in it. `name` is its resource's."""
    mark = f"{OWNER}/{name}"
    marked = annotated(manifest, {MARK_PREFIX + digest: mark})
    key = f'"{MARK_PREFIX}{digest}":"'
    template = ""
    for piece in yaml_pieces(marked, (",", ":")):
        before, found, after = piece.partition(key + OWNER)
        owned = f"{escape(before + key)}${{{OWNER}.input}}{escape(after)}" if found else None
        template += owned or escape(piece)
    return Escaped(template)


def literal_digest(value: Any) -> str:
    """What the mark's key ends with."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:_DIGEST_LENGTH]


def evaluated_digest(*parts: str) -> str:
    """Code for the same, of the values of some code."""
    return f"substr(sha256(jsonencode([{', '.join(parts)}])), 0, {_DIGEST_LENGTH})"


def evaluated_body(local: str, digest: str, name: str, *, has_escapes: bool) -> Expression:
    """The body of the object in a local value, where tokens keep their types."""
    mark = f'{{"{MARK_PREFIX}${{{digest}}}" = "${{{OWNER}.input}}/{name}"}}'
    annotations = f"merge(try({local}.metadata.annotations, null), {mark})"
    metadata = f"merge({local}.metadata, {{annotations = {annotations}}})"
    body = f"jsonencode(merge({local}, {{metadata = {metadata}}}))"
    return Expression(f'replace({body}, "{ESCAPE}", "\\\\u")' if has_escapes else body)


def with_escapes(value: Any) -> Any:
    """Terraform would normalize decomposed text in a local value, so that is spelled out."""
    if is_decomposed(value):
        spell = partial(BEYOND_ASCII.sub, lambda match: f"{ESCAPE}{ord(match[0]):04x}")
        return value.spelled("escaped", spell) if isinstance(value, Concealed) else spell(value)
    if isinstance(value, dict) and not is_token(value):
        return {with_escapes(key): with_escapes(item) for key, item in value.items()}
    return [*map(with_escapes, value)] if isinstance(value, list) and not is_token(value) else value


def as_local(manifest: JsonObject) -> Any:
    """An object in Terraform's JSON syntax, with its nulls."""
    return escape(_with_null_values(manifest))


def sensitive_fields(escaped: JsonObject, local: str | None, canonical: CanonicalObject) -> Any:
    """The paths that a plan must hide. Only Terraform knows which tokens are sensitive.

    The annotations are hidden along with any of them, since the digest would let a reader test
    guesses at the secret.
    """
    secret = is_secret(canonical.identity)
    paths = dict.fromkeys(
        _through_maps(path)
        for path, value in (leaves(escaped) if local else ())
        if any(_may_be_evaluated(each) for each in (*path, value))
    )
    tests = [
        f"issensitive(jsonencode({local}{''.join(f'[{hcl(step)}]' for step in path)}))"
        f" ? {hcl(['.'.join(path), 'metadata.annotations'])} : []"
        for path in paths
        if not (secret and path[0] == "data")
    ]
    hidden = [
        ".".join(_through_maps(at)) for at in canonical.traits.secret_paths(canonical.manifest)
    ]
    hidden += ["data"] if secret else []
    always = [*hidden, "metadata.annotations"] if hidden else []
    if not tests:
        return always or None
    return Expression(f"distinct(concat({', '.join([hcl(always), *tests])}))")


def _may_be_evaluated(value: Any) -> bool:
    return is_token(value) or (isinstance(value, str) and "${" in value.replace("$${", ""))


def _through_maps(path: FieldPath) -> tuple[str, ...]:
    """As much of a path as the provider can follow: plain keys, which have no dots."""
    steps = takewhile(lambda step: isinstance(step, str) and not re.search("[.{]", step), path)
    return tuple(map(str, steps))


def _with_null_values(value: Any) -> Any:
    if isinstance(value, dict) and not is_token(value):
        return {key: _with_null_values(item) for key, item in value.items()}
    if isinstance(value, list) and not is_token(value):
        return [_with_null_values(item) for item in value]
    return NULL_VALUE if value is None else value


def annotated(manifest: JsonObject, more: dict[str, str]) -> JsonObject:
    """An object with more annotations."""
    annotations = _joined(manifest["metadata"].get("annotations") or {}, more)
    return {**manifest, "metadata": {**manifest["metadata"], "annotations": annotations}}


def _joined(*maps: Any) -> Any:
    if all(isinstance(each, dict) and not is_token(each) for each in maps):
        return {key: value for each in maps for key, value in each.items()}
    return Expression(f"merge({', '.join(map(hcl, maps))})")


def _encoded(texts: Any) -> Any:
    if is_token(texts):
        return Expression(f"{{for key, text in {hcl(texts)} : key => base64encode(text)}}")
    return {key: _in_base64(text) for key, text in texts.items()}


def _in_base64(text: str) -> str | Expression:
    def encoded(text: str) -> str:
        return base64.b64encode(text.encode()).decode()

    if is_token(text):
        return Expression(f"base64encode({hcl(text)})")
    return text.spelled("base64", encoded) if isinstance(text, Concealed) else encoded(text)
