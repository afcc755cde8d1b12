"""Arguments as small models send them.

Invariant: a value is changed only where it has one reading. Any other is left for validation to refuse.
"""

import json
from contextlib import suppress

_NOTHING = {"", "none", "null", "n/a", "[]"}
_SWITCHES = {"yes": "true", "no": "false"}
_LEVELS = {"low": 0.3, "medium": 0.7, "high": 0.9}


def as_list(value: object) -> list[str]:
    """A string is one item, unless it spells a JSON list."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            value = json.loads(value, strict=False)
    texts = (_as_text(item) for item in (value if isinstance(value, list | tuple) else [value]))
    return [text for text in texts if text.strip().lower() not in _NOTHING]


def as_scalar(value: object, scalar: type, *, is_choice: bool, required: bool) -> object:
    """Return None for a value that stands for none."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if scalar is str and not is_choice:
        text = "\n".join(map(_as_text, value)) if isinstance(value, list) else _as_text(value)
        return text if required or text.strip() else None
    if not isinstance(value, str):
        return value
    word = value.strip().lower()
    if word in _NOTHING:
        return None
    if scalar is float:
        return _as_fraction(word)
    if scalar is int and word.isascii() and word.isdigit():
        return word.lstrip("0") or "0"
    return _SWITCHES.get(word, word)


def _as_fraction(word: str) -> object:
    with suppress(ValueError):
        number = float(word.removesuffix("%").replace(",", "."))
        return number / 100 if word.endswith("%") else number
    return _LEVELS.get(word, word)


def _as_text(value: object) -> str:
    """Half of a surrogate pair cannot be stored, and is spelt out."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()
