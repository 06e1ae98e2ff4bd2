"""The reference app. Its settings are the `context` in cdktf.json."""

from cdktf import App

from stacks import add_stacks, default_context

app = App(context=default_context())
add_stacks(app)
app.synth()
