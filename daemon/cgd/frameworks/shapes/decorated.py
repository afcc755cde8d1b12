"""Decorators, annotations and attributes, by what they are imported as."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from cgd.facts import Call, Expr, Is, Literal, Result
from cgd.frameworks.reader import Reader, callee_name
from cgd.frameworks.shapes.routers import looks_like_router
from cgd.frameworks.things import Made, Outside
from cgd.semantics.values import Declared, Instance


class Decorator(NamedTuple):
    name: str
    """In full, if it is a library's; otherwise ""."""
    made: Made | None
    """Its call, unless it is bare."""
    written: Expr

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2]


def decorators(reader: Reader, symbol: Declared) -> list[Decorator]:
    """Return a symbol's decorators, outermost first."""
    found = []
    for written in symbol.symbol.decorators:
        if isinstance(written, Result):
            made = reader.made(symbol.unit, written.call)
            found.append(Decorator(made.maker, made, written))
        else:
            things = reader.trace(symbol.unit, written, enters_functions=False)
            found.append(
                Decorator(next((each.name for each in things if isinstance(each, Outside)), ""), None, written)
            )
    return found


def decorated_classes(reader: Reader) -> Iterator[tuple[Declared, list[Decorator]]]:
    for index, symbol in enumerate(reader.unit.facts.symbols):
        if symbol.decorators and symbol.flags & Is.TYPE:
            yield reader.unit.declared(index), decorators(reader, reader.unit.declared(index))


def decorated_methods(reader: Reader, owner: Declared) -> Iterator[tuple[Declared, list[Decorator]]]:
    """Yield a class's decorated members, inherited ones too, by name."""
    reader.linker.memo.begin_question()
    ancestors = [each.symbol for each in reader.linker.ancestry(owner) if isinstance(each, Instance)]
    for name in sorted({name for each in ancestors for name in reader.linker.member_names(each)}):
        method = reader.member_handler(Instance(owner), name).symbol
        if method and method.symbol.decorators and method.symbol.name == name:
            yield method, decorators(reader, method)


def inner_decorators(reader: Reader, function: Declared, route: Made, routing: Collection[str]) -> tuple[str, ...]:
    """Name the decorators under a route's own, which wrap the handler, bar those that declare further routes."""
    written = function.symbol.decorators
    inner = written[written.index(Result(route.index)) + 1 :]
    calls = function.unit.facts.calls
    wrapping = [each for each in inner if not (isinstance(each, Result) and callee_name(calls[each.call]) in routing)]
    return tuple(reader.label(function.unit, each) for each in wrapping)


def is_decorator_or_on_router(reader: Reader, call: Call) -> bool:
    """Whether a call such as `x.get(...)` is worth following, as a dictionary's is not."""
    if call in reader.decorating:
        return True
    first = call.arguments[0] if call.arguments else None
    is_path = isinstance(first, Literal) and (first.text or "").startswith("/")
    return is_path and looks_like_router(getattr(call.callee, "base", None))
