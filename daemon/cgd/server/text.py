"""Outgoing text: a few shared phrases, and making all of it safe to show.

Invariant: nothing from a user's file or file name can move a terminal's cursor, recolour it or
reorder its text, and no lone surrogate, which would end an MCP connection, gets out.
"""

import re
from collections.abc import Sequence

from cg.protocol.messages import Progress

_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out every control character but tab and newline."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def printable_json(text: str) -> str:
    """Escape the same characters as JSON does, so that the values in JSON text stay the same."""
    if text.replace("\n", "").isprintable():  # Much quicker than the search, which matters in an export.
        return text
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def megabytes(size_bytes: int) -> str:
    return f"{size_bytes / 1e6:,.1f} MB"


def progress_text(progress: Progress) -> str:
    return f"{progress.phase} {progress.done:,}/{progress.total:,}" if progress.total else progress.phase


def table(rows: Sequence[Sequence[str]], *, text_columns: int) -> list[str]:
    """Align plain text, which reads the same in a terminal, a pipe and an agent's context."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = [f"{{:{'<' if at < text_columns else '>'}{width}}}" for at, width in enumerate(widths)]
    return ["  ".join(cells).format(*row).rstrip() for row in rows]
