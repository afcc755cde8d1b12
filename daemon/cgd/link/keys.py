"""Names for the things that linking a file can depend on.

Invariant: the linker, which records a key when it reads something, and `surface`, which says what
an edit changed, spell keys only here. A key's low 32 bits are a checksum that depends on no row
id; two that collide only cause a needless relink. Its high bits are the file that it is about, so
that a file's keys about itself need not be stored.
"""

from array import array
from collections.abc import Iterable
from zlib import crc32

from cgd.facts import Facts, Scope
from cgd.semantics.values import Declared, Unit

CHECKSUM = 0xFFFFFFFF


def name(unit: Unit, scope: Scope, bound_name: str) -> int:
    return unit.id << 32 | crc32(bound_name.encode(), unit.salt ^ scope.key)


def opens(unit: Unit, scope: Scope) -> int:
    return unit.id << 32 | unit.salt ^ scope.key


def all_names(unit: Unit, scope: Scope) -> int:
    return name(unit, scope, "\0names")


def result(symbol: Declared) -> int:
    return symbol.key ^ 1


def returned(symbol: Declared) -> int:
    return symbol.key ^ 2


def call_site(unit: Unit, label: str) -> int:
    """Which of a file's names and results lead to the call with a label."""
    return unit.id << 32 | crc32(f"\0call {label}".encode(), unit.salt)


def call_labels(facts: Facts) -> list[str]:
    """Name each call by its symbol, its callee, and how many such came before, which few edits change."""
    counts: dict[tuple[int, str], int] = {}
    labels = []
    for call in facts.calls:
        kind = call.source, getattr(call.callee, "name", "")
        count = counts[kind] = counts.get(kind, 0) + 1
        labels.append(f"{facts.symbols[call.source].id} {kind[1]}({count})")
    return labels


def note(unit: Unit, key: str) -> int:
    return unit.id << 32 | crc32(f"\0note {key}".encode(), unit.salt)


def published(space: str, published_name: str) -> int:
    return crc32(f"published\0{space}\0{published_name}".encode())


def about_path(aspect: str, path: str) -> int:
    """Aspects: a file `exists`, is a `unit`, has `text`, is `named` so; a `folder` exists, has `entries`."""
    return crc32(f"{aspect}\0{path}".encode())


def pack(keys: Iterable[int], own_file: int) -> bytes:
    return array("I", [key & CHECKSUM for key in keys if key >> 32 != own_file]).tobytes()


def checksums(keys: Iterable[int]) -> frozenset[int]:
    return frozenset(key & CHECKSUM for key in keys)


def touches(packed: bytes, changed: frozenset[int]) -> bool:
    return not changed.isdisjoint(memoryview(packed).cast("I"))


def touched_among(packs: Iterable[bytes], changed: frozenset[int]) -> set[int]:
    return {key for packed in packs for key in changed.intersection(memoryview(packed).cast("I"))}
