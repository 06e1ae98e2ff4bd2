"""One random slip in the reference app, and a deploy that nobody reviews.

`SLIP_SEED=7 SLIP_COUNT=100` tries others.
"""

import ast
import json
import os
import re
import shutil
from collections import Counter
from random import Random

from constructs_lib.ack.fixed import EDGE, MANAGED, MESH, POOL
from constructs_lib.testing import CommandFailed, synth
from stacks import default_context
from tests.support.eksa import CLUSTERS, GROUPS
from tests.support.paths import ROOT

PASSWORD = "hunter2-in-a-variable"
CLAIM = """apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {}
spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}
"""
# Each stack's code, and then the files that it reads.
FILES = {
    "edge": ["edge.py"],
    "stores": ["stores.py"],
    "fleet": ["fleet.py", "clusters/w01.yaml"],
    "holdings": ["holdings.py", "archive/old.yaml", "archive/new.yaml"],
}


def slips_in_code(text):
    """Each is its sort, and the code after it."""
    for index, node in enumerate(ast.walk(ast.parse(text))):
        tree = ast.parse(text)
        twin = list(ast.walk(tree))[index]
        if isinstance(node, ast.Call) and re.match(r"\w+\(self, ", ast.unparse(node)):
            twin.args[1] = ast.Constant("renamed")
            yield "id", ast.unparse(tree)
        elif isinstance(node, ast.keyword) and isinstance(node.value, ast.Constant):
            value = node.value.value
            if isinstance(value, bool):
                twin.value = ast.Constant(not value)
                yield "flag", ast.unparse(tree)
            elif re.fullmatch(r"[\d.]+/16", str(value)):
                twin.value = ast.Constant(re.sub(r"\.\d+", ".30", value, count=1))
                yield "range", ast.unparse(tree)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("add_edge_pool"):
            twin.args[0] = ast.BinOp(twin.args[0], ast.Add(), ast.Constant("-2"))
            yield "name", ast.unparse(tree)
        elif isinstance(node, ast.Expr | ast.Assign) and re.search(r"\(self, ", ast.unparse(node)):
            twin.value = ast.Constant(None)
            yield "dropped line", ast.unparse(tree)


def slips_in_yaml(text):
    yield "emptied file", ""
    for name in dict.fromkeys(re.findall(r"(?m)^ *(?:- )?name: (\S+)$", text)):
        yield "name", re.sub(rf"(?m)name: {name}$", f"name: {name}-2", text)


class Project:
    def __init__(self, sandbox, folder):
        self.sandbox, self.folder, self.cloud = sandbox, folder, sandbox.start_alicloud()
        shutil.copytree(ROOT / "examples", folder)
        for name in ("edge", "stores", "fleet"):
            shutil.copy(ROOT / f"stacks/{name}.py", folder)
        shutil.copy(ROOT / "tests/reference/holdings.py", folder)
        (folder / "archive").mkdir()
        for name in ("old", "new"):
            (folder / f"archive/{name}.yaml").write_text(CLAIM.format(name))
        sandbox.terraform.variables["password"] = PASSWORD

    def synthesized(self, name):
        own = {"management_kubeconfig": str(self.sandbox.kubeconfig), "wait_until_ready": False}
        app = self.sandbox.app(default_context() | own | {"management_context": "sandbox"})
        exec((self.folder / f"{name}.py").read_text(), module := {"__name__": name})
        module["EXAMPLES"] = self.folder
        options = {"management": "mgmt"} if name == "fleet" else {}
        return synth(module[f"{name.title()}Stack"](app, name, **options))

    def apply(self, stack):
        return self.sandbox.terraform.run(stack, "apply", "-auto-approve")

    def holdings(self):
        objects = json.loads(self.sandbox.kubectl("get", f"pvc,{CLUSTERS}", "-A", "-ojson"))[
            "items"
        ]
        staying = [each for each in objects if "deletionTimestamp" not in each["metadata"]]
        return {
            *(each["id"] for each in self.cloud.records(EDGE, MANAGED, POOL, MESH)),
            *(each["metadata"]["uid"] for each in staying),
            *(group["name"] for each in staying for group in each["spec"].get(GROUPS, ())),
        }


def test_no_slip_loses_or_leaks_anything(sandbox, tmp_path):
    project = Project(sandbox, tmp_path / "project")
    deployed = {name: project.synthesized(name) for name in FILES}
    for stack in deployed.values():
        project.apply(stack)
    holdings, by_sort = project.holdings(), {}
    assert len(holdings) == 12
    for name, file in ((n, project.folder / f) for n, files in FILES.items() for f in files):
        for sort, text in (slips_in_code if file.suffix == ".py" else slips_in_yaml)(
            file.read_text()
        ):
            by_sort.setdefault(sort, []).append((name, file, text))

    random, outcomes = Random(os.environ.get("SLIP_SEED", "1")), Counter()
    for turn in range(int(os.environ.get("SLIP_COUNT", "12"))):
        name, file, text = random.choice(by_sort[sorted(by_sort)[turn % len(by_sort)]])
        original = file.read_text()
        file.write_text(text)
        try:
            outcome, output = "deployed", project.apply(project.synthesized(name))
        except CommandFailed as failure:
            outcome, output = "stopped", failure.output
        except (ValueError, AttributeError, TypeError) as error:
            outcome, output = "refused by synth", str(error)
        file.write_text(original)
        outcomes[outcome] += 1

        assert holdings <= project.holdings(), text
        assert PASSWORD not in output and project.cloud.client_key()[:40] not in output, text
        if outcome == "deployed":
            project.apply(deployed[name])
    print(outcomes)
    assert outcomes["stopped"] >= outcomes.total() / 3
