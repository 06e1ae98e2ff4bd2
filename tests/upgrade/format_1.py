"""A program for format version 1, with every kind of address and state that it can make.

`python -m tests.upgrade.format_1` with commit 988744b's library on the path wrote `format-1.json`.
Neither may change: together they are what users have deployed.
"""

import json
import tempfile
from pathlib import Path

from cdktf import App, TerraformStack, TerraformVariable

from constructs_lib.asm import Canary
from constructs_lib.eksa import WorkloadCluster
from constructs_lib.kubernetes import Bundle, Kubeconfig, KubernetesProvider, Manifest, Wait
from constructs_lib.testing import synth

RECORDED = Path(__file__).with_name("format-1.json")
KUBECONFIG = "/the/kubeconfig"
THEIRS = """
apiVersion: v1
kind: ConfigMap
metadata: {name: theirs, namespace: default}
data: {theirs: "1", mine: "0"}
---
apiVersion: v1
kind: Secret
metadata: {name: theirs, namespace: default}
stringData: {theirs: "1"}
"""
_SHOP = """
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, annotations: {example.com/scrape: "true"}}
    spec:
      containers:
        - {name: web, image: "web:1", readinessProbe: {httpGet: {port: 80}}, stdin: false}
        - {name: proxy, image: proxy, resources: {limits: {cpu: 1000m}}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec: {containers: [{name: agent, image: "agent:1"}]}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {type: NodePort, selector: {app: web}, ports: [{port: 80}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: migrate, image: "migrate:1"}]}
"""
_CLUSTER = """
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: Cluster
metadata: {name: dev}
spec:
  kubernetesVersion: "1.33"
  clusterNetwork:
    cniConfig: {cilium: {}}
    pods: {cidrBlocks: [192.168.0.0/16]}
    services: {cidrBlocks: [10.96.0.0/12]}
  controlPlaneConfiguration: {count: 1}
  datacenterRef: {kind: DockerDatacenterConfig, name: dev}
  workerNodeGroupConfigurations: [{name: md-0, count: 1}]
---
apiVersion: anywhere.eks.amazonaws.com/v1alpha1
kind: DockerDatacenterConfig
metadata: {name: dev}
spec: {}
"""


def _core(kind, name, **fields):
    return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, **fields}


def declare(stack, keys=("a", "b")):
    password = TerraformVariable(stack, "password", type="string", sensitive=True).string_value
    Bundle(stack, "shop", _SHOP, namespace="shop")
    Canary(stack, "cart", host="cart", weights={"v1": 90, "v2": 10})
    WorkloadCluster(stack, "dev", config=_CLUSTER, management="mgmt", wait=False)
    Manifest(
        stack,
        "settings",
        _core("ConfigMap", "settings", data=dict.fromkeys(keys, "1")),
        ignore_annotations="example.com/stamp",
        wait=Wait.for_fields({'data["a"]': "1"}),
    ).override_logical_id("chosen")
    Manifest(stack, "login", _core("Secret", "login", stringData=dict.fromkeys(keys, password)))
    Manifest(stack, "their.map", _core("ConfigMap", "theirs", data={"mine": "1"}), adopt=True)
    Manifest(
        stack, "their-login", _core("Secret", "theirs", stringData={"mine": password}), adopt=True
    )
    Manifest(
        stack,
        "entry",
        {
            "apiVersion": "networking.istio.io/v1",
            "kind": "ServiceEntry",
            "metadata": {"name": "api"},
            "spec": {"hosts": ["api.example.com"]},
        },
        previous_api_versions="networking.istio.io/v1beta1",
    )
    return stack


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        recorded = TerraformStack(App(outdir=folder, stack_traces=False), "test")
        KubernetesProvider(recorded, "k8s", access=Kubeconfig(KUBECONFIG, context="sandbox"))
        output = synth(declare(recorded)).with_state_in(Path())
    RECORDED.write_text(json.dumps(output, indent=1) + "\n")
