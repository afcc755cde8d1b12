"""What every source of vectors offers."""

from collections.abc import Sequence
from typing import Protocol


class EmbeddingError(Exception):
    """No vectors can be had. The message names the cause and the cure, and is shown as it is."""


class Model(Protocol):
    identity: str
    """The same only for models whose vectors can be compared."""

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Return one vector for each text, in their order."""
