"""What the daemon and an embedding process say to each other: one line of JSON for a job, and one for its outcome.

Invariant: a job holds all that is needed to do it, so the process can be ended at any time.
"""

from msgspec import Struct

from cgd.embeddings.settings import EmbeddingSettings


class Question(Struct):
    text: str
    most: int
    paths: list[str] | None
    """The only files to search, if not all."""
    kind: str | None


class Job(Struct, kw_only=True):
    """Folders are spelt by `path_to_text`."""

    settings: EmbeddingSettings
    models_folder: str
    root: str
    index_folder: str
    question: Question | None
    """Without one, the job is to embed for a few seconds."""
    texts: list[str] | None = None
    """With these, the job is only to return their vectors."""


class TextVectors(Struct, tag=True):
    vectors: list[list[float]]


class Embedded(Struct, tag=True):
    has_more: bool


class Near(Struct):
    path: str
    local_id: str
    score: float


class Nearest(Struct, tag=True):
    symbols: list[Near]
    """Best first, and none from a pending file."""
    pending: list[str]
    """The files searched that have no vectors of their indexed content."""
    files: int
    problem: str = ""
    """What keeps the pending files from being embedded."""


class Failed(Struct, tag=True):
    reason: str
    """Whole sentences, with the cause and the cure."""


Outcome = Embedded | Nearest | TextVectors | Failed
