"""How C is linked.

Invariant: a name means a declaration that the file can see, and an edge leads on from a prototype
to the definition that the file would be linked with.
"""

from collections.abc import Iterable

from cgd.facts import Edge, Expr, Role
from cgd.languages.c import compile_commands, includes, linkage, names
from cgd.languages.c.standard import is_standard
from cgd.languages.c.vocabulary import PROTOTYPE, TAG
from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
from cgd.semantics.values import EXTERNAL, Declared, Entries, External, Module, Unit, Values


class CRules(Rules):
    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        files = filter(None, map(resolver.unit, includes.resolve(resolver, unit.path, specifier)))
        return tuple(map(Module, files)) or ((External(specifier[1:]),) if specifier[0] == "<" else ())

    def manifest_problem(self, name: str, text: str) -> str | None:
        return compile_commands.problem(text)

    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        found = tuple(
            each for each in names.visible(resolver, unit, "", name, role) if linkage.is_for_c(resolver, each)
        )
        if found or is_standard(name):
            return found or (External(name),)
        return linkage.undeclared(resolver, unit, "", name, role) if role & (TAG | Role.CALLABLE) else ()

    def definitions(self, resolver: Resolver, unit: Unit, symbol: Declared) -> Iterable[Declared]:
        if PROTOTYPE not in symbol.symbol.modifiers or symbol.is_builtin:
            return (symbol,)
        return resolver.remember(_definitions, unit, symbol)

    def candidates(self, resolver: Resolver, unit: Unit, prototype: Declared) -> list[Declared]:
        """Return the definitions that a declaration may stand for in a file."""
        return linkage.candidates(resolver, unit, prototype, "")

    def derived_edges(self, resolver: Resolver, symbol: Declared) -> Iterable[tuple[int, Declared]]:
        """A prototype refers to its definition, so that either can be found from the other."""
        if PROTOTYPE not in symbol.symbol.modifiers:
            return ()
        found = self.definitions(resolver, symbol.unit, symbol)
        return [(Edge.REFERENCES, each) for each in found if each is not symbol]

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        """Look up the name in `(name)(x)`. A cast leads nowhere, which is as good as leaving the project."""
        found = resolver.look_up(unit, operands[0], Role.VALUE)
        return found or ((EXTERNAL,) if resolver.look_up(unit, operands[0], Role.TYPE) else ())


def _definitions(resolver: Resolver, unit: Unit, prototype: Declared) -> tuple[Declared, ...]:
    assert isinstance(unit.rules, CRules)
    found = unit.rules.candidates(resolver, unit, prototype)
    return tuple(linkage.choose(resolver, unit, prototype.unit.path, found)) if found else (prototype,)


RULES = CRules()
