"""Gather one file's facts.

Invariant: ids and keys come from names and nesting, never from positions, so they survive edits
elsewhere in the file. Scope 0 is the file's top level and symbol 0 is the file.
"""

from collections.abc import Iterable
from operator import attrgetter

from msgspec.structs import force_setattr

from cgd.facts import (
    END,
    NONE,
    Binding,
    Bound,
    Call,
    Defined,
    Edge,
    Either,
    Expr,
    Facts,
    Guard,
    Is,
    Literal,
    Member,
    Mention,
    Name,
    Result,
    Role,
    Scope,
    Symbol,
    scope_key,
)

_START = attrgetter("start")


def either(options: Iterable[Expr]) -> Expr:
    known = tuple(filter(None, options))
    if len(known) > 1:  # Only then is it worth hashing them.
        known = tuple(dict.fromkeys(known))
    return Either(known) if len(known) > 1 else known[0] if known else None


class Place:
    """A context in which the builder's scope, and perhaps its symbol, are others."""

    __slots__ = ("_builder", "_scope", "_symbol", "_was")

    def __init__(self, builder: "Builder", symbol: int, scope: int) -> None:
        self._builder, self._symbol, self._scope = builder, symbol, scope

    def __enter__(self) -> list[Expr]:
        builder = self._builder
        self._was = builder.scope, builder.owner, builder.source, builder.returns
        if self._scope != NONE:
            builder.scope = self._scope
        if self._symbol != NONE:
            builder.owner, builder.returns = self._symbol, []
            if not builder.symbols[self._symbol].flags & Is.HIDDEN:
                builder.source = self._symbol
        return builder.returns

    def __exit__(self, *_: object) -> None:
        builder = self._builder
        builder.scope, builder.owner, builder.source, builder.returns = self._was


class Builder:
    def __init__(self, lines: int) -> None:
        self.symbols = [Symbol("", "", "file", NONE, 1, lines, 1, members=0)]
        self.scopes = [Scope(0, NONE, {})]
        self.calls: list[Call] = []
        self.mentions: list[Mention] = []
        self.guards: list[Guard] = []
        self.notes: dict[str, str] = {}
        self.scope = 0
        """The scope in which names are looked up and bound."""
        self.owner = 0
        """The innermost symbol, hidden or not."""
        self.source = 0
        """The innermost symbol that is not hidden: the source of edges."""
        self.returns: list[Expr] = []
        """What `owner` returns."""
        self.written_names: list[Name] = []
        """The names that `finish` may simplify."""
        self._repeats: dict[str, int] = {}
        self._scopes_of: dict[int, int] = {0: 1}
        self._paths = {0: ""}

    def inside(self, symbol: int = NONE, scope: int = NONE) -> Place:
        """Enter a symbol, a scope or both. The context gives the list that gathers the symbol's `returns`."""
        return Place(self, symbol, scope)

    def new_scope(
        self,
        owner: int | None = None,
        *,
        parent: int | None = None,
        deferred: bool = False,
        hoists: bool = False,
        space: str | None = None,
    ) -> int:
        """Add a scope of a symbol, inside another scope; both are the current ones by default."""
        owner = self.owner if owner is None else owner
        ordinal = self._scopes_of[owner] = self._scopes_of.get(owner, 0) + 1
        key = scope_key(self.symbols[owner].id, ordinal)
        self.scopes.append(Scope(key, self.scope if parent is None else parent, {}, deferred, hoists, (), space))
        return len(self.scopes) - 1

    def add_symbol(self, symbol: Symbol) -> int:
        """Give a symbol its id, and its container unless it names one that it is not written in."""
        index = len(self.symbols)
        outer = self._paths[symbol.parent]
        if symbol.container is not None and not f".{outer}".endswith(f".{symbol.container}."):
            outer += f"{symbol.container}."
        elif symbol.container is None:
            around = self.symbols[symbol.parent]
            is_container = around.flags & (Is.TYPE | Is.HIDDEN) == Is.TYPE
            symbol.container = around.name if is_container else around.container
        if symbol.flags & Is.HIDDEN:
            wanted = f"{self.symbols[symbol.parent].id}<{symbol.name}>"
            self._paths[index] = outer
        else:
            wanted = outer + symbol.name
            self._paths[index] = f"{wanted}."
        count = self._repeats[wanted] = self._repeats.get(wanted, 0) + 1
        symbol.id = wanted if count == 1 else f"{wanted}~{count}"
        self.symbols.append(symbol)
        return index

    def bind(
        self,
        name: str,
        value: Expr,
        symbol: int = NONE,
        *,
        scope: int | None = None,
        traits: int = 0,
        start: int = 0,
        until: int = END,
        roles: int = Role.ANY,
    ) -> Binding:
        """Bind a name, by default throughout the current scope. `Binding` explains the rest."""
        binding = Binding(value, symbol, traits, start, until, roles)
        names = self.scopes[self.scope if scope is None else scope].names
        if name in names:
            names[name].append(binding)
        else:
            names[name] = [binding]
        return binding

    def shared(self, expression: Expr) -> Expr:
        """Return a stand-in for an expression that is used twice. Nested copies would double at each level."""
        if expression is None or isinstance(expression, Name | Result | Defined | Literal):
            return expression
        scope = self.new_scope(parent=NONE)
        self.bind("", expression, scope=scope)
        return Name("", scope, 0)

    def add_call(self, call: Call) -> int:
        """Add a call before visiting its arguments, so that a callback among them can refer to it."""
        self.calls.append(call)
        return len(self.calls) - 1

    def mention(self, target: Expr, line: int, edge: int = Edge.REFERENCES, role: int = Role.VALUE) -> None:
        """Record a use that is no call. References to plain local variables are dropped at the end."""
        if target is not None:
            self.mentions.append(Mention(target, line, self.source, edge, role))

    def finish(self, problem: str | None) -> Facts:
        for scope in self.scopes:
            for bindings in scope.names.values():
                if len(bindings) > 1:
                    bindings.sort(key=_START)
        self._simplify_names()
        mentions = [each for each in self.mentions if each.edge != Edge.REFERENCES or self._may_refer(each.target)]
        return Facts(self.symbols, self.scopes, self.calls, mentions, self.notes, self.guards, problem)

    def _simplify_names(self) -> None:
        """Start each name from the first scope that can answer, so that uses of one global become equal.

        The linker then works out each only once, and the facts are smaller.
        """
        scopes = self.scopes
        for name in self.written_names:
            text, index, deferred = name.name, name.scope, False
            scope = scopes[index]
            while text not in scope.names and not scope.opens and scope.parent != NONE:
                deferred = deferred or scope.deferred
                index = scope.parent
                scope = scopes[index]
            if index != name.scope:
                force_setattr(name, "scope", index)
                if deferred:
                    force_setattr(name, "position", END)
                elif not index and not any(map(_START, scope.names.get(text, ()))):
                    force_setattr(name, "position", 0)

    def _may_refer(self, target: Expr) -> bool:
        if type(target) is not Name:
            return type(target) is not Member or target.base is not None
        index = target.scope
        while index != NONE:
            scope = self.scopes[index]
            is_local = False
            for binding in scope.names.get(target.name, ()):
                if binding.symbol != NONE or binding.traits & Bound.ALIAS:
                    return True
                if (scope.hoists or binding.start <= target.position) and not binding.traits & Bound.NARROWING:
                    is_local = True
            if is_local or scope.opens:
                return not is_local
            index = scope.parent
        return True
