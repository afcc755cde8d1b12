"""Code as searchable words.

Invariant: the text index and its queries split identifiers here, and so in the same way.
"""

import re

# People ask about status codes, ports and standards by number. Other numbers would only swell the index.
_IDENTIFIER = re.compile(r"[^\W\d]\w*|(?<!\d)[1-9]\d{2,3}(?!\w)")
_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])\d*|[A-Z]?[^\W\dA-Z_]+\d*")
_MOST_REMEMBERED = 100_000
# Splitting bytes at ASCII punctuation is several times as quick as a search for identifiers.
_PUNCTUATION_BLANKED = bytes(
    each if each > 127 or chr(each).isalnum() or chr(each) == "_" else 32 for each in range(256)
)


def words_of(identifier: str) -> list[str]:
    """Return the lower-case words of `getHTTPUser` or `get_http_user`."""
    return [word.lower() for word in _WORD.findall(identifier)]


def _spelling(identifier: str) -> str:
    words = _WORD.findall(identifier)
    if len(words) > 1:
        spaced = " ".join(words).lower()
        return f"{spaced} {spaced.replace(' ', '')}"
    return words[0].lower() if words else identifier if identifier.isdigit() else ""


class _Spellings(dict[bytes, str]):
    """Identifiers repeat so much that splitting each once saves most of the cost."""

    def __missing__(self, token: bytes) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        identifiers = _IDENTIFIER.findall(token.decode(errors="replace"))
        spelling = self[token] = " ".join(filter(None, map(_spelling, identifiers)))
        return spelling


_spellings = _Spellings()


def searchable(text: str) -> str:
    """Return each identifier's words and then its whole: `get_user` gives `get user getuser`."""
    tokens = text.encode(errors="replace").translate(_PUNCTUATION_BLANKED).split()
    return " ".join(filter(None, map(_spellings.__getitem__, tokens)))
