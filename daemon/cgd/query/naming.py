"""What a name in a question stands for.

Invariant: a qualifier is never ignored. If `Cart.total` does not exist, `Order.total` is offered as
a near name, and is not answered in its place.
"""

import posixpath
import re
from collections.abc import Sequence

from cgd.query import paths, structure
from cgd.store.read import edges, files, symbols
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_SEPARATOR = re.compile(r"::|->|[.#/\\:]")
_AFTER_PATH = re.compile(r"::|[#:]")
_LINE = re.compile(r"L?(\d{1,9})(?:[:-]L?\d+)?")
_TRAILING_LINE = re.compile(r"(?::| L)\d+(?:-\d+)?$")
_REPEAT = re.compile(r"~\d+")
_MOST_OWNERS = 20


def lookup(snapshot: Snapshot, text: str) -> list[SymbolRow]:
    """Return the symbols that an id, a bare or qualified name, a path or `path:line` names, likeliest first."""
    found = _lookup(snapshot, text)
    if not found and (plain := _TRAILING_LINE.sub("", text.strip("`").removesuffix("()"))) != text:
        # A line that a file does not have must not turn into the whole file.
        found = [symbol for symbol in _lookup(snapshot, plain) if not symbol.is_file]
    if len(found) > 1:
        uses = edges.count_incoming(snapshot, [symbol.key for symbol in found])
        found.sort(key=lambda symbol: (symbol.is_test, -uses[symbol.key], symbol.position))
    return found


def parts_of(name: str) -> list[str]:
    return [part for part in _SEPARATOR.split(name) if part]


def last_part(name: str) -> str:
    """Return the bare name in a qualified one, or the base name of a path."""
    if "/" in name and not _AFTER_PATH.search(name):
        return posixpath.basename(name) or name
    return (parts_of(name) or [name])[-1]


def _lookup(snapshot: Snapshot, text: str) -> list[SymbolRow]:
    if whole_files := paths.files_ending(snapshot, text):
        return symbols.by_keys(snapshot, [file.key for file in whole_files])
    for mark in _AFTER_PATH.finditer(text):
        if holders := paths.files_ending(snapshot, text[: mark.start()]):
            rest = text[mark.end() :]
            return [symbol for file in holders for symbol in _in_file(symbols.in_file(snapshot, file.key), rest)]
    namesakes = symbols.named(snapshot, text)
    exact = [symbol for symbol in namesakes if symbol.name == text]
    return exact or _qualified(snapshot, text) or _modules(snapshot, parts_of(text)) or namesakes


def _in_file(candidates: list[SymbolRow], text: str) -> list[SymbolRow]:
    if exact := [symbol for symbol in candidates if symbol.local_id == text]:
        return exact
    if place := _LINE.fullmatch(text):
        line = int(place[1])
        holding = [symbol for symbol in candidates if symbol.start_line <= line <= symbol.end_line]
        # Of symbols that share one line, the outermost is the one that the line is about.
        holding.sort(key=lambda symbol: (symbol.is_file, symbol.end_line - symbol.start_line, len(symbol.local_id)))
        return holding[:1]
    parts = parts_of(text)
    return [symbol for symbol in candidates if parts and _ends_with(_local_parts(symbol), parts)]


def _qualified(snapshot: Snapshot, text: str) -> list[SymbolRow]:
    parts = parts_of(text)
    if len(parts) < 2:
        return []
    name = _REPEAT.sub("", parts[-1])
    spellings = [name, "#" + name] if text.endswith(".#" + parts[-1]) else [name]
    candidates = [
        symbol
        for spelling in spellings
        for symbol in symbols.named(snapshot, spelling, qualifier=parts[-2])
        if symbol.name == spelling and (name == parts[-1] or symbol.local_id.endswith(parts[-1]))
    ]
    parts[-1] = name
    return (
        [symbol for symbol in candidates if _ends_with(_path_parts(symbol.path) + _local_parts(symbol), parts)]
        or [symbol for symbol in candidates if _is_in_package(symbol, parts)]
        or _inherited(snapshot, parts)
    )


def _is_in_package(symbol: SymbolRow, parts: list[str]) -> bool:
    """Whether the parts name a folder above the symbol's file, as they do where a package re-exports it."""
    local = _local_parts(symbol)
    package = parts[: -len(local)] if _ends_with(parts, local) else []
    folders = symbol.path.split("/")[:-1]
    return bool(package) and any(_ends_with(folders[: end + 1], package) for end in range(len(folders)))


def _inherited(snapshot: Snapshot, parts: list[str]) -> list[SymbolRow]:
    *qualifiers, name = parts
    owners = [owner for owner in symbols.named(snapshot, parts[-2]) if owner.name == parts[-2]]
    if len(qualifiers) > 1:
        owners = [
            owner
            for owner in owners
            if _ends_with(_path_parts(owner.path) + _local_parts(owner), qualifiers)
            or _is_in_package(owner, qualifiers)
        ]
    types = sorted(filter(structure.is_type, owners), key=lambda owner: owner.is_test)[:_MOST_OWNERS]
    found = (structure.inherited(snapshot, owner, lambda member: member.name == name) for owner in types)
    return list(dict.fromkeys(member for members in found for member in members))


def _modules(snapshot: Snapshot, parts: list[str]) -> list[SymbolRow]:
    """Find files named without their extension."""
    if not parts:
        return []
    candidates = files.name_starting(snapshot, parts[-1] + ".")
    return symbols.by_keys(snapshot, [file.key for file in candidates if _ends_with(_path_parts(file.path), parts)])


def _path_parts(path: str) -> list[str]:
    return parts_of(posixpath.splitext(path)[0])


def _local_parts(symbol: SymbolRow) -> list[str]:
    return parts_of(_REPEAT.sub("", symbol.local_id))


def _ends_with(whole: Sequence[str], end: Sequence[str]) -> bool:
    return bool(end) and list(whole[-len(end) :]) == list(end)
