from cdktf import App

from stack import CloudStack, RoutesStack

app = App()
# Credentials come from the ALICLOUD_ variables or a profile. key_name is an ECS key pair of yours.
cloud = CloudStack(app, "cloud", region="cn-hangzhou", key_name="ops")
RoutesStack(app, "routes", cloud=cloud)
app.synth()
