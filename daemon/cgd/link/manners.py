"""How an edge comes about: see `facts.Manner`.

Invariant: a manner is read from the shape of the facts, so no language has to record it.
"""

from functools import cached_property

from cgd.facts import Bound, Call, Calling, Expr, Facts, Intrinsic, Is, Manner, Member, Mention, Name, Super
from cgd.semantics.values import Class, Declared, Entries, Found


def call_manner(call: Call, callee: Entries, target: Declared) -> int:
    if call.how:
        return {Calling.DELEGATE: Manner.FIXED, Calling.ELEMENT: Manner.ELEMENT}.get(call.how, Manner.PLAIN)
    if not target.flags & Is.VIRTUAL:
        return Manner.PLAIN
    if type(call.callee) is Member and type(call.callee.base) is Super:
        return Manner.FIXED
    receiver = callee[0].receiver if type(callee[0]) is Found else None
    names_type = type(receiver) is Class and not receiver.is_this
    # Through an interface or a type variable, the name of a type still stands for any implementation.
    is_open = type(receiver) is Class and receiver.symbol.flags & (Is.INTERFACE | Is.TYPE_VARIABLE)
    return Manner.FIXED if names_type and not is_open and target.flags & Is.UNBOUND else Manner.PLAIN


class MentionManners:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    def of(self, mention: Mention, target: Declared) -> int:
        if mention.target in self._imported:
            return Manner.IMPORTED
        if not target.flags & Is.TYPE and mention.target in self._arguments:
            return Manner.HANDED_OVER
        return Manner.PLAIN

    @cached_property
    def _imported(self) -> set[Expr]:
        """An alias of a name in the same file, as in `export { name }`, is no import."""
        return {
            binding.value
            for scope in self._facts.scopes
            for bindings in scope.names.values()
            for binding in bindings
            if binding.traits & Bound.ALIAS and type(binding.value) is not Name
        }

    @cached_property
    def _arguments(self) -> set[Expr]:
        calls = self._facts.calls
        passed = [each for call in calls for each in call.arguments]
        passed += [each for call in calls for _, each in call.keywords]
        return {each for each in passed if type(each) in (Name, Member, Intrinsic)}
