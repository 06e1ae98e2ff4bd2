import json
import re
from datetime import timedelta

import pytest
from cdktf import App, DataResource, TerraformVariable
from constructs import Construct

from constructs_lib.kubernetes import KubectlProvider, Manifest, Timeouts, Wait, Warnings
from constructs_lib.review.readers.bookkeeping import is_bookkeeping
from constructs_lib.testing import CommandFailed, synth
from tests.support.ack import alicloud_stack, edge_cluster, workers
from tests.support.command import run
from tests.support.objects import config_map, deployment, route, secret, virtual_service
from tests.support.plans import change, saved, shown


def diff(*changes, format="text"):
    plan = {"format_version": "1.2", "resource_changes": changes}
    return shown(plan, format)


def with_env(name, **variables):
    manifest = deployment(name)
    container = manifest["spec"]["template"]["spec"]["containers"][0]
    container["env"] = [{"name": key, "value": value} for key, value in variables.items()]
    return manifest


def test_one_new_variable_on_two_deployments_is_one_line_each(sandbox, on_both):
    def build(**variables):
        stack = sandbox.stack()
        for name in ("cart", "web"):
            Manifest(stack, name, with_env(name, **variables))
        return stack

    sandbox.deploy(build(A="1", Z="2"))
    assert shown(sandbox.plan(build(A="1", Z="2")).json) == "No changes.\n"
    added = '    + spec.template.spec.containers[name=app].env[name=MODE].value: "fast"'
    restart = "      (its pods restart, because the pod template changes)"
    assert shown(sandbox.plan(build(A="1", MODE="fast", Z="2")).json).splitlines() == [
        *("~ update Deployment default/cart", added, restart),
        *("~ update Deployment default/web", added, restart),
        "2 to update.",
    ]


def test_every_action_in_order_and_no_secret(sandbox, on_both):
    def build(later):
        Warnings.of(stack := sandbox.stack()).lower("printed-secret")
        word = TerraformVariable(stack, "word", sensitive=True).string_value
        login = Manifest(
            stack, "login", secret(stringData={"user": f"literal-{later}", "word": word})
        )
        Manifest(stack, "api", with_env("api", DSN=f"postgres://{word}@db"))
        Manifest(stack, "web", deployment("web"), restart_on=login)
        Manifest(stack, "fixed", {**config_map("fixed", {"a": str(later)}), "immutable": True})
        kept = Manifest(stack, "kept", config_map("kept"))
        if later:
            kept.release()
            Manifest(stack, "new", config_map("new"), wait=Wait.for_fields({"data.a": "1"}))
            Manifest(stack, "theirs", config_map("theirs"), adopt=True)
        else:
            Manifest(stack, "old", config_map("old"))
        return stack

    sandbox.apply(config_map("theirs"))
    sandbox.terraform.variables["word"] = "hunter-one"
    sandbox.deploy(build(False))
    sandbox.terraform.variables["word"] = "hunter-two"
    plan = sandbox.plan(build(True)).json

    outputs = [shown(plan, each) for each in ("text", "markdown", "json")]
    assert [line for line in outputs[0].splitlines() if line[0] != " "] == [
        "- delete ConfigMap default/old",
        "! replace ConfigMap default/fixed",
        "~ release ConfigMap default/kept",
        "~ update Deployment default/api",
        "~ update Deployment default/web",
        "~ update Secret default/login",
        "~ adopt ConfigMap default/theirs",
        "+ create ConfigMap default/new",
        "1 to delete, 1 to replace, 1 to release, 3 to update, 1 to adopt, 1 to create.",
    ]
    assert "env[name=DSN].value: (sensitive) -> (sensitive)" in outputs[0]
    assert re.search(r"default/web\n +\(its (pods restart|fields are known only)", outputs[0])
    assert '~ data.a: "False" -> "True"' in outputs[0]
    for word in ("hunter", "aHVudGVy", "literal", "bGl0ZXJh"):
        assert word not in "".join(outputs)


def test_known_fields_show_beside_unknown_and_sensitive_ones(sandbox, on_both):
    def build(image):
        Warnings.of(stack := sandbox.stack()).lower("printed-secret")
        word = TerraformVariable(stack, "word", sensitive=True).string_value
        login = Manifest(stack, "login", secret(stringData={"word": word}))
        Manifest(stack, "api", deployment(image=image), restart_on=login)
        Manifest(stack, "web", deployment("web"), restart_on=login)
        later = DataResource(stack, image.replace(":", "")).id
        Manifest(stack, "ids", config_map("ids", {"image": image, "id": later, "word2": word}))
        return stack

    sandbox.terraform.variables["word"] = "hunter-one"
    sandbox.deploy(build("app:1"))
    sandbox.terraform.variables["word"] = "hunter-two"

    text = shown(sandbox.plan(build("app:2")).json)

    assert "hunter" not in text
    assert '~ data.image: "app:1" -> "app:2"' in text
    assert re.search(r'~ data.id: "[\w-]+" -> \(known after apply\)', text)
    assert "~ data.word2: (sensitive)" in text
    assert (
        "~ update Deployment default/api\n"
        '    ~ spec.template.spec.containers[name=app].image: "app:1" -> "app:2"\n'
        "      (its pods restart, because the pod template changes, and Secret default/login "
        "changes)\n~ update Deployment default/web\n"
        "      (its pods restart, because Secret default/login changes)\n"
    ) in text


def test_a_deploy_that_only_waits_again_says_for_what(sandbox, monkeypatch):
    monkeypatch.setenv("PATH", sandbox.terraform.environment()["PATH"])
    sandbox.provider = KubectlProvider
    stack = sandbox.stack()
    wait, timeouts = Wait.for_fields({"data.b": "1"}), Timeouts(create=timedelta(seconds=1))
    Manifest(stack, "settings", config_map(), wait=wait, timeouts=timeouts)
    with pytest.raises(CommandFailed):
        sandbox.deploy(stack)

    folder = saved(sandbox, sandbox.plan(stack))
    heading, note, total = run(
        "diff", folder, "--kubeconfig", sandbox.kubeconfig
    ).stdout.splitlines()

    assert (heading, total) == ("~ wait ConfigMap default/settings", "1 to wait.")
    assert "the deploy waits for" in note and "data.b" in note


@pytest.mark.parametrize(("count", "lines"), [(4, 20_000), (3000, 1)])
def test_markdown_fits_a_comment_and_says_what_it_leaves_out(count, lines):
    def large(index, word):
        return config_map(f"map-{index}", {"file": "\n".join(f"{word} {n}" for n in range(lines))})

    changes = [
        change(large(i, "old"), large(i, "杭州"), address=f"kubernetes_manifest.a{i}")
        for i in range(count)
    ]
    comment = diff(*changes, format="markdown")
    assert len(comment.encode()) < 65_536 and comment.count("```") == 2
    assert comment.startswith(f"**{count} to update.**") and "map-0" in comment
    assert "left out" in comment and "`--format text` has it all" in comment


def test_a_migration_is_a_move_of_each_object(sandbox):
    stack = sandbox.stack()
    Manifest(stack, "api", deployment())
    sandbox.deploy(stack)
    sandbox.provider = lambda *given, **named: KubectlProvider(*given, **named, migrate=True)
    stack = sandbox.stack()
    Manifest(stack, "api", deployment())
    assert shown(sandbox.plan(stack).json) == "~ move Deployment default/api\n1 to move.\n"


def test_alibaba_resources(sandbox):
    sandbox.start_alicloud()

    def build(count, **options):
        stack = alicloud_stack(sandbox.app())
        edge_cluster(stack, name="shop", workers=workers(count=count), **options)
        return stack

    assert "known after apply" not in shown(sandbox.plan(build(2)).json)
    sandbox.deploy(build(2))
    machines, *lines = shown(sandbox.plan(build(3, tags={"team": "a"})).json).splitlines()
    assert machines == "shop: adds 1 worker machine"
    assert lines[0].startswith("~ update alicloud_cs_edge_kubernetes.cluster")
    assert lines[0].endswith(" (shop)")
    assert sorted(lines[1:-1]) == ['    + tags.team: "a"', "    ~ worker_number: 2 -> 3"]


def test_no_helper_of_the_reference_app_is_shown_but_the_users_own_is(tmp_path):
    from stacks import add_stacks, default_context

    app = App(outdir=str(tmp_path), context=default_context())
    add_stacks(app)
    synth(app.node.children[0])
    paths = list(tmp_path.glob("stacks/*/cdk.tf.json"))
    assert len(paths) == len(app.node.children) > 1
    for path in paths:
        resources = json.loads(path.read_text())["resource"]
        addresses = [f"{kind}.{name}" for kind, named in resources.items() for name in named]
        listed = json.loads(path.with_name("constructs-lib.json").read_text())["bookkeeping"]
        assert listed == sorted(a for a in addresses if a.startswith("terraform_data."))
        for name, block in resources["terraform_data"].items():
            key = '["key"]' if "for_each" in block else ""
            assert is_bookkeeping(f"terraform_data.{name}{key}", addresses)


@pytest.mark.parametrize(
    "id", ["ready", "changes", "immutable-fields", "was-installed", "before-launch", "prepare"]
)
def test_the_deletion_of_a_users_own_resource_is_shown_whatever_its_id(stack, id):
    Manifest(shop := Construct(stack, "shop"), "settings", config_map())
    DataResource(shop, id)
    DataResource(stack, id)
    addresses = synth(stack).addresses
    changes = [
        {
            "address": each,
            "type": each.partition(".")[0],
            "change": {"actions": ["delete"], "before": {}},
        }
        for each in addresses
    ]
    listed = json.loads(shown({"format_version": "1.2", "resource_changes": changes}, "json"))
    own = [each for each in addresses if id in each and "deploy_release" not in each]
    assert len(own) == 2 and {each["address"] for each in listed["changes"]} >= set(own)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("ab", "ba", ['~ spec.http (order): ["a", "b"] -> ["b", "a"]']),
        ("ab", "b", ['- spec.http[name=a].route: [{destination: {host: "a"}}]']),
        (
            "a",
            "ba",
            [
                '+ spec.http[name=b].route: [{destination: {host: "b"}}]',
                '~ spec.http (order): ["a"] -> ["b", "a"]',
            ],
        ),
    ],
)
def test_routes_are_matched_by_name_and_their_order_counts(old, new, expected):
    lines = diff(change(*(virtual_service(*map(route, names)) for names in (old, new))))
    assert [line.strip() for line in lines.splitlines()[1:-1]] == expected


def test_an_element_put_in_front_of_a_list_without_keys_is_one_line():
    old, new = virtual_service(), virtual_service()
    new["spec"]["hosts"] = ["first", "reviews"]
    assert diff(change(old, new)).splitlines()[1:-1] == ['    + spec.hosts[0]: "first"']


def test_a_file_is_compared_by_line_and_true_is_not_1():
    lines = [f"line {n}" for n in range(50)]
    old = config_map(data={"file": "\n".join(lines), "x": True})
    new = config_map(data={"file": "\n".join(lines).replace("line 20", "other"), "x": 1})
    assert [line.split() for line in diff(change(old, new)).splitlines()[1:-1]] == [
        ["~", "data.file:"],
        ["@@", "-20,3", "+20,3", "@@"],
        *(["line", "19"], ["-", "line", "20"], ["+", "other"], ["line", "21"]),
        ["~", "data.x:", "true", "->", "1"],
    ]


def test_names_and_values_stay_text_in_markdown():
    text = "````\n# <img src=x> @all \x1b[2J \u202e"
    markdown = diff(
        change(None, config_map("a`b\n```", {"k": text}), ["create"]), format="markdown"
    )
    assert markdown.splitlines() == [
        "**1 to create.**",
        "",
        "`````diff",
        "+ create ConfigMap a`b\\n```",
        '+     apiVersion: "v1"',
        '+     data.k: "````\\n# <img src=x> @all \\u001b[2J \\u202e"',
        "`````",
    ]


def test_a_long_creation_is_cut_but_not_in_json():
    created = change(None, config_map(data={f"key{n}": "value" for n in range(99)}), ["create"])
    assert diff(created).splitlines()[-2].strip() == "and 80 more fields"
    (record,) = json.loads(diff(created, format="json"))["changes"]
    assert (record["action"], len(record["fields"][1]["new"])) == ("create", 99)


def test_what_is_unknown_or_named_like_a_secret():
    old, new = with_env("a", DB_PASSWORD="one"), with_env("a", DB_PASSWORD="two")
    unknown = {"manifest": {"spec": {"replicas": True}}}
    assert diff(change(old, new, after_unknown=unknown)).splitlines()[1:-1] == [
        "    ~ spec.template.spec.containers[name=app].env[name=DB_PASSWORD].value: "
        "(sensitive) -> (sensitive)",
        "    + spec.replicas: (known after apply)",
        "      (its pods restart, because the pod template changes)",
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_several_plans_as_powershell_saves_them(tmp_path, encoding):
    plan = {"format_version": "1.2", "resource_changes": [change(config_map(), None, ["delete"])]}
    for name in "ab":
        (tmp_path / name).write_text(json.dumps(plan), encoding)
    lines = run("diff", tmp_path / "a", tmp_path / "b").stdout.splitlines()
    heading = f"# all 2: {tmp_path / 'a'}, {tmp_path / 'b'}"
    assert lines == [heading, "- delete ConfigMap settings", "2 to delete."]
