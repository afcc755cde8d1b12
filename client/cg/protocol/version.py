"""The release's version, kept here because reading package metadata would double the shim's start-up time."""

import re

VERSION = "0.1.0"


def is_older(version: str, other: str) -> bool:
    """Compare two versions of the form 1.2.3, 1.2.3rc1 or 1.2.3.dev1."""
    return version != other and _order(version) < _order(other)


def _order(version: str) -> tuple[list[int], int, int]:
    stages = ("dev", "a", "b", "rc", "", "post")
    found = re.match(r"(\d+(?:\.\d+)*)(?:\.?(dev|a|b|rc|post)(\d+))?", version)
    if not found:
        return [], 0, 0
    return [int(part) for part in found[1].split(".")], stages.index(found[2] or ""), int(found[3] or 0)
