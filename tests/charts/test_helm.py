"""HelmChart at synth, with the real helm."""

import json
import re
import tempfile

import pytest
from cdktf import TerraformVariable

from constructs_lib import ConfigError
from constructs_lib.kubernetes import Bundle, HelmChart, declare_kubernetes_version
from constructs_lib.testing import synth
from tests.support.objects import widget_crd
from tests.support.releases import LEDGER, edit, settings
from tests.support.stacks import refused

KNOWN = {"password": "known"}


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

    (warning,) = (
        each for each in refused(stack, "unstable-chart").warnings if "[unstable-chart]" in each
    )
    assert "Secret default/web" in warning and "data.PASSWORD. Set it through" in warning
    assert "HelmRelease" in warning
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
        ("", {"release": "--help"}, 'release: .*Pass release="help"'),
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


@pytest.mark.parametrize(("version", "has"), [(None, "true"), ("1.30", "true"), ("1.29", "false")])
def test_templates_see_the_built_in_kinds_of_the_version(stack, chart, version, has):
    made = HelmChart(stack, "db", chart=LEDGER, kubernetes_version=version)
    assert made.find("PodDisruptionBudget").body["apiVersion"] == "policy/v1"
    kind = "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy"
    folder = chart(settings(has=f'{{{{ .Capabilities.APIVersions.Has "{kind}" | quote }}}}'))
    made = HelmChart(stack, "web", chart=folder, kubernetes_version=version)
    assert made.find("ConfigMap/settings").body["data"] == {"has": has}


def test_a_checksum_rolls_the_pods_with_its_own_token_and_shows_no_digest(sandbox, on_both):
    def deployed(**variables):
        sandbox.terraform.variables |= variables
        stack = sandbox.stack()
        values = {name: variable(stack, name).string_value for name in ("password", "greeting")}
        HelmChart(stack, "db", chart=LEDGER, values=values, select="Deployment")
        sandbox.deploy(stack)
        pods = sandbox.get("deploy", "db")["spec"]["template"]
        return pods["metadata"]["annotations"]["checksum/password"]

    first = deployed(password="a", greeting="a")
    assert re.fullmatch("[0-9a-f-]{36}", first)
    assert deployed(greeting="b") == first != deployed(password="b")


def test_what_a_chart_has_twice(stack, chart):
    hook = settings(a="hook").replace("}", ", annotations: {helm.sh/hook: pre-install}}")
    namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: store, labels: {a: b, a: c}}\n"
    other = [settings(a=text).replace("settings", "other") for text in ("first", "last", "last")]
    folder = chart("---\n".join([hook, settings(a="plain"), namespace, *other]))
    made = HelmChart(
        stack, "web", chart=folder, namespace="store", create_namespace=True, values=KNOWN
    )

    assert made.find("Namespace").body["metadata"]["labels"] == {"a": "c"}
    assert made.find("ConfigMap/other").body["data"] == {"a": "last"}
    merged = made.find("ConfigMap/settings").body
    assert (merged["data"], merged["metadata"]["annotations"]) == (
        {"a": "plain"},
        {"helm.sh/hook": "pre-install"},
    )
    warnings = [each for each in synth(stack).warnings if "[repeated-in-chart]" in each]
    assert len(warnings) == 2 and "more.yaml:3: metadata.labels.a: the key" in "".join(warnings)


def test_values_files_odd_text_and_helms_own_warnings(stack, chart, tmp_path, monkeypatch):
    (tmp_path / "a,b").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "a,b"))
    folder = chart(settings(a="{{ .Values.text | b64enc }}"))
    edit(folder / "Chart.yaml", "version:", "deprecated: true\nversion:")
    (tmp_path / "bad.yaml").write_text("a: 1\nb: [\n")
    with pytest.raises(ConfigError, match=r"bad\.yaml:3: not valid YAML"):
        HelmChart(stack, "web", chart=folder, values=tmp_path / "bad.yaml")
    made = HelmChart(stack, "web", chart=folder, values={"text": "a\u0085b \u2028 c"})
    assert made.find("ConfigMap/settings").body["data"] == {"a": "YcKFYiDigKggYw=="}
    refused(stack, "unstable-chart").assert_warning("Helm says: this chart is deprecated")
