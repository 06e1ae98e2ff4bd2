"""The ledger chart as a release, and the helm command beside it."""

import base64
import json
import shutil

from constructs_lib.kubernetes import HelmRelease
from constructs_lib.testing.commands import run, sealed_environment
from constructs_lib.testing.tools import program
from tests.support.paths import ROOT

LEDGER = ROOT / "examples/charts/ledger"
CRD = "entries.ledger.example.com"


def copy_of_ledger(folder, **files):
    """Each keyword is one more template."""
    chart = shutil.copytree(LEDGER, folder / "ledger")
    for name, text in files.items():
        (chart / "templates" / f"{name}.yaml").write_text(text)
    return chart


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def settings(**data):
    lines = "".join(f"  {key}: {value}\n" for key, value in data.items())
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: settings}}\ndata:\n{lines}"


def ledger(stack, id="db", **options):
    defaults = {"chart": LEDGER, "release": "db", "namespace": "shop", "create_namespace": True}
    return HelmRelease(stack, id, **{**defaults, "wait": False, **options})


def helm(sandbox, *arguments, namespace="shop"):
    options = [f"--kubeconfig={sandbox.kubeconfig}", f"--namespace={namespace}"]
    environment = sealed_environment(sandbox.terraform.folder)
    return run([program("helm"), *options, *arguments], environment=environment)


def history(sandbox, name="db"):
    return [each["status"] for each in json.loads(helm(sandbox, "history", name, "-ojson"))]


def password(sandbox, namespace="shop"):
    return base64.b64decode(sandbox.get("secret", "db", namespace)["data"]["password"]).decode()


def what_must_stay(sandbox):
    found = json.loads(sandbox.kubectl("get", "secret,pvc,deploy,pdb", "db", "-nshop", "-ojson"))
    return password(sandbox), [each["metadata"]["uid"] for each in found["items"]]
