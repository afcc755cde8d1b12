"""Assignments that declare: `exports.f = ...`, `Shape.prototype.area = ...`, `this.size = ...`.

Invariant: such a member is given to its owner only once the whole file is read, since the owner
may be hoisted from further down.
"""

from typing import NamedTuple

from tree_sitter import Node

from cgd.facts import (
    NONE,
    Bound,
    Defined,
    Edge,
    Either,
    Expr,
    Fallback,
    InRole,
    InstanceOf,
    Intrinsic,
    Is,
    Member,
    Mention,
    Name,
    Result,
    Role,
    This,
    TypeOf,
)
from cgd.languages.builder import either
from cgd.languages.typescript.base import MOST_OPTIONS, Label
from cgd.languages.typescript.objects import Objects
from cgd.languages.typescript.variables import definition_in, is_import
from cgd.languages.typescript.vocabulary import (
    ASSIGNED,
    COMMONJS,
    EXTENSIONS,
    OWN_EXPORTS,
    STATIC,
    WHOLE_EXPORT,
    builtin_of,
)
from cgd.languages.walker import line_of, one_line

_LONGEST_PATH = 8
_LONGEST_FIELD = 120


class _Assigned(NamedTuple):
    owner: Expr
    name: str
    value: Expr
    symbol: int
    node: Node
    is_declared: bool


def _constructor_of(prototype: Expr) -> Expr:
    return prototype.base if type(prototype) is Member and prototype.name == "prototype" else None


def _last_name(expression: Expr) -> str | None:
    return expression.name if isinstance(expression, Name | Member) else None


class Assignments(Objects):
    def __init__(self, source: bytes, grammar_name: str) -> None:
        super().__init__(source, grammar_name)
        self._assigned: list[_Assigned] = []
        self._inherited: list[tuple[Expr, Expr, int]] = []
        """A constructor or object, its base, and the line that says so."""
        self._added_to: dict[object, int] = {}

    def export_whole(self, node: Node, span: Node, name: str, label: Label | None = None) -> Expr:
        raise NotImplementedError

    def on_assignment_expression(self, node: Node, label: Label | None = None) -> Expr:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        if left is None or right is None:
            self.visit_children(node)
            return None
        if left.type == "member_expression":
            return self._assign_member(node, left, right, label)
        if left.type == "subscript_expression":
            return self._assign_computed(node, left, right, label)
        if label is None and self.text(left) == "exports" and definition_in(right):
            label = self.default_label(right, node)
        value = self.named_value(right, label, self.name(left) if self.is_typed and left.type == "identifier" else None)
        if node.children[0].type == "using":
            self.declare_name(left, value)
        else:
            given = self.without_itself(self.text(left), value) if type(value) is Either else value
            self.destructure(left, given, lambda name, part: self.assign_name(name, part, node.end_byte))
        return value

    def on_augmented_assignment_expression(self, node: Node) -> Expr:
        operator = node.child_by_field_name("operator")
        if operator is not None and operator.type in ("||=", "??="):
            outer, self.block_end = self.block_end, node.end_byte
            value = self.on_assignment_expression(node)
            self.block_end = outer
            left = node.named_children[0]
            return Fallback(self.name(left), value) if left.type == "identifier" else value
        self.visit_children(node)
        return None

    def default_label(self, value: Node, span: Node) -> Label:
        definition = definition_in(value)
        own = definition.child_by_field_name("name") if definition else None
        return Label(self.text(own) if own else "default", own or span, span, self.comment_on(span))

    def _assign_member(self, node: Node, left: Node, right: Node, label: Label | None) -> Expr:
        comment = self.comment_on(node)
        target, name_node = self.member(left)
        if not isinstance(target, Member):
            return self.export_whole(right, node, WHOLE_EXPORT, label)
        owner = OWN_EXPORTS if self.is_global(target.base, "exports") else target.base
        self.is_module = self.is_module or owner is OWN_EXPORTS
        if target.name in ("prototype", "__proto__"):
            return self._assign_prototype(target, right)
        declared = self.commented_type(comment)
        is_top = self.function_scope == self.top_scope
        own = self._member_label(owner, Label(target.name, name_node, node, comment))
        index = NONE
        if definition_in(right):
            if not self._may_declare(owner):
                own.flags = Is.HIDDEN
                self.mention(target, line_of(name_node))
            value = self.named_value(right, label or own, declared or (target if self.is_typed else None))
            index = value.symbol if type(value) is Defined and self.is_shown(value) else NONE
        elif is_top and label is None and self._holds_own_value(owner, right):
            own.kind = "variable" if owner is OWN_EXPORTS else "field"
            index, value = self.holder(own, right, lambda: self.value(right, declared))
        else:
            self.mention(target, line_of(name_node))
            value = self.value(right, declared or target)
        if owner is not None:
            is_declared = declared is not None or (is_top and index != NONE and value is not None)
            given = value if self.is_shown(value) else declared or value
            self._assigned.append(_Assigned(owner, target.name, given, index, node, is_declared))
        return value

    def _assign_computed(self, node: Node, left: Node, right: Node, label: Label | None) -> Expr:
        """`Shape.prototype[key] = function () {}` names no member, yet its `this` is known."""
        target = self.visit(left)
        constructor = _constructor_of(getattr(target, "base", None))
        if label is None and constructor is not None:
            this = This(InRole(constructor, Role.VALUE))
            label = Label("function", left, node, self.comment_on(node), flags=Is.HIDDEN, this=this)
        return self.named_value(right, label, target)

    def _may_declare(self, owner: Expr) -> bool:
        """Whether a function that is assigned to a member defines it, rather than being a callback put there."""
        if owner is OWN_EXPORTS or _constructor_of(owner):
            return True
        if self.function_scope == self.top_scope:
            return owner is not None
        if type(owner) is Name and (binding := self.declaration_of(owner.name, owner.scope)):
            value = binding.value
            return type(value.type if type(value) is InstanceOf else value) is Defined or bool(_constructor_of(value))
        return not self.is_typed and type(owner) is This

    def _holds_own_value(self, owner: Expr, right: Node) -> bool:
        if right.type in ("identifier", "member_expression", "assignment_expression") or self.loads_module(right):
            return False
        return (owner is OWN_EXPORTS and right.type != "unary_expression") or _constructor_of(owner) is not None

    def _member_label(self, owner: Expr, label: Label) -> Label:
        if type(owner) is Name and (binding := self.declaration_of(owner.name, owner.scope)):
            owner = binding.value if _constructor_of(binding.value) else owner
        if constructor := _constructor_of(owner):
            label.kind, label.flags, label.container = "method", Is.VIRTUAL, _last_name(constructor)
            label.this = This(InRole(constructor, Role.VALUE))
        else:
            label.this = owner
            if owner is not OWN_EXPORTS and not label.name[:1].isupper():
                label.kind, label.container = "method", _last_name(owner)
        return label

    def _assign_prototype(self, target: Member, right: Node) -> Expr:
        if right.type == "object" and target.name == "prototype":
            self.prototype = This(InRole(target.base, Role.VALUE)), _last_name(target.base)
        value = self.visit(right)
        self._inherit(target if target.name == "prototype" else target.base, value, line_of(right))
        return value

    def _inherit(self, heir: Expr, prototype: Expr, line: int) -> None:
        prototype = prototype.first if type(prototype) is Fallback else prototype
        if heir is not None and prototype is not None:
            self._inherited.append((heir, prototype, line))

    def special_call(self, callee: Member | Name, index: int) -> Expr:
        call = self.calls[index]
        first, second = (*call.arguments, None, None)[:2]
        if callee.name == "inherits" and first and second:
            self._inherit(Member(first, "prototype"), Member(second, "prototype"), call.line)
        if not isinstance(callee, Member):
            return None
        if callee.name in ("call", "apply"):
            return self.forwarded_call(callee, index)
        if callee.name == "bind" and callee.base is not None and len(call.arguments) == 1:
            return Fallback(Intrinsic("bound", (callee.base,)), Result(index))
        if callee.name == "all" and self.is_global(callee.base, "Promise"):
            return first and builtin_of("Promise", Intrinsic("await_each", (first,)))
        return self._object_call(callee.name, index) if self.is_global(callee.base, "Object") else None

    def _object_call(self, name: str, index: int) -> Expr:
        call = self.calls[index]
        first = call.arguments[0] if call.arguments else None
        if name in ("assign", "setPrototypeOf"):
            for source in call.arguments[1:] if name != "assign" or self.function_scope == self.top_scope else ():
                self._inherit(first, source, call.line)
            return either(call.arguments)
        if name == "create" and first is not None:
            return Fallback(first, None)  # It has the members of `first`, yet is another object.
        return first if name in ("freeze", "seal") else None

    # Once the file is read.

    def attach_members(self) -> None:
        for each in sorted(self._assigned, key=lambda each: not each.is_declared):
            if each.owner is OWN_EXPORTS:
                self.notes[COMMONJS] = ""
            if (place := self._place_of(each.owner, creates=each.symbol != NONE)) is not None:
                self._attach(each, *place)
            elif each.symbol != NONE and type(each.owner) is Member and type(each.owner.base) is Name:
                path = f"{each.owner.base.name}.{each.owner.name}.{each.name}"
                self.bind(path, each.value, each.symbol, scope=self.new_scope(parent=NONE, space=ASSIGNED))
        for heir, prototype, line in self._inherited:
            if (place := self._place_of(heir)) is None or place[1]:
                continue
            if place[0] == 0:
                self.notes[COMMONJS] = ""
                self.scopes[self.exports].opens += (prototype,)
                continue
            constructor = _constructor_of(prototype)
            base = InRole(constructor, Role.VALUE) if constructor else TypeOf(prototype)
            self.symbols[place[0]].bases += (base,)
            if not self.symbols[place[0]].flags & Is.HIDDEN:
                self.mentions.append(Mention(constructor or base, line, place[0], Edge.EXTENDS))

    def _attach(self, assigned: _Assigned, owner: int, prefix: str) -> None:
        scope, name = self.members_scope(owner), prefix + assigned.name
        earlier = self.scopes[scope].names.get(name, [])
        if any(each.traits & Bound.DECLARED for each in earlier) or len(earlier) >= MOST_OPTIONS:
            return
        index = next((each.symbol for each in earlier if each.symbol != NONE), NONE)
        is_field = type(assigned.owner) in (This, TypeOf) and not self.symbols[owner].flags & Is.HIDDEN
        if self.is_typed and is_field and not earlier:
            return  # The field is inherited.
        if assigned.symbol != NONE:
            index = assigned.symbol
            if self.symbols[index].flags & Is.VIRTUAL and not prefix:
                self.symbols[index].subject = assigned.owner
        elif index == NONE and is_field:
            signature = one_line(self.signature(assigned.node), _LONGEST_FIELD)
            container = self.symbols[owner].name
            index = self.declare(
                assigned.name, "field", assigned.node, signature=signature, parent=owner, container=container
            )
            self.symbols[index].end_line = self.symbols[index].start_line
        elif earlier and assigned.value is None:
            return
        is_alias = index == NONE and (type(assigned.value) in (Name, Member) or is_import(assigned.value))
        traits = Bound.DECLARED * assigned.is_declared | Bound.ALIAS * is_alias
        self.bind(name, assigned.value, index, scope=scope, traits=traits)

    def _place_of(self, owner: Expr, depth: int = 0, *, creates: bool = False) -> tuple[int, str] | None:
        """Return the symbol of this file that gets an object's members, and the prefix of their names."""
        if depth > _LONGEST_PATH:
            return None
        match owner:
            case Defined():
                return owner.symbol, STATIC
            case InRole():
                return self._place_of(owner.expression, depth + 1)
            case This() | InstanceOf(type=Defined()):
                return self._prototype_place(owner.type, depth, creates=False)
            case TypeOf(value=This() as this):
                return self._place_of(this.type, depth + 1)
            case Member(name="prototype"):
                return self._prototype_place(owner.base, depth, creates=creates)
            case Member() if place := self._place_of(owner.base, depth + 1):
                members = self.scopes[self.members_scope(place[0])].names.get(place[1] + owner.name)
                return self._place_of(members[0].value, depth + 1) if members else None
            case Name():
                return self._variable_place(owner, depth, creates=creates)
        return (0, "") if owner is OWN_EXPORTS else None

    def _prototype_place(self, constructor: Expr, depth: int, *, creates: bool) -> tuple[int, str] | None:
        place = self._place_of(constructor, depth + 1)
        if place is not None and place[0] == 0 and (whole := self.scopes[self.exports].names.get(WHOLE_EXPORT)):
            place = self._place_of(whole[0].value, depth + 1)
        if place is not None and place[0]:
            return place[0], ""
        name = _last_name(constructor)
        if not creates or name is None:
            return None
        if name not in self._added_to:
            index = self._added_to[name] = self.declare(name, "type", self.root, flags=Is.HIDDEN | Is.TYPE)
            self.symbols[index].subject = Member(constructor, "prototype")
            self.bind(name, Defined(index), scope=self.new_scope(index, parent=NONE, space=EXTENSIONS))
        return self._added_to[name], ""

    def _variable_place(self, name: Name, depth: int, *, creates: bool) -> tuple[int, str] | None:
        binding = self.declaration_of(name.name, name.scope)
        if binding is None:
            return (0, "") if name.name == "exports" else None
        if binding in self._added_to:
            return self._added_to[binding], ""
        if binding.traits & Bound.DECLARED and type(binding.value) is not Defined:
            return None
        place = self._place_of(binding.value, depth + 1, creates=creates)
        if place is not None or binding.symbol == NONE or not creates:
            return place
        index = self._added_to[binding] = self.declare(name.name, "type", self.root, flags=Is.HIDDEN | Is.TYPE)
        self.symbols[index].bases = (TypeOf(binding.value),) if binding.value else ()
        binding.value = InstanceOf(Defined(index))
        return index, ""
