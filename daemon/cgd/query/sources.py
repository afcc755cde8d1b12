"""Source text for answers.

Invariant: a line is quoted only from bytes that have the indexed hash, so a line number and its
text always belong together.
"""

from cgd.confined import read_file
from cgd.source import decode
from cgd.store.database import content_hash
from cgd.store.read import files
from cgd.store.snapshot import Snapshot

_LONGEST_QUOTE = 140
_MOST_ARGUMENT_LINES = 10
_MOST_FILES_NAMED = 3


class Sources:
    """The files that one answer quotes, each read once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._lines: dict[str, list[str] | None] = {}
        """The last item is the rest of the file, which is split only as far as it is quoted."""

    def line(self, path: str, number: int) -> str | None:
        """Return a line as it is written, or None if the file is not what was indexed."""
        if path not in self._lines:
            self._lines[path] = self._read(path)
        lines = self._lines[path]
        if lines is None:
            return None
        if number >= len(lines):
            lines += lines.pop().split("\n", number)
        return lines[number - 1] if number <= len(lines) else ""

    def quote(self, path: str, number: int, around: str = "") -> str | None:
        """Return a line without its indent, and with the arguments if they all follow on later lines.

        A long one is cut to the part that holds `around`.
        """
        text = self.line(path, number)
        if text is None:
            return None
        text = text.strip()
        if text.endswith("("):
            text = self._with_arguments(path, number, text)
        if len(text) <= _LONGEST_QUOTE:
            return text
        start = max(0, min(text.find(around) - _LONGEST_QUOTE // 2, len(text) - _LONGEST_QUOTE))
        return ("…" if start else "") + shorten(text[start:], _LONGEST_QUOTE)

    def notes(self) -> list[str]:
        """Say which files could not be quoted."""
        changed = sorted(path for path, lines in self._lines.items() if lines is None)
        if not changed:
            return []
        more = f" and {len(changed) - _MOST_FILES_NAMED} more" if len(changed) > _MOST_FILES_NAMED else ""
        return [f"Changed since indexing, so not quoted: {', '.join(changed[:_MOST_FILES_NAMED])}{more}. Ask again."]

    def _with_arguments(self, path: str, number: int, text: str) -> str:
        room = _LONGEST_QUOTE - 1 - len(text)
        arguments = ""
        for later in range(number + 1, number + _MOST_ARGUMENT_LINES):
            arguments += " " + (self.line(path, later) or "").strip()
            if arguments.count(")") > arguments.count("("):
                break
        return text + shorten(arguments.strip(), room) if room > 0 else text

    def _read(self, path: str) -> list[str] | None:
        content = read_file(self._snapshot.root, path)
        if content is None or content_hash(content) != files.indexed_hash(self._snapshot, path):
            return None
        return [decode(content)]


def shorten(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + "…"
