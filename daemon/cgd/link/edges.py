"""One file's calls and mentions, to edges.

Invariant: every call ends as exactly one of linked, external or open, and the outcome depends on
the project's files alone: not on what was linked before, nor in which order.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import repeat
from typing import TypeGuard

from cgd.facts import (
    NONE,
    Bound,
    Call,
    Calling,
    Defined,
    Edge,
    Expr,
    Fallback,
    Generic,
    Imported,
    InRole,
    Intrinsic,
    Is,
    Manner,
    Member,
    Mention,
    Name,
    Role,
)
from cgd.link import keys
from cgd.link.evaluate import Evaluator
from cgd.link.manners import MentionManners, call_manner
from cgd.link.memo import TooInvolvedError, memoised
from cgd.semantics.library import Effect, Supplied
from cgd.semantics.values import (
    PRELUDE_ID,
    Class,
    Declared,
    Entries,
    Entry,
    External,
    Found,
    Function,
    Instance,
    Unit,
    Values,
    union,
)

# A receiver of more types than this is as good as unknown.
_MOST_TARGETS = 8
_NAMING = (Name, Member, Fallback, Imported, Intrinsic, InRole)

Target = tuple[int, Declared]
"""An edge's kind and end."""
Outcome = list[tuple[int, Declared, int]] | bool | str
"""A call's edges with their manners; or `_LEAVES`; or the name that it stays open under."""
_LEAVES = True


@dataclass
class Links:
    edges: list[tuple[int, int, int, Declared, int]] = field(default_factory=list)
    """Each one's source (a symbol's index), line, kind, target and manner."""
    open_calls: list[tuple[int, int, str]] = field(default_factory=list)
    """Each one's source, line and name."""
    outward: list[tuple[Call, Entries, int]] = field(default_factory=list)
    """The calls that leave the project, or that a library has a hand in, with their callees and the edges before."""
    effects: list[tuple[Call, Effect, int]] = field(default_factory=list)
    roles: list[tuple[int, str, str]] = field(default_factory=list)
    """Each one's symbol, name and evidence."""
    linked: int = 0
    external: int = 0
    dependencies: bytes = b""


class Linker(Evaluator):
    _weighed_arguments = False
    """Whether the last call's targets may depend on more than its callee."""

    def link(self, unit: Unit, mark: "Callable[[Linker, Unit, Links], None] | None" = None) -> Links:
        """`mark` may add effects and roles. What it reads counts among the file's dependencies."""
        self.memo.used = []
        links = Links()
        self._link_calls(unit, links)
        others = self._link_mentions(unit)
        may_derive = unit.rules.may_derive_edges
        for index, symbol in enumerate(unit.facts.symbols):
            if not symbol.flags & Is.HIDDEN and (symbol.flags & Is.VIRTUAL or may_derive(symbol)):
                for kind, target in self._implied(unit.declared(index)):
                    others[index, symbol.name_line, kind, target] = Manner.PLAIN
        links.edges += [(*edge, manner) for edge, manner in others.items()]
        if mark:
            mark(self, unit, links)
        links.dependencies = keys.pack(self.memo.dependencies(), unit.id)
        return links

    def leave_open(self, unit: Unit) -> Links:
        """Return the outcome for a file that `link` failed on: all its calls are possible ones."""
        named = [(call.source, call.line, name) for call in unit.facts.calls if (name := spelt_name(call.callee))]
        return Links(open_calls=named, dependencies=keys.pack(self.memo.dependencies(), unit.id))

    def _link_calls(self, unit: Unit, links: Links) -> None:
        known: dict[tuple[Expr, int], tuple[Outcome, Entries]] = {}
        for call in unit.facts.calls:
            settled = known.get((call.callee, call.how))
            if settled is None:
                self._weighed_arguments = False
                settled = self._outcome(unit, call)
                if not self._weighed_arguments:
                    known[call.callee, call.how] = settled
            outcome, entries = settled
            if outcome is _LEAVES or (len(entries) > 1 and Supplied in map(type, entries)):
                links.outward.append((call, entries, len(links.edges)))
            if outcome is _LEAVES:
                links.external += 1
            elif type(outcome) is list:
                links.linked += 1
                for kind, target, manner in outcome:
                    links.edges.append((call.source, call.line, kind, target, manner))
            elif type(outcome) is str and outcome:
                links.open_calls.append((call.source, call.line, outcome))

    def _outcome(self, unit: Unit, call: Call) -> tuple[Outcome, Entries]:
        self.memo.begin_question()
        try:
            entries = self.callee_entries(unit, call)
            targets, leaves = self.call_targets(unit, call, entries)
        except TooInvolvedError:
            entries, targets, leaves = (), [], False
        if 0 < len(targets) <= _MOST_TARGETS:
            return [(kind, target, call_manner(call, entries, target)) for kind, target in targets], entries
        if not targets and entries and _are_local_closures(unit, entries):
            return [], entries  # Its calls are already those of the symbol around it.
        return _LEAVES if leaves and not targets else spelt_name(call.callee) or "", entries

    def _link_mentions(self, unit: Unit) -> dict[tuple[int, int, int, Declared], int]:
        """Return each distinct edge with its manner."""
        found: dict[tuple[int, int, int, Declared], int] = {}
        known: dict[tuple[Expr, int, int], list[tuple[int, Declared, int]]] = {}
        manners = MentionManners(unit.facts)
        for mention in unit.facts.mentions:
            question = mention.target, mention.edge, mention.role
            targets = known.get(question)
            if targets is None:
                self.memo.begin_question()
                try:
                    mentioned = self.mentioned(unit, mention)
                except TooInvolvedError:
                    continue
                targets = known[question] = []
                for kind, target in mentioned:
                    targets.append((kind, target, manners.of(mention, target)))
            for kind, target, manner in targets:
                edge = mention.source, mention.line, kind, target
                if manner or edge not in found:
                    found[edge] = manner
        return found

    def callee_entries(self, unit: Unit, call: Call) -> Entries:
        return self.look_up(unit, _unwrapped(call.callee), call.role)

    def call_targets(self, unit: Unit, call: Call, entries: Entries) -> tuple[list[Target], bool]:
        """Return where a call leads in the project, and whether it may leave the project."""
        if not entries:
            return [], False
        if len(entries) == 1:  # Nearly all calls leave the project or name one function.
            entry = entries[0]
            if type(entry) is External:
                return [], True
            if type(entry) is Found and not call.how and (function := self._function_bound(entry)):
                return ([], True) if function.is_builtin else (self._in_graph(unit, [(Edge.CALLS, function)]), False)
        role = call.role
        holders = () if call.how == Calling.DELEGATE else self._holders(entries, role)
        if holders:
            kind = Edge.INSTANTIATES if call.how == Calling.NEW else Edge.CALLS
            found = [(kind, holder) for holder in holders]
            leaves = False
        else:
            values = self.values_of(entries, role)
            is_plain = len(values) == 1 and not isinstance(values[0], Instance) and call.how != Calling.DELEGATE
            self._weighed_arguments = bool(values) and not is_plain
            callees = self.choose(unit, values, call)
            found = [target for callee in callees for target in self._callee_targets(unit, callee, call)]
            leaves = any(isinstance(callee, External) for callee in callees)
        inside = [target for target in found if target[1].unit.id != PRELUDE_ID]
        return self._in_graph(unit, inside), leaves or len(inside) < len(found)

    def _function_bound(self, entry: Found) -> Declared | None:
        binding = entry.binding
        if type(binding.value) is not Defined or binding.symbol != binding.value.symbol:
            return None
        symbol = self.symbol_at(entry.unit, binding.symbol)
        return None if symbol.flags & Is.TYPE else symbol

    def _holders(self, entries: Entries, role: int) -> tuple[Declared, ...]:
        """Return the variables that are called, unless they are only other names for functions."""
        if len(entries) == 1:
            entry = entries[0]
            return self._holders_of(Found(entry.unit, entry.binding), role) if _may_hold(entry) else ()
        if any(isinstance(entry, Found) and entry.defines and not _may_hold(entry) for entry in entries):
            return ()
        return union(self._holders((entry,), role) for entry in entries)

    @memoised
    def _holders_of(self, entry: Found, role: int) -> tuple[Declared, ...]:
        unit, binding = entry.unit, entry.binding
        if isinstance(binding.value, _NAMING):
            named = self.look_up(unit, binding.value, role)
            if further := self._holders(named, role):
                return further
            if (
                binding.symbol == NONE
                or binding.traits & Bound.ALIAS
                or any(map(_is_named, self.values_of(named, role)))
            ):
                return ()
        return () if binding.symbol == NONE else (self.symbol_at(unit, binding.symbol),)

    def _callee_targets(self, unit: Unit, callee: Entry, call: Call) -> list[Target]:
        if isinstance(callee, Class) and call.how == Calling.DELEGATE:
            constructors = [each.symbol for each in self.constructors(unit, callee, call) if isinstance(each, Function)]
            base = callee.symbol
            written = [each for each in constructors if each.unit is base.unit and each.symbol.parent == base.index]
            return [(Edge.CALLS, each) for each in written or [callee.symbol]]
        if isinstance(callee, Class):
            types = self.instances((callee,))
            return [(Edge.INSTANTIATES, each.symbol) for each in types if isinstance(each, Instance)]
        if isinstance(callee, Function):
            return [(Edge.INSTANTIATES if call.how == Calling.NEW else Edge.CALLS, callee.symbol)]
        return []

    def _in_graph(self, unit: Unit, targets: Iterable[Target]) -> list[Target]:
        found: list[Target] = []
        for kind, symbol in targets:
            for definition in unit.rules.definitions(self, unit, symbol):
                if (
                    not definition.flags & Is.HIDDEN
                    and definition.unit.id != PRELUDE_ID
                    and (kind, definition) not in found
                ):
                    found.append((kind, definition))
        return found

    def mentioned(self, unit: Unit, mention: Mention) -> list[Target]:
        if mention.edge == Edge.IMPORTS:
            values = self.evaluate(unit, mention.target, mention.role)
            files = [file for value in values for file in unit.rules.imported_files(self, value)]
            return [(Edge.IMPORTS, self.symbol_at(file, 0)) for file in files if file is not unit]
        entries = self.look_up(unit, _unwrapped(mention.target), mention.role)
        if not entries:
            return []
        if mention.edge == Edge.REFERENCES:
            symbols = self._referents(entries, mention.role)
        else:
            types = self.values_of(entries, mention.role)
            symbols = tuple(each.symbol for each in types if isinstance(each, Class | Function))
        return self._in_graph(unit, zip(repeat(mention.edge), symbols)) if 0 < len(symbols) <= _MOST_TARGETS else []

    def _referents(self, entries: Entries, role: int) -> tuple[Declared, ...]:
        found: list[Declared] = []
        for entry in entries:
            if type(entry) is Found:
                if entry.binding.traits & Bound.ALIAS:
                    found += self._aliased(Found(entry.unit, entry.binding), role)
                elif entry.binding.symbol != NONE:
                    found.append(self.symbol_at(entry.unit, entry.binding.symbol))
            elif type(entry) is Class or type(entry) is Function:
                found.append(entry.symbol)
        return tuple(found) if len(found) < 2 else union([tuple(found)])

    @memoised
    def _aliased(self, entry: Found, role: int) -> tuple[Declared, ...]:
        return self._referents(self.look_up(entry.unit, entry.binding.value, role), role)

    def _implied(self, symbol: Declared) -> list[Target]:
        """Return the edges that follow from a declaration, with no line of their own."""
        self.memo.begin_question()
        try:
            targets = self._overridden(symbol) if symbol.flags & Is.VIRTUAL else []
            targets += symbol.unit.rules.derived_edges(self, symbol)
            return targets and self._in_graph(symbol.unit, targets)
        except TooInvolvedError:
            return []

    def _overridden(self, member: Declared) -> list[Target]:
        """Return the nearest member that this one overrides, along each of its type's bases."""
        found = []
        for base in self._bases_of_owner(member.unit.declared(member.symbol.parent)):
            for ancestor in self.ancestry(base.symbol) if isinstance(base, Instance) else ():
                if isinstance(ancestor, Instance) and (nearest := self._overridden_in(ancestor.symbol, member)):
                    found += [(Edge.OVERRIDES, each) for each in nearest]
                    break
        return found

    def _bases_of_owner(self, owner: Declared) -> Values:
        """An extension's members override those of its own bases, or else those of its subject's."""
        if owner.symbol.bases or not owner.symbol.subject:
            return self.bases(owner) if owner.symbol.bases else ()
        subjects = self.evaluate(owner.unit, owner.symbol.subject)
        return union(self.bases(each.symbol) for each in subjects if isinstance(each, Instance))

    def _overridden_in(self, ancestor: Declared, member: Declared) -> list[Declared]:
        if not (namesakes := self.own_members(ancestor, member.symbol.name)):
            return []
        return [
            each
            for each in self._referents(namesakes, Role.ANY)
            if each.flags & Is.VIRTUAL and each is not member and member.unit.rules.overrides(self, member, each)
        ]


def _may_hold(entry: Entry) -> TypeGuard[Found]:
    """Whether an entry is a binding of anything but the very function or type that it declares."""
    if type(entry) is not Found:
        return False
    value = entry.binding.value
    return type(value) is not Defined or entry.binding.symbol not in (value.symbol, NONE)


def _are_local_closures(unit: Unit, entries: Entries) -> bool:
    """Whether each entry is a file's local variable that is bound to a function written in its place."""
    for entry in entries:
        if type(entry) is not Found or entry.unit is not unit or entry.binding.symbol != NONE:
            return False
        value = entry.binding.value if entry.binding.start else None  # A parameter's default is only one possibility.
        if type(value) is not Defined or unit.facts.symbols[value.symbol].flags & (Is.HIDDEN | Is.TYPE) != Is.HIDDEN:
            return False
    return True


def _is_named(value: Entry) -> bool:
    return isinstance(value, Class | Function) and not value.symbol.flags & Is.HIDDEN


def _unwrapped(expression: Expr) -> Expr:
    return expression.base if type(expression) is Generic else expression


def spelt_name(expression: Expr) -> str | None:
    """Return the last name in a callee, as it is written."""
    match expression:
        case Name() | Member():
            return expression.name
        case Generic():
            return spelt_name(expression.base)
        case InRole():
            return spelt_name(expression.expression)
        case Fallback():
            return spelt_name(expression.first) or spelt_name(expression.second)
        case Intrinsic():
            return next(filter(None, map(spelt_name, reversed(expression.operands))), None)
    return None
