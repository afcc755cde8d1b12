"""Build constraints: which files are compiled together.

Invariant: a file is linked in the build for Linux on amd64 with no tags set, or, if that leaves the
file out, in the nearest build that has it. All of this follows from its name and its constraint.
"""

import functools
import itertools
import re
from collections.abc import Iterator

Build = frozenset[str]
"""The tags that are set, bar those of Go's releases, which always are."""

_UNIX = (
    "linux", "darwin", "freebsd", "netbsd", "openbsd", "dragonfly", "solaris", "aix", "android", "illumos", "ios",
    "hurd",
)  # fmt: skip
_SYSTEMS = (*_UNIX, "windows", "plan9", "js", "wasip1", "zos", "nacl")
_MACHINES = (
    "amd64", "arm64", "386", "arm", "wasm", "ppc64", "ppc64le", "s390x", "riscv64", "loong64", "mips", "mipsle",
    "mips64", "mips64le", "sparc64", "amd64p32", "armbe", "arm64be", "mips64p32", "mips64p32le", "ppc", "riscv",
    "s390", "sparc",
)  # fmt: skip
_IMPLIED = {"android": "linux", "illumos": "solaris", "ios": "darwin"}
_TOKEN = re.compile(r"[\w.]+|&&|\|\||[!()]")
_RELEASE = re.compile(r"go1\.\d+")
_MOST_FREE_TAGS = 5
_MOST_TOKENS = 200


def _build(system: str, machine: str, *tags: str) -> Build:
    unix = ["unix"] if system in _UNIX else []
    return frozenset([system, _IMPLIED.get(system, system), machine, *unix, *tags]) ^ {"gc"}


DEFAULT = _build("linux", "amd64")


def written_constraint(header: str) -> str:
    """Return the constraint in the text before a package clause, in the syntax of `//go:build`."""
    if "build" not in header:
        return ""
    if modern := re.search(r"^//go:build\s+(.+)", header, re.MULTILINE):
        return modern[1].strip()
    lines = re.findall(r"^//\s*\+build[ \t]+(.+)", header, re.MULTILINE)
    return " && ".join(f"({' || '.join(line.split()).replace(',', ' && ')})" for line in lines)


@functools.lru_cache(maxsize=8192)
def constraint_of(path: str, written: str | None) -> str:
    """Return a file's whole constraint: the one written in it, and the one in its name."""
    name = path.rpartition("/")[2]
    words = name.partition(".")[0].removesuffix("_test").split("_")[1:]
    terms = [f"({written})"] if written else []
    if name.startswith(("_", ".")):
        terms.append("ignore")
    if words and words[-1] in _MACHINES:
        terms.append(words.pop())
    if words and words[-1] in _SYSTEMS:
        terms.append(words.pop())
    return " && ".join(terms)


@functools.lru_cache(maxsize=8192)
def holds(constraint: str, build: Build) -> bool:
    return not constraint or _any_of(iter(_TOKEN.findall(constraint)[:_MOST_TOKENS]), build)


def _any_of(tokens: Iterator[str], build: Build) -> bool:
    """Evaluate up to the closing bracket."""
    before, current, negated = False, True, False
    for token in tokens:
        if token == ")":
            break
        if token == "||":
            before, current = before or current, True
        elif token == "!":
            negated = not negated
        elif token != "&&":
            value = _any_of(tokens, build) if token == "(" else token in build or bool(_RELEASE.fullmatch(token))
            current, negated = current and value != negated, False
    return before or current


@functools.lru_cache(maxsize=1024)
def nearest_build(constraint: str) -> Build:
    if holds(constraint, DEFAULT):
        return DEFAULT
    words = dict.fromkeys(re.findall(r"[\w.]+", constraint))
    systems = [each for each in _SYSTEMS if each in words or each in ("linux", "darwin", "windows", "plan9")]
    machines = [each for each in _MACHINES if each in words or each in ("amd64", "arm64", "mips")]
    free = [each for each in words if each not in (*_SYSTEMS, *_MACHINES, "unix")][:_MOST_FREE_TAGS]
    choices = (tags for count in range(len(free) + 1) for tags in itertools.combinations(free, count))
    possible = (_build(system, machine, *tags) for tags in choices for system in systems for machine in machines)
    return next((build for build in possible if holds.__wrapped__(constraint, build)), DEFAULT)
