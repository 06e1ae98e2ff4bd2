"""The reference app's JSON and addresses. A changed address deletes what it stood for."""

import pytest
from cdktf import App
from syrupy.extensions.json import JSONSnapshotExtension

from constructs_lib.testing import synth

STACKS = [
    "edge",
    "mesh-settings",
    "mesh",
    "addons",
    "application",
    "banners",
    "stores",
    "management",
    "fleet",
    "storefront-edge",
    "storefront-w01",
]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    # Here, because the prebuilt provider takes seconds to import and most tests do not need it.
    from stacks import add_stacks, default_context

    app = App(outdir=str(tmp_path_factory.mktemp("reference")), context=default_context())
    add_stacks(app)
    return {stack.node.id: synth(stack) for stack in app.node.children}


@pytest.mark.parametrize("name", STACKS)
def test_json(reference, name, snapshot):
    assert reference[name].snapshot == snapshot.use_extension(JSONSnapshotExtension)
    reference[name].assert_no_warnings()


def test_addresses(reference, snapshot):
    addresses = {name: stack.addresses for name, stack in reference.items()}
    assert addresses == snapshot.use_extension(JSONSnapshotExtension)


def test_the_deployment_ignores_the_annotation_by_its_exact_path(reference):
    ignored = reference["application"].resource("Deployment", "api")["lifecycle"]["ignore_changes"]
    assert ignored[0] == 'metadata[0].annotations["secrets.doppler.com/secretsupdate.api"]'
