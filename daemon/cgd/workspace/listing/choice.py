"""The user's own choice of files, on top of what git would show.

Invariant: `exclude` wins over `include`, which wins over ignore files. An ignored folder is entered
only if it is included, or if a pattern spells out a way through it, so `*.js` does not open `node_modules`.
"""

import re
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_BETWEEN_STARS = re.compile(r"\[\^/\]\*((?:\[\^/\](?![*+])|[^/])*?)(?=\[\^/\]\*)")
"""In a pattern's regular expression: a star, and what follows it up to the next star in the same name."""


def compile_patterns(patterns: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # Most workspaces have no patterns.

    spec = GitIgnoreSpec.from_lines(patterns)
    for pattern in spec.patterns:
        if pattern.regex:  # As in fnmatch, text between stars takes its first fit: trying all takes exponential time.
            pattern.regex = re.compile(_BETWEEN_STARS.sub(r"(?>[^/]*?\1)", pattern.regex.pattern))
    return spec


class Patterns:
    def __init__(self, patterns: tuple[str, ...]) -> None:
        self._patterns = tuple(pattern for pattern in patterns if pattern.strip())
        self._spec = compile_patterns(self._patterns) if self._patterns else None

    def matching(self, path: str, *, is_folder: bool) -> str | None:
        result = self._spec.check_file(f"{path}/" if is_folder else path) if self._spec else None
        return self._patterns[result.index] if result and result.include and result.index is not None else None


class Choice:
    def __init__(self, include: tuple[str, ...] = (), exclude: tuple[str, ...] = (), map_folder: str = "") -> None:
        self.map_folder = map_folder
        """The project map's, which no pattern brings back."""
        self.is_empty = not include and not exclude
        self.include, self.exclude = Patterns(include), Patterns(exclude)
        anchored = [each for each in include if "/" in each.rstrip("/") and not each.startswith(("!", "**"))]
        self._ways = [pattern.strip("/").split("/") for pattern in anchored]

    def leads_through(self, folder: str) -> bool:
        """Whether an `include` pattern may match something in a folder."""
        return any(_may_be_under(folder.split("/"), way) for way in self._ways)


def _may_be_under(folder: list[str], way: list[str]) -> bool:
    for name, pattern in zip(folder, way, strict=False):
        if pattern == "**":
            return True
        if not fnmatchcase(name, pattern):
            return False
    return len(folder) < len(way)
