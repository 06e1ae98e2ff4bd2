"""Names that OpenYurt fixes."""

APPS = "apps.openyurt.io"
RAVEN = "raven.openyurt.io"
TEMPLATE_FIELDS = {"Deployment": "deploymentTemplate", "StatefulSet": "statefulSetTemplate"}
POOL_TOPOLOGY = {"openyurt.io/topologyKeys": "openyurt.io/nodepool"}
"""The annotation by which a Service's callers reach only the endpoints in their own pool."""
