"""The daemon's part in `cg doctor` and in shell completion. Neither request is a command of its own.

Invariant: `CheckupReply` is the `--json` format of `cg doctor`, so a field may be added but never
renamed or removed.
"""

from typing import Annotated

from msgspec import Meta, Struct

from cg.protocol.operation import Reply, Request


class Check(Struct):
    subject: str
    ok: bool
    finding: str
    cure: str | None = None
    """What to do, if it is not ok."""


class CheckupReply(Reply, kw_only=True):
    checks: list[Check]

    def exit_status(self) -> int:
        return 0 if all(check.ok for check in self.checks) else 1


class Checkup(Request[CheckupReply]):
    """Check the grammars, the watchers, the settings and each index."""

    command = "checkup"
    reply = CheckupReply


class CompleteReply(Reply, kw_only=True):
    names: list[str]


class Complete(Request[CompleteReply]):
    """List the names of symbols that begin in some way."""

    command = "complete"
    reply = CompleteReply

    start: Annotated[str, Meta(description="The beginning of a name, or of Class.method.")]
