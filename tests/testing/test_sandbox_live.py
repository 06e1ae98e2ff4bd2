"""The sandbox keeps to loopback, stands in for missing controllers, and cleans up."""

import base64
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from cdktf import S3Backend, TerraformOutput, TerraformStack

from constructs_lib.kubernetes import Manifest
from constructs_lib.testing import CommandFailed
from tests.support.objects import config_map, namespace, widget_crd


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_finalizers_are_cleared_unless_held(sandbox):
    sandbox.server.held_finalizers.add("example.com/held")
    sandbox.apply(
        namespace(),
        config_map("inside", namespace="shop"),
        config_map("free", finalizers=["example.com/free"]),
        config_map("held", finalizers=["example.com/held"]),
    )
    sandbox.kubectl("delete", "cm/held", "--wait=false")
    sandbox.kubectl("delete", "cm/free", "namespace/shop", "--timeout=60s")
    assert not sandbox.exists("cm", "inside", "shop")
    assert sandbox.exists("cm", "held")
    sandbox.server.held_finalizers.clear()
    eventually(lambda: not sandbox.exists("cm", "held"))


def test_reset_deletes_only_what_the_test_made(sandbox):
    spec = {"type": "NodePort", "ports": [{"port": 80, "nodePort": 30080}]}
    for name in ("first", "second"):
        service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name}, "spec": spec}
        sandbox.apply(config_map(), service)
        sandbox.reset()
    assert not sandbox.exists("cm", "settings")
    assert sandbox.exists("crd", "virtualservices.networking.istio.io")


def test_reset_leaves_the_servers_own_keys_alone(sandbox):
    storage, key = sandbox.server.storage, base64.b64encode(b"bookkeeping").decode()
    storage._call("put", key=key, value="MQ==")
    sandbox.reset()
    assert storage._call("deleterange", key=key)["deleted"] == "1"


def test_the_server_makes_no_outgoing_call(bare_sandbox):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        crd = widget_crd()
        webhook = {
            "conversionReviewVersions": ["v1"],
            "clientConfig": {"url": f"https://127.0.0.1:{port}"},
        }
        crd["spec"]["conversion"] = {"strategy": "Webhook", "webhook": webhook}
        with pytest.raises(CommandFailed, match="the sandbox calls no URL"):
            bare_sandbox.apply(crd)
        # A pod's logs are one of the few things that the server fetches without a controller.
        bare_sandbox.apply(
            {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "here"}},
            {
                "apiVersion": "v1",
                "kind": "Pod",
                "metadata": {"name": "app"},
                "spec": {"nodeName": "here", "containers": [{"name": "app", "image": "app"}]},
            },
        )
        status = {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": port}},
        }
        bare_sandbox.edit("node", "here", {"status": status}, subresource="status")
        with pytest.raises(CommandFailed, match="no-egress"):
            bare_sandbox.kubectl("logs", "app", "--request-timeout=20s")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_terraform_sees_neither_the_users_home_nor_their_backend(sandbox, monkeypatch):
    monkeypatch.setenv("KUBE_CONFIG_PATH", "/nowhere")
    environment = sandbox.terraform.environment()
    assert "KUBE_CONFIG_PATH" not in environment
    assert environment["HOME"] != str(Path.home())

    app = sandbox.app()
    first, second = sandbox.stack("first", app), TerraformStack(app, "second")
    for stack in (first, second):
        endpoint = "http://127.0.0.1:1"
        S3Backend(stack, bucket="state", key=stack.node.id, region="test", endpoint=endpoint)
    TerraformOutput(second, "a", value=Manifest(first, "x", config_map()).live_string("data.a"))
    sandbox.deploy(first)
    sandbox.deploy(second)
    assert sandbox.outputs(second) == {"a": "1"}
    with pytest.raises(CommandFailed, match="will be destroyed"):
        sandbox.assert_plan_empty(sandbox.stack("first"))


@pytest.mark.live
def test_a_killed_python_leaves_no_process_and_no_file():
    script = (
        "from constructs_lib.testing.api_server import ApiServer\n"
        "with ApiServer() as server:\n"
        "    print(server.kubeconfig.parent, flush=True)\n"
        "    input()"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", script], stdin=pipe, stdout=pipe) as owner:
        folder = Path(owner.stdout.readline().decode().strip())
        children = psutil.Process(owner.pid).children()
        assert {"etcd", "kube-apiserver"} <= {child.name() for child in children}
        owner.kill()
    eventually(lambda: not folder.exists())
    eventually(lambda: all(not c.is_running() or c.status() == "zombie" for c in children))
