"""The operations that set the daemon up and look inside it, and their replies.

Invariant: the replies are the `--json` formats, so a field may be added but never renamed or removed.
"""

from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct, field

from cg.protocol.operation import Reply, Request

Key = Annotated[str, Meta(description="The setting, as `cg config show` names it.")]
InProject = Annotated[bool, Meta(description="Use the project's .cg.toml, not your own config.toml.")]


class SettingValue(Struct, kw_only=True):
    key: str
    value: Any
    source: str
    """`default`, a file's path, or the name of a variable in the daemon's environment."""


class ConfigReply(Reply, kw_only=True):
    root: str | None
    """The workspace whose file counts too, if any."""
    settings: list[SettingValue]
    problems: list[str]


class ConfigShow(Request[ConfigReply]):
    """Show each setting's value, and where it comes from."""

    command = "config show"
    reply = ConfigReply
    example = "cg config show"


class ConfigSet(Request[ConfigReply]):
    """Change a setting. It takes effect at once."""

    command = "config set"
    reply = ConfigReply
    positional = ("key", "value")
    spellings: ClassVar[dict[str, str | None]] = {"in_project": "project", "project": None}
    example = "cg config set exclude 'vendor/,*.gen.ts' --project"
    read_only = False

    key: Key
    value: Annotated[str, Meta(description="Write a list as a,b and a table as .x=a,.y=b; or use TOML.")]
    in_project: InProject = False


class ConfigUnset(Request[ConfigReply]):
    """Remove a setting from a file."""

    command = "config unset"
    reply = ConfigReply
    positional = ("key",)
    spellings = ConfigSet.spellings
    example = "cg config unset workers"
    read_only = False

    key: Key
    in_project: InProject = False


class WhyReply(Reply, kw_only=True):
    file: str
    indexed: bool
    language: str | None
    reason: str
    problem: str | None
    """What is wrong in a file that is indexed as far as it could be read."""


class Why(Request[WhyReply]):
    """Say whether a file is indexed, and which rule decided that."""

    command = "why"
    reply = WhyReply
    positional = ("file",)
    example = "cg why build/schema.py"
    waits = True

    file: Annotated[str, Meta(description="The file.")]


class Watch(Request[Reply]):
    """Print each batch of changes as it is indexed, until interrupted.

    With `--json`, each line has `time`, `files`, the ids of the symbols `added`, `removed` and
    `modified`, `parsed`, `linked`, `rebuilt` and `seconds`. The first line has only `watching`.
    """

    command = "watch"
    reply = Reply
    example = "cg watch"
    streams = True


class Table(Struct, kw_only=True):
    name: str
    rows: int
    size_bytes: int
    """With its indexes."""


class Latency(Struct, kw_only=True):
    operation: str
    requests: int
    """Since the daemon started. The times are of the last thousand."""
    median_ms: float
    p99_ms: float
    slowest_ms: float


class StatsReply(Reply, kw_only=True):
    root: str | None
    tables: list[Table]
    caches: dict[str, int]
    latencies: list[Latency]
    roles: dict[str, int] = field(default_factory=dict)
    """How many files have each role."""
    effects: dict[str, int] = field(default_factory=dict)
    """How many calls outside tests have each kind of effect and action."""


class Stats(Request[StatsReply]):
    """Show the index's rows and bytes by table, its roles and effects, the daemon's caches, and requests' times."""

    command = "stats"
    reply = StatsReply
    example = "cg stats"
