"""The trial of a release, where it needs no cluster."""

import pytest

from constructs_lib.deploy.helm.dry_run import try_release
from constructs_lib.deploy.objects import Failure


def test_only_a_release_with_a_secret_needs_helm(monkeypatch):
    monkeypatch.setenv("PATH", "")
    ref = ["helm.sh/v3", "HelmRelease", "shop", "db"]

    assert try_release(None, {"ref": ref, "secrets": ["[]"]}) is None
    with pytest.raises(Failure, match=r"shop/db: has sensitive values.* needs helm on PATH"):
        try_release(None, {"ref": ref, "secrets": ['["hunter2", null]']})
