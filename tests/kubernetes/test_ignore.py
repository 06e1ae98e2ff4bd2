"""The form that an ignored key takes on each kind of resource."""

import pytest
from cdktf import TerraformResource

from constructs_lib import ConfigError
from constructs_lib.kubernetes import Manifest, ignore_annotations, ignore_labels, ignore_path
from constructs_lib.testing import synth
from tests.support.objects import DOPPLER, config_map, cron_job

ON_OBJECT = f'metadata[0].annotations["{DOPPLER}"]'
ON_TEMPLATE = f"spec[0].template[0].{ON_OBJECT}"


def typed(stack, resource_type="kubernetes_deployment", **options):
    return TerraformResource(stack, "x", terraform_resource_type=resource_type, **options)


def lifecycle(stack):
    (resource,) = (r for a, r in synth(stack).resources.items() if a.startswith("kubernetes_"))
    return resource["lifecycle"]


def test_the_path_builder():
    assert (
        ignore_path(DOPPLER) == 'metadata[0].annotations["secrets.doppler.com/secretsupdate.api"]'
    )
    assert ignore_path("a", field="labels", pod_template_of="kubernetes_cron_job_v1") == (
        'spec[0].job_template[0].spec[0].template[0].metadata[0].labels["a"]'
    )
    with pytest.raises(ConfigError, match="has no pod template"):
        ignore_path("a", pod_template_of="kubernetes_service")


def test_the_object_alone(stack):
    ignore_annotations(typed(stack), DOPPLER, pod_template=False)
    assert lifecycle(stack) == {"ignore_changes": [ON_OBJECT]}


def test_it_merges_with_a_lifecycle_from_before_and_after(stack):
    resource = typed(stack, lifecycle={"ignore_changes": [ON_OBJECT], "prevent_destroy": True})
    ignore_annotations(resource, DOPPLER)
    ignore_annotations(resource, DOPPLER)
    resource.add_override("lifecycle.ignore_changes", ["spec[0].replicas"])
    assert lifecycle(stack) == {
        "prevent_destroy": True,
        "ignore_changes": [ON_OBJECT, "spec[0].replicas", ON_TEMPLATE],
    }


def test_ignoring_everything_stays(stack):
    ignore_labels(typed(stack, lifecycle={"ignore_changes": "all"}), "a")
    assert lifecycle(stack) == {"ignore_changes": "all"}


def test_a_manifest_gets_a_real_map_and_a_computed_template(stack):
    Manifest(stack, "x", cron_job(annotations={"mine": "1"}), ignore_annotations=[DOPPLER])
    resource = synth(stack).resource("CronJob", "report")
    assert resource["manifest"]["metadata"]["annotations"] == '${tomap({"mine" = "1"})}'
    assert resource["lifecycle"] == {
        "ignore_changes": [f'manifest.metadata.annotations["{DOPPLER}"]']
    }
    assert resource["computed_fields"][:2] == ["metadata.annotations", "metadata.labels"]
    assert "spec.jobTemplate.spec.template.metadata.annotations" in resource["computed_fields"]


def test_mistakes_are_refused(stack):
    manifest = Manifest(stack, "declared", config_map(labels={"a": "1"}))
    with pytest.raises(ConfigError, match=r"shop/declared: .*labels\.a: is both declared and"):
        ignore_labels(manifest, "a")
    with pytest.raises(ConfigError, match="is not a key"):
        ignore_annotations(manifest, "secrets.doppler.com/*")
    with pytest.raises(ConfigError, match="cannot ignore single keys on this kubernetes_manifest"):
        ignore_annotations(typed(stack, "kubernetes_manifest"), DOPPLER)
    with pytest.raises(ConfigError, match="not a dict"):
        ignore_annotations(config_map(), DOPPLER)
