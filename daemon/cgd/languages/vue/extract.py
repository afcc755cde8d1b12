"""A Vue file's facts.

Invariant: a template sees what Vue shows it: the names of `<script setup>`, or else only the
members of the component's instance, which are also those of `this` in its options.
"""

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Apply,
    Defined,
    Edge,
    Expr,
    Facts,
    Imported,
    InstanceOf,
    Intrinsic,
    Item,
    Member,
    Name,
    Result,
)
from cgd.languages.typescript.base import Label, first_part
from cgd.languages.typescript.components import Component, held
from cgd.languages.vue.rules import COMPONENT
from cgd.languages.vue.template import VueTemplate

_DEFINERS = ("defineComponent", "defineNuxtComponent", "extend")
_GROUPS = ("methods", "computed", "watch")


def extract(source: bytes, language: str) -> Facts:
    template = VueTemplate(source.decode())
    facts = _VueFile(template).run()
    if template.unread and not facts.problem:
        facts.problem = f"its template is in {template.unread}, which is not read"
    return facts


class _VueFile(Component):
    def __init__(self, template: VueTemplate) -> None:
        super().__init__(template)
        self._is_setup = any(tag.get("setup") is not None for tag in template.scripts)
        self._own_options: Expr = None
        self._declared_props: tuple[Expr, ...] = ()
        self._groups: dict[int, str] = {}
        """The option that each literal is, by its node, if `this` in its methods is the instance."""

    def read_scripts(self, statements: list[Node]) -> None:
        for tag in self.template.scripts:
            if specifier := tag.get("src"):
                self.mention(Imported(specifier), self.template.line_at(tag.name.start), Edge.IMPORTS)
                self._take_options(Member(Imported(specifier), "default"))
        super().read_scripts(statements)
        for exported in [each for each in self._exported if each[:2] == (self.exports, "default")]:
            self._exported.remove(exported)  # A class, which the file stands for.
            self._offer(InstanceOf(Name(exported[3])))

    def export_whole(self, node: Node, span: Node, name: str, label: Label | None = None) -> Expr:
        if name != "default":
            return super().export_whole(node, span, name, label)
        literal = self._options_in(node)
        if literal is not None:
            self._groups[literal.id] = ""
            for pair in literal.named_children:
                key, value = pair.child_by_field_name("key"), pair.child_by_field_name("value")
                if key is not None and value is not None and self.key(key) in _GROUPS:
                    self._groups[value.id] = self.key(key)
        found = self.visit(node)
        if literal is None:
            self._take_options(found)
        return found

    def _options_in(self, node: Node | None) -> Node | None:
        if node is not None and node.type == "call_expression":
            is_definer = self.text(node.named_children[0]).rpartition(".")[2] in _DEFINERS
            node = first_part(node.named_children[-1]) if is_definer else None
        return node if node is not None and node.type == "object" else None

    def on_object(self, node: Node, expected: Expr = None) -> Expr:
        group = self._groups.get(node.id)
        if group is None:
            return super().on_object(node, expected)
        self.prototype = InstanceOf(Defined(self.instance)), None
        index = len(self.symbols)
        found = super().on_object(node, expected)
        if group == "computed":
            for name, (binding, *_) in self.scopes[self.symbols[index].members].names.items():
                self.bind(name, Apply(binding.value), binding.symbol, scope=self.instance_members)
        elif not group:
            self._take_options(found)
        return found

    def _take_options(self, options: Expr) -> None:
        self._own_options = options
        mixins = Item(Member(options, "mixins"), None)
        for each in (options, mixins, Member(options, "extends")):
            self._offer(Apply(Member(each, "setup")), Member(each, "methods"), Apply(Member(each, "data")))
            if each is not options:
                self._offer(InstanceOf(each))  # It may be a component itself.

    def _offer(self, *values: Expr) -> None:
        self.scopes[self.instance_members].opens += values

    def special_call(self, callee: Member | Name, index: int) -> Expr:
        if type(callee) is Name and callee.name == "defineProps":
            self._declared_props = (Result(index),)
        elif type(callee) is Name and callee.name == "defineExpose":
            self._offer(*self.calls[index].arguments)
        return super().special_call(callee, index)

    def template_scope(self) -> int:
        scope = self.new_scope(parent=0 if self._is_setup else NONE, deferred=True)
        if not self._is_setup:
            self.scopes[scope].opens = (InstanceOf(Defined(self.instance)),)
            return scope
        for name, (binding, *_) in self.scopes[0].names.items():
            if binding.symbol != NONE and self.symbols[binding.symbol].kind in ("constant", "variable"):
                self.bind(name, held(Name(name)), binding.symbol, scope=scope)
        self.scopes[scope].opens = self._declared_props
        return scope

    def component_named(self, name: Name) -> Expr:
        if self.is_declared(name.name):
            return name
        camel = name.name[0].lower() + name.name[1:]
        if (binding := self.declaration_of(camel, self.scope)) and binding.symbol == NONE:
            return Name(camel, name.scope, name.position)
        registered = self._own_options and Member(self._own_options, "components")
        return Intrinsic(COMPONENT, (Member(registered, name.name),))
