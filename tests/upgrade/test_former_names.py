"""What a release let a program import or call still works."""

import importlib

import pytest

from constructs_lib.kubernetes import Manifest
from tests.kubernetes.objects import config_map


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("bundle", "Bundle"),
        ("bundle_patches", "patched"),
        ("bundle_plan", "ObjectOptions"),
        ("bundle_selectors", "Selector"),
        ("bundle_sources", "BundleSource"),
        ("computed", "computed_fields"),
        ("versions", "VersionHistory"),
    ],
)
def test_the_import_paths_of_format_1_work(module, name):
    assert hasattr(importlib.import_module(f"constructs_lib.kubernetes.{module}"), name)


def test_a_manifests_former_methods_answer(stack):
    manifest = Manifest(stack, "frozen", {**config_map(), "immutable": True})
    trigger = f"terraform_data.{manifest.helper_id('immutable-fields')}"
    assert manifest.is_replaceable
    assert (
        manifest.address_under(manifest.delivery)
        == f"kubernetes_manifest.{manifest.id_from_path()}"
    )
    assert manifest.first_addresses() == manifest.last_addresses() == [manifest.address]
    assert "kubernetes_manifest" in manifest.render()[0]["resource"]
    assert [move["moved"][0]["to"] for move in manifest.helper_moves("a.old", ("old",))] == [
        trigger
    ]
