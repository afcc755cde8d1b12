"""All files' declarations, to routes with their full paths.

Invariant: the routes are a pure function of the plans in the order of their paths. A router is not
entered from inside itself, and one that is reached in too many ways gets an unknown prefix once,
so the work is bounded and no endpoint is lost.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from cgd.frameworks.declarations import (
    ANY,
    EVERY_ROOT,
    Action,
    Declaration,
    Endpoint,
    Filter,
    Mount,
    Plan,
    Prefix,
    Router,
    Setting,
    Use,
)
from cgd.frameworks.framework import Framework, all_frameworks
from cgd.frameworks.patterns import UNKNOWN, closeness, public

_MOST_VISITS = 200
_plans = msgspec.msgpack.Decoder(Plan)


class Route(NamedTuple):
    method: str
    path: str
    pattern: str
    handler: str | None
    middleware: tuple[str, ...]
    framework: str
    source: str
    file: int
    place: int
    """Among the endpoints of its file."""
    is_test: bool


class _Placed(NamedTuple):
    declaration: Declaration
    file: int
    place: int
    is_test: bool


class _Context(NamedTuple):
    prefix: str
    is_test: bool
    uses: tuple[Use, ...] = ()
    """With full paths."""
    settings: tuple[tuple[str, tuple[str, ...]], ...] = ()


def assemble(plans: Iterable[tuple[int, bool, bytes]]) -> list[Route]:
    """Take each file's id, whether it is a test, and its plan."""
    declared: dict[str, list[_Placed]] = defaultdict(list)
    for file, is_test, encoded in plans:
        places = itertools.count()
        for name, declarations in _plans.decode(encoded).items():
            declared[name] += [
                _Placed(each, file, next(places) if isinstance(each, Endpoint) else -1, bool(is_test))
                for each in declarations
            ]
    return [route for name in sorted(declared) for route in _Assembly(all_frameworks()[name], declared[name]).run()]


class _Assembly:
    def __init__(self, framework: Framework, declared: list[_Placed]) -> None:
        self._framework = framework
        self._on: dict[str, list[_Placed]] = defaultdict(list)
        self._routers: dict[str, tuple[bool, bool]] = {}
        """Whether each is a root, and whether it is a test's."""
        for each in declared:
            declaration = each.declaration
            self._on[declaration.router].append(each)
            if isinstance(declaration, Router):
                is_root, is_test = self._routers.get(declaration.router, (False, True))
                self._routers[declaration.router] = is_root or declaration.is_root, is_test and each.is_test
        shared = [each for each in self._on.pop(EVERY_ROOT, ()) if not each.is_test]
        for key, (is_root, _) in self._routers.items():
            self._on[key] += shared if is_root else []
        self._seen: set[tuple[str, _Context, bool]] = set()
        self._visits: Counter[str] = Counter()
        self._inside: set[str] = set()
        self._served: set[str] = set()
        """The routers that were reached other than from a test."""
        self._routes: dict[tuple[str, str, int, int], Route] = {}

    def run(self) -> list[Route]:
        mounted = self._mounted()
        # Those that are mounted come last: they are still unvisited only if they mount each other.
        for key in sorted(self._routers, key=lambda key: (key in mounted, not self._routers[key][0])):
            is_root, is_test = self._routers[key]
            if key not in (self._visits if is_test else self._served):
                self._enter(key, _Context("" if is_root else f"/{UNKNOWN}/", is_test))
        return list(self._routes.values())

    def _mounted(self) -> set[str]:
        found: set[str] = set()
        waiting = list(self._routers)
        while waiting:
            for each in self._on.get(waiting.pop(), ()):
                if isinstance(mount := each.declaration, Mount) and mount.child not in found:
                    found.add(mount.child)
                    waiting.append(mount.child)
        return found

    def _enter(self, key: str, context: _Context, *, has_prefix: bool = False) -> None:
        if self._visits[key] >= _MOST_VISITS:
            context = _Context(f"/{UNKNOWN}/", context.is_test)
        if key in self._inside or (key, context, has_prefix) in self._seen:
            return
        self._seen.add((key, context, has_prefix))
        self._visits[key] += 1
        if not context.is_test:
            self._served.add(key)
        declarations = [each.declaration for each in self._on.get(key, ())]
        settings = context.settings + tuple((d.name, d.values) for d in declarations if isinstance(d, Setting))
        prefixes = [each.path for each in declarations if isinstance(each, Prefix) and not has_prefix]
        self._inside.add(key)
        for prefix in prefixes or [""]:
            joined = self._framework.join(context.prefix, prefix)
            self._serve(self._on.get(key, []), _Context(joined, context.is_test, context.uses, settings))
        self._inside.discard(key)

    def _serve(self, declared: list[_Placed], context: _Context) -> None:
        join = self._framework.join
        uses: list[tuple[int, _Placed, Use]] = []
        for rank, each in enumerate(declared):
            for use in self._uses(each, context.is_test, set(self._inside)):
                placed = rank, each, msgspec.structs.replace(use, path=use.path and join(context.prefix, use.path))
                uses.insert(0 if use.wraps else len(uses), placed)
        for rank, each in enumerate(declared):
            declaration = each.declaration
            if not isinstance(declaration, Mount | Endpoint):
                continue
            earlier = [
                use
                for at, placed, use in uses
                if at != rank and (not use.is_ordered or not _are_in_order(placed, each) or (at < rank) != use.wraps)
            ]
            own = [Use("", declaration.middleware)] if declaration.middleware else []
            path, is_test = join(context.prefix, declaration.path), context.is_test or each.is_test
            inner = _Context(path, is_test, (*context.uses, *earlier, *own), context.settings)
            if isinstance(declaration, Mount):
                self._enter(declaration.child, inner, has_prefix=declaration.replaces_prefix)
            else:
                self._add(declaration, each, inner)

    def _uses(self, placed: _Placed, is_test: bool, seen: set[str]) -> list[Use]:
        """Return the middleware that a declaration adds to its router."""
        declaration = placed.declaration
        if placed.is_test and not is_test:
            return []
        if isinstance(declaration, Mount) and declaration.is_same and declaration.child not in seen:
            seen.add(declaration.child)
            return [use for each in self._on.get(declaration.child, ()) for use in self._uses(each, is_test, seen)]
        return [declaration] if isinstance(declaration, Use) else []

    def _filters(self, action: Action) -> tuple[str, ...]:
        chain: list[Filter] = []
        for placed in (each for key in action.controllers for each in self._on.get(key, ())):
            if isinstance(new := placed.declaration, Filter):
                applies = action.name not in new.excepted and (new.only is None or action.name in new.only)
                if applies:
                    chain = [each for each in chain if each.name != new.name]
                if applies and not new.skips:
                    chain.insert(0 if new.is_first else len(chain), new)
        return tuple(each.label or each.name for each in chain)

    def _add(self, endpoint: Endpoint, placed: _Placed, context: _Context) -> None:
        method, name = endpoint.method, self._framework.name
        filters = [Use("", self._filters(endpoint.action))] if endpoint.action else []
        middleware = tuple(_middleware(method, context.prefix, self._framework.order([*context.uses, *filters])))
        for path in self._framework.finish(method, context.prefix, dict(context.settings)):
            pattern = "/" + path.lstrip("/")
            identity = method, pattern, placed.file, placed.place
            if identity not in self._routes or self._routes[identity].is_test > context.is_test:
                place = endpoint.source, placed.file, placed.place, context.is_test
                self._routes[identity] = Route(
                    method, public(pattern), pattern, endpoint.handler, middleware, name, *place
                )


def _are_in_order(first: _Placed, second: _Placed) -> bool:
    """Whether two declarations run in the order that they are written in."""
    sources = {getattr(each.declaration, "source", "") for each in (first, second)}
    return first.file == second.file and len(sources - {""}) < 2


def _middleware(method: str, path: str, uses: list[Use]) -> Iterator[str]:
    for use in uses:
        covered = use.path if use.is_exact else f"{use.path.rstrip('/')}/{{rest*}}"
        if use.method in (ANY, method) and (not use.path or closeness(covered, path)):
            yield from use.middleware
