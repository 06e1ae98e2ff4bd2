"""A chart from an archive, and from a repository and a registry on loopback."""

import hashlib
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from constructs_lib import ConfigError
from constructs_lib.kubernetes import HelmChart

MANIFEST = "application/vnd.oci.image.manifest.v1+json"


def digest(data):
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


@pytest.fixture
def archive(chart, tmp_path):
    subprocess.run(["helm", "package", chart(), "-d", tmp_path], check=True, capture_output=True)
    return tmp_path / "shop-1.0.0.tgz"


@pytest.fixture
def server(archive):
    content = archive.read_bytes()
    about = {"apiVersion": "v2", "name": "shop", "version": "1.0.0"}
    config = json.dumps(about).encode()

    def described(name, data):
        return {
            "mediaType": f"application/vnd.cncf.helm.{name}",
            "digest": digest(data),
            "size": len(data),
        }

    layers = [described("chart.content.v1.tar+gzip", content)]
    manifest = {
        "schemaVersion": 2,
        "mediaType": MANIFEST,
        "config": described("config.v1+json", config),
        "layers": layers,
    }
    manifest = json.dumps(manifest).encode()
    index = {"apiVersion": "v1", "entries": {"shop": [{**about, "urls": ["shop.tgz"]}]}}
    files = {"index.yaml": json.dumps(index).encode(), "shop.tgz": content, "1.0.0": manifest}
    files |= {digest(data): data for data in (manifest, config, content)}

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            data = files.get(self.path.rpartition("/")[2], b"")
            self.send_response(200 if data else 404)
            self.send_header("Content-Type", MANIFEST if data == manifest else "text/plain")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Docker-Content-Digest", digest(data))
            self.end_headers()
            return data

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        running.files = files
        yield running
        running.shutdown()


def test_an_archive(stack, archive):
    made = HelmChart(stack, "web", chart=archive, sha256=digest(archive.read_bytes()))
    assert made.find("Deployment").identity.name == "web"


@pytest.mark.parametrize("is_registry", [False, True], ids=["repository", "registry"])
def test_a_remote_chart_is_verified_and_then_needs_no_server(stack, archive, server, is_registry):
    address = f"127.0.0.1:{server.server_port}"
    where = (
        {"chart": f"oci://{address}/charts/shop"}
        if is_registry
        else {"chart": "shop", "repo": f"http://{address}"}
    )

    with pytest.raises(ConfigError, match="shop/web: sha256: the file's digest is"):
        HelmChart(stack, "web", version="1.0.0", sha256="0" * 64, **where)
    HelmChart(stack, "web", version="1.0.0", sha256=digest(archive.read_bytes()), **where)
    server.files.clear()
    assert HelmChart(stack, "again", version="1.0.0", **where).find("Deployment/again")
    with pytest.raises(ConfigError, match="helm failed"):
        HelmChart(stack, "newer", version="2.0.0", **where)
