"""Every token in every place that takes one. As a program, it synthesizes that into a folder."""

import json
import sys
from pathlib import Path

from constructs_lib import ack, kubernetes
from constructs_lib.asm import ServiceMesh
from constructs_lib.kubernetes import Bundle, HelmChart, Manifest
from constructs_lib.terraform.engine import framework, implements
from tests.support.objects import config_map, deployment, secret

Fn, Token = framework.Fn, framework.Token
CHART = Path(__file__).with_name("token_chart")
# What stands around a token. cdktf itself refuses a quote in the argument of a function.
AROUND = 'a "b" ${{c}} %{{d}} \\n\n${}$'
AROUND_IN_FUNCTIONS = "a-{}-b"
FUNCTIONS = {
    "upper": (Fn.upper, str.upper),
    "join": (lambda token: Fn.join("+", [token, token]), lambda text: f"{text}+{text}"),
    "coded": (lambda token: Fn.base64decode(Fn.base64encode(token)), str),
    "nested": (lambda token: Fn.lookup(Fn.jsondecode(Fn.jsonencode({"a": token})), "a", ""), str),
    "chosen": (lambda token: Fn.conditional(framework.Op.eq(token, "x"), "x", token), str),
}


@implements(framework.IStringProducer)
class Later:
    def __init__(self, text):
        self._text = text

    def produce(self, context):
        return self._text


def cloud_tokens(stack):
    ack.AlicloudProvider(stack, "alicloud", region="cn-hangzhou")
    network = ack.EdgeNetwork(stack, "network", cidr="10.4.0.0/16")
    workers = ack.Workers(count=2, instance_types=["ecs.g7.xlarge"], key_name="ops")
    edge = ack.EdgeCluster(stack, "edge", name="edge", network=network, workers=workers)
    managed = ack.ManagedEdgeCluster(
        stack, "managed", name="managed", network=network, workers=workers
    )
    holders = {
        "edge": edge,
        "managed": managed,
        "existing": ack.ExistingCluster.by_id(stack, "existing", edge.cluster_id),
        "pool": managed.add_edge_pool("stores"),
        "mesh": ServiceMesh(stack, "mesh", name="mesh", network=network, edition="enterprise"),
        "credentials": ack.ClusterCredentials(stack, "credentials", cluster=edge),
    }
    tokens = {
        f"{prefix}_{name}": getattr(holder, name)
        for prefix, holder in holders.items()
        for base in type(holder).__mro__
        if base.__module__.startswith("constructs_lib")
        for name, member in vars(base).items()
        if isinstance(member, property)
        and not name.startswith("_")
        and member.fget.__annotations__.get("return") is str
        and name != "address"
    }
    return tokens | {"edge_worker": Fn.element(edge.worker_ids, 0)}


def own_tokens(stack):
    """Each with the text that it must give."""
    spec = {"clusterIP": "10.96.0.77", "ports": [{"port": 80}], "publishNotReadyAddresses": True}
    body = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "source"}, "spec": spec}
    service = Manifest(stack, "source", body)
    awkward = 'q"\\${x}\n'
    variable = framework.TerraformVariable(stack, "text", type="string", default="given")
    notes = Manifest(stack, "notes", config_map("notes", {"awkward": awkward}))
    ip = service.live_string("spec.clusterIP")
    return {
        "live_string": (ip, "10.96.0.77"),
        "live_name": (service.live_string("metadata.name"), "source"),
        "live_default": (service.live_string("spec.ports[0].protocol"), "TCP"),
        "live_awkward": (notes.live_string("data.awkward"), awkward),
        "live_number": (Fn.tostring(service.live_number("spec.ports[0].port")), "80"),
        "live_bool": (Fn.tostring(service.live_bool("spec.publishNotReadyAddresses")), "true"),
        "live_value": (Token.as_string(service.live_value("spec.type")), "ClusterIP"),
        "variable": (variable.string_value, "given"),
        "local": (framework.TerraformLocal(stack, "local", f"{ip}:1").as_string, "10.96.0.77:1"),
        "resource": (
            framework.DataResource(stack, "made", input={"a": "made"}).get_string_attribute(
                "output.a"
            ),
            "made",
        ),
        "function": (Fn.title(variable.string_value), "Given"),
        "lazy_text": (framework.Lazy.string_value(Later("later")), "later"),
        "lazy_token": (framework.Lazy.string_value(Later(f"{ip}/32")), "10.96.0.77/32"),
    }


def cells(tokens, around=AROUND):
    in_text = {f"{name}.in": around.format(token) for name, token in tokens.items()}
    return tokens | in_text


def computed(tokens, side):
    return {
        f"{name}.{function}": pair[side](token)
        for name, token in cells(tokens, AROUND_IN_FUNCTIONS).items()
        for function, pair in FUNCTIONS.items()
        # cdktf itself leaves the text of a Lazy unquoted in a function, in any resource.
        if not name.startswith("lazy")
        and (function == "join" or name.startswith(("live_string", "live_awkward", "variable")))
    }


def as_keys(tokens):
    return {f"{name}={token}": "1" for name, token in cells(tokens).items()}


def build(app, access, provider):
    """Returns the texts that are known beforehand."""
    first, second = (framework.TerraformStack(app, name) for name in ("first", "second"))
    for stack in (first, second):
        provider(stack, "k8s", access=access)
    own = own_tokens(first)
    tokens = {name: token for name, (token, _) in own.items()} | cloud_tokens(first)
    data, results = cells(tokens), computed(tokens, 0)

    configs = [
        Manifest(first, "fields", config_map("fields", data)),
        Manifest(first, "secret", secret("secret", stringData=data)),
        Manifest(first, "functions", config_map("functions", results)),
        Manifest(first, "coded", secret("coded", stringData=results)),
    ]
    Manifest(first, "api", deployment(), restart_on=configs)
    HelmChart(first, "chart", chart=CHART, values={"data": data})
    Bundle(first, "patched", [config_map("patched")], patches={"ConfigMap": {"data": data}})
    framework.TerraformOutput(first, "tokens", value=tokens, sensitive=True, static_id=True)
    Manifest(second, "elsewhere", config_map("elsewhere", data))
    Manifest(second, "hidden", secret("hidden", stringData=data))
    keys = {"apiVersion": "example.com/v1", "kind": "Release", "metadata": {"name": "keys"}}
    keys["metadata"]["namespace"] = "default"
    Manifest(second, "keys", {**keys, "spec": {"values": as_keys(tokens)}})
    return {name: text for name, (_, text) in own.items()}


if __name__ == "__main__":
    folder, kubeconfig, provider_name = sys.argv[1:]
    table = framework.App(outdir=folder, stack_traces=False)
    known = build(
        table,
        kubernetes.Kubeconfig(kubeconfig, context="sandbox"),
        getattr(kubernetes, provider_name),
    )
    table.synth()
    print(json.dumps(known))
