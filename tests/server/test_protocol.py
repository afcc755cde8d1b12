"""Frames, concurrency, progress and cancellation on the socket."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cg.client import DaemonError, OperationError, UsageError
from cg.protocol.messages import MAX_INCOMING_BYTES
from cg.protocol.questions import Search
from support.daemon import wait_until
from support.transport import RawClient, framed

STATUS = {"type": "call", "command": "status", "folder": "/"}
BAD_FRAMES = {
    "empty": framed(b""),
    "not JSON": framed(b"\x00\x01 nonsense"),
    "not UTF-8": framed(b'{"version": "\xff", "type": "call", "command": "\xff", "folder": "/"}'),
    "wrong shape": framed([1, 2]),
    "unknown type": framed({"type": "dance"}),
    "nested too deep": framed(b'{"extra": ' + b"[" * 100_000),
    "oversized": (MAX_INCOMING_BYTES + 1).to_bytes(4, "big"),
    "another protocol": b"GET / HTTP/1.1\r\n\r\n",
}


@pytest.mark.parametrize("greet", [False, True], ids=["as hello", "as order"])
@pytest.mark.parametrize("bad", BAD_FRAMES)
def test_a_bad_frame_ends_its_own_connection_only(daemon, bad, greet):
    with RawClient(daemon) as bystander, RawClient(daemon, greet=greet) as culprit:
        culprit.socket.sendall(BAD_FRAMES[bad])
        assert culprit.receive()["message"].startswith("A frame")
        assert culprit.receive() is None
        bystander.send(STATUS)
        assert bystander.receive()["type"] == "answer"


def test_half_a_frame_holds_up_nobody(daemon):
    with RawClient(daemon) as halting, RawClient(daemon) as other:
        halting.socket.sendall(framed(STATUS)[:9])
        other.send(STATUS)
        assert other.receive()["type"] == "answer"
        halting.socket.sendall(framed(STATUS)[9:])
        assert halting.receive()["type"] == "answer"


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ({"command": "dance"}, "no operation 'dance'"),
        ({"command": "query"}, "missing required field `query`"),
        ({"command": "query", "arguments": {"query": "x", "limt": 1}}, "limit"),
        ({"command": "status", "arguments": {"project": "a\0b"}}, "NUL"),
    ],
)
def test_a_wrong_call_is_a_usage_error(daemon, call, said):
    with RawClient(daemon) as client:
        client.send(STATUS | call)
        failure = client.receive()
    assert failure["is_usage"]
    assert said in failure["message"]


def test_a_waiting_request_holds_up_nobody_and_reports_progress(slow):
    client, seen = slow.daemon.client(), []
    with ThreadPoolExecutor() as threads:
        indexing = threads.submit(client.init, slow.root, on_progress=seen.append)
        try:
            wait_until(lambda: seen)
            (status,) = client.status().workspaces
            assert (status.state, status.totals, indexing.done()) == ("indexing", None, False)
        finally:
            slow.release()
        assert indexing.result().totals.files == 2
    assert len({progress.phase for progress in seen}) > 1


def test_hanging_up_cancels_the_request_but_not_the_indexing(slow):
    with RawClient(slow.daemon) as client:
        client.send({"type": "call", "command": "init", "folder": str(slow.root)})
        assert client.receive()["type"] == "progress"
        client.socket.shutdown(socket.SHUT_WR)
        assert {event["type"] for event in iter(client.receive, None)} <= {"progress"}
    slow.release()
    assert slow.daemon.client(slow.root).search("net_price").results


def test_threads_share_a_client(daemon, shop):
    client, names = daemon.client(shop), ["net_price", "gross_price", "cart_total"] * 20
    with ThreadPoolExecutor(12) as threads:
        assert list(threads.map(lambda name: client.search(name).results[0].name, names)) == names


def test_the_client_raises_typed_errors(client, shop, tmp_path, new_daemon):
    with pytest.raises(UsageError, match="limit"):
        client.ask(Search("x", limit=0, project=str(shop)))
    with pytest.raises(OperationError, match="cg init"):
        client.search("x", project=str(tmp_path))
    with pytest.raises(DaemonError, match="cgd start"):
        new_daemon(start=False).client().status()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_connections_leave_nothing_open(new_daemon):
    daemon = new_daemon()
    descriptors = Path(f"/proc/{daemon.pid}/fd")
    before = len(list(descriptors.iterdir()))
    for content in [*BAD_FRAMES.values(), framed(STATUS), framed(STATUS)[:9], b""]:
        with RawClient(daemon) as client:
            client.socket.sendall(content)
    daemon.client().status()
    wait_until(lambda: len(list(descriptors.iterdir())) <= before)
    assert "Traceback" not in (daemon.home / "logs/daemon.log").read_text()
