"""What a watcher tells the listing.

Invariant: a hint says where to look, never what happened. One too many costs a `stat`, so hints
can be merged, repeated and taken in any order.
"""

from dataclasses import dataclass, field


@dataclass(kw_only=True)
class Hints:
    written: set[str] = field(default_factory=set)
    """Absolute paths whose content may have changed."""
    replaced: set[str] = field(default_factory=set)
    """Absolute paths that may have come, gone or become something else."""
    inputs: bool = False
    """Git's index, settings or exclude files may have changed."""
    sweep: bool = False
    """Anything may have changed: compare all that is known with the disk."""
    everything: bool = False
    """Trust nothing that is known: list the workspace anew."""

    def __bool__(self) -> bool:
        return bool(self.written or self.replaced or self.inputs or self.sweep or self.everything)

    def merge(self, other: "Hints") -> None:
        self.written |= other.written
        self.replaced |= other.replaced
        self.inputs |= other.inputs
        self.sweep |= other.sweep
        self.everything |= other.everything
