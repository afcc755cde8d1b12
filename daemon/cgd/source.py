"""A file's bytes as text.

Invariant: the parser and every answer that quotes source read a file through `decode`, so they
agree on its lines, and a BOM, an encoding or a kind of line end changes nothing else.
"""

import codecs
import re
from typing import NamedTuple

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # Before UTF-16, whose mark it starts with.
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SAMPLE_BYTES = 4096
HEAD_BYTES = 256
"""As much of a `#!` line as Linux reads."""
_LAUNCHERS = {"env", "npx"}
_VERSION = re.compile(r"-?[\d.]+[a-z]?$")


class Reading(NamedTuple):
    """The settings that decide how a file is read."""

    languages: tuple[str, ...] = ()
    """The only ones to index; empty for all."""
    extensions: tuple[tuple[str, str], ...] = ()
    """Extensions, each with the language that it is to be read as."""
    docstrings: bool = True


def decode(content: bytes) -> str:
    """Return the text with no BOM, and with `\\n` for every line end. Split it at `\\n` alone."""
    if wide := _wide_encoding(content):
        text = content.decode(wide, errors="replace")
    else:
        content = content.removeprefix(codecs.BOM_UTF8)
        try:
            text = content.decode()
        except UnicodeDecodeError:
            text = content.decode("latin-1")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def is_binary(content: bytes) -> bool:
    return b"\0" in content[:_SAMPLE_BYTES] and not _wide_encoding(content)


def interpreter(content: bytes) -> str | None:
    """Return the program that a `#!` line names, without its folder and version."""
    line = decode(content[:HEAD_BYTES]).partition("\n")[0]
    words = line[2:].split() if line.startswith("#!") else []
    programs = (word.rpartition("/")[2] for word in words if not word.startswith("-") and "=" not in word)
    return next((_VERSION.sub("", each) for each in programs if each not in _LAUNCHERS), None)


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    sample = content[:_SAMPLE_BYTES]
    if b"\0" not in sample or len(content) % 2:
        return None
    # Source is mostly ASCII, so UTF-16 without a mark has a zero in most bytes of one parity only.
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if min(even, odd) == 0 and max(even, odd) > len(sample) * 0.4:
        return "utf-16-be" if even else "utf-16-le"
    return None
