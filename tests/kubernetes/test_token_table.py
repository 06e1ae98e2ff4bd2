"""Real Terraform evaluates every token in every place."""

import base64
import json
import os
import subprocess
import sys

from constructs_lib.testing import Synthesized
from constructs_lib.testing.stand_ins.alicloud.provider_facts import EDGE
from constructs_lib.testing.tools import program
from tests.kubernetes import token_table as table
from tests.support import edits as cases
from tests.support.paths import ROOT


def synthesized(sandbox, folder, engine):
    arguments = [folder, sandbox.kubeconfig, sandbox.provider.__name__]
    path = os.pathsep.join([str(program("helm").parent), os.environ["PATH"]])
    printed = subprocess.run(
        [sys.executable, "-m", table.__name__, *arguments],
        cwd=ROOT,
        env={**os.environ, "CONSTRUCTS_LIB_ENGINE": engine, "PATH": path},
        stdout=subprocess.PIPE,
        check=True,
    )
    folders = [folder / "stacks" / name for name in ("first", "second")]
    stacks = [json.loads((each / "cdk.tf.json").read_text()) | {"//": {}} for each in folders]
    pairs = zip(folders, stacks, strict=True)
    return [Synthesized(at.name, at, stack, []) for at, stack in pairs], json.loads(printed.stdout)


def test_each_cell_has_the_right_value(sandbox, on_both, tmp_path):
    cloud = sandbox.start_alicloud()
    sandbox.install_crds(cases.CRDS)
    on_cdktn, _ = synthesized(sandbox, tmp_path / "cdktn", "cdktn")
    stacks, known = synthesized(sandbox, tmp_path / "cdktf", "cdktf")
    assert [each.json for each in on_cdktn] == [each.json for each in stacks]
    for stack in stacks:
        sandbox.terraform.run(stack, "apply", "-auto-approve")

    values = sandbox.terraform.outputs("first")["tokens"]
    assert known.items() <= values.items()
    assert (
        values["edge_cluster_id"] == values["existing_cluster_id"] == cloud.records(EDGE)[0]["id"]
    )
    assert len(values) > 40

    def data(kind, name):
        found = sandbox.get(kind, name)["data"]
        is_coded = kind == "secret"
        return {k: base64.b64decode(v).decode() if is_coded else v for k, v in found.items()}

    for name in ("fields", "charted", "patched", "elsewhere"):
        assert data("cm", name).items() >= table.cells(values).items(), name
    assert data("secret", "secret") == data("secret", "hidden") == table.cells(values)
    assert data("cm", "functions") == data("secret", "coded") == table.computed(values, 1)
    assert sandbox.get("release", "keys")["spec"]["values"] == table.as_keys(values)
    sandbox.terraform.run(stacks[1], "plan", "-detailed-exitcode")
