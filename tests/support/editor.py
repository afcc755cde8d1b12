"""The least of an editor: JSON-RPC lines through the real shim."""

import json
import subprocess

INITIALIZE = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


class Editor:
    def __init__(self, daemon, *options, cwd=None):
        self.shim = daemon.popen("cg-mcp", *options, cwd=cwd, stderr=subprocess.DEVNULL)
        self._last_id = 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.shim:
            self.shim.kill()

    def write(self, line):
        self.shim.stdin.write(line + b"\n")
        self.shim.stdin.flush()

    def notify(self, method, **params):
        self.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}).encode())

    def send(self, method, **params):
        """Send a request, and return its id."""
        self._last_id += 1
        self.write(json.dumps({"jsonrpc": "2.0", "id": self._last_id, "method": method, "params": params}).encode())
        return self._last_id

    def receive(self):
        return json.loads(self.shim.stdout.readline())

    def request(self, method, **params):
        """Return the reply, which must be the very next line."""
        sent = self.send(method, **params)
        reply = self.receive()
        assert reply["id"] == sent
        return reply

    def initialize(self):
        result = self.request("initialize", **INITIALIZE)["result"]
        self.notify("notifications/initialized")
        return result

    def call(self, tool, **arguments):
        """Return a tool's text, and whether it is an error."""
        result = self.request("tools/call", name=tool, arguments=arguments)["result"]
        return result["content"][0]["text"], result["isError"]
