"""Annotations and attributes on classes whose methods may be overloaded, inherited or declared by an interface.

Invariant: a library's annotation is known by its last name, since a star import hides where it is
from. One that the project declares stands for the annotations on that declaration.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cgd.facts import Call, Expr, Intrinsic, Is, Result, Role
from cgd.frameworks.plain import type_name
from cgd.frameworks.reader import Reader
from cgd.semantics.values import Class, Declared, Function, Instance, Unit

_BARE = Call(None, 0, 0)
_DEEPEST = 3


class Annotation(NamedTuple):
    name: str
    unit: Unit
    call: Call

    def given(self, *keywords: str) -> list[Expr]:
        """Return the arguments that have no keyword, or else the one that has one of these."""
        return list(self.call.arguments) or [value for name, value in self.call.keywords if name in keywords]


class Method(NamedTuple):
    symbol: Declared
    annotations: list[Annotation]
    """Its own, then those of the methods that it overrides."""
    at: Declared
    """Itself if it is in the file being read, and else the class that inherits it."""


def annotations(reader: Reader, symbol: Declared, depth: int = 0) -> list[Annotation]:
    found = []
    for written in symbol.symbol.decorators:
        call = symbol.unit.facts.calls[written.call] if isinstance(written, Result) else _BARE
        named = call.callee.operands[0] if isinstance(call.callee, Intrinsic) else written
        reader.linker.memo.begin_question()
        own = [each for each in reader.linker.evaluate(symbol.unit, named, Role.TYPE) if _is_annotation(each)]
        if not own:
            found.append(Annotation(type_name(named).removesuffix("Attribute"), symbol.unit, call))
        elif depth < _DEEPEST and isinstance(own[0], Class):
            found += annotations(reader, own[0].symbol, depth + 1)
    return found


def _is_annotation(value: object) -> bool:
    """A class may share its name with an attribute, as `Route` does with `RouteAttribute`."""
    return (
        isinstance(value, Class)
        and not value.symbol.is_builtin
        and bool(value.symbol.flags & Is.INTERFACE or "annotation" in value.symbol.symbol.modifiers)
    )


def concrete_classes(unit: Unit) -> Iterator[Declared]:
    for index, symbol in enumerate(unit.facts.symbols):
        if symbol.flags & (Is.TYPE | Is.HIDDEN | Is.INTERFACE) == Is.TYPE and "abstract" not in symbol.modifiers:
            yield unit.declared(index)


def lineage(reader: Reader, owner: Declared) -> list[Declared]:
    """Return a class and its ancestors in the project, nearest first."""
    reader.linker.memo.begin_question()
    found = [each.symbol for each in reader.linker.ancestry(owner) if isinstance(each, Instance)]
    return [each for each in found if not each.is_builtin]


def methods(reader: Reader, owner: Declared) -> list[Method]:
    """Return the methods that a class declares or inherits. Each part of a partial class answers for its own."""
    linker, found = reader.linker, list[Method]()
    for ancestor in lineage(reader, owner):
        if ancestor is not owner and ancestor.symbol.modifiers[:1] == owner.symbol.modifiers[:1]:
            continue
        nearer = list(found)
        for name in linker.member_names(ancestor):
            linker.memo.begin_question()
            for each in linker.values_of(linker.own_members(ancestor, name, Role.CALLABLE), Role.CALLABLE):
                if isinstance(each, Function) and each.symbol.symbol.kind == "method":
                    own = annotations(reader, each.symbol)
                    heirs = [x for x in nearer if _overrides(reader, x.symbol, each.symbol)]
                    if heirs:
                        heirs[0].annotations.extend(own)
                    else:
                        found.append(
                            Method(each.symbol, own, each.symbol if each.symbol.unit is reader.unit else owner)
                        )
    return sorted(found, key=lambda each: (each.at.symbol.name_line, each.symbol.symbol.id))


def _overrides(reader: Reader, method: Declared, inherited: Declared) -> bool:
    is_namesake = method.symbol.name == inherited.symbol.name
    return is_namesake and method.unit.rules.overrides(reader.linker, method, inherited)
