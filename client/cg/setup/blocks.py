"""Whole lines added to the end of a text.

Invariant: cutting what was appended gives back the very text, with or without its final line end.
"""


def appended(text: str, block: str) -> str:
    return f"{text}\n{block}" if text else block


def cut(text: str, start: int, end: int) -> str:
    """Remove some whole lines, and the line end in front of them unless that would join two others."""
    before, after = text[:start], text[end:]
    if not before:
        return after.removeprefix("\n")
    if before.endswith("\n\n") or not after or after.startswith("\n"):
        before = before.removesuffix("\n")
    return before + after
