"""What a language's rules may ask of the linker.

Invariant: every answer is recorded as a dependency of the file being linked, failed look-ups too.
So rules that learn about other files only here, and keep no state of their own, stay right after
any edit with no further care.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import TypeVar

from cgd.facts import Call, Expr, Role
from cgd.semantics.packages import Dependency
from cgd.semantics.values import Class, Declared, Entries, Function, Instance, Unit, Value, Values, Variables

T = TypeVar("T")


class Resolver(ABC):
    # The project's files. Paths are relative to its root, which is the folder "".

    @abstractmethod
    def exists(self, path: str) -> bool:
        """Whether a file of any type is listed."""

    @abstractmethod
    def has_folder(self, folder: str) -> bool:
        """Whether any file lies under a folder."""

    @abstractmethod
    def files_named(self, name: str) -> tuple[str, ...]:
        """Return the paths that end in a file name, in order."""

    @abstractmethod
    def files_in(self, folder: str) -> tuple[str, ...]:
        """Return the paths directly in a folder, in order."""

    @abstractmethod
    def read(self, path: str) -> str | None:
        """Return the text of a listed file that is not source, such as a manifest."""

    @abstractmethod
    def unit(self, path: str) -> Unit | None:
        """Return an indexed source file."""

    @abstractmethod
    def note(self, unit: Unit, key: str) -> str | None:
        """Return one of a file's `Facts.notes`."""

    @abstractmethod
    def publishers(self, space: str, name: str) -> tuple[Unit, ...]:
        """Return the files that publish a name in a space, by path."""

    @abstractmethod
    def publisher_paths(self, space: str, name: str) -> tuple[str, ...]:
        """Return those files' paths without loading them, for a name that thousands may have."""

    @abstractmethod
    def published_by(self, unit: Unit, space: str, name: str, role: int) -> Entries:
        """Look up a name among those that one file publishes in a space."""

    @abstractmethod
    def remember(self, compute: Callable[..., tuple[T, ...]], *arguments: Hashable) -> tuple[T, ...]:
        """Return `compute(resolver, *arguments)`, memoised. In a cycle it returns ()."""

    # Other workspaces. Only a joined index has any, and what these two answer is fixed for its whole life.

    @abstractmethod
    def top_of(self, path: str) -> str:
        """Return the top folder of the workspace that holds a path. No search by name may leave it."""

    @abstractmethod
    def dependencies(self, family: str, folder: str) -> list[Dependency]:
        """Return the other workspaces' packages that the manifests in a folder or above it ask for, nearest first."""

    # Expressions and names.

    @abstractmethod
    def evaluate(self, unit: Unit, expression: Expr, role: int = Role.VALUE) -> Values: ...

    @abstractmethod
    def look_up(self, unit: Unit, expression: Expr, role: int) -> Entries:
        """Return the bindings that a name or member stands for; for other expressions, their values."""

    @abstractmethod
    def values_of(self, entries: Entries, role: int = Role.VALUE) -> Values: ...

    @abstractmethod
    def members(self, value: Value, name: str, role: int = Role.VALUE) -> Entries:
        """Look up a member by the rules of the value's language."""

    @abstractmethod
    def declared_members(self, value: Value, name: str, role: int) -> Entries:
        """Look up a member in scopes and ancestors: what `Rules.members` does by default."""

    @abstractmethod
    def own_members(self, symbol: Declared, name: str, role: int = Role.ANY) -> Entries:
        """Look up a member in one symbol's scope alone."""

    @abstractmethod
    def member_names(self, symbol: Declared) -> tuple[str, ...]:
        """Return the names in one symbol's scope, sorted."""

    @abstractmethod
    def builtin(self, unit: Unit, name: str, role: int = Role.ANY) -> Entries:
        """Look up a name in the prelude of a file's language."""

    @abstractmethod
    def symbol_at(self, unit: Unit, index: int) -> Declared:
        """Return a symbol that a binding or another symbol names by index, such as its parent."""

    # Types.

    @abstractmethod
    def instances(self, types: Values) -> Values:
        """Return a value of each type, with aliases expanded."""

    @abstractmethod
    def bases(self, symbol: Declared) -> Values:
        """Return instances of the direct bases."""

    @abstractmethod
    def ancestry(self, symbol: Declared) -> Values:
        """Return instances of a type, its extensions and its ancestors, in the order of member look-up."""

    @abstractmethod
    def as_ancestor(self, value: Value, ancestor: Declared) -> Instance | None:
        """Return a value as an instance of one of its ancestors, with that one's type arguments."""

    @abstractmethod
    def variables_of(self, value: Class | Instance) -> Variables: ...

    @abstractmethod
    def substitute(self, values: Values, variables: Variables, receiver: Value | None = None) -> Values: ...

    @abstractmethod
    def infer(self, declared: Values, actual: Values, inferred: dict[Declared, Values]) -> None:
        """Learn what type variables stand for, from a value that is given for a declared type."""

    # Functions.

    @abstractmethod
    def result_of(self, symbol: Declared) -> Values:
        """Return a function's result, with its type variables still in it."""

    @abstractmethod
    def returned_by(self, symbol: Declared) -> Values:
        """Return what a function with a declared result is seen to return: see `Symbol.returned`."""

    @abstractmethod
    def parameter_of(self, function: Function, index: int) -> Values: ...

    @abstractmethod
    def choose(self, unit: Unit, callees: Values, call: Call) -> Values:
        """Drop the overloads that a call does not mean."""

    @abstractmethod
    def paired(self, function: Function, call: Call) -> list[tuple[int | str, Expr, int]] | None:
        """Return each argument's position or keyword, itself, and its parameter's index; None if they do not pair."""

    @abstractmethod
    def may_take(self, unit: Unit, function: Function, call: Call) -> bool:
        """Whether a call's arguments pair with a function's parameters, and none surely fails to `Rules.fit`."""

    @abstractmethod
    def apply(self, unit: Unit, callees: Values, call: Call | None = None) -> Values:
        """Return what a call gives; by default one with no arguments."""
