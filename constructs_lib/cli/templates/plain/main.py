import os

from cdktf import App, LocalBackend

from constructs_lib.kubernetes import Kubeconfig
from stack import ShopStack

# `sandbox` is the cluster of `constructs-lib sandbox`. Name your own context to deploy for real.
CONTEXT = "sandbox"

app = App()
access = Kubeconfig(os.environ.get("KUBECONFIG", "~/.kube/config"), context=CONTEXT)
shop = ShopStack(app, "shop", access=access)
# A state belongs to one cluster. Use a remote backend once others deploy too.
LocalBackend(shop, path=f"../../../terraform.shop.{CONTEXT}.tfstate")
app.synth()
