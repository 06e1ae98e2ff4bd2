import os

from cdktf import App, LocalBackend

from constructs_lib.kubernetes import Kubeconfig, lift_protection
from stack import FleetStack

# The management cluster's context.
# To rehearse without one: constructs-lib sandbox --stand-in eks-anywhere -- bash
CONTEXT = "sandbox" if "CONSTRUCTS_LIB_SANDBOX" in os.environ else "mgmt-admin@mgmt"

app = App()
if CONTEXT == "sandbox":
    lift_protection(app)  # So that `cdktf destroy` ends a rehearsal in one step.
access = Kubeconfig(os.environ.get("KUBECONFIG", "~/.kube/config"), context=CONTEXT)
fleet = FleetStack(app, "fleet", access=access)
# A state belongs to one cluster. Use a remote backend once others deploy too.
LocalBackend(fleet, path=f"../../../terraform.fleet.{CONTEXT}.tfstate")
app.synth()
