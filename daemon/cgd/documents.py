"""Read the JSON and TOML that come with a project.

Invariant: whatever is wrong with a text, the only exception is a `ValueError`, and it comes quickly.
"""

import json
import re
import tomllib
from typing import Any

_MOST_KEY_PARTS = 100  # tomllib's time and memory grow with the square of their number.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{_MOST_KEY_PARTS}}}", re.MULTILINE)


def load_json(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def load_toml(text: str) -> dict[str, Any]:
    if _LONG_KEY.search(text):
        raise ValueError(f"a key has over {_MOST_KEY_PARTS} parts")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
