"""Where a piece of Ruby stands: in which modules, on which `self`, among which local variables.

Invariant: a name is a local variable only after an assignment to it has been read, as the
interpreter's parser has it. Any other bare name is a call.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from tree_sitter import Node

from cgd.facts import END, NONE, Defined, Expr, Intrinsic, Member, Name, Role, This, TypeOf
from cgd.languages.ruby import names
from cgd.languages.walker import Walker


@dataclass
class Context:
    nesting: tuple[int, ...] = ()
    """The classes and modules around, innermost first."""
    holder: int = NONE
    """The one that a `def` adds to. With none, a method is known by scope alone."""
    static: bool = False
    """Whether a `def` adds to the holder itself, as in `class << self`."""
    self_value: Expr = None
    method: str | None = None
    visibility: str = "public"
    variables: dict[str, int] = field(default_factory=dict)
    """The scope of each local variable."""
    block_end: int = END
    described: Expr = None
    """RSpec's `described_class`."""


def receiver_in(holder: int, *, static: bool) -> Expr:
    return TypeOf(This(Defined(holder))) if static else This(Defined(holder))


class Placed(Walker):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, "ruby")
        self.here = Context()
        self._spaces: dict[tuple[int, str], int] = {}

    @contextmanager
    def placed(self, **changes: Any) -> Iterator[None]:
        outer, self.here = self.here, replace(self.here, **changes)
        yield
        self.here = outer

    def full_name(self, holder: int) -> str:
        return self.symbols[holder].modifiers[0] if holder > 0 else names.TOP

    def published(self, holder: int, space: str) -> int:
        """Return the scope in which one opening of a class publishes names in a space."""
        if (holder, space) not in self._spaces:
            self._spaces[holder, space] = self.new_scope(max(holder, 0), parent=NONE, space=space)
        return self._spaces[holder, space]

    def methods(self, holder: int, *, static: bool = False) -> int:
        return self.published(holder, names.methods_of(self.full_name(holder), static=static))

    def constant(self, path: str, operation: str = "constant") -> Expr:
        """Return the expression for a constant such as `A::B`, as seen from here."""
        first, *rest = path.removeprefix("::").split("::")
        nesting = () if path.startswith("::") else self.here.nesting
        found: Expr = Intrinsic(operation, (*map(Defined, nesting), Name(first)))
        for name in rest:
            found = Member(found, name)
        return found

    def own_method(self, name: str) -> Expr:
        """Return the callee of a call that has no receiver."""
        if self.here.self_value is not None:
            return Member(self.here.self_value, name)
        return Name(name, self.scope)

    def set_local(self, name: str, value: Expr, start: int) -> None:
        scope = self.here.variables.setdefault(name, self.scope)
        self.bind(name, value, scope=scope, start=start, until=self.here.block_end, roles=Role.VALUE)

    def local(self, name: str, position: int) -> Expr:
        return Name(name, self.here.variables[name], position)

    def word(self, node: Node | None) -> str | None:
        """Return the content of a symbol or string that has nothing computed in it."""
        if node is None:
            return None
        if node.type in ("simple_symbol", "hash_key_symbol"):
            return self.text(node).removeprefix(":")
        is_text = node.type in ("string", "delimited_symbol", "bare_string", "bare_symbol")
        if is_text and all(each.type in ("string_content", "escape_sequence") for each in node.named_children):
            return "".join(map(self.text, node.named_children))
        return None

    def path(self, node: Node | None) -> str | None:
        """Return the text of a node that is nothing but a constant, such as `A::B`."""
        part = node
        while part is not None and part.type == "scope_resolution":
            part = part.child_by_field_name("scope")
        return "".join(self.text(node).split()) if node and (part is None or part.type == "constant") else None

    def doc_of(self, node: Node) -> str:
        """The grammar puts the comment above a body's first statement before that body."""
        outer = node.parent
        if outer is not None and outer.type == "argument_list" and outer.parent is not None:  # `private def`
            return self.doc_of(outer.parent)
        is_first = node.prev_sibling is None and outer is not None and outer.type == "body_statement"
        return self.comment_above(outer if is_first and outer else node)


def parts(node: Node | None) -> list[Node]:
    return [each for each in node.named_children if each.type not in ("comment", "heredoc_body")] if node else []
