"""Ways to get at the transport: raw frames, other releases, and indexing that waits to be let go."""

import json
import os
import shutil
import socket
import subprocess
from pathlib import Path

import cg
from cg.protocol.version import VERSION
from support.daemon import write_files

SHOP = {
    "shop/prices.py": "def net_price(amount): ...\n\n\ndef gross_price(amount):\n    return net_price(amount)\n",
    "shop/cart.py": "from shop.prices import gross_price\n\n\ndef cart_total():\n    return gross_price(1)\n",
}


def framed(body):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    return len(body).to_bytes(4, "big") + body


def read_frame(stream):
    """Return the next message, or None at the end."""
    try:
        size = stream.read(4)
    except ConnectionResetError:
        return None
    return json.loads(stream.read(int.from_bytes(size, "big"))) if size else None


class RawClient:
    def __init__(self, daemon, *, greet=True):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(daemon.home / "daemon.sock"))
        self._stream = self.socket.makefile("rb")
        if greet:
            self.send({"version": VERSION})
            self.receive()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stream.close()
        self.socket.close()

    def send(self, body):
        self.socket.sendall(framed(body))

    def receive(self):
        return read_frame(self._stream)


def other_release(folder, version):
    """Return the environment in which our commands, and a daemon that they start, have another version."""
    copy = shutil.copytree(Path(cg.__file__).parent, folder / "cg", ignore=shutil.ignore_patterns("__pycache__"))
    module = copy / "protocol" / "version.py"
    module.write_text(module.read_text().replace(f'"{VERSION}"', f'"{version}"'))
    return {"PYTHONPATH": str(folder)}


class SlowRepository:
    """A repository that a daemon with `env` cannot finish listing until `release`, because its git waits."""

    def __init__(self, folder):
        self.root = write_files(folder.resolve() / "repository", SHOP)
        subprocess.run(["git", "init", "--quiet", self.root], check=True)
        write_files(folder, {"gate": "", "bin/git": _waiting_git(folder / "gate")})
        (folder / "bin/git").chmod(0o755)
        self._gate = folder / "gate"
        self.env = {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}

    def release(self):
        self._gate.unlink(missing_ok=True)


def _waiting_git(gate):
    return f"#!/bin/sh\nwhile [ -e '{gate}' ]; do sleep 0.02; done\nexec '{shutil.which('git')}' \"$@\"\n"
