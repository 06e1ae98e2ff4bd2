"""The identity and GitOps configs."""

import re
from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.rules.syntax import parse_request_url

_BRANCH = re.compile(r"[0-9A-Za-z_+,]+\.?/?[0-9A-Za-z_+,-]+")
_REPOSITORY = re.compile(r"[0-9A-Za-z._-]+")


def check_oidc(config: Node) -> Iterator[Finding]:
    """An OIDCConfig."""
    spec = config["spec"]
    yield from spec.require("clientId", "issuerUrl")
    yield from _scheme(spec["issuerUrl"], "https", "oidc")
    if spec["requiredClaims"].size > 1:
        yield spec["requiredClaims"].error("can hold only one claim.", "oidc")


def check_iam(config: Node) -> Iterator[Finding]:
    """An AWSIamConfig."""
    spec = config["spec"]
    yield from spec.require("awsRegion", "backendMode")
    for mode in spec["backendMode"]:
        if mode.text == "MountedFile":
            yield mode.error("MountedFile is not supported. Use EKSConfigMap or CRD.", "iam")
    for role in spec["mapRoles"]:
        yield from role.require("roleARN", "username")
    for user in spec["mapUsers"]:
        yield from user.require("userARN", "username")


def check_flux(config: Node) -> Iterator[Finding]:
    """A FluxConfig."""
    spec = config["spec"]
    yield from spec.exactly_one("github", "git", "flux")
    github, git = spec["github"], spec["git"]
    if github.present:
        yield from github.require("owner", "repository")
        if github["repository"].text and not _REPOSITORY.fullmatch(github["repository"].text):
            yield github["repository"].error("must be letters, digits and ._- only.", "flux")
    if git.present:
        yield from git.require("repositoryUrl")
        yield from _scheme(git["repositoryUrl"], "ssh", "flux")
        yield from git["sshKeyAlgorithm"].one_of("rsa", "ecdsa", "ed25519", optional=True)
    if spec["branch"].text and not _BRANCH.fullmatch(spec["branch"].text):
        yield spec["branch"].error(f"must match {_BRANCH.pattern}.", "flux")


def _scheme(url: Node, scheme: str, code: str) -> Iterator[Finding]:
    if url.text and not ((parsed := parse_request_url(url.text)) and parsed.scheme == scheme):
        yield url.error(f"must be a URL that starts with {scheme}://.", code)
