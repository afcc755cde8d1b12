"""Elixir's modules, functions, directives and attributes.

Invariant: the clauses of one name and arity are one symbol. A `quote` is a hidden module, which
holds what it would put into the module that uses it.
"""

import inspect

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Bound,
    Defined,
    Edge,
    Expr,
    Facts,
    Imported,
    Intrinsic,
    Is,
    Literal,
    Member,
    Name,
    Parameter,
    Takes,
)
from cgd.languages.elixir import names
from cgd.languages.elixir.expressions import Expressions, arguments_of, operator_of, parts, sides
from cgd.languages.walker import child_of, last_line_of, line_of, shortened

_FUNCTION_KINDS = {
    "def": "function", "defp": "function", "defdelegate": "function", "defn": "function", "defnp": "function",
    "defmacro": "macro", "defmacrop": "macro", "defguard": "macro", "defguardp": "macro",
}  # fmt: skip
_TYPES = {"type", "typep", "opaque"}
_CALLBACKS = {"callback", "macrocallback"}
_DOCS = {"doc", "typedoc", "moduledoc"}
_RESERVED = {
    "impl", "derive", "enforce_keys", "compile", "deprecated", "dialyzer", "external_resource", "before_compile",
    "after_compile", "on_load", "on_definition", "optional_callbacks", "tag", "moduletag", "describetag", "vsn",
    "fallback_to_any", "file", "after_verify",
}  # fmt: skip
_LONGEST_MODULE_DOC = 2000


def extract(source: bytes, language: str) -> Facts:
    return _Definitions(source).run()


class _Definitions(Expressions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._modules = self.new_scope(parent=NONE, space=names.MODULES)
        self._functions: dict[tuple[int, str], int] = {}
        self._attributes: dict[tuple[int, str], tuple[int, Expr]] = {}
        self._last_function = NONE
        self._doc = ""

    def declaration(self, name: str, node: Node) -> bool:
        listed = arguments_of(node)
        if name == "quote":
            self._quote(node, listed)
        elif name == "using" and self.here.function is None and child_of(node, "do_block"):  # ExUnit's case templates.
            with self.placed(function=names.USING):
                self.visit(child_of(node, "do_block"))
        elif not listed:
            return False
        elif name in _FUNCTION_KINDS:
            self._function(name, node, listed)
        elif name in ("defmodule", "defprotocol"):
            self._module(node, listed[0], "module" if name == "defmodule" else "interface")
        elif name == "defimpl":
            self._implementation(node, listed)
        elif name in ("alias", "require", "import", "use"):
            self._directive(name, listed)
        else:
            return False
        return True

    def _bodies(self, node: Node) -> list[Node]:
        """Return the expressions after `do`, in either of its forms."""
        listed = arguments_of(node)
        inline = self.options(listed[-1]) if listed and listed[-1].type == "keywords" else {}
        return [
            *(inline[key] for key in ("do", "rescue", "catch", "else", "after") if key in inline),
            *parts(child_of(node, "do_block")),
        ]

    # Modules.

    def _module(self, node: Node, name_node: Node, kind: str) -> None:
        written, here = self.text(name_node), self.here
        full_name = self.module_name(name_node)
        if name_node.type == "alias" and here.module and not written.startswith("Elixir."):
            first = written.partition(".")[0]
            full_name, here.aliases[first] = f"{here.module}.{written}", f"{here.module}.{first}"
        if full_name is None:
            self.visit(name_node)
        self._module_body(self._add_module(node, full_name, kind), node, full_name)

    def _add_module(self, node: Node, full_name: str | None, kind: str) -> int:
        outer, _, name = (full_name or "").removeprefix(f"{self.here.module}.").rpartition(".")
        flags = Is.TYPE | Is.INTERFACE * (kind == "interface") | Is.HIDDEN * (full_name is None)
        signature = self.signature(node, child_of(node, "do_block"))
        index = self.declare(name, kind, node, flags=flags, signature=signature, container=outer or None)
        symbol = self.symbols[index]
        symbol.container = symbol.container and symbol.container.rpartition(".")[2]
        symbol.members = self.new_scope(index, parent=NONE)
        if full_name:
            self.bind(full_name, Defined(index), index, scope=self._modules)
        return index

    def _module_body(self, index: int, node: Node, full_name: str | None) -> None:
        with (
            self.placed(module=full_name, holder=index, function=None, has_use=False),
            self.inside(index, self.new_scope(index)),
        ):
            for each in self._bodies(node):
                self.visit(each)

    def _implementation(self, node: Node, listed: list[Node]) -> None:
        subject = self.options(listed[-1]).get("for") if listed[-1].type == "keywords" else None
        subjects = parts(subject) if subject and subject.type == "list" else [subject] if subject else []
        protocol, target = self.module_name(listed[0]), self.module_name(subjects[0]) if subjects else self.here.module
        full_name = f"{protocol}.{target}" if protocol and target else None
        index = self._add_module(node, full_name, "module")
        behaviour = self.module(listed[0])
        with self.inside(index):
            self.visit(subject)
            with self.placed(holder=index):
                self._behaves_as(behaviour, listed[0])
        self._module_body(index, node, full_name)

    def _behaves_as(self, behaviour: Expr, node: Node) -> None:
        self.add_member(names.BEHAVIOURS, behaviour)
        self.mention(behaviour, line_of(node), Edge.REFERENCES if self.here.outside_quote else Edge.IMPLEMENTS)

    def _quote(self, node: Node, listed: list[Node]) -> None:
        here, bodies = self.here, self._bodies(node)
        for option in self.options(listed[-1] if listed else None).values():
            if option not in bodies:
                self.visit(option)
        index = self.declare("quote", "module", node, flags=Is.TYPE | Is.HIDDEN)
        self.symbols[index].members = self.new_scope(index, parent=NONE)
        if here.function:
            self.add_member(names.quoted_by(here.function), Defined(index))
        with (
            self.placed(module=None, holder=index, function=None, has_use=False, outside_quote=here, variables={}),
            self.inside(index, self.new_scope(index)),
        ):
            for each in bodies:
                self._splice(each, here.module)
                self.visit(each)

    def _splice(self, node: Node, module: str | None) -> None:
        """`unquote(helpers())` puts that function's quote here."""
        inner = arguments_of(node) if node.type == "call" and self.text(node.children[0]) == "unquote" else []
        if module and inner and inner[0].type == "call" and inner[0].children[0].type == "identifier":
            self.add_member(names.USES, self._record(node, Imported(module), self.text(inner[0].children[0])))

    # Directives.

    def _record(self, node: Node, module: Expr, *words: str) -> Expr:
        """Keep an `import` or `use` as a hidden type, whose subject is the module."""
        index = self.declare("directive", "module", node, flags=Is.TYPE | Is.HIDDEN)
        self.symbols[index].subject, self.symbols[index].modifiers = module, words
        return Defined(index)

    def _directive(self, how: str, listed: list[Node]) -> None:
        head, options = listed[0], self.options(listed[-1]) if len(listed) > 1 else {}
        if head.type == "dot" and head.children[-1].type == "tuple":
            outer = self.module_name(head.children[0])
            named = [(outer and f"{outer}.{self.text(each)}", each) for each in parts(head.children[-1])]
        else:
            named = [(self.module_name(head), head)]
        for full_name, node in named:
            module = Imported(full_name) if full_name else self.visit(node)
            self.mention(module, line_of(node), Edge.IMPORTS)
            if how == "use":
                self._use(node, module, listed[1:])
            elif how == "import":
                self._import(node, module, options)
            elif full_name and (how == "alias" or "as" in options):
                short = self.text(options["as"]) if "as" in options else full_name.rpartition(".")[2]
                self.here.aliases[short] = full_name
                if self.here.outside_quote:
                    self.add_member(names.alias(short), module)

    def _use(self, node: Node, module: Expr, rest: list[Node]) -> None:
        """In `use Web, :controller`, the function of that name has the quote if `__using__` has none."""
        chosen = [self.text(each)[1:] for each in rest if each.type == "atom"]
        self.add_member(names.USES, self._record(node, module, names.USING, *chosen))
        self.here.has_use = self.here.holder != NONE
        call = self.call(Intrinsic("remote", (Literal("Integer", "1"), Member(module, names.USING))), node)
        self.calls[call].arguments = tuple(map(self.visit, rest)) or (None,)

    def _import(self, node: Node, module: Expr, options: dict[str, Node]) -> None:
        how = "only" if "only" in options and options["only"].type == "list" else "except"
        pairs = parts(child_of(options[how], "keywords")) if how in options else []
        listed = [names.function(self.text(key).strip(" \n:"), self.text(arity)) for key, arity in map(sides, pairs)]
        directive = self._record(node, module, how, *listed)
        self.scopes[self.scope].opens = (directive, *self.scopes[self.scope].opens)
        if self.here.outside_quote and self.here.function is None:
            self.add_member(names.IMPORTS, directive)

    # Functions.

    def _head(self, head: Node) -> tuple[str | None, list[Node]]:
        """Return the name and parameters in `f(a, b)`, `f` or `a + b`."""
        if operator_of(head):
            return operator_of(head), parts(head)
        name = head.children[0] if head.type == "call" else head
        return self.text(name) if name.type == "identifier" else None, arguments_of(head)

    def _function(self, keyword: str, node: Node, listed: list[Node]) -> None:
        head, condition = sides(listed[0]) if operator_of(listed[0]) == "when" else (listed[0], None)
        name, parameters = self._head(head)
        if (
            name is None
            or name == "unquote"
            or any(self.text(each).startswith("unquote_splicing") for each in parameters)
        ):
            self.mark_dynamic()
            index, self._doc = self.declare("def", "function", node, flags=Is.HIDDEN), ""
        else:
            index = self._clause_owner(keyword, node, listed[0], name, parameters)
        with self.placed(function=name or "def", variables={}), self.inside(index, self.new_scope(index)):
            for each in parameters:
                self.pattern(each)
            self.visit(condition)
            if keyword == "defdelegate" and name:
                self._delegate(name, len(parameters), self.options(listed[-1]), head)
            for each in self._bodies(node):
                self.visit(each)

    def _clause_owner(self, keyword: str, node: Node, head: Node, name: str, parameters: list[Node]) -> int:
        holder, arity = self.here.holder, len(parameters)
        index = self._functions.get((holder, names.function(name, arity)), NONE)
        doc, self._doc = self._doc, ""
        if index != NONE:
            if index == self._last_function:
                self.symbols[index].end_line = last_line_of(node)
            return index
        is_private = keyword.endswith("p")
        index = self.declare(
            name, _FUNCTION_KINDS[keyword], node, head, flags=0 if is_private or holder == NONE else Is.VIRTUAL,
            signature=self.signature(node, head.next_sibling or child_of(node, "do_block")),
            doc=doc or self.comment_above(node),
        )  # fmt: skip
        self._functions[holder, names.function(name, arity)] = self._last_function = index
        least = arity - sum(operator_of(each) == "\\\\" for each in parameters)
        symbol = self.symbols[index]
        symbol.modifiers = tuple(names.function(name, count) for count in range(least, arity + 1))
        # Wherever the defaults stand, only the count decides whether a call fits.
        symbol.parameters = tuple(
            Parameter(self._parameter_name(each, place), None, Takes.POSITION_ONLY | Takes.OPTIONAL * (place >= least))
            for place, each in enumerate(parameters)
        )
        for each in (name, *symbol.modifiers):
            self.add_member(each, Defined(index), index, Bound.PRIVATE * is_private)
        if holder != NONE and self.symbols[holder].flags & Is.INTERFACE:
            self.add_member(names.callback(names.function(name, arity)), Defined(index), index)
        return index

    def _parameter_name(self, node: Node, place: int) -> str:
        options = sides(node) if operator_of(node) in ("=", "\\\\") else (node,)
        return next((self.text(each) for each in options if each.type == "identifier"), f"argument {place + 1}")

    def _delegate(self, name: str, arity: int, options: dict[str, Node], head: Node) -> None:
        if "to" in options:
            original = self.text(options["as"]).removeprefix(":") if "as" in options else name
            callee = Intrinsic("remote", (Literal("Integer", str(arity)), Member(self.module(options["to"]), original)))
            self.calls[self.call(callee, head)].arguments = (None,) * arity

    # Attributes.

    def attribute(self, node: Node, operand: Node) -> Expr:
        name, given = self._head(operand)
        if name is None or operator_of(operand):
            return self.visit(operand)
        if not given:
            index, value = self._attributes.get((self.here.holder, name), (NONE, None))
            if index != NONE:
                self.mention(Name(f"@{name}", self._attribute_scope()), line_of(node))
            return value
        if name in _DOCS:
            self._document(name, given[0])
        elif name == "behaviour":
            self._behaves_as(self.module(given[0]), node)
        elif name == "spec" or name in _TYPES or name in _CALLBACKS:
            self._specification(name, node, given[0])
        elif name in _RESERVED:
            self.visit(given[0])
        else:
            self._set_attribute(name, node, given[0])
        return None

    def _attribute_scope(self) -> int:
        return self.symbols[max(self.here.holder, 0)].members

    def _set_attribute(self, name: str, node: Node, given: Node) -> None:
        index, _ = self._attributes.get((self.here.holder, name), (NONE, None))
        if index == NONE:
            index = self.declare(
                f"@{name}", "constant", node, signature=self.signature(node), doc=self.comment_above(node)
            )
            self.bind(f"@{name}", None, index, scope=self._attribute_scope())
        with self.inside(index if self.symbols[index].start_line == line_of(node) else NONE):
            value = self.visit(given)
        self._attributes[self.here.holder, name] = (
            index,
            value if isinstance(value, Imported | Intrinsic | Literal) else None,
        )

    def _document(self, name: str, given: Node) -> None:
        if given.type not in ("string", "sigil"):
            return
        pieces = [each for each in given.named_children if not each.type.startswith("sigil_")]
        for each in pieces:
            self.visit(each)
        text = inspect.cleandoc("".join(map(self.text, pieces))).strip()
        if name != "moduledoc":
            self._doc = text
        elif self.here.holder != NONE:
            self.symbols[self.here.holder].doc = shortened(text, _LONGEST_MODULE_DOC)

    def _specification(self, keyword: str, node: Node, given: Node) -> None:
        head, index = given, NONE
        while operator_of(head) in ("when", "::"):
            head = head.children[0]
        name, parameters = self._head(head)
        key = names.callback(names.function(name or "", len(parameters)))
        if name and keyword != "spec" and (keyword in _TYPES or (self.here.holder, key) not in self._functions):
            kind = "type" if keyword in _TYPES else "callback"
            index = self.declare(name, kind, node, signature=self.signature(node), doc=self._doc)
            self._doc = ""
            if keyword in _CALLBACKS:
                self.symbols[index].flags |= Is.VIRTUAL
                self._functions[self.here.holder, key] = index
                self.add_member(key, Defined(index), index)
        with self.inside(index):
            self.mention_modules(given)
