"""Code as searchable words.

Invariant: the text index and its queries split identifiers here, and so in the same way.
"""

import re

# People ask about status codes, ports and standards by number. Other numbers would only swell the index.
_IDENTIFIER = re.compile(r"[^\W\d]\w*|(?<![\d.])[1-9]\d{2,3}(?!\w)")
_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])\d*|[A-Z]?[^\W\dA-Z_]+\d*")
_MOST_REMEMBERED = 200_000


def words_of(identifier: str) -> list[str]:
    """Return the lower-case words of `getHTTPUser` or `get_http_user`."""
    return [word.lower() for word in _WORD.findall(identifier)]


class _Spellings(dict[str, str]):
    """Identifiers repeat so much that splitting each once saves most of the cost."""

    def __missing__(self, identifier: str) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        words = words_of(identifier) or ([identifier] if identifier.isdigit() else [])
        spelling = self[identifier] = " ".join([*words, "".join(words)] if len(words) > 1 else words)
        return spelling


_spellings = _Spellings()


def searchable(text: str) -> str:
    """Return each identifier's words and then its whole: `get_user` gives `get user getuser`."""
    return " ".join(map(_spellings.__getitem__, _IDENTIFIER.findall(text)))
