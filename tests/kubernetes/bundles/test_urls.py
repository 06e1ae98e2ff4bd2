"""URLs, against a server on loopback."""

import hashlib
import threading
from contextlib import suppress
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from constructs_lib import ConfigError
from constructs_lib.documents.urls import fetch
from constructs_lib.kubernetes import Bundle
from constructs_lib.testing import synth

BODY = b"apiVersion: v1\nkind: ConfigMap\nmetadata: {name: remote}\n"
DIGEST = hashlib.sha256(BODY).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        path, _, query = self.path.partition("?")
        with suppress(OSError):
            getattr(self, f"serve_{path[1:]}", lambda _: self.reply(404))(query)

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def serve_file(self, _):
        self.reply(200, BODY, Content_Length=len(BODY))

    def serve_redirect(self, target):
        self.reply(302, Location=target or "/redirect")

    def serve_html(self, _):
        self.reply(200, b"\n<!DOCTYPE html><title>Sign in</title>")

    def serve_broken(self, _):
        self.reply(200, b"a: 1\nb: [\n")

    def serve_cut(self, _):
        self.reply(200, BODY, Content_Length=len(BODY) * 2)

    def serve_stall(self, _):
        self.server.done.wait(30)

    def serve_drip(self, _):
        self.reply(200)
        while not self.server.done.wait(0.02):
            self.wfile.write(b"#")

    def serve_endless(self, _):
        self.reply(200)
        while not self.server.done.is_set():
            self.wfile.write(b"#" * 4096)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(tmp_path, monkeypatch):
    monkeypatch.setenv("CONSTRUCTS_LIB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start():
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.requests, server.done = [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.done.set()
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(serve):
    return serve()


def test_without_a_digest_synth_warns_and_prints_it(server, stack):
    Bundle(stack, "b", f"{server.url}/file?key=hunter2", headers={"Authorization": "hunter2"})
    result = synth(stack)
    assert result.find("ConfigMap", "remote")
    result.assert_warning(f'sha256="{DIGEST}". [unpinned-url]')
    assert server.requests == [("/file?key=hunter2", "hunter2")]
    assert "hunter2" not in f"{result.json}{result.warnings}"


def test_with_a_digest_only_the_first_synth_fetches(server, stack):
    url = f"{server.url}/file"
    Bundle(stack, "first", url, sha256=DIGEST.upper(), namespace="a")
    Bundle(stack, "second", [url], sha256={url: f"sha256:{DIGEST}"}, namespace="b")
    synth(stack).assert_no_warnings()
    assert len(server.requests) == 1


def test_a_damaged_cache_is_fetched_again(server, tmp_path):
    fetch(f"{server.url}/file", sha256=DIGEST)
    (cached,) = (tmp_path / "cache").glob("*/*")
    cached.write_bytes(b"kind: Other")
    assert fetch(f"{server.url}/file", sha256=DIGEST) == cached.read_bytes() == BODY


def test_headers_follow_a_redirect_only_on_the_same_server(serve):
    home, other = serve(), serve()
    headers = {"Authorization": "hunter2"}
    assert fetch(f"{home.url}/redirect?/file", headers=headers) == BODY
    assert fetch(f"{home.url}/redirect?{other.url}/file", headers=headers) == BODY
    assert home.requests[1] == ("/file", "hunter2")
    assert other.requests == [("/file", None)]


BRIEFLY = {"timeout": timedelta(seconds=0.3)}


@pytest.mark.parametrize(
    ("path", "options", "expected"),
    [
        ("missing?key=hunter2", {}, "/missing: the server answered 404"),
        ("html", {}, "this is a web page"),
        ("broken", {}, "/broken:3: not valid YAML"),
        ("redirect", {}, "redirects lead to no file"),
        ("cut", {}, "closed before the whole file had come"),
        ("stall", BRIEFLY, "took more than 0.3 s"),
        ("drip", BRIEFLY, "took more than 0.3 s"),
        ("endless", {"max_bytes": 100_000}, "larger than 100,000 bytes"),
        ("file", {"max_bytes": 10}, "larger than 10 bytes"),
        ("file", {"sha256": "0" * 64}, f"the file's digest is {DIGEST}, not 0000"),
        ("file", {"sha256": "abc"}, "must be 64 hexadecimal digits"),
        ("file", {"timeout": 5}, "must be a positive timedelta"),
        (
            "file",
            {"headers": {"Authorization": "hunter2\n"}},
            "headers.Authorization: must be one line",
        ),
    ],
)
def test_failures(server, stack, tmp_path, path, options, expected):
    with pytest.raises(ConfigError, match=r"^shop/b: http://127") as raised:
        Bundle(stack, "b", f"{server.url}/{path}", **options)
    assert expected in str(raised.value)
    assert "hunter2" not in str(raised.value)
    assert not (tmp_path / "cache").exists()


def test_credentials_in_the_url_are_refused_and_not_repeated(server):
    with pytest.raises(ConfigError) as raised:
        fetch(server.url.replace("://", "://ada:hunter2@") + "/file")
    assert str(raised.value) == f"{server.url}/file: pass credentials in headers=, not in the URL."


def test_options_that_are_ambiguous_for_several_urls(serve, stack):
    urls = [f"{serve().url}/file", f"{serve().url}/file"]
    with pytest.raises(ConfigError, match=r"(?s)pass a dict from each URL.*several servers"):
        Bundle(stack, "b", urls, sha256=DIGEST, headers={"Authorization": "x"})
