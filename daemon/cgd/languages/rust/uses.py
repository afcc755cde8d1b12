"""The names that items and `use` bring into a scope.

Invariant: a module's members are its names and its public globs. Its private globs are in a scope
around it, so `use super::*` and `pub use child::*` together make no cycle. Of namesakes under
`#[cfg]`, one binding stands for all and chooses when it is looked up.
"""

from dataclasses import dataclass, field

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Binding,
    Bound,
    Defined,
    Edge,
    Expr,
    Facts,
    Imported,
    InRole,
    Intrinsic,
    Is,
    Member,
    Name,
    Role,
    Sequence,
)
from cgd.languages.rust import terms
from cgd.languages.rust.macros import Macros
from cgd.languages.rust.paths import parts, word
from cgd.languages.walker import line_of


@dataclass(slots=True)
class Header:
    """What stands above an item."""

    first: Node | None = None
    """Its first attribute."""
    attributes: list[str] = field(default_factory=list)
    doc: list[str] = field(default_factory=list)
    condition: str = ""

    def attribute(self, name: str) -> str | None:
        """Return what follows an attribute's name."""
        return next((text[len(name) :].strip() for text in self.attributes if text.startswith(name)), None)


def is_public(node: Node) -> bool:
    first = node.child(0) if node.child_count else None
    return first is not None and first.type == "visibility_modifier"


class Uses(Macros):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.module_scopes = {0: 0}
        """Each module's symbol, by its scope."""
        self.spellings: dict[str, str] = {}
        """The other name of each type that is renamed or aliased in this file."""
        self._conditions: dict[Binding, str] = {}
        self._spaces: dict[str, int] = {}
        self._last_resorts: list[tuple[int, Expr]] = []

    def bind_item(self, name: str, value: Expr, symbol: int, roles: int, header: Header, traits: int = 0) -> None:
        binding = self.bind(name, value, symbol, traits=traits, roles=roles)
        if header.condition:
            self._conditions[binding] = header.condition

    def publish(self, space: str, name: str, value: Expr, symbol: int = NONE) -> None:
        if space not in self._spaces:
            self._spaces[space] = self.new_scope(0, parent=NONE, space=space)
        self.bind(name, value, symbol, scope=self._spaces[space])

    def use(self, node: Node, header: Header) -> None:
        if tree := node.child_by_field_name("argument"):
            self._use_tree(tree, [], header, is_public(node))

    def _use_tree(self, node: Node, prefix: list[Node | None], header: Header, public: bool) -> None:
        match node.type:
            case "use_list":
                for each in parts(node):
                    self._use_tree(each, prefix, header, public)
            case "scoped_use_list":
                if listed := node.child_by_field_name("list"):
                    self._use_tree(listed, prefix + _segments(node.child_by_field_name("path")), header, public)
            case "use_wildcard":
                self._glob(prefix + [each for path in parts(node) for each in _segments(path)], node, header, public)
            case "use_as_clause":
                path = prefix + _segments(node.child_by_field_name("path"))
                self._import(path, node.child_by_field_name("alias"), header, public)
            case _:
                self._import(prefix + _segments(node), None, header, public)

    def _use_path(self, segments: list[Node | None]) -> Expr:
        names = [self.text(each) if each else "" for each in segments]
        if not any(names):
            return None
        levels = names.count("super")
        path: Expr
        if levels:
            path, rest = self.above(levels), [name for name in names if name not in ("self", "super")]
        elif (first := segments[0]) is None:
            path, rest = Intrinsic("absolute", (Name(names[1], self.scope, 0),)), names[2:]
        elif first.type in ("self", "crate", "metavariable"):
            path, rest = self.path(first), names[1:]
        else:
            path, rest = Intrinsic("use", (self.name(first),)), names[1:]
        for name in rest:
            path = Member(InRole(path, Role.TYPE), name)
        return path

    def _import(self, segments: list[Node | None], alias: Node | None, header: Header, public: bool) -> None:
        written, roles = segments[-1], Role.ANY
        if len(segments) > 1 and written is not None and self.text(written) == "self":
            segments, roles = segments[:-1], Role.TYPE
        first, last = segments[0], segments[-1]
        if last is None or written is None:
            return
        path, own_name = self._use_path(segments), self.text(last)
        name = self.text(alias) if alias else own_name
        traits = Bound.ALIAS | (0 if public else Bound.PRIVATE)
        if first is not None and name == self.text(first):
            if len(segments) > 1:  # `use log::log` must not hide the crate.
                roles &= ~Role.TYPE
            else:  # `use name;` is a crate, or a macro that is given a path.
                path = Intrinsic("global", (self.name(last),))
        if name != own_name and own_name[:1].isupper():
            self.spellings[name] = own_name
            self.bind(terms.anonymous(own_name), path, traits=traits, roles=Role.TYPE)
        if name != "_":
            self.bind_item(name, path, NONE, roles, header, traits)
        line = line_of(written)
        self.mention(path, line, role=roles)
        self.mention(Intrinsic("source", (path,)), line, Edge.IMPORTS, Role.TYPE)

    def _glob(self, segments: list[Node | None], node: Node, header: Header, public: bool) -> None:
        opened: Expr = InRole(self._use_path(segments), Role.TYPE)
        self.mention(opened, line_of(node), Edge.IMPORTS, Role.TYPE)
        if all(each is not None and each.type in ("self", "super", "crate") for each in segments):
            opened = Sequence((opened,))
        else:
            opened = Intrinsic("glob", (opened,))
        scope = self.scope if public or self.scope not in self.module_scopes else self._private_globs(node)
        if header.condition:
            self._last_resorts.append((scope, opened))
            opened = Intrinsic("cfg", (word(header.condition), opened))
        self.scopes[scope].opens += (opened,)

    def _private_globs(self, node: Node) -> int:
        module = self.scopes[self.scope]
        if module.parent == NONE:
            holder = self.declare("globs", "module", node, flags=Is.HIDDEN | Is.TYPE)
            module.parent = self.symbols[holder].members = self.new_scope(holder, parent=NONE)
            self.bind(terms.PRIVATE_GLOBS, Defined(holder), traits=Bound.PRIVATE, roles=Role.TYPE)
        return module.parent

    def extern_crate(self, node: Node, header: Header) -> None:
        name = node.child_by_field_name("name")
        if name is None:
            return
        specifier = "crate" if self.text(name) == "self" else f"extern {self.text(name)}"
        bound_name = self.text(node.child_by_field_name("alias") or name)
        self.bind_item(bound_name, Imported(specifier), NONE, Role.TYPE, header, Bound.ALIAS)
        self.mention(Imported(specifier), line_of(name), Edge.IMPORTS)
        if self.scope == 0:
            self.notes[f"extern {bound_name}"] = specifier
        if header.attribute("macro_use") is not None:
            self.bind(terms.MACRO_CRATES, Imported(specifier), roles=Role.TYPE)

    def finish(self, problem: str | None) -> Facts:
        for scope, opened in self._last_resorts:
            self.scopes[scope].opens += (opened,)
        for index, scope_names in enumerate(each.names for each in self.scopes):
            for name in [name for name, bindings in scope_names.items() if len(bindings) > 1]:
                self._settle_namesakes(index, name)
        return super().finish(problem)

    def _settle_namesakes(self, scope: int, name: str) -> None:
        names = self.scopes[scope].names
        rivals = [each for each in names[name] if each in self._conditions]
        sure = [each for each in names[name] if each not in self._conditions]
        taken = 0
        for each in sure:
            taken |= 0 if each.traits & Bound.ALIAS or each.start else each.roles
        for each in names[name]:
            if each.traits & Bound.ALIAS:  # An import is only in the namespaces that definitions leave.
                each.roles &= ~taken
        if len(rivals) < 2:
            return
        chosen: list[Expr] = []
        roles = 0
        for number, rival in enumerate(rivals):
            names[f"{name} {number}"] = [rival]
            roles |= rival.roles
            chosen += word(self._conditions[rival]), Name(f"{name} {number}", scope, 0)
        traits = Bound.ALIAS | min(each.traits & Bound.PRIVATE for each in rivals)
        names[name] = [*sure, Binding(Intrinsic("cfg", tuple(chosen)), rivals[0].symbol, traits, roles=roles)]


def _segments(node: Node | None) -> list[Node | None]:
    """Return a path's names. None stands for a leading `::`."""
    if node is not None and node.type == "scoped_identifier":
        return [*_segments(node.child_by_field_name("path")), node.child_by_field_name("name")]
    return [node]
