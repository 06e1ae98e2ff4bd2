"""Each kind of access connects, for the provider and as a kubeconfig for other clients."""

import json

import pytest
from cdktf import TerraformOutput, TerraformStack, TerraformVariable

from constructs_lib.kubernetes import Connection, Endpoint, KubernetesProvider, Manifest
from constructs_lib.testing.commands import run, sealed_environment
from constructs_lib.testing.tools import program
from tests.support.objects import config_map


class LookedUp:
    def __init__(self, text):
        self.text = text

    def connect(self, scope):
        return Connection.from_kubeconfig_text(self.text)


@pytest.mark.usefixtures("every_engine")
def test_every_access_reaches_its_own_cluster(sandbox, bare_sandbox, tmp_path):
    stack = TerraformStack(sandbox.app(), "test")
    server = sandbox.server
    authority = server.certificates.authority.certificate

    def variable(name, value):
        sandbox.terraform.variables[name] = value
        return TerraformVariable(stack, name, type="string", sensitive=True).string_value

    token = variable("bearer", server.token)
    credential = {"apiVersion": "client.authentication.k8s.io/v1beta1", "kind": "ExecCredential"}
    reply = json.dumps({**credential, "status": {"token": "%s"}})
    accesses = {
        "certificate": Endpoint.with_certificate(
            server.url,
            certificate=server.certificates.admin.certificate,
            key=variable("key", server.certificates.admin.key),
            ca_certificate=authority,
        ),
        "token": Endpoint.with_token(server.url, token=token, ca_certificate=authority),
        "exec": Endpoint.with_exec(
            server.url,
            command="sh",
            args=["-c", 'printf "$0" "${THE_TOKEN}"', reply],
            env={"THE_TOKEN": token},
            ca_certificate=authority,
        ),
        "lookup": LookedUp(variable("kubeconfig", sandbox.kubeconfig.read_text())),
    }
    for name, access in accesses.items():
        provider = KubernetesProvider(stack, name, access=access, alias=name)
        Manifest(stack, f"by-{name}", config_map(name), provider=provider)
        text = provider.cluster_connection.kubeconfig_text().as_token()
        TerraformOutput(stack, f"kubeconfig-{name}", value=text, sensitive=True)
    bare_sandbox.apply(config_map("token"))
    other = KubernetesProvider(stack, "other", access=bare_sandbox.access, alias="other")
    Manifest(stack, "elsewhere", config_map("token", {"a": "2"}), provider=other, adopt=True)

    output = sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)
    assert server.token not in output
    assert bare_sandbox.get("cm", "token")["data"] == {"a": "2"}
    for name in accesses:
        path = tmp_path / name
        path.write_text(sandbox.outputs(stack)[f"kubeconfig-{name}"])
        get = [program("kubernetes", "kubectl"), f"--kubeconfig={path}", "get", "cm", name]
        data = run([*get, "-ojsonpath={.data.a}"], environment=sealed_environment(tmp_path))
        assert data == "1"
