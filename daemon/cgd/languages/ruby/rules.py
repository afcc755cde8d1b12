"""How Ruby is linked.

Invariant: a method that is not found is said to lie outside the project only if all objects have
it, or if an ancestor lies outside and nothing in the project would make it up.
"""

import posixpath
import re
from collections.abc import Iterable

from msgspec.structs import replace

from cgd.facts import Call, Edge, Expr, Is, Literal, Role, Takes
from cgd.languages import language_named
from cgd.languages.nearness import nearest, nearest_published, on_load_path
from cgd.languages.ruby import lookup, names
from cgd.languages.ruby.lookup import Chain, Side
from cgd.semantics.arguments import Pairing
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
from cgd.semantics.values import (
    Class,
    Declared,
    Entries,
    External,
    Found,
    Function,
    Inherited,
    Instance,
    Module,
    Unit,
    Value,
    Values,
    union,
)

_LOAD_PATH = re.compile(r"^$|(?:^|/)(?:lib|test|spec|app/\w+)/$")
_EVERY_OBJECT = ("Object", "Kernel")
_EVERY_CLASS = ("Class", "Module", *_EVERY_OBJECT)


class RubyRules(Rules):
    constructor = "initialize"
    binds_late = True

    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        ending = specifier if specifier.endswith((".rb", ".rake")) else f"{specifier}.rb"
        if specifier.startswith("."):
            paths = [posixpath.normpath(posixpath.join(posixpath.dirname(unit.path), ending))]
        elif not (paths := nearest(on_load_path(resolver, unit, ending, _LOAD_PATH.search), unit)):
            return (External(specifier),)
        return tuple(Module(file) for file in map(resolver.unit, paths[:1]) if file)

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        if role != Role.CALLABLE:
            return ()
        found = lookup.top_level_method(resolver, unit, name) or lookup.added_to(resolver, unit, _EVERY_OBJECT, name)
        found = found or lookup.included_at_top(resolver, unit, name)
        is_standard = name in names.OBJECT_METHODS or name in names.MODULE_METHODS
        is_standard = is_standard or (name in names.RSPEC_METHODS and language_named("ruby").is_test(unit.path))
        return found or ((External(name),) if is_standard else ())

    def opened_members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        return resolver.members(value, name, role) if isinstance(value, Instance) and role == Role.CALLABLE else ()

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        receiver = value.value if isinstance(value, Inherited) else value
        if not isinstance(receiver, Class | Instance):
            return ()
        side = Side(receiver.symbol, isinstance(receiver, Class))
        if name[:1].isupper() and role != Role.CALLABLE:
            return lookup.constant_in(resolver, receiver.symbol, name)
        ancestors = _above(resolver, side) if isinstance(value, Inherited) else lookup.chain(resolver, side)
        if name.startswith("@"):
            found = union(lookup.from_all_parts(resolver, each, name) for each in ancestors if isinstance(each, Side))
            return lookup.received_by(found, receiver)
        return lookup.method(resolver, ancestors, name, receiver) or _not_inherited(resolver, receiver, ancestors, name)

    def external_member(self, resolver: Resolver, unit: Unit, value: External, name: str) -> Entries:
        if name[:1].isupper() and not value.depth:
            inner = lookup.first_constant(resolver, unit, [value.name], name)
            return inner or (External(names.joined(value.name, name)),)
        space = lookup.method_space(value.name, static=not value.depth)
        added = nearest_published(resolver, unit, space, name, Role.CALLABLE) if value.depth < 2 else ()
        return added or super().external_member(resolver, unit, value, name)

    def external_result(self, callee: External) -> Values:
        if callee.name in names.EXPECTATIONS:
            return (External(callee.name, 1),)
        made, _, method = callee.name.rpartition(".")
        # What these make is a class, or stands in for another object.
        is_instance = method == "new" and made not in ("Class", "Module", "Struct", "SimpleDelegator")
        return (External(made, 1),) if is_instance and not callee.depth else ()

    def overrides(self, resolver: Resolver, member: Declared, inherited: Declared) -> bool:
        """Left to `derived_edges`, which sees the mixins and methods of every opening."""
        return False

    def derived_edges(self, resolver: Resolver, symbol: Declared) -> Iterable[tuple[int, Declared]]:
        if not symbol.flags & Is.VIRTUAL:
            return []
        side = Side(resolver.symbol_at(symbol.unit, symbol.symbol.parent), "static" in symbol.symbol.modifiers)
        found = lookup.method(resolver, _above(resolver, side), symbol.symbol.name, Instance(side.symbol))
        return [
            (Edge.OVERRIDES, resolver.symbol_at(each.unit, each.binding.symbol))
            for each in found
            if isinstance(each, Found)
        ]

    def pair(self, function: Function, call: Call) -> Pairing:
        return super().pair(function, self._as_received(function, call) if call.keywords else call)

    def _as_received(self, function: Function, call: Call) -> Call:
        """A block is no argument, and keywords that a method does not declare arrive as one last hash."""
        keywords = tuple(each for each in call.keywords if each[0] not in (names.BLOCK, names.PAIR))
        takes_keywords = any(
            each.takes & (Takes.KEYWORD_ONLY | Takes.KEYWORDS) for each in function.symbol.symbol.parameters
        )
        if takes_keywords or not keywords:
            return replace(call, keywords=keywords)
        return replace(call, arguments=(*call.arguments, Literal("Hash")), keywords=())

    def invents_members(self, resolver: Resolver, value: Value) -> bool:
        receiver = value.value if isinstance(value, Inherited) else value
        if not isinstance(receiver, Class | Instance):
            return False
        is_mixin = isinstance(receiver, Instance) and receiver.symbol.symbol.kind == "module"
        ancestors = lookup.chain(resolver, Side(receiver.symbol, isinstance(receiver, Class)))
        return is_mixin or _makes_up_methods(resolver, ancestors)

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        if name == "operator":
            operator = operands[1]
            assert isinstance(operator, Literal)
            receivers = resolver.evaluate(unit, operands[0])
            return union(resolver.members(each, operator.text or "", Role.CALLABLE) for each in receivers)
        return resolver.remember(lookup.constant, unit, operands, name == "mixin")


def _above(resolver: Resolver, side: Side) -> Chain:
    ancestors = lookup.chain(resolver, side)
    spaces = [isinstance(each, Side) and each.space for each in ancestors]
    return ancestors[spaces.index(side.space) + 1 :] if side.space in spaces else ()


def _not_inherited(resolver: Resolver, receiver: Class | Instance, ancestors: Chain, name: str) -> Entries:
    """Return a method that none of the project's ancestors of a receiver has."""
    unit, is_class = receiver.symbol.unit, isinstance(receiver, Class)
    if is_class and name == "new":
        if lookup.full_name(receiver.symbol) in names.CORE_TYPES:
            return (External(f"{lookup.full_name(receiver.symbol)}.new"),)
        return (receiver,) if receiver.symbol.symbol.kind == "class" else ()
    if found := lookup.added_to(resolver, unit, _EVERY_CLASS if is_class else _EVERY_OBJECT, name):
        return lookup.received_by(found, receiver)
    outside = [each.name for each in ancestors if isinstance(each, External) and each.name not in names.STANDARD_MIXINS]
    if receiver.is_this and (found := lookup.top_level_method(resolver, unit, name)):
        return found
    if name in names.OBJECT_METHODS or (is_class and name in names.MODULE_METHODS):
        return (External(f"Object.{name}", 2),)
    return (External(f"{outside[0]}.{name}", 2),) if outside and not _makes_up_methods(resolver, ancestors) else ()


def _makes_up_methods(resolver: Resolver, ancestors: Chain) -> bool:
    return any(
        resolver.publisher_paths(side.space, name)
        for side in ancestors
        if isinstance(side, Side)
        for name in ("method_missing", names.DYNAMIC)
    )


RULES = RubyRules()
