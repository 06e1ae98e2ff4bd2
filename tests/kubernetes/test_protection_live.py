"""Adoption, protection and release, on a real API server."""

import pytest
from cdktf import TerraformStack

from constructs_lib.kubernetes import KubernetesProvider, Manifest
from constructs_lib.testing import CommandFailed
from tests.support.objects import config_map, envoy_filter, namespace, route, virtual_service

REFUSED = "(?i)instance cannot be destroyed"


def adopting(sandbox, id="settings", provider_id="k8s", **options):
    stack = TerraformStack(sandbox.app(), "test")
    KubernetesProvider(stack, provider_id, access=sandbox.access)
    manifest = id and Manifest(stack, id, config_map(data={"a": "2"}), adopt=True, **options)
    return stack, manifest


@pytest.mark.usefixtures("every_engine")
def test_an_adopted_object_outlives_every_mistake_and_its_release(sandbox):
    sandbox.apply(config_map(data={"a": "1", "theirs": "kept"}))
    uid = sandbox.get("cm", "settings")["metadata"]["uid"]
    stack, _ = adopting(sandbox)
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)

    with pytest.raises(CommandFailed, match=REFUSED):
        sandbox.destroy(stack)
    for id, provider_id in [(None, "k8s"), ("renamed", "k8s"), (None, "new"), ("renamed", "new")]:
        with pytest.raises(CommandFailed, match="protected_until_released_or_protect_false"):
            sandbox.deploy(adopting(sandbox, id, provider_id)[0])
    stack = sandbox.stack()
    Manifest(stack, "settings", config_map(data={"a": "2"}))
    with pytest.raises(CommandFailed, match=r"ConfigMap settings is protected"):
        sandbox.plan(stack)

    stack, manifest = adopting(sandbox)
    manifest.release()
    with pytest.raises(CommandFailed, match="Deploy the release, then destroy"):
        sandbox.destroy(stack)
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)

    without, _ = adopting(sandbox, None)
    sandbox.deploy(without)
    sandbox.assert_plan_empty(without)
    live = sandbox.get("cm", "settings")
    assert (live["metadata"]["uid"], live["data"]) == (uid, {"a": "2", "theirs": "kept"})


def test_after_a_deployed_release_destroy_removes_only_the_rest(sandbox):
    sandbox.apply(config_map())

    def build(release):
        stack, adopted = adopting(sandbox)
        Manifest(stack, "own", config_map("own"), depends_on=[adopted])
        if release:
            adopted.release()
        return stack

    sandbox.deploy(build(release=False))
    sandbox.deploy(build(release=True))
    sandbox.destroy(build(release=True))
    assert sandbox.exists("cm", "settings")
    assert not sandbox.exists("cm", "own")


def test_a_namespace_goes_only_after_protect_false_is_deployed(sandbox):
    def build(**options):
        stack = sandbox.stack()
        # Declared before its namespace, and with no depends_on.
        Manifest(stack, "settings", config_map(namespace="shop"))
        Manifest(stack, "shop", namespace(), **options)
        return stack

    sandbox.deploy(build())
    with pytest.raises(CommandFailed, match=REFUSED):
        sandbox.deploy(sandbox.stack())
    sandbox.deploy(build(protect=False))
    sandbox.assert_plan_empty(build(protect=False))
    sandbox.deploy(sandbox.stack())
    assert not sandbox.exists("namespace", "shop")


@pytest.mark.usefixtures("every_engine")
def test_adopted_lists_never_mix_their_elements(sandbox):
    api = route("api", match=[{"uri": {"prefix": "/api"}}], rewrite={"uri": "/"})
    beta = route("beta", match=[{"headers": {"x-beta": {"exact": "1"}}}], timeout="5s")
    small, large = {"connect_timeout": "1s"}, {"limits": {"max": 5}, "tags": [{"a": "b"}]}
    sandbox.apply(virtual_service(api, beta), envoy_filter(small, large))

    def deploy_and_check(routes, patches):
        stack = sandbox.stack()
        Manifest(stack, "route", virtual_service(*routes), adopt=True)
        Manifest(stack, "filter", envoy_filter(*patches), adopt=True)
        sandbox.deploy(stack)
        sandbox.assert_plan_empty(stack)
        assert sandbox.get("virtualservice", "reviews")["spec"]["http"] == routes
        assert sandbox.get("envoyfilter", "tweak")["spec"] == envoy_filter(*patches)["spec"]

    deploy_and_check([beta, api], [large, small])
    fault = {"abort": {"httpStatus": 500, "percentage": {"value": 100}}}
    sandbox.edit(
        "virtualservice", "reviews", [{"op": "add", "path": "/spec/http/0/fault", "value": fault}]
    )
    deploy_and_check([api, beta], [small])


@pytest.mark.usefixtures("every_engine")
def test_a_new_api_version_keeps_the_object(sandbox):
    def build(version, *previous):
        stack = sandbox.stack()
        earlier = [f"networking.istio.io/{each}" for each in previous]
        Manifest(stack, "own", virtual_service(version=version), previous_api_versions=earlier)
        adopted = virtual_service(name="theirs", version=version)
        Manifest(stack, "adopted", adopted, adopt=True, previous_api_versions=earlier)
        return stack

    def uids():
        return [
            sandbox.get("virtualservice", name)["metadata"]["uid"] for name in ("reviews", "theirs")
        ]

    sandbox.apply(virtual_service(name="theirs"))
    sandbox.deploy(build("v1alpha3"))
    before = uids()
    for stack in (build("v1beta1", "v1alpha3"), build("v1", "v1alpha3", "v1beta1")):
        sandbox.deploy(stack)
        sandbox.assert_plan_empty(stack)
        assert uids() == before
    with pytest.raises(CommandFailed, match=REFUSED):
        sandbox.deploy(sandbox.stack())


def test_code_with_a_version_history_deploys_to_an_empty_cluster(sandbox):
    stack = sandbox.stack()
    Manifest(stack, "own", virtual_service(), previous_api_versions="networking.istio.io/v1beta1")
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    sandbox.destroy(stack)
    assert not sandbox.exists("virtualservice", "reviews")
