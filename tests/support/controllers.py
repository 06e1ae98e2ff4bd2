"""Play a kubelet, and wait for controllers."""

import threading
import time
from contextlib import contextmanager, suppress

from constructs_lib.testing import CommandFailed


def eventually(is_done):
    deadline = time.monotonic() + 60
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.5)


def pods(sandbox, *selection):
    return sandbox.kubectl(
        "get", "pods", "-ojsonpath={.items[*].metadata.name}", *selection
    ).split()


@contextmanager
def a_node(sandbox):
    """Reports each pod as ready, as a kubelet would."""
    stop = threading.Event()
    ready = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}

    def report():
        while not stop.wait(0.7):
            for pod in pods(sandbox, "--field-selector=status.phase=Pending"):
                with suppress(CommandFailed):  # It may be gone by now.
                    sandbox.edit("pod", pod, {"status": ready}, subresource="status")

    thread = threading.Thread(target=report)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
