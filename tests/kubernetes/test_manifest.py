"""What a Manifest emits, and what it refuses at synth."""

import json
import re
from datetime import datetime, timedelta

import pytest
from cdktf import TerraformOutput, Testing

from constructs_lib import ConfigError
from constructs_lib.kinds.istio import VirtualService
from constructs_lib.kubernetes import Manifest, Timeouts, Wait
from constructs_lib.terraform.state.guard import GUARD
from constructs_lib.testing import synth
from tests.support.objects import (
    config_map,
    namespace,
    route,
    secret,
    virtual_service,
    widget,
    widget_crd,
)

DEFAULTS = ["metadata.annotations", "metadata.labels"]


def test_a_typed_kind_and_a_dict_give_the_same_readable_resource(stack):
    declared = virtual_service()
    Manifest(stack, "typed", VirtualService(metadata=declared["metadata"], spec=declared["spec"]))
    Manifest(stack, "plain", virtual_service(name="ratings"))
    expected = {**declared, "metadata": {"name": "reviews", "namespace": "default"}}
    resources = synth(stack).resources
    assert list(resources["kubernetes_manifest.typed"].pop("lifecycle")) == ["postcondition"]
    assert list(resources["kubernetes_manifest.plain"].pop("lifecycle")) == ["postcondition"]
    assert resources["kubernetes_manifest.typed"] == {"manifest": expected}
    assert resources["kubernetes_manifest.plain"].keys() == {"manifest"}
    assert "namespace" not in declared["metadata"]


def test_the_namespace_follows_the_scope(app, stack):
    Manifest(
        stack, "cluster-scoped", namespace() | {"metadata": {"name": "shop", "namespace": "x"}}
    )
    Manifest(stack, "said", widget(name="said"), namespaced=True)
    Manifest(stack, "unknown", widget(name="unknown") | {"apiVersion": "other.example.com/v1"})
    Manifest(stack, "earlier", widget(name="earlier"))
    Manifest(stack, "crd", widget_crd(), adopt=True)
    Manifest(stack, "defined", widget(name="defined"))
    result = synth(stack)
    assert result.find("Namespace", "shop")["metadata"] == {"name": "shop"}
    spaces = [
        result.find("Widget", n)["metadata"].get("namespace")
        for n in ("said", "unknown", "earlier", "defined")
    ]
    assert spaces == ["default", None, "default", "default"]
    assert [warning.split(":")[0] for warning in result.warnings] == ["shop/unknown"]


def test_a_typo_is_reported_as_the_manual_shows(stack):
    declared = virtual_service(route("all", timout="5s"))
    declared["metadata"]["namespace"] = "istio-system"
    with pytest.raises(ConfigError) as refusal:
        Manifest(stack, "route", declared)
    assert str(refusal.value) == (
        "shop/route: VirtualService istio-system/reviews: spec.http[0].timout: unknown field. "
        'Did you mean "timeout"?'
    )
    assert refusal.value.__suppress_context__


def test_a_model_that_was_changed_after_it_was_built_is_checked_again(stack):
    typed = VirtualService(metadata={"name": "a"}, spec=virtual_service()["spec"])
    typed.spec.http[0].timeout = 5
    with pytest.raises(ConfigError, match=r"spec\.http\[0\]\.timeout: must be a string"):
        Manifest(stack, "route", typed)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"list": [1, None]}, "spec.list[1]: a list cannot hold null"),
        ({"big": 2**63}, "spec.big: the number does not fit"),
        ({"big": 1e19}, "spec.big: the number does not fit"),
        ({"nan": float("nan")}, "spec.nan: JSON has no NaN"),
        ({"at": datetime(2024, 1, 2)}, "spec.at: a timestamp"),
        ({True: "on"}, "spec: the key True is not a string"),
        ({"text": "e\u0301"}, "spec.text: Terraform would rewrite"),
        ({"e\u0301": "key"}, "]: Terraform would rewrite"),
        ({"raw": b"bytes"}, "spec.raw: a bytes is not a JSON value"),
        ({"set": {1}}, "spec.set: a set is not a JSON value"),
        ({80: "a", "80": "b"}, 'spec["80"]: the key is given twice'),
    ],
)
def test_a_value_that_would_change_on_the_way_is_refused_with_its_path(stack, spec, message):
    with pytest.raises(ConfigError, match=f"shop/w: Widget one: .*{re.escape(message)}"):
        Manifest(stack, "w", widget(spec), namespaced=True)


@pytest.mark.parametrize(
    ("declared", "options", "message"),
    [
        ("config.yaml", {}, "a typed kind or a dict, not a str"),
        (virtual_service() | {"kind": "Virtualservice"}, {}, 'Did you mean "VirtualService"'),
        ({"kind": "ConfigMap"}, {}, "apiVersion: required"),
        (config_map() | {"metadata": {"generateName": "a-"}}, {}, "Set metadata.name"),
        ({"apiVersion": "v1", "kind": "List", "items": []}, {}, "Pass it to Bundle"),
        (config_map(labels={"a": "b c"}), {}, "metadata.labels.a: a label value"),
        (config_map(), {"computed_fields": ["data[*]"]}, "no wildcards"),
        (config_map(), {"computed_fields": ["spec.http.0.name"]}, "not a path"),
        (config_map(), {"wait": {"rollout": True}}, "wait: must be a Wait"),
        (config_map(), {"depends_on": ["kubernetes_manifest.x"]}, "depends_on: takes resources"),
        (config_map(), {"previous_api_versions": ["v1"]}, "another version of the same group"),
        (config_map(annotations={"a": "1"}), {"ignore_annotations": "a"}, "declared and ignored"),
        (secret(), {"field_manager": "me"}, "does not apply to a Secret"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing_behind(stack, declared, options, message):
    with pytest.raises(ConfigError, match=f"shop/x: .*{re.escape(message)}"):
        Manifest(stack, "x", declared, **options)
    assert synth(stack).addresses == [GUARD]


def test_a_filter_in_a_wait_is_refused_before_it_can_lose_the_object():
    with pytest.raises(ConfigError, match="no filters"):
        Wait.for_fields({'status.conditions[?(@.type=="Ready")].status': "True"})


def test_options_become_arguments_and_overrides_still_win(stack):
    manifest = Manifest(
        stack,
        "x",
        config_map(),
        computed_fields="data",
        field_manager="platform",
        wait=Wait.for_condition("Ready"),
        timeouts=Timeouts(create=timedelta(minutes=2)),
    )
    manifest.add_override("manifest.data.a", "2")
    manifest.override_logical_id("renamed")
    resources = synth(stack).resources
    resource = resources["kubernetes_manifest.renamed"]
    assert "renamed_wait" in synth(stack).json["ephemeral"]["local_command"]
    assert resource.pop("manifest")["data"] == {"a": "2"}
    assert resource == {
        "computed_fields": [*DEFAULTS, "data"],
        "depends_on": ["ephemeral.local_command.gate_of_kubernetes_default"],
        "field_manager": {"name": "platform"},
        "timeouts": {"create": "120s"},
    }


def test_adoption_imports_forces_and_protects_also_without_an_app_synth(stack):
    Manifest(stack, "x", virtual_service(), adopt=True).override_logical_id("route")
    output = json.loads(Testing.synth(stack))
    id = "apiVersion=networking.istio.io/v1,kind=VirtualService,namespace=default,name=reviews"
    assert output["import"] == [{"to": "kubernetes_manifest.route", "id": id}]
    resource = output["resource"]["kubernetes_manifest"]["route"]
    assert resource["field_manager"] == {"force_conflicts": True}
    (dropped_fields,) = resource["lifecycle"].pop("postcondition")
    assert "spec.http[0].route[0].destination.host" in dropped_fields["condition"]
    assert resource["lifecycle"] == {"prevent_destroy": True}
    assert resource["computed_fields"] == [*DEFAULTS, "spec.http"]
    guard = output["resource"]["terraform_data"][GUARD.partition(".")[2]]
    assert re.fullmatch(
        r'.*\["VirtualService \S+ is protected\. [^"]* \(kubernetes_manifest.route\)"\].*',
        guard["for_each"],
    )


def test_only_what_is_protected_has_moves(stack):
    for index in range(3):
        Manifest(stack, f"x{index}", config_map(f"x{index}"))
    Manifest(stack, "kept", config_map(), protect=True)
    output = synth(stack)
    assert "kubernetes_manifest.x" not in str(output.json["moved"])
    assert output.resources[GUARD]["for_each"].count("is protected") == 1


def test_update_declares_the_same_object_anew(stack):
    manifest = Manifest(stack, "x", config_map(data={"a": "1", "b": "2"}))
    manifest.update(config_map(data={"b": "3"}))
    with pytest.raises(ConfigError, match="must keep the apiVersion and stay ConfigMap"):
        manifest.update(config_map("other"))
    assert synth(stack).find("ConfigMap", "settings")["data"] == {"b": "3"}


def test_a_released_object_has_no_attributes(stack):
    used = Manifest(stack, "used", config_map("used"))
    TerraformOutput(stack, "a", value=used.live_string("data.a"))
    with pytest.raises(ConfigError, match="shop/used: is released"):
        used.release()
    released = Manifest(stack, "released", config_map())
    released.release()
    with pytest.raises(ConfigError, match="shop/released: is released"):
        released.live_string("data.a")


def test_a_secret_is_typed_warns_about_literals_and_hides_its_values(stack):
    manifest = Manifest(stack, "x", secret(stringData={"password": "hunter2"}))
    result = synth(stack)
    assert "kubernetes_secret_v1.x" in result.addresses
    result.assert_warning("stringData.password: this literal value is in your source")
    assert "hunter2" not in result.warnings[0]
    with pytest.raises(ConfigError, match="would reveal the Secret"):
        manifest.live_string("data.password")
