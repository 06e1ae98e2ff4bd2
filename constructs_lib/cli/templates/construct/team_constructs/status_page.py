from importlib.resources import files
from typing import Unpack

from constructs import Construct

from constructs_lib.kinds import k8s
from constructs_lib.kubernetes import Bundle, Component, ComponentOptions, Manifest
from constructs_lib.objects import ObjectMeta


class StatusPage(Component):
    """A web server that shows one message. A namespace can have one.

    Args:
        options: `adopt`, `protect`, `provider`, `depends_on` and `moved_from`, for all of it.

    Attributes:
        url: Where other pods reach it.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        message: str,
        namespace: str = "default",
        **options: Unpack[ComponentOptions],
    ) -> None:
        super().__init__(scope, id, **options)
        named = ObjectMeta(name="status-page", namespace=namespace)
        page = Manifest(self, "page", k8s.ConfigMap(metadata=named, data={"index.html": message}))
        # Through the package, so that it is found wherever that is installed.
        server = files("team_constructs").joinpath("data/server.yaml").read_text("utf-8")
        Bundle(self, "server", server, namespace=namespace, depends_on=page)
        self.url = f"http://status-page.{namespace}.svc"
