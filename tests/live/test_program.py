"""The parts of the deploy-time program that need no cluster."""

import ast
import sys
import zipfile
from io import BytesIO

import pytest

from constructs_lib.deploy import managers
from constructs_lib.deploy.ownership import Owner, resumed_owner
from constructs_lib.deploy.patterns import compiled
from constructs_lib.deploy.readiness import judge
from constructs_lib.deploy.state import Recorded
from constructs_lib.kubernetes.checks.program import packed_program

ADDRESS = "kubectl_manifest.a"


def test_it_needs_only_the_standard_library_of_python_3_9():
    archive = zipfile.ZipFile(BytesIO(packed_program()))
    imported = set()
    for name in archive.namelist():
        for node in ast.walk(ast.parse(archive.read(name), feature_version=(3, 9))):
            if isinstance(node, ast.Import):
                imported |= {each.name for each in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    foreign = {n for n in imported if n.partition(".")[0] not in sys.stdlib_module_names}
    assert {".".join(name.split(".")[:2]) for name in foreign} == {"constructs_lib.deploy"}


@pytest.mark.parametrize(
    ("marks", "uid", "recorded", "is_ours"),
    [
        (["us/a"], "1", False, True),
        (["us/a", "them/a"], "2", False, True),
        (["us/copied"], "2", True, False),
        (["them/a"], "1", True, False),
        ([], "1", True, True),
        ([], "2", True, False),
        (["a"], "1", False, False),
        (["a"], "2", True, True),
    ],
)
def test_whose_an_object_is(marks, uid, recorded, is_ours):
    annotations = {f"constructs-lib/{n:016x}": mark for n, mark in enumerate(marks)}
    state = [Recorded(ADDRESS, "", "1", {})] if recorded else []
    live = {"metadata": {"uid": uid, "annotations": annotations}}
    assert Owner("us", lambda: state).owns(live, [ADDRESS]) is is_ours


@pytest.mark.parametrize(
    ("setting", "owners", "resumed"),
    [("", "a", None), ("0", "a", None), ("1", "a", "a"), ("1", "ab", None), ("b", "ab", "b")],
)
def test_whose_objects_are_taken_back(setting, owners, resumed):
    assert resumed_owner(setting, set(owners)) == resumed


@pytest.mark.parametrize(
    ("pattern", "text", "matches"),
    [
        ("^ok$", "x\nok", False),
        ("^ok$", "ok\n", False),
        ("(?m)^ok$", "x\nok\n", True),
        ("^.$", "é", True),
        (r"^\d\z", "٣", False),
        (r"^[[:upper:]$]+\$$", "A$$", True),
        ("*", "", True),
    ],
)
def test_a_pattern_means_what_it_does_in_go(pattern, text, matches):
    assert bool(compiled(pattern).search(text)) is matches


def workload(kind, status, **spec):
    status = {"observedGeneration": 2, **status}
    return {"kind": kind, "metadata": {"generation": 2}, "spec": spec, "status": status}


ONE = dict.fromkeys(("replicas", "updatedReplicas", "availableReplicas", "readyReplicas"), 1)
STALLED = {"conditions": [{"type": "Progressing", "reason": "ProgressDeadlineExceeded"}]}
NODES = {"desiredNumberScheduled": 2, "updatedNumberScheduled": 2}
NEWER = ONE | {"currentRevision": "a", "updateRevision": "b"}


@pytest.mark.parametrize(
    ("live", "reason"),
    [
        (workload("Deployment", ONE), None),
        (workload("Deployment", {}, replicas=0), None),
        (workload("Deployment", ONE | {"observedGeneration": 1}), "to see generation 2"),
        (workload("Deployment", ONE, replicas=2), "1 of 2 pods are updated"),
        (workload("Deployment", ONE | {"replicas": 2}), "1 old pods"),
        (workload("Deployment", ONE | STALLED), "progress deadline"),
        (workload("DaemonSet", NODES | {"numberAvailable": 2}), None),
        (workload("DaemonSet", NODES), "0 of 2 pods are available"),
        (workload("StatefulSet", NEWER), "pods are updated"),
        (workload("StatefulSet", NEWER, updateStrategy={"rollingUpdate": {"partition": 1}}), None),
        (workload("StatefulSet", {}, updateStrategy={"type": "OnDelete"}), None),
    ],
)
def test_rollouts(live, reason):
    verdict = judge({"rollout": True}, live)
    assert reason in verdict.reason if reason else verdict is None


def test_a_pending_wait_says_what_it_has_seen_and_no_secret():
    live = workload("Pod", {"phase": "Pending", "conditions": [{"type": "Up"}]}, key="hunter2")

    def reason(path, **more):
        field = {"path": path, "steps": path.split("."), "pattern": "^a$", **more}
        return judge({"patterns": [field]}, live).reason

    assert "status has observedGeneration, phase, conditions" in reason("status.phaze")
    assert 'now "Pending"' in reason("status.phase", shown=True)
    assert "hunter2" not in reason("spec.key")
    assert "it has only Up" in judge({"conditions": {"Ready": "True"}}, live).reason


def test_fields_change_hands_with_their_shape():
    key = 'k:{"name":"a"}'
    entries = [
        {"manager": "old", "fieldsV1": {"f:list": {key: {".": {}, "f:x": {}}}, "f:kept": {}}},
        {"manager": "new", "operation": "Apply", "fieldsV1": {"f:list": {}}},
    ]
    live = {"apiVersion": "v1", "metadata": {"managedFields": entries}}
    (operation,) = managers.handed_over(live, "old", "new", keep=[("f:kept",)])
    assert {each["manager"]: each["fieldsV1"] for each in operation["value"]} == {
        "old": {"f:kept": {}},
        "new": {"f:list": {".": {}, key: {".": {}, "f:x": {}}}},
    }
    assert managers.handed_over(live, "nobody", "new") == []
    assert len(managers.initial_manager("é" * 64).encode()) == 128
