"""Every case of the rule. The live tests prove only that the gates and the commands apply it."""

from dataclasses import replace

import pytest

from constructs_lib.deploy.description import Chart, Declared
from constructs_lib.deploy.objects import Ref
from constructs_lib.deploy.ownership import Owner, Seen, judge
from constructs_lib.deploy.recorded import Recorded
from constructs_lib.deploy.releases import API_VERSION, KIND, owner_annotations
from constructs_lib.objects.tokens import UNKNOWN

REF = Ref("v1", "ConfigMap", "shop", "a")
CODE = Declared("kubectl_manifest.a", REF, path="shop/a")
STATE = Recorded(CODE.address, "1", REF, [CODE.address])
RELEASE = Recorded("helm_release.db", ref=Ref(API_VERSION, KIND, "shop", "db"))
EXISTS, LOST = "exists already", "is no longer this state's"


def live(*marks, uid="2", by="ada", **annotations):
    annotations |= {f"constructs-lib/{n:016x}": mark for n, mark in enumerate(marks)}
    fields = [{"manager": by}, {"manager": "constructs-lib-ready-0"}]
    return {"metadata": {"uid": uid, "annotations": annotations, "managedFields": fields}}


def verdict(found, declared=(CODE,), recorded=(), **options):
    seen = found if isinstance(found, Seen) else Seen(found)
    return judge(Owner("us-1", recorded), declared, {REF.key: seen}, recorded=recorded, **options)


def assert_refusal(result, text):
    messages = [each.message for each in result.refusals]
    assert [text in each for each in messages] == [True] if text else messages == []


@pytest.mark.parametrize(
    ("found", "options", "refusal"),
    [
        (None, {}, None),
        (live(), {}, "no state owns it (written by ada)"),
        (live("them-1/a"), {}, "the state them-1 owns it"),
        (live("a"), {}, "an earlier release left unnamed"),
        (live("us-1/a"), {}, None),
        (live("us-1/a", "them-1/a"), {}, None),
        (live("us-1/copied"), {}, EXISTS),
        (live("us-1/old"), {"former_addresses": ["kubectl_manifest.old"]}, None),
        (live("them-1/a"), {"adopted": True}, None),
        (None, {"adopted": True}, "is to be adopted, but does not exist"),
        (None, {"adopted": True, "has_later_gate": True}, None),
        (live(by="Terraform"), {}, "pass migrate=True"),
        (live(by="Terraform"), {"migrates": True}, None),
        (live(by="HashiCorp"), {"migrates": True}, None),
        (live(), {"migrates": True}, EXISTS),
        (live(), {"migrates": True, "is_bare": True}, None),
        (live("them-1/a", by="Terraform"), {"migrates": True}, EXISTS),
        (live("old-1/b"), {"from_stack": "old"}, None),
        (live("b"), {"from_stack": "old"}, None),
        (live("older-1/b"), {"from_stack": "old"}, EXISTS),
        (live(), {"address": "kubernetes_manifest.a"}, EXISTS),
        (Seen(None, is_served=False), {}, "does not serve this kind"),
        (Seen(None, is_served=False), {"may_lack_kind": True}, None),
        (Seen(None, is_namespaced=False), {"namespace_is_assumed": True}, "has no namespace"),
        (Seen(None, is_namespaced=False), {}, None),
    ],
)
def test_an_object_that_the_state_lacks(found, options, refusal):
    declared = [replace(CODE, **options)]
    assert_refusal(verdict(found, declared), refusal)
    assert_refusal(verdict(found, declared, writes=False), None)


@pytest.mark.parametrize("writes", [True, False])
@pytest.mark.parametrize("declared", [[CODE], []], ids=["repair", "deletion"])
@pytest.mark.parametrize(
    ("found", "refusal"),
    [
        (None, None),
        (live("us-1/a"), None),
        (live(uid="1"), None),
        (live("a"), None),
        (live(), LOST),
        (live("us-1/copied"), LOST),
        (live("them-1/a", uid="1"), LOST),
    ],
)
def test_an_object_that_the_state_has(found, refusal, declared, writes):
    assert_refusal(verdict(found, declared, [STATE], writes=writes), refusal)


@pytest.mark.parametrize(
    ("found", "code", "state", "refusal"),
    [
        (live("them-1/a"), {"adopted": True}, {}, None),
        (None, {"adopted": True}, {}, None),
        (live(), {"adopted": True}, {"is_tainted": True}, "terraform untaint"),
        (live(), {"adopted": True}, {"is_tainted": True, "is_never_deleted": True}, None),
        (None, {}, {"ref": REF._replace(name="b")}, None),
        (None, {"protected": True}, {"ref": REF._replace(name="b")}, "would replace ConfigMap"),
        (None, {"address": "kubectl_manifest.b"}, {}, 'move_from_id("kubectl_manifest.a")'),
        (
            None,
            {"address": "kubectl_manifest.b", "ref": REF._replace(name=UNKNOWN)},
            {},
            "may decl",
        ),
        (None, {"address": "kubectl_manifest.b", "ref": REF._replace(name="b")}, {}, None),
        (None, {"address": "kubectl_manifest.b", "former_addresses": [CODE.address]}, {}, None),
    ],
)
def test_what_the_code_says_of_such_an_object(found, code, state, refusal):
    assert_refusal(verdict(found, [replace(CODE, **code)], [replace(STATE, **state)]), refusal)


@pytest.mark.parametrize(
    ("found", "state", "refusal"),
    [
        (live("us-1/a"), {}, None),
        (live("them-1/a"), {}, "Let it go in a deploy"),
        (live("them-1/a"), {"is_never_deleted": True}, None),
    ],
)
def test_a_destroy_takes_no_adopted_object_back(found, state, refusal):
    declared, recorded = [replace(CODE, adopted=True)], [replace(STATE, **state)]
    assert_refusal(verdict(found, declared, recorded, writes=False, destroys=True), refusal)


@pytest.mark.parametrize(
    ("found", "name", "refusal"),
    [(live(), "a", None), (live("them-1/a"), "a", LOST), (live(), "former", EXISTS)],
)
def test_hashicorps_resources_go_by_address_and_name(found, name, refusal):
    state = Recorded("kubernetes_manifest.a", ref=REF._replace(name=name))
    assert_refusal(verdict(found, [replace(CODE, address=state.address)], [state]), refusal)


@pytest.mark.parametrize(
    ("setting", "owners", "refused"),
    [("", "a", "a"), ("0", "a", "a"), ("1", "aa", ""), ("1", "ab", "ab"), ("b", "ab", "a")],
)
def test_whose_objects_are_taken_back(setting, owners, refused):
    declared = [Declared(f"kubectl_manifest.{n}", REF._replace(name=str(n))) for n in (0, 1)]
    seen = {declared[n].ref.key: Seen(live(f"{owner}/{n}")) for n, owner in enumerate(owners)}
    result = judge(Owner("us-1", []), declared, seen, resume=setting)
    assert "".join(result.lost_states) == refused
    assert (len(result.refusals), result.taken_back) == (len(refused), len(owners) - len(refused))


def test_an_object_of_a_release_that_the_deploy_uninstalls_must_be_gone_first():
    annotations = owner_annotations(RELEASE.ref)
    result = verdict(live(**annotations), recorded=[RELEASE])
    assert (result.refusals, result.in_the_way) == ([], [RELEASE.ref])
    kept = live(**annotations, **{"helm.sh/resource-policy": "keep"})
    assert_refusal(verdict(kept, recorded=[RELEASE]), EXISTS)
    staying = Declared(RELEASE.address, RELEASE.ref)
    assert_refusal(verdict(live(**annotations), [CODE, staying], [RELEASE]), EXISTS)


def test_what_leaves_must_be_gone_before_a_release_takes_objects_over():
    code = Declared(RELEASE.address, RELEASE.ref, chart=Chart("", takes_ownership=True))
    last = replace(STATE, address="kubectl_manifest.b", is_deleted_last=True)
    state = [STATE, last]
    result = judge(Owner("us-1", state), [code], {code.ref.key: Seen(None)}, recorded=state)
    assert (result.leaving, result.in_the_way) == ([STATE], [REF])
