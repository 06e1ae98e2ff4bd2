"""`make demo`: the real cdktf command takes the reference app from nothing to live objects.

Terraform, both providers of objects and the API server are real. Alibaba Cloud is a stand-in, and
the one sandbox plays the edge cluster, the mesh and the EKS Anywhere clusters.
"""

import json
import shlex
import sys

from constructs_lib.objects import read
from constructs_lib.testing import Sandbox
from constructs_lib.testing.commands import run
from constructs_lib.testing.tools import program
from tests.support.command import cdktf_environment
from tests.support.paths import ROOT

KINDS = "virtualservices,destinationrules,asmmeshconfigs,deployments,yurtappsets,clusters"


class Demo:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.cloud = sandbox.start_alicloud()
        self.folder = sandbox.terraform.folder / "project"
        self.folder.mkdir()

    def make_what_is_adopted(self):
        """What ASM and `eksctl anywhere` would have made."""
        mesh_config = {
            "apiVersion": "istio.alibabacloud.com/v1beta1",
            "kind": "ASMMeshConfig",
            "metadata": {"name": "default"},
            "spec": {"connectTimeout": "8s", "enableGatewayAPI": True},
        }
        self.sandbox.kubectl("create", "namespace", "istio-system")
        self.sandbox.apply(mesh_config, manager="asm")
        self.sandbox.apply(*read(ROOT / "examples/clusters/mgmt.yaml"), manager="eks-a-cli")
        # EKS Anywhere's controller publishes this when it has made the cluster.
        self.sandbox.kubectl("create", "namespace", "eksa-system")
        self.sandbox.kubectl(
            *("create", "secret", "generic", "w01-kubeconfig", "--namespace=eksa-system"),
            f"--from-file=value={self.sandbox.kubeconfig}",
        )

    def cdktf(self, command, *arguments, **context):
        project = json.loads((ROOT / "cdktf.json").read_text())
        project["app"] = shlex.join([sys.executable, str(ROOT / "main.py")])
        project["context"] |= {
            "management_kubeconfig": str(self.sandbox.kubeconfig),
            "management_context": "sandbox",
            "wait_until_ready": False,  # No controller runs here.
            **context,
        }
        (self.folder / "cdktf.json").write_text(json.dumps(project))
        return run(
            ["cdktf", command, "*", "--no-color", "--parallelism=2", *arguments],
            environment=cdktf_environment(self.sandbox),
            folder=self.folder,
        )

    def second_plans(self):
        """Each stack's verdict. A plan with any change fails."""
        verdicts = {}
        for folder in sorted((self.folder / "cdktf.out/stacks").iterdir()):
            command = [program("terraform"), "plan", "-no-color", "-detailed-exitcode"]
            output = run(command, environment=self.sandbox.terraform.environment(), folder=folder)
            verdicts[folder.name] = next(s for s in output.splitlines() if "No changes" in s)
        return verdicts

    def objects(self):
        has_banners = self.sandbox.exists("crd", "banners.shop.example.com")
        kinds = f"{KINDS},banners" if has_banners else KINDS
        return self.sandbox.kubectl("get", kinds, "--all-namespaces", "-oname").split()

    def cloud_events(self, action):
        return [line.split()[1] for line in self.cloud.journal() if line.startswith(action)]


def show(title, lines):
    print(f"\n== {title}", *lines, sep="\n", flush=True)


def summaries(output):
    return [" ".join(line.split()) for line in output.splitlines() if "complete! Resources" in line]


def main():
    show("Starting etcd and kube-apiserver on loopback", [])
    with Sandbox() as sandbox:
        demo = Demo(sandbox)
        demo.make_what_is_adopted()
        show("Objects that exist beforehand", demo.objects())
        show("cdktf deploy '*' (about a minute)", [])
        print(*summaries(demo.cdktf("deploy")), sep="\n")
        show("Created in the stand-in for Alibaba Cloud", demo.cloud_events("create"))
        show("Live objects", demo.objects())
        show("The second plan", [f"{s}: {verdict}" for s, verdict in demo.second_plans().items()])
        show("Release what is protected, deploy that, then cdktf destroy '*'", [])
        demo.cdktf("deploy", release_protected=True)
        print(*summaries(demo.cdktf("destroy", "--skip-synth", release_protected=True)), sep="\n")
        show("Deleted from the stand-in", demo.cloud_events("delete"))
        show("Objects that are left: the ones that the app did not create", demo.objects())


if __name__ == "__main__":
    main()
