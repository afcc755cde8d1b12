"""A scripted stand-in for a model, on the `map` toolset of the real shim."""

import json

from support.editor import Editor


def stored_events(root, folder=".project-map"):
    return [json.loads(line) for line in (root / folder / "map/events.jsonl").read_text(encoding="utf-8").splitlines()]


class Mapper(Editor):
    def __init__(self, daemon, root):
        super().__init__(daemon, "--project", str(root), "--tools", "map")
        self.initialize()

    def attempt(self, tool, **arguments):
        """Return the tool's JSON, or None if the daemon went away before it answered."""
        return self.outcome(self.request("tools/call", name=f"map_{tool}", arguments=arguments))

    @staticmethod
    def outcome(reply):
        if "error" in reply:
            return None
        (block,) = reply["result"]["content"]
        answer = json.loads(block["text"])
        assert answer["next"]
        assert reply["result"]["isError"] == ("error" in answer)
        assert "met a bug" not in answer.get("error", "")
        return answer

    def do(self, tool, **arguments):
        answer = self.attempt(tool, **arguments)
        assert "error" not in answer, answer
        return answer

    def refused(self, tool, **arguments):
        return self.attempt(tool, **arguments)["error"]
