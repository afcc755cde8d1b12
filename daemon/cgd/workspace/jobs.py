"""What the daemon and an indexer process say to each other.

The indexer (`python -m cgd.workspace.indexer`) reads jobs from its standard input, one at a time,
and answers each with any number of `Progress` and then one `Done` or `Failed`. Every message is
msgpack behind a four-byte big-endian length. It exits when its input closes.

Invariant: a job changes the index wholly or not at all, so the indexer may be killed at any time.
"""

import msgspec

from cgd.source import Reading

LENGTH_BYTES = 4


class Sibling(msgspec.Struct):
    root: str
    index_folder: str


class Job(msgspec.Struct, kw_only=True):
    """Bring an index up to date. Paths are spelt by `path_to_text`, those of files relative to `root`."""

    root: str
    index_folder: str
    stamps: dict[str, int]
    """Files of any type that exist, each with a signed 64-bit digest of its `stat`.

    A file is read again if its stamp is not the stored one, or if the stamp is 0 ("do not trust").
    """
    left_out: dict[str, str] = {}
    """Paths that exist but must not be read (a symlink out of the workspace), each with the reason."""
    removed: list[str] = []
    complete: bool = False
    """Whether `stamps` and `left_out` list the whole workspace, so that every other file is gone."""
    rebuild: bool = False
    """Build a new index beside the old one and swap it in. Needs `complete`."""
    siblings: list[Sibling] = []
    """The workspaces whose indexes a rebuild may start from."""
    workers: int = 1
    max_file_size: int = 1 << 20
    parse_timeout: float = 20.0
    reading: Reading
    """If it is not the index's own, the job must be `complete`."""


class Progress(msgspec.Struct, tag=True):
    phase: str
    done: int
    total: int


class Done(msgspec.Struct, tag=True, kw_only=True):
    changed: list[str] = []
    """The files whose content, or presence, differed from the index."""
    parsed: int = 0
    linked: int = 0
    rebuilt: bool = False
    started_from: str | None = None
    """The root of the sibling whose index a rebuild copied."""
    moved: bool = False
    """The files are that sibling's own, not copies of them."""
    added: list[str] = []
    """The ids of symbols, as are `removed` and `modified`. A rebuild lists none."""
    removed: list[str] = []
    modified: list[str] = []
    missed: list[str] = []
    """Files that could not be read for a reason which may pass with no change to their stamps."""
    seconds: float = 0.0


class Failed(msgspec.Struct, tag=True):
    reason: str
    needs_rebuild: bool = False
    """The index is absent, damaged or outdated: send a complete job with `rebuild`."""


Report = Progress | Done | Failed
