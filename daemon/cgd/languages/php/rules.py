"""How PHP is linked.

Invariant: a class, function or constant that the project does not declare is outside it, since an
autoloader may find it anywhere. A member that only `__call` or `__get` could supply stays open.
"""

import posixpath
from collections.abc import Callable, Iterable, Sequence

from cgd.facts import Apply, Expr, Is, Member, Role, SpaceOf, space_name
from cgd.languages.php.names import ELEMENT, MAGIC, key_of
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
from cgd.semantics.values import (
    Class,
    Entries,
    External,
    Found,
    Inherited,
    Instance,
    Module,
    Space,
    Unit,
    Value,
    Values,
    all_external,
    union,
)

Operands = tuple[Expr, ...]


class PhpRules(Rules):
    constructor = "__construct"
    call_operator = "__invoke"
    binds_late = True
    drops_extra_arguments = True

    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        included = resolver.unit(posixpath.normpath(posixpath.join(posixpath.dirname(unit.path), specifier)))
        return (Module(included),) if included else (External(specifier),)

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        """Only variables are looked up by scope, and none is built in."""
        return ()

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        if isinstance(value, Inherited):
            return _parent_members(resolver, value.value, name, role)
        found = resolver.declared_members(value, name, role)
        if role == Role.CALLABLE and isinstance(value, Class | Instance) and all_external(found):
            for ancestor in resolver.ancestry(value.symbol):
                for spelling in resolver.member_names(ancestor.symbol) if isinstance(ancestor, Instance) else ():
                    if spelling != name and spelling.lower() == name.lower():
                        return resolver.declared_members(value, spelling, role) or found
            if not all_external(magic := resolver.declared_members(value, name, MAGIC)):
                return magic
        return found

    def linearize(self, ancestries: Sequence[Values]) -> Values:
        """A class's method wins over an interface's."""
        return tuple(sorted(super().linearize(ancestries), key=lambda each: _kind(each) == "interface"))

    def invents_members(self, resolver: Resolver, value: Value) -> bool:
        """A trait may use the members of any class that uses it."""
        magic = (resolver.members(value, name, Role.CALLABLE) for name in ("__call", "__callStatic", "__get"))
        return _kind(value) == "trait" or any(magic)

    def imported_files(self, resolver: Resolver, value: Value) -> Iterable[Unit]:
        return [value.unit] if isinstance(value, Module) and value.unit.path else []

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: Operands, role: int) -> Entries:
        if name == "global":
            return resolver.remember(_global, unit, operands, role)
        return _OPERATIONS[name](resolver, unit, operands)


def _kind(value: Value) -> str:
    return value.symbol.symbol.kind if isinstance(value, Class | Instance) else ""


def _parent_members(resolver: Resolver, own: Class | Instance, name: str, role: int) -> Entries:
    """`parent::` passes over the class's own traits, and keeps the receiver for `static`."""
    bases = [each for each in resolver.bases(own.symbol) if _kind(each) not in ("trait", "interface")]
    parents = resolver.substitute(
        tuple(sorted(bases, key=lambda each: not _kind(each))[:1]), resolver.variables_of(own)
    )
    return tuple(
        Found(each.unit, each.binding, own, each.variables) if isinstance(each, Found) else each
        for parent in parents
        for each in resolver.members(parent, name, role)
    )


def _global(resolver: Resolver, unit: Unit, candidates: Operands, role: int) -> Entries:
    """Return the first of a name's qualified forms that is declared."""
    forms = [
        (each.base.space, each.name)
        for each in candidates
        if isinstance(each, Member) and isinstance(each.base, SpaceOf)
    ]
    for space, name in forms if unit.path else ():
        declared = Space(space_name(unit.family, space, unit.path), unit.rules)
        if found := resolver.members(declared, key_of(name, role), role):
            return _nearest(unit.path, [each for each in found if isinstance(each, Found)])
    space, name = forms[-1]
    return (() if space else resolver.builtin(unit, key_of(name, role), role)) or (External(name),)


def _nearest(path: str, namesakes: list[Found]) -> Entries:
    """Of several declarations, a file means its own, or the one that is nearest by folder. A tie stays open."""
    shared = [len(posixpath.commonpath((path, each.unit.path))) for each in namesakes]
    nearest = [each for each, length in zip(namesakes, shared, strict=True) if length == max(shared)]
    return tuple(nearest[:1]) if len({each.unit for each in nearest}) == 1 else ()


def _file_of(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    (imported,) = operands
    found = resolver.look_up(unit, getattr(imported, "expression", None), getattr(imported, "role", Role.TYPE))
    return tuple(Module(each.unit) for each in found if isinstance(each, Found))


def _annotation(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """An attribute runs no code where it stands, so even the project's own counts as outside."""
    named = resolver.evaluate(unit, operands[0])
    return tuple(External(each.symbol.symbol.name) if isinstance(each, Class) else each for each in named)


def _entry(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """`key => value`."""
    return resolver.evaluate(unit, operands[-1])


def _first_known(resolver: Resolver, unit: Unit, options: Iterable[Expr]) -> Values:
    """An outside class answers for any member, which says nothing here."""
    for option in options:
        values = resolver.evaluate(unit, option)
        if found := tuple(each for each in values if not _is_vague(each)):
            return found
    return ()


def _is_vague(value: Value) -> bool:
    if isinstance(value, Instance):
        return value.symbol.is_builtin and bool(value.symbol.flags & Is.TYPE_VARIABLE)
    return isinstance(value, External) and value.depth > 1


def _element(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """What `foreach` gives."""
    (iterable,) = operands
    inner = Member(Apply(Member(iterable, "getIterator")), ELEMENT)
    return _first_known(resolver, unit, (Member(iterable, ELEMENT), inner, Apply(Member(iterable, "current"))))


def _offset(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """What `$array[$key]` gives."""
    return _first_known(resolver, unit, (Member(operands[0], ELEMENT), Apply(Member(operands[0], "offsetGet"))))


def _narrowed(resolver: Resolver, unit: Unit, operands: Operands) -> Entries:
    """What a value is once it is known to be an instance of a class too."""
    before, tested = (resolver.evaluate(unit, each) for each in operands[:2])
    classes = [each.symbol for each in tested if isinstance(each, Instance)]
    if heirs := union(tuple(each for each in before if resolver.as_ancestor(each, one)) for one in classes):
        return heirs
    is_mixed = len(before) == 1 and isinstance(before[0], Instance) and "interface" in map(_kind, (*before, *tested))
    return resolver.evaluate(unit, operands[2]) if is_mixed else tested


_OPERATIONS: dict[str, Callable[[Resolver, Unit, Operands], Entries]] = {
    "file of": _file_of,
    "annotation": _annotation,
    "entry": _entry,
    "element": _element,
    "offset": _offset,
    "narrowed": _narrowed,
}

RULES = PhpRules()
