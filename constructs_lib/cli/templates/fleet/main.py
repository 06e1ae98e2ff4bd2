import os

from cdktf import App

from constructs_lib.kubernetes import Kubeconfig
from stack import add_shops

# Each is a context of your kubeconfig. `constructs-lib sandbox` has one cluster, with no nodes.
IS_SANDBOX = "CONSTRUCTS_LIB_SANDBOX" in os.environ
WAVES = [["sandbox"]] if IS_SANDBOX else [["lab"], ["north", "south"]]

app = App()
kubeconfig = os.environ.get("KUBECONFIG", "~/.kube/config")
waves = [{name: Kubeconfig(kubeconfig, context=name) for name in wave} for wave in WAVES]
# To pass by a site: OFFLINE=north cdktf deploy 'shop-*'
add_shops(app, waves, skip=os.environ.get("OFFLINE", "").split(), wait=not IS_SANDBOX)
app.synth()
