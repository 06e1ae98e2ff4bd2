"""The two calls to ACK's API that no Terraform resource makes, through Alibaba's own SDK."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from alibabacloud_credentials.client import Client as Credentials
from alibabacloud_credentials.exceptions import CredentialException
from alibabacloud_cs20151215 import models
from alibabacloud_cs20151215.client import Client
from alibabacloud_tea_openapi.models import Config

from constructs_lib.errors import ConfigError, did_you_mean


class AckApi:
    """One region's API. No error repeats a credential or a reply's body."""

    def __init__(self, region: str, endpoint: str | None) -> None:
        url = urlsplit(endpoint if endpoint and "://" in endpoint else f"https://{endpoint or ''}")
        if url.scheme != "https" and (url.scheme, url.hostname) != ("http", "127.0.0.1"):
            raise ConfigError("--endpoint must be an https:// URL, since the reply holds a token.")
        with _explained("The client"):
            self._client = Client(
                Config(
                    credential=Credentials(),
                    region_id=region,
                    endpoint=url.netloc or None,
                    protocol=url.scheme,
                )
            )

    def edge_pool_id(self, cluster: str, pool: str) -> str:
        """The id of the edge pool with this name or id."""
        with _explained(f"Listing the pools of {cluster}"):
            request = models.DescribeClusterNodePoolsRequest()
            reply = self._client.describe_cluster_node_pools(cluster, request)
        pools = [each.nodepool_info for each in reply.body.nodepools or ()]
        names = sorted(each.name for each in pools if each.type == "edge")
        matches = [each for each in pools if pool in (each.nodepool_id, each.name)]
        if len(matches) > 1:
            ids = ", ".join(each.nodepool_id for each in matches)
            raise ConfigError(f'--pool: several are named "{pool}". Pass one of their ids: {ids}.')
        if not matches or matches[0].type != "edge":
            hint = did_you_mean(pool, names) or f" It has: {', '.join(names) or 'none'}."
            raise ConfigError(f'--pool: cluster {cluster} has no edge pool "{pool}".{hint}')
        return str(matches[0].nodepool_id)

    def attach_script(self, cluster: str, **fields: object) -> str:
        """The shell command that joins a machine."""
        with _explained("Asking for the command"):
            request = models.DescribeClusterAttachScriptsRequest(**fields)
            body = self._client.describe_cluster_attach_scripts(cluster, request).body
        # The SDK hands over the reply as it is, which may be the text in JSON's quotes.
        with suppress(ValueError, TypeError):
            body = json.loads(body)
        if not isinstance(body, str) or not body.strip():
            raise ConfigError("ACK's reply has no command in it. Fetch it from the console.")
        return body.strip()


@contextmanager
def _explained(action: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The SDK's errors have no common base.
        cause = getattr(error, "inner_exception", None) or error
        if isinstance(cause, CredentialException):
            raise ConfigError(
                "found no credentials for Alibaba Cloud. Set ALIBABA_CLOUD_ACCESS_KEY_ID and "
                "ALIBABA_CLOUD_ACCESS_KEY_SECRET, or run `aliyun configure`."
            ) from None
        # Not its message: one about a signature repeats the request's headers.
        reason = getattr(cause, "code", None) or f"no reply ({type(cause).__name__})"
        raise ConfigError(
            f"{action} failed: {reason}. Check the ids, the region and your permissions."
        ) from None
