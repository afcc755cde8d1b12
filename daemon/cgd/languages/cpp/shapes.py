"""Spell a function's parameters so that its declaration and its definition agree.

Invariant: a shape leaves out what may differ between the two: names, defaults, qualifiers such as
`std::`, and a `const` that applies to the parameter itself.
"""

import re

from tree_sitter import Node

_NOISE = re.compile(rb"\w+\s*::|::|\b(?:struct|class|enum|typename|const)\b|\s+")
_CONST = re.compile(rb"\bconst\b")
_MARKS = re.compile(rb"[*&\[]|\.\.\.")


def shape_of(function: Node, code: bytes) -> str:
    listed = function.child_by_field_name("parameters")
    if listed is None:
        return ")"
    parameters = b";".join(_parameter(each, code) for each in listed.named_children)
    after = code[listed.end_byte : function.end_byte].partition(b"->")[0].partition(b"(")[0]
    ending = b"&" * after.count(b"&") + (b")c" if _CONST.search(after) else b")")
    return ((b"" if parameters == b"void" else parameters) + ending).decode(errors="replace")


def _parameter(node: Node, code: bytes) -> bytes:
    kind, declarator = node.child_by_field_name("type"), node.child_by_field_name("declarator")
    if kind is None:
        return b"?"
    spelt = _NOISE.sub(b"", code[kind.start_byte : kind.end_byte])
    if declarator is None:
        return spelt
    marks = b"".join(_MARKS.findall(code[declarator.start_byte : declarator.end_byte].partition(b"(")[0]))
    around = code[node.start_byte : kind.start_byte] + b" " + code[kind.end_byte : declarator.start_byte]
    return spelt + marks.replace(b"[", b"*") + (b"c" if marks and _CONST.search(around) else b"")


def parameters_of(shape: str) -> list[str]:
    listed = shape.rpartition(")")[0]
    return listed.split(";") if listed else []


def is_const(shape: str) -> bool:
    return shape.endswith(")c")
