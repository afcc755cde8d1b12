"""The roles of modules and classes, and the effects of what is in them.

Invariant: a role comes with its evidence, and the surest evidence counts: being a test, serving a
route, a library's base or decorator, and only then a name or a folder.
"""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from cg.protocol.questions import Effect, Role
from cgd.query import structure
from cgd.query.relevance import ranking
from cgd.store.read import effects, files, routes, symbols
from cgd.store.read.effects import EffectRow, RoleRow
from cgd.store.read.rows import SymbolRow
from cgd.store.snapshot import Snapshot

_WORDS = {
    "controller": "controller controllers",
    "service": "service services",
    "repository": "repository repositories dao",
    "model": "entity entities models",
    "middleware": "middleware middlewares guard guards interceptor interceptors",
    "job": "job jobs",
    "view": "component components templates",
    "configuration": "config configuration settings initializers",
}
_BY_WORD = {word: role for role, words in _WORDS.items() for word in words.split()}
_LAST_WORD = re.compile(r"[A-Z]?[a-z]+$")
_MARKUP = (".vue", ".svelte", ".liquid")
_VAGUE = "service"
"""The decorator that makes a class injectable says little, so a more telling name comes first."""


class Roles:
    """The roles that one answer shows."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._marked: dict[int, list[RoleRow]] = {}

    def of(self, symbol: SymbolRow) -> Role | None:
        """Return the role of a class or module, or else that of the one that a symbol is written in."""
        if symbol.is_test:
            return Role(name="test", evidence="is among the tests")
        if symbol.is_file:
            return self._of_file(symbol)
        if own := self._own(symbol):
            return own
        return self.of(symbols.by_keys(self._snapshot, [symbol.parent or symbol.file_key])[0])

    def tally(self, file_keys: Iterable[int]) -> dict[str, int]:
        """Count files by role."""
        marked: dict[int, list[RoleRow]] = {key: [] for key in file_keys}
        for row in effects.roles_in(self._snapshot, marked):
            marked[row.symbol.file_key].append(row)
        self._marked |= marked
        found = map(self.of, symbols.by_keys(self._snapshot, marked))
        return dict(Counter(role.name for role in found if role).most_common())

    @cached_property
    def _routed(self) -> dict[str, Role]:
        """By the id of each handler and middleware, and of the class and the file that it is in."""
        found: dict[str, Role] = {}
        rows = routes.outside_tests(self._snapshot)
        for row in rows:
            is_page = row.framework == "react-router" or (row.handler or "").partition("#")[0].endswith(_MARKUP)
            role = Role(name="view" if is_page else "controller", evidence=f"handles {row.method} {row.path}")
            for holder in _holders(row.handler or row.source) if row.handler or row.inline else ():
                found.setdefault(holder, role)
        for row in rows:
            for each in filter(lambda name: "#" in name, row.middleware):
                found.setdefault(each, Role(name="middleware", evidence=f"runs before {row.method} {row.path}"))
        return found

    def _marked_in(self, symbol: SymbolRow) -> list[RoleRow]:
        if symbol.file_key not in self._marked:
            self._marked[symbol.file_key] = effects.roles_in(self._snapshot, [symbol.file_key])
        return self._marked[symbol.file_key]

    def _own(self, symbol: SymbolRow) -> Role | None:
        marked = next((each for each in self._marked_in(symbol) if each.symbol == symbol), None)
        if marked and marked.role != _VAGUE:
            return Role(name=marked.role, evidence=marked.evidence)
        if routed := self._routed.get(symbol.id):
            return routed
        word = _LAST_WORD.search(symbol.name) if structure.is_type(symbol) else None
        named = _BY_WORD.get(word[0].lower()) if word else None
        if word and named and not (marked and marked.role == named):
            return Role(name=named, evidence=f"its name ends in {word[0]}")
        return Role(name=marked.role, evidence=marked.evidence) if marked else None

    def _of_file(self, file: SymbolRow) -> Role | None:
        if routed := self._routed.get(file.path):
            return routed
        for marked in self._marked_in(file):
            if marked.symbol.is_file:
                return Role(name=marked.role, evidence=marked.evidence)
            if role := self._own(marked.symbol):
                return Role(name=role.name, evidence=f"{marked.symbol.name}: {role.evidence}")
        return _by_path(file.path)


def _holders(symbol_id: str) -> list[str]:
    path, _, local = symbol_id.partition("#")
    return [symbol_id, path, *([f"{path}#{local.rpartition('.')[0]}"] if "." in local else [])]


def _by_path(path: str) -> Role | None:
    if path.endswith(_MARKUP):
        return Role(name="view", evidence="is a component or template")
    folder, name = posixpath.split(path)
    word = _LAST_WORD.search(posixpath.splitext(name)[0])
    if word and (role := _BY_WORD.get(word[0].lower())):
        return Role(name=role, evidence=f"its file's name ends in {word[0]}")
    for part in reversed(folder.split("/")[-2:]):
        if role := _BY_WORD.get(part.lower()):
            return Role(name=role, evidence=f"lies in {part}/")
    return None


def census(snapshot: Snapshot) -> tuple[dict[str, int], dict[str, int]]:
    """Count the project's files by role, and its effects by kind and action."""
    return Roles(snapshot).tally(file.key for file in files.path_starting(snapshot, "")), effects.tally(snapshot)


def as_effect(row: EffectRow) -> Effect:
    return Effect(
        kind=row.kind,
        action=row.action,
        model=row.model,
        model_id=row.model_id,
        call=row.name,
        source=row.source.id,
        file=row.source.path,
        line=row.line,
    )


def distinct(rows: Iterable[EffectRow]) -> list[Effect]:
    """Return the first effect of each kind, action and model."""
    first: dict[object, EffectRow] = {}
    for row in rows:
        first.setdefault((row.kind, row.action, row.model, row.model_id), row)
    return list(map(as_effect, first.values()))


def effects_within(snapshot: Snapshot, symbol: SymbolRow) -> list[Effect]:
    """Return the distinct effects of the calls that are written in a symbol."""
    rows = effects.in_files(snapshot, [symbol.file_key])
    return distinct(row for row in rows if symbol.is_file or symbol.start_line <= row.line <= symbol.end_line)


def uses_of(snapshot: Snapshot, model: SymbolRow) -> list[EffectRow]:
    """Return the effects on a model outside tests, one for each symbol and action."""
    rows = effects.on_model(snapshot, model.id) if not ranking.is_runnable(model) else []
    return list({(row.source, row.action): row for row in rows if not row.source.is_test}.values())
