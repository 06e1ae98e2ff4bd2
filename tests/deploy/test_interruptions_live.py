"""Deploys that are interrupted, states that are lost, and owners who act at random."""

import json
import signal
from random import Random

import pytest

from constructs_lib.kubernetes import Bundle, Manifest, Wait
from constructs_lib.testing import CommandFailed, Terraform
from tests.support.deploys import interrupt, owner_of, stack_with_token
from tests.support.objects import config_map

MOMENTS = {
    "in the first gate": "gate_of_default: Opening",
    "among the writes": "configmap_map-3",
    "in a preparation": "_prepare: Opening",
    "in a wait": "_wait: Opening",
}


def live_maps(sandbox):
    items = json.loads(sandbox.kubectl("get", "cm", "-ojson"))["items"]
    return {each["metadata"]["name"]: each for each in items}


def progress(text):
    """A line of the apply, and not of the plan before it."""
    return lambda line: text in line and not line.startswith(" ")


@pytest.mark.parametrize("sign", [signal.SIGINT, signal.SIGKILL], ids=["SIGINT", "SIGKILL"])
def test_an_interrupted_deploy_goes_on_and_a_lost_state_takes_back_its_own(sandbox, sign):
    state = sandbox.terraform.folder / "test.tfstate"

    def build(*more):
        stack = sandbox.stack()
        maps = Bundle(stack, "all", [*(config_map(f"map-{n}") for n in range(12)), *more])
        options = {"computed_fields": "data.a", "wait": Wait.for_fields({"data.a": "1"})}
        Manifest(stack, "last", config_map("last"), depends_on=maps, **options)
        return stack

    surviving = None
    for moment in MOMENTS.values():
        assert interrupt(sandbox.terraform, build(), sign, progress(moment), "-parallelism=2")
        # Terraform empties a local state's file before each write. A backend keeps the last one.
        surviving = state.read_bytes() or surviving
        state.write_bytes(surviving or b"")
    sandbox.deploy(build())
    sandbox.assert_plan_empty(build())
    before = live_maps(sandbox)
    (lost,) = set(map(owner_of, before.values()))
    assert [each["data"] for each in before.values()] == [{"a": "1"}] * 13

    other = sandbox.stack("other")
    Manifest(other, "theirs", config_map("theirs"))
    sandbox.deploy(other)
    state.unlink()
    for setting, refused in (("1", "map-0"), (lost, "theirs")):
        sandbox.terraform.extra_environment["CONSTRUCTS_LIB_RESUME"] = setting
        with pytest.raises(CommandFailed, match=f"{refused}: exists already"):
            sandbox.deploy(build(config_map("theirs")))
    sandbox.terraform.extra_environment["CONSTRUCTS_LIB_RESUME"] = lost if sign == 2 else "1"
    assert f"Taking back the objects of {lost}: 13." in sandbox.deploy(build())
    del sandbox.terraform.extra_environment["CONSTRUCTS_LIB_RESUME"]
    sandbox.assert_plan_empty(build())
    after = live_maps(sandbox)
    assert all(after[n]["metadata"]["uid"] == each["metadata"]["uid"] for n, each in before.items())


class Project:
    """One state, and the code that it is next to deploy."""

    def __init__(self, name, sandbox, folder, new_stack):
        self.name, self.new_stack = name, new_stack
        folder.mkdir()
        self.terraform = Terraform(folder)
        self.terraform.extra_environment |= sandbox.terraform.extra_environment
        self.code = {}

    def stack(self):
        stack = self.new_stack()
        for name, each in self.code.items():
            declared = config_map(name, {"by": self.name, "edit": str(each["edit"])})
            options = {"adopt": True, "protect": False} if each["adopt"] else {}
            manifest = Manifest(stack, f"{name}-{each['id']}", declared, **options)
            if each["release"]:
                manifest.release()
        return stack

    def edit(self, chance, name, exists):
        if name not in self.code:
            adopt = exists and chance.random() < 0.3
            self.code[name] = {"id": 0, "edit": 0, "adopt": adopt, "release": False}
        elif (action := chance.choice(["edit", "id", "release", "delete"])) == "delete":
            del self.code[name]
        else:
            self.code[name][action] += 1


@pytest.mark.parametrize("seed", [1])
def test_nobody_changes_or_deletes_what_is_not_theirs(sandbox, tmp_path, seed, pytestconfig):
    chance, names = Random(seed), "abcde"
    projects = [
        Project("one", sandbox, tmp_path / "one", sandbox.stack),
        Project("two", sandbox, tmp_path / "two", lambda: stack_with_token(sandbox)),
    ]
    owners, outcomes = {}, set()
    for _ in range(120 if pytestconfig.getoption("--exhaustive") else 22):
        name, before = chance.choice(names), live_maps(sandbox)
        if chance.random() < 0.2:
            if owners.pop(name, None):
                sandbox.kubectl("delete", "cm", name)
            sandbox.apply(config_map(name, {"by": "person"}))
            owners[name] = "person"
            continue
        project = chance.choice(projects)
        for name in chance.sample(names, 2):
            project.edit(chance, name, name in before)
        sandbox.terraform, outcome = project.terraform, "deployed"
        try:
            if chance.random() < 0.25:
                outcome = "interrupted"
                moment = progress(chance.choice(["gate_of_default: Opening", "kubectl_manifest."]))
                interrupt(project.terraform, project.stack(), signal.SIGINT, moment)
            else:
                sandbox.deploy(project.stack())
        except CommandFailed as failure:
            assert "was written" in failure.output
            outcome = "refused"
        outcomes.add(outcome)

        after = live_maps(sandbox)
        for name in names:
            wanted = project.code.get(name, {})
            if before.get(name) != after.get(name):
                is_allowed = name not in before or owners[name] == project.name
                assert is_allowed or wanted.get("adopt"), f"{project.name} touched {name}"
                owners[name] = project.name if owner_of(after.get(name, {})) else "person"
            if name not in after:
                owners.pop(name, None)
            # As its team would, a project lets go of what it was refused, and of what it released.
            if outcome == "refused" and wanted and owners.get(name, project.name) != project.name:
                wanted["release"] = True
            elif outcome == "deployed" and wanted.get("release"):
                del project.code[name]
    assert outcomes == {"deployed", "refused", "interrupted"}
