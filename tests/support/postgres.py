"""A PostgreSQL server on loopback, for Terraform's `pg` backend."""

import os
import signal
import socket
import subprocess
from contextlib import contextmanager

from constructs_lib.testing.tools import program
from tests.support.controllers import eventually


@contextmanager
def postgres(folder):
    """Yields the URL of its database."""
    # It refuses to run as root, which a CI job often is.
    as_user = ["unshare", "--user", "--map-user=1000"] if os.geteuid() == 0 else []
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    initdb = [program("postgresql", "initdb"), "--username=ci", "--auth=trust", "--no-sync", folder]
    subprocess.run([*as_user, *initdb], check=True, capture_output=True)
    address = ["-h", "127.0.0.1", "-p", port]
    command = [*as_user, program("postgresql", "postgres"), "-D", folder, "-F", "-k", "", *address]
    is_ready = [program("postgresql", "pg_isready"), "--quiet", "--username=ci", *address]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            eventually(lambda: subprocess.run(is_ready, check=False).returncode == 0)
            yield f"postgres://ci@127.0.0.1:{port}/postgres?sslmode=disable"
        finally:
            server.send_signal(signal.SIGINT)
