"""The dry run of a release, where it needs no cluster."""

import pytest

from constructs_lib.deploy.description import Chart
from constructs_lib.deploy.helm.dry_run import dry_run_release
from constructs_lib.deploy.objects import Failure, Ref


def test_only_a_release_with_a_secret_needs_helm(monkeypatch):
    monkeypatch.setenv("PATH", "")
    ref = Ref("helm.sh/v3", "HelmRelease", "shop", "db")

    assert (
        dry_run_release(None, None, ref, Chart("", sensitive_tokens=["[]"]), is_upgrade=False)
        is None
    )
    with pytest.raises(Failure, match=r"shop/db: has sensitive values.* needs helm on PATH"):
        dry_run_release(
            None, None, ref, Chart("", sensitive_tokens=['["hunter2", null]']), is_upgrade=False
        )
