"""What one file says, in a vocabulary that names no language.

Invariant: facts depend on a file's bytes and language alone. They record that a name is imported
or that a member is called, never where that leads: the linker works that out. Scopes, symbols and
calls refer to each other by their index in `Facts`. A position is a byte offset.
"""

from __future__ import annotations

from typing import Final
from zlib import crc32

import msgspec

NONE: Final = -1
"""No symbol, or no scope."""
END: Final = 1 << 30
"""A position after every other."""
TRAILING: Final = "<trailing>"
"""The keyword of a lambda that is written after a call's brackets. By default it goes to the last parameter."""


class Role:
    """What a name is wanted as. Languages that keep types, values or methods apart bind each in its own."""

    VALUE: Final = 1
    CALLABLE: Final = 2
    TYPE: Final = 4
    MACRO: Final = 8
    ANY: Final = 15
    EXTENSION: Final = 16
    """A member for another type, which only `Extended` finds. An import that passes it on has this role too."""


# Expressions. `None` is the expression about which nothing is known. The declared type of a
# variable, parameter or result is written as a value of that type: `InstanceOf(Name("User"))`.


class _Expression(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True, gc=False, tag_field="sort"):
    pass


class Name(_Expression, frozen=True, tag=0):
    """A name as written at `position`, looked up from `scope` outwards. At `END` it is seen from afar."""

    name: str
    scope: int = 0
    position: int = END


class Member(_Expression, frozen=True, tag=1):
    base: Expr
    name: str


class Result(_Expression, frozen=True, tag=2):
    """What one of the file's calls returns."""

    call: int


class Apply(_Expression, frozen=True, tag=3):
    """What a call returns that is not written, and so makes no edge: a getter, an iteration."""

    callee: Expr
    arguments: tuple[Expr, ...] = ()


class Imported(_Expression, frozen=True, tag=4):
    """The module that a specifier leads to."""

    specifier: str


class Defined(_Expression, frozen=True, tag=5):
    """One of the file's functions or types itself."""

    symbol: int


class InstanceOf(_Expression, frozen=True, tag=6):
    type: Expr


class TypeOf(_Expression, frozen=True, tag=7):
    value: Expr


class Generic(_Expression, frozen=True, tag=8):
    """A type or function with its type arguments, each written as a value of that type."""

    base: Expr
    arguments: tuple[Expr, ...]


class This(_Expression, frozen=True, tag=9):
    """The receiver in a member of `type`. In a member's result it stands for the caller's own receiver."""

    type: Expr


class Super(_Expression, frozen=True, tag=10):
    """A value whose members are looked up past its own type."""

    value: Expr


class Either(_Expression, frozen=True, tag=11):
    options: tuple[Expr, ...]


class Fallback(_Expression, frozen=True, tag=12):
    """`first`, unless nothing is known of it."""

    first: Expr
    second: Expr


class Literal(_Expression, frozen=True, tag=13):
    """A value of a prelude type. `text` is the content of a short string, or a number as written."""

    type: str
    text: str | None = None


class Sequence(_Expression, frozen=True, tag=14):
    """Values by position: a tuple, a list, several results. Its members are those of a prelude type."""

    items: tuple[Expr, ...]
    type: str = ""


class Item(_Expression, frozen=True, tag=15):
    """The item at `index` of a sequence, or any item. Of another value, the result of its method `otherwise`."""

    base: Expr
    index: int | None
    otherwise: str = ""


class Concat(_Expression, frozen=True, tag=16):
    """A string built of parts, which is a value of the prelude's `type`."""

    parts: tuple[Expr, ...]
    type: str


class Builtin(_Expression, frozen=True, tag=17):
    """A name of the language's prelude, whatever the file shadows it with."""

    name: str


class SpaceOf(_Expression, frozen=True, tag=18):
    """The space that files publish names in: see `Scope.space`."""

    space: str


class InRole(_Expression, frozen=True, tag=19):
    """An expression whose name is looked up in another role than its place implies."""

    expression: Expr
    role: int


class Expected(_Expression, frozen=True, tag=20):
    """The declared type of the parameter that takes a call's argument, by its position or keyword."""

    call: int
    argument: int | str


class ParameterOf(_Expression, frozen=True, tag=21):
    """A parameter of a function type. With `Expected`, it types the parameters of a callback."""

    function: Expr
    index: int


class Intrinsic(_Expression, frozen=True, tag=22):
    """An operation that only the language's own `Rules.intrinsic` understands."""

    name: str
    operands: tuple[Expr, ...] = ()


class Extended(Member, frozen=True, tag=23):
    """A member, or failing that an extension that is in scope where the name is written.

    An extension is bound under its name in `Role.EXTENSION`. The binding's symbol, or else that
    symbol's parent, has the type that it extends as its `subject`. Its `parameters` omit the receiver.
    """

    written: Name
    call: int = NONE
    """The call that it is the callee of, if a namesake that does not take the arguments is to be passed over."""


Expr = (
    Name | Member | Result | Apply | Imported | Defined | InstanceOf | TypeOf | Generic | This | Super | Either
    | Fallback | Literal | Sequence | Item | Concat | Builtin | SpaceOf | InRole | Expected | ParameterOf | Intrinsic
    | Extended | None
)  # fmt: skip


class _Record(msgspec.Struct, array_like=True, omit_defaults=True, eq=False, gc=False):
    pass


class Bound:
    """How a name is bound."""

    ALIAS: Final = 1
    """It is only another name for its value, as an import is, so references lead through it."""
    DECLARED: Final = 2
    """It has a declared type. Seen from afar, such a binding hides the name's other bindings."""
    NARROWING: Final = 4
    """It holds from `start` to `until` only, as after a test of the name's type."""
    STATIC: Final = 8
    """It belongs to the type. Where both sorts share a name, a type and its instance each see their own."""
    PRIVATE: Final = 16
    """It is not inherited, nor seen through `Scope.opens` from another file."""


class Binding(_Record):
    value: Expr
    symbol: int = NONE
    """What a use of the name refers to. With a hidden function as `value`, calls lead here too."""
    traits: int = 0
    start: int = 0
    """Where it takes effect."""
    until: int = END
    """Up to where it has surely happened, and so hides the bindings before it. Later it is one of several."""
    roles: int = Role.ANY
    holds: Expr = None
    """What it is given, where `value` tells only its type. Frameworks read this; linking does not."""


GROWN: Final = "grown"
"""In `Binding.holds`, the `Intrinsic` for a first value and all that may be added to it, as by `+=`."""
GIVEN: Final = "given"
"""In `Binding.holds`, the `Intrinsic` for a parameter that `Symbol.parameters` does not name as its body does."""
RECEIVER: Final = -1
"""The place among its parameters of an extension method's receiver."""


def given_at(function: int, place: int) -> Expr:
    return Intrinsic(GIVEN, (Defined(function), Literal("", str(place))))


class Scope(_Record):
    """Names. A scope is lexical (a `Name` starts from it), or holds a symbol's members, or both."""

    key: int
    """Identifies it among the file's scopes, across edits."""
    parent: int
    names: dict[str, list[Binding]]
    """Each name's bindings, in the order of their `start`."""
    deferred: bool = False
    """Its code runs later, so it sees all the bindings of outer scopes, wherever they stand."""
    hoists: bool = False
    """Its names hide outer ones even before they are bound."""
    opens: tuple[Expr, ...] = ()
    """Values whose members it offers after its own names: star imports, a package, an implicit `this`."""
    space: str | None = None
    """Publishes its names in a space that many files share. A leading `./` stands for the file's folder."""


class Takes:
    """How a parameter takes its argument."""

    OPTIONAL: Final = 1
    REST: Final = 2
    """All further arguments; the parameter's type is that of one of them."""
    KEYWORDS: Final = 4
    KEYWORD_ONLY: Final = 8
    POSITION_ONLY: Final = 16


class Parameter(_Record):
    name: str
    type: Expr = None
    takes: int = 0


class Is:
    """What the linker must know of a symbol, since it never reads `kind`."""

    HIDDEN: Final = 1
    """Not part of the graph: a lambda, an anonymous type, an overload's signature, a type parameter."""
    TYPE: Final = 2
    """A type or namespace. Any other symbol that is `Defined` is a function."""
    TYPE_VARIABLE: Final = 4
    """A type parameter, whose `bases` are its bounds."""
    TYPE_ALIAS: Final = 8
    """A type that stands for its `result`."""
    OVERLOAD: Final = 16
    """It competes with its namesakes for a call."""
    UNBOUND: Final = 32
    """A method that takes its receiver as first argument when called on its type. `parameters` omits it."""
    VIRTUAL: Final = 64
    """A member that overrides an inherited namesake, and can be overridden."""
    INTERFACE: Final = 128
    TEST: Final = 256
    """A test in a file that its path does not show to be one."""


class Symbol(_Record):
    id: str
    """The public id after `#`, or a like one if hidden."""
    name: str
    kind: str
    parent: int
    start_line: int
    end_line: int
    name_line: int
    flags: int = 0
    container: str | None = None
    result: Expr = None
    """A function's declared result, or else what it returns."""
    parameters: tuple[Parameter, ...] = ()
    members: int = NONE
    """The scope that member look-up searches."""
    bases: tuple[Expr, ...] = ()
    """The types, not instances, that it inherits members from."""
    decorators: tuple[Expr, ...] = ()
    type_parameters: tuple[Expr, ...] = ()
    subject: Expr = None
    """For a hidden type that adds members and bases to a type declared elsewhere, a value of that type.

    Likewise for an extension that is found by what is in scope: see `Extended`.
    """
    modifiers: tuple[str, ...] = ()
    """Words that only the language's own rules read."""
    signature: str = ""
    doc: str = ""
    returned: Expr = None
    """What a function returns, where `result` is declared. Frameworks read this; linking does not."""


class Calling:
    PLAIN: Final = 0
    NEW: Final = 1
    """Makes an instance of the callee, even if that is a function."""
    DELEGATE: Final = 2
    """`super(...)`: the callee is a type, and its constructor is called."""
    ELEMENT: Final = 3
    """Markup that has a framework call a component."""


class Call(_Record):
    callee: Expr
    line: int
    source: int
    arguments: tuple[Expr, ...] = ()
    keywords: tuple[tuple[str, Expr], ...] = ()
    how: int = Calling.PLAIN
    spreads: bool = False
    """It passes further arguments, of unknown number, after `arguments`."""

    @property
    def role(self) -> int:
        """What the callee is looked up as."""
        return Role.CALLABLE if self.how in (Calling.PLAIN, Calling.ELEMENT) else Role.VALUE


class Edge:
    """The kinds of edge, as they are stored."""

    CALLS: Final = 0
    INSTANTIATES: Final = 1
    IMPORTS: Final = 2
    EXTENDS: Final = 3
    IMPLEMENTS: Final = 4
    OVERRIDES: Final = 5
    REFERENCES: Final = 6


class Manner:
    """How an edge comes about, as it is stored."""

    PLAIN: Final = 0
    FIXED: Final = 1
    """A call through `super` or through a type's name, which no override can take over."""
    ELEMENT: Final = 2
    HANDED_OVER: Final = 3
    """A reference, to anything but a type, as a call's argument."""
    IMPORTED: Final = 4
    """A reference in an import."""


class Runs:
    """When a file's code runs, beyond being imported, as it is stored."""

    AS_TEST: Final = 1
    """It can be given to a test runner, as a helper in a tests folder cannot."""
    FIRST: Final = 2
    """Before any file in its folder or below it."""
    WITH_FOLDER: Final = 4
    """Together with the other files of its folder."""


class Mention(_Record):
    """A use of a name that is no call."""

    target: Expr
    line: int
    source: int
    edge: int = Edge.REFERENCES
    role: int = Role.VALUE


class Guard(_Record):
    """Lines that run only if a condition holds, or only if it does not."""

    first_line: int
    last_line: int
    condition: str
    holds: bool = True


class Facts(_Record):
    symbols: list[Symbol]
    """The first is the file itself, whose `members` are what an importer sees."""
    scopes: list[Scope]
    calls: list[Call]
    mentions: list[Mention]
    notes: dict[str, str]
    """What only the language's own rules read, such as a build constraint."""
    guards: list[Guard] = []
    problem: str | None = None
    stores: list[tuple[Expr, Expr]] = []
    """Fields and outer variables, each with a value assigned to it, where that binds nothing. Frameworks read this."""


def scope_key(owner_id: str, ordinal: int) -> int:
    """Return the key of a symbol's scope, counted from 1."""
    return crc32(f"{owner_id}\0{ordinal}".encode())


def space_name(family: str, space: str, path: str) -> str:
    """Return the project-wide name of a space, as the file at `path` spells it."""
    if space.startswith("./"):
        return f"{family} {path.rpartition('/')[0]}{space[1:]}"
    return f"{family} {space}"
