import os

from cdktf import App

from constructs_lib.kubernetes import Kubeconfig
from stack import FleetStack

app = App()
# The management cluster's context.
access = Kubeconfig(os.environ.get("KUBECONFIG", "~/.kube/config"), context="mgmt-admin@mgmt")
FleetStack(app, "fleet", access=access)
app.synth()
