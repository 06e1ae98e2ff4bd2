"""Synth's verdicts beside the API server's, on seeded samples."""

import random
import time
from pathlib import Path

from constructs_lib.documents.sources import scan
from constructs_lib.objects.values import copied
from tests.support.objects import deployment
from tests.support.verdicts import compare, mutations

HERE = Path(__file__).parent
SAFE = {
    "allowPrivilegeEscalation": False,
    "capabilities": {"drop": ["ALL"]},
    "runAsNonRoot": True,
    "seccompProfile": {"type": "RuntimeDefault"},
}
IN_ANY_CONTEXT = [
    {"runAsNonRoot": False},
    {"runAsNonRoot": None},
    {"runAsUser": 0},
    {"runAsUser": 7},
    {"seccompProfile": None},
    {"seccompProfile": {"type": "Unconfined"}},
    {"seccompProfile": {"type": "RuntimeDefault"}, "runAsNonRoot": True},
    {"appArmorProfile": {"type": "Unconfined"}},
    {"seLinuxOptions": {"type": "container_engine_t"}},
    {"seLinuxOptions": {"user": "a"}},
    {"seLinuxOptions": {"level": "s0"}},
]
IN_A_CONTAINERS = [
    {"allowPrivilegeEscalation": None},
    {"allowPrivilegeEscalation": True, "privileged": True},
    {"capabilities": None},
    *(
        {"capabilities": {"drop": ["ALL"], "add": [n]}}
        for n in ("CHOWN", "NET_BIND_SERVICE", "NET_RAW")
    ),
]
IN_A_CONTAINER = [
    {"ports": [{"containerPort": 80, "hostPort": 80}]},
    {"livenessProbe": {"tcpSocket": {"port": 80, "host": "a"}}},
    {"lifecycle": {"preStop": {"httpGet": {"port": 80}}}},
]
IN_A_POD = [
    {"hostPID": True},
    {"hostNetwork": False},
    {"volumes": [{"name": "a", "hostPath": {"path": "/"}}]},
    {"volumes": [{"name": "a", "nfs": {"server": "a", "path": "/"}}]},
    {"volumes": [{"name": "a"}, {"name": "b", "emptyDir": {}}]},
    *(
        {"securityContext": {"sysctls": [{"name": name, "value": "1"}]}}
        for name in ("net.ipv4.tcp_syncookies", "net.ipv4.tcp_rmem", "kernel.msgmax")
    ),
]


def read(name):
    return [copied(each) for each in scan(HERE / name)]


def assert_agreement(tally, at_least):
    assert (tally.missed[:3], tally.wrongly_refused[:3]) == ([], [])
    assert min(tally.refused, tally.accepted) >= at_least


def test_a_crd_with_every_keyword(bare_sandbox):
    crd, example = read("everything.yaml")
    bare_sandbox.install_crds([crd])
    objects = [example, *mutations([example], [crd], 1200, seed=24)]
    assert_agreement(compare(bare_sandbox, [crd], objects), at_least=150)


def test_pod_security_by_level_and_version(bare_sandbox):
    prefix, chance = "pod-security.kubernetes.io/enforce", random.Random(24)
    namespaces = [
        {
            "apiVersion": "v1",
            "kind": "Namespace",
            "metadata": {
                "name": f"{level}-{version.replace('.', '-')}",
                "labels": {prefix: level, f"{prefix}-version": version},
            },
        }
        for level in ("baseline", "restricted")
        for version in ("latest", "v1.30", "v1.21", "v1.18")
    ]
    bare_sandbox.apply(*namespaces)
    names = [each["metadata"]["name"] for each in namespaces]
    account = {"apiVersion": "v1", "kind": "ServiceAccount"}
    bare_sandbox.apply(
        *({**account, "metadata": {"name": "default", "namespace": n}} for n in names)
    )

    def pod():
        one, other = ({"name": n, "image": "a", "securityContext": {**SAFE}} for n in "ab")
        spec = {"containers": [one], "initContainers": [other], "securityContext": {}}
        for _ in range(chance.choice((1, 2))):
            container = chance.choice((one, other))
            holder, edits = chance.choice(
                [
                    (spec["securityContext"], IN_ANY_CONTEXT),
                    (container["securityContext"], IN_ANY_CONTEXT + IN_A_CONTAINERS),
                    (one, IN_A_CONTAINER),
                    (spec, IN_A_POD),
                ]
            )
            holder.update(copied(chance.choice(edits)))
        metadata = {"name": "a", "namespace": chance.choice(names)}
        return copied(
            {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec},
            keep_nulls=False,
        )

    assert_agreement(compare(bare_sandbox, namespaces, [pod() for _ in range(700)]), at_least=150)


def test_policies_with_parameters_selectors_and_defaults(bare_sandbox):
    judging, chance = read("policies.yaml"), random.Random(24)
    names = [each["metadata"]["name"] for each in judging if each["kind"].endswith("Policy")]
    for name in names:
        spec = {"policyName": name, "validationActions": ["Deny"]}
        spec["matchResources"] = {"objectSelector": {"matchLabels": {"policy": name}}}
        if name == "replicas":
            spec["paramRef"] = {"name": "limits", "parameterNotFoundAction": "Deny"}
        kind = {"apiVersion": judging[-1]["apiVersion"], "kind": "ValidatingAdmissionPolicyBinding"}
        judging.append({**kind, "metadata": {"name": name}, "spec": spec})
    bare_sandbox.apply(*judging)

    def workload():
        made = deployment(chance.choice(("web", "web", "small", "exempt")))
        made["metadata"] |= {
            "namespace": chance.choice(("live", "lab")),
            "labels": {"policy": chance.choice(names)},
            "annotations": chance.choice((None, {"team": "live"}, {"team": "lab"})),
        }
        made["spec"]["replicas"] = chance.choice((None, 2, 4))
        pods = made["spec"]["template"]["spec"]
        pods["hostNetwork"] = chance.choice((None, False, True))
        pods["containers"][0] |= {
            "image": chance.choice(("a", "a:1", "a:latest")),
            "resources": chance.choice(
                (None, *({"limits": e} for e in ({"cpu": 1}, {"memory": "1024Mi"}, {"memory": 5})))
            ),
        }
        return copied(made, keep_nulls=False)

    objects = [workload() for _ in range(500)]
    # The server takes a moment to load new policies.
    for _ in range(10):
        if not (tally := compare(bare_sandbox, judging, objects)).wrongly_refused:
            break
        time.sleep(1)
    assert_agreement(tally, at_least=80)
