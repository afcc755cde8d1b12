"""One file, as a framework's rules see it.

Invariant: only the lines of the file being read are kept, since other files' lines are no part of
their surface. So each file declares what is written in it, and refers to the rest by key.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, partial

from msgspec.structs import replace

from cgd.facts import NONE, Call, Expr, Is, Member, Name, Result, Role
from cgd.frameworks import handlers
from cgd.frameworks.declarations import ANY, Action, Declaration, Endpoint, Lines, Mount, Use
from cgd.frameworks.handlers import Handler
from cgd.frameworks.patterns import UNKNOWN, spelt
from cgd.frameworks.plain import receiver_of
from cgd.frameworks.things import Listed, Made, Outside, Passed, Text, Things
from cgd.frameworks.tracing import Tracer, iterated
from cgd.link import keys
from cgd.link.edges import spelt_name
from cgd.link.evaluate import Evaluator
from cgd.semantics.values import Class, Declared, Entries, External, Instance, Module, Unit, Value, public_id

_DEEPEST_LIST = 4


def callee_name(call: Call) -> str:
    callee = call.callee
    if type(callee) is Member or type(callee) is Name:
        return callee.name
    return spelt_name(callee) or ""


def argument(call: Call, place: int | None, keyword: str = "") -> Expr:
    if place is not None and place < len(call.arguments):
        return call.arguments[place]
    return next((value for name, value in call.keywords if name == keyword), None)


def is_given(call: Call, keyword: str) -> bool:
    return any(name == keyword for name, _ in call.keywords)


class Reader(Tracer):
    def __init__(self, linker: Evaluator, unit: Unit, *, imports_framework: bool) -> None:
        super().__init__(linker, unit)
        self.unit = unit
        self.imports_framework = imports_framework
        self.declared: dict[Declaration, Lines | None] = {}
        self.source = ""
        """The `source` of the mounts and middleware that are declared next."""
        self._labels: dict[Unit, list[str]] = {}

    # Declaring.

    def declare(self, declaration: Declaration) -> None:
        if self.source and isinstance(declaration, Mount | Use):
            declaration = replace(declaration, source=self.source)
        self.declared.setdefault(declaration)

    def endpoint(
        self,
        router: str,
        methods: Iterable[str],
        path: str,
        handler: Handler,
        at: Call | Declared,
        middleware: Iterable[str] = (),
        action: Action | None = None,
    ) -> None:
        """Declare an endpoint for each method, at a call or symbol of this file."""
        line, source = (at.line, at.source) if isinstance(at, Call) else (at.symbol.name_line, at.index)
        while self.unit.facts.symbols[source].flags & Is.HIDDEN:
            source = self.unit.facts.symbols[source].parent
        inline = (
            handler.symbol.symbol if handler.symbol and not handler.id and handler.symbol.unit is self.unit else None
        )
        lines = (line, inline.start_line, inline.end_line) if inline else (line, 0, 0)
        chain, source_id = (*middleware, *handler.wrappers), public_id(self.unit.declared(source))
        for method in methods:
            self.declared.setdefault(
                Endpoint(router, method.upper(), path, handler.id, chain, source_id, action), lines
            )

    def key(self, thing: Made | Passed | Declared) -> str:
        """Return the key of the router that a call makes, a parameter takes or a symbol is."""
        if isinstance(thing, Declared):
            return public_id(thing)
        if isinstance(thing, Passed):
            return f"{public_id(thing.function)} {thing.index}"
        if thing.unit not in self._labels:
            self._labels[thing.unit] = keys.call_labels(thing.unit.facts)
        label = self._labels[thing.unit][thing.index]
        self.linker.memo.used.append(keys.call_site(thing.unit, label))
        return f"{thing.unit.path}#{label}"

    # The file's calls.

    def each_call(self, wanted: Callable[[Call], object], read: Callable[[Made], object]) -> None:
        """Read the wanted calls in order, each once for every case of it."""
        for index, call in enumerate(self.unit.facts.calls):
            if wanted(call):
                self.for_each_case(partial(self._read_call, index, read))

    def _read_call(self, index: int, read: Callable[[Made], object]) -> None:
        read(self.made(self.unit, index))

    def made(self, unit: Unit, index: int) -> Made:
        return Made(unit, index, self.trace(unit, unit.facts.calls[index].callee))

    def local_names(self, names: Collection[str]) -> set[str]:
        """Return some names, with those that the file imports them as."""
        renamed = {
            local
            for local, bindings in self.unit.facts.scopes[0].names.items()
            if getattr(bindings[0].value, "name", None) in names
        }
        return renamed.union(names)

    @cached_property
    def _next_calls(self) -> dict[int, int]:
        receivers = (receiver_of(self.unit.facts, call) for call in self.unit.facts.calls)
        return {each.call: index for index, each in enumerate(receivers) if isinstance(each, Result)}

    def calls_after(self, index: int) -> list[Call]:
        """Return the calls that are chained to one of this file's, as in `first().second().third()`."""
        found = []
        while (index := self._next_calls.get(index, NONE)) != NONE:
            found.append(self.unit.facts.calls[index])
        return found

    @cached_property
    def decorated(self) -> dict[int, Declared]:
        """The symbol that each call decorates, by the call's index."""
        return {
            decorator.call: self.unit.declared(index)
            for index, symbol in enumerate(self.unit.facts.symbols)
            for decorator in symbol.decorators
            if isinstance(decorator, Result)
        }

    @cached_property
    def decorating(self) -> set[Call]:
        return {self.unit.facts.calls[index] for index in self.decorated}

    @cached_property
    def calls_in(self) -> dict[int, list[tuple[int, Call]]]:
        """Each symbol's calls, with their indexes."""
        found: dict[int, list[tuple[int, Call]]] = {}
        for index, call in enumerate(self.unit.facts.calls):
            found.setdefault(call.source, []).append((index, call))
        return found

    # Values.

    def given(self, made: Made, place: int | None, keyword: str = "") -> Things:
        """Return what a call's argument holds."""
        return self.trace(made.unit, argument(made.call, place, keyword))

    def path(self, made: Made, place: int | None, keyword: str = "") -> str:
        """Return an argument's text: "" if it is not given, and unknown if it cannot be worked out."""
        if not is_given(made.call, keyword) and (place is None or place >= len(made.call.arguments)):
            return ""
        return self.known(self.given(made, place, keyword))

    def known(self, things: Things) -> str:
        return UNKNOWN if (text := self.text(things)) is None else text

    def texts(self, things: Things) -> list[str]:
        """Return a text, or the texts in a list."""
        return [each.value for each in self.items(things) if isinstance(each, Text)]

    def methods(self, made: Made, keyword: str) -> list[str]:
        """Return the HTTP methods that a call lists. If they cannot be worked out, it may serve any."""
        return self.texts(self.given(made, None, keyword)) or [ANY] * is_given(made.call, keyword)

    def paths(self, things: Things) -> list[str]:
        """Return the patterns of a path, or of a list of them."""
        text = self.text(things)
        return [spelt(each) for each in ([text] if text is not None else self.texts(things) or [UNKNOWN])]

    def entries(self, owner: Value, name: str) -> Entries:
        self.linker.memo.begin_question()
        return self.linker.members(owner, name, Role.VALUE | Role.CALLABLE)

    def has(self, things: Things, name: str) -> bool:
        """Whether a record, class or module has a member, whatever is known of its value."""
        owners = [each for each in things if isinstance(each, Instance | Class | Module)]
        return any(not isinstance(entry, External) for owner in owners for entry in self.entries(owner, name))

    def ancestors(self, symbol: Declared) -> list[str]:
        """Return the names of a class's ancestors in libraries."""
        self.linker.memo.begin_question()
        return [each.name for each in self.linker.ancestry(symbol) if isinstance(each, External)]

    def makers(self, made: Made) -> list[str]:
        """Return the library's function or class that a call is of, be it through a subclass."""
        inherited = [name for each in made.callees if isinstance(each, Class) for name in self.ancestors(each.symbol)]
        return [each.name for each in made.callees if isinstance(each, Outside)] + inherited

    # Handlers and middleware.

    def handler(self, unit: Unit, expression: Expr) -> Handler:
        self.linker.memo.begin_question()
        return handlers.handler_of(self.linker, unit, expression)

    def member_handler(self, owner: Value, name: str) -> Handler:
        return handlers.handler_among(self.linker, self.entries(owner, name))

    def label(self, unit: Unit, expression: Expr) -> str:
        self.linker.memo.begin_question()
        return handlers.label_of(self.linker, unit, expression)

    def labels(self, unit: Unit, expressions: Iterable[Expr]) -> tuple[str, ...]:
        return tuple(self.label(*each) for each in self.flattened(unit, expressions))

    def member_labels(self, owner: Value, name: str) -> tuple[str, ...]:
        """Name the middleware that a member lists."""
        lists = [each for each in self.member((owner,), name) if isinstance(each, Listed)]
        return tuple(self.label(*item) for each in lists for item in each.items)

    def flattened(self, unit: Unit, expressions: Iterable[Expr], depth: int = 0) -> Iterator[tuple[Unit, Expr]]:
        """Yield expressions, with lists replaced by their items."""
        for expression in expressions:
            things = self.trace(unit, iterated(expression) or expression, enters_functions=False)
            listed = next((each for each in things if isinstance(each, Listed)), None)
            if listed is None or depth > _DEEPEST_LIST:
                yield unit, expression
            else:
                for owner, item in listed.items:
                    yield from self.flattened(owner, [item], depth + 1)
