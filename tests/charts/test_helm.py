"""HelmChart at synth, with the real helm."""

import json
import re

import pytest
from cdktf import TerraformVariable

from constructs_lib import ConfigError
from constructs_lib.kubernetes import Bundle, HelmChart, declare_kubernetes_version
from constructs_lib.testing import synth
from tests.kubernetes.objects import widget_crd

KNOWN = {"password": "known"}


def settings(**data):
    lines = "".join(f"  {key}: {value}\n" for key, value in data.items())
    return f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: settings}}\ndata:\n{lines}"


def variable(stack, name="password", type="string"):
    return TerraformVariable(stack, name, type=type, sensitive=True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_values_crds_and_what_templates_see(stack, chart, tmp_path, encoding):
    chart(json.dumps(widget_crd()), "crds/widget.yaml")
    folder = chart(
        settings(
            version="{{ .Capabilities.KubeVersion.Minor | quote }}",
            served='{{ .Capabilities.APIVersions.Has "example.com/v1" | quote }}',
            place="{{ .Release.Namespace }}/{{ .Release.Name }}",
            text="{{ .Values.text | quote }}",
        )
    )
    file = tmp_path / "a, b.yaml"
    file.write_bytes("replicas: 2\r\nimage: a:1\r\ntext: caf\u00e9 ${x} $(id)\r\n".encode(encoding))
    declare_kubernetes_version(stack, "1.31")
    made = HelmChart(
        stack,
        "web",
        chart=folder,
        namespace="store",
        create_namespace=True,
        values=[file, {"replicas": 3, **KNOWN}],
        api_versions="example.com/v1",
    )

    assert made.find("ConfigMap/store/settings").body["data"] == {
        "version": "31",
        "served": "true",
        "place": "store/web",
        "text": "caf\u00e9 ${x} $(id)",
    }
    assert made.find("Deployment").body["spec"]["replicas"] == 3
    assert {each.identity.kind for each in made.manifests} >= {
        "CustomResourceDefinition",
        "Namespace",
    }


def test_tokens_arrive_as_tokens_also_in_a_secret(stack, chart):
    password, count = variable(stack).string_value, variable(stack, "count", "number").number_value
    made = HelmChart(
        stack,
        "web",
        chart=chart(),
        values={"password": password, "replicas": count, "image": f"a:{count}"},
    )

    spec = made.find("Deployment").body["spec"]
    assert (spec["replicas"], spec["template"]["spec"]["containers"][0]["image"]) == (
        count,
        f"a:{count}",
    )
    assert made.find("Secret").body["stringData"] == {"PASSWORD": password}
    synth(stack).assert_no_warnings()


@pytest.mark.parametrize(
    "function", ["sha256sum", "b64enc", "upper", "lower", "trunc 63", "len", 'replace "." "-"']
)
def test_a_transformed_token_is_refused_unless_it_is_patched_out(stack, chart, function):
    folder = chart(settings(a=f"{{{{ .Values.password | {function} | quote }}}}", b="c"))
    options = {"chart": folder, "values": {"password": variable(stack).string_value}}

    with pytest.raises(
        ConfigError, match=r"^shop/web: shop/templates/more\.yaml:1: .*from a token.*: data\.a\."
    ):
        HelmChart(stack, "web", **options)
    HelmChart(stack, "web", patches={"ConfigMap": {"data": {"a": None}}}, **options)


def test_a_random_password_is_reported_without_its_value(stack, chart):
    made = HelmChart(stack, "web", chart=chart())

    (warning,) = (each for each in synth(stack).warnings if "[unstable-chart]" in each)
    assert "Secret default/web" in warning and "data.PASSWORD. Set it through" in warning
    assert made.find("Secret").body["data"]["PASSWORD"] not in warning


@pytest.mark.parametrize(
    ("template", "options", "message"),
    [
        ('{{ fail "set a host" }}', {}, r"shop/web: helm failed: (?s:.*)set a host"),
        (settings(a="1"), {}, r"shop/templates/more\.yaml:5: .*data\.a: must be a string"),
        ("", {"chart": "charts/none"}, "chart: there is no .*pass repo= and version="),
        (
            "",
            {"chart": "a", "repo": "http://127.0.0.1:1", "version": "^1.0"},
            "version: .*needs an exact one",
        ),
        ("", {"version": "1.0.0"}, "version: does not apply to this local chart"),
        ("", {"values": "none.yaml"}, "values: none.yaml cannot be read"),
        (
            "",
            {"values": {"a": ["#{TfToken[TOKEN.1]}"]}},
            r"values\.a: a template would branch or loop",
        ),
        ("", {"release": "--help"}, "helm failed"),
    ],
)
def test_mistakes(stack, chart, template, options, message):
    with pytest.raises(ConfigError, match=message):
        HelmChart(stack, "web", **{"chart": chart(template), **options})


def test_a_missing_program_and_a_chart_given_to_bundle(stack, chart, monkeypatch):
    with pytest.raises(ConfigError, match=re.escape("Use HelmChart(scope, id, chart=folder)")):
        Bundle(stack, "web", chart())
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ConfigError, match="shop/web: needs the program helm"):
        HelmChart(stack, "web", chart=chart())
