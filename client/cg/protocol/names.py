"""File names as text.

Invariant: every path in a frame, a database or an answer is valid Unicode, and leads back to
exactly one name on disk. A byte that is not UTF-8 is spelt `\\xe9`.
"""

import re

_UNSPEAKABLE = re.compile(r"[\udc80-\udcff]|\\(?=x[0-9a-f]{2})")
_ESCAPE = re.compile(r"\\x(5c|[89a-f][0-9a-f])")


def path_to_text(os_path: str) -> str:
    """Spell a path that came from the operating system."""
    return _UNSPEAKABLE.sub(lambda found: f"\\x{ord(found[0]) & 0xFF:02x}", os_path)


def path_to_os(text: str) -> str:
    """Return the path to give to the operating system."""
    return _ESCAPE.sub(lambda found: bytes.fromhex(found[1]).decode(errors="surrogateescape"), text)


def argument_to_text(word: str) -> str:
    """Spell a word from a command line. One that is valid already stays, so a path pasted from an answer works."""
    return path_to_text(word) if any("\udc80" <= letter <= "\udcff" for letter in word) else word
