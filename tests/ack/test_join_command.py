"""`join-command` through Alibaba's own SDK, against a stand-in for ACK's API on loopback."""

import json
import os
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

SCRIPT = "wget https://example.com/join.sh -O- | sh -s -- --token 'abc.s3cret'"
POOLS = [("np1", "north", "edge"), ("np2", "default-nodepool", "ess")]


class AckApi(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith("/clusters/c1/nodepools"):
            return self.reply(403, {"code": "Forbidden", "message": self.headers["Authorization"]})
        infos = [dict(zip(("nodepool_id", "name", "type"), p, strict=True)) for p in POOLS]
        return self.reply(200, {"nodepools": [{"nodepool_info": info} for info in infos]})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        self.reply(200, SCRIPT)

    def reply(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def api():
    with HTTPServer(("127.0.0.1", 0), AckApi) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def join(api, tmp_path):
    def join(*arguments, cluster="c1", key="the-key"):
        environment = {
            "HOME": str(tmp_path),
            "PATH": os.defpath,
            # The chain would otherwise ask an instance's metadata address.
            "ALIBABA_CLOUD_ECS_METADATA_DISABLED": "true",
            "ALIBABA_CLOUD_ACCESS_KEY_ID": key,
            "ALIBABA_CLOUD_ACCESS_KEY_SECRET": "the-secret",
        }
        command = [sys.executable, "-m", "constructs_lib.cli", "join-command", *arguments]
        command += ["--region=cn-hangzhou", f"--cluster={cluster}"]
        command += [f"--endpoint=http://127.0.0.1:{api.server_port}"]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    return join


def test_the_command_goes_to_standard_output_only(api, join, tmp_path):
    result = join("--pool=north", "--arch=arm64", "--minutes=5", '--options={"quiet": false}')

    assert (result.returncode, result.stdout, result.stderr) == (0, SCRIPT + "\n", "")
    ((path, signature, body),) = api.requests
    assert (path, body["nodepool_id"], body["arch"]) == (
        "/clusters/c1/attachscript",
        "np1",
        "arm64",
    )
    assert "Credential=the-key" in signature
    assert json.loads(body["options"])["quiet"] is False
    assert 0 < body["expired"] - time.time() <= 300
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("pool", "options", "message"),
    [
        ("nort", {}, 'has no edge pool "nort". Did you mean "north"?'),
        ("default-nodepool", {}, "has no edge pool"),
        ("north", {"cluster": "c2"}, "Listing the pools of c2 failed: Forbidden"),
        ("north", {"key": ""}, "found no credentials"),
    ],
)
def test_failures_name_the_cause_and_no_credential(api, join, pool, options, message):
    result = join(f"--pool={pool}", **options)

    assert (result.returncode, result.stdout, api.requests) == (2, "", [])
    assert message in result.stderr
    assert "the-key" not in result.stderr
