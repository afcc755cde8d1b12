"""Write reference.md from the operations. `make docs` runs this, and a test fails while the page is stale."""

import ast
import inspect
import itertools
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec.inspect as shapes

from cg.cli.grammar import argument_usage, choices, metavar, option_name
from cg.protocol.catalog import OPERATIONS
from cg.protocol.parameters import AnyRequest, Parameter, documentation, parameters, summary

INTRODUCTION = """\
# Reference

<!-- Generated from the operations in client/cg/protocol by `make docs`. Edit those, not this page. -->

Each operation is a `cg` command and a method of the Python client, `cg.client.Client`. Questions are
MCP tools too, with the same text. A tool or method takes the arguments named in the second column
of each table.

`cg [-C PATH] COMMAND` acts on the workspace that holds PATH, by default the current folder. Every
command takes `--json`, which prints its reply, and `--project PATH` unless PATH is its argument; every
tool and method takes `project`. For `config set` and `unset`, `--project` is a switch, so use `-C`.
The exit status is 0 for an answer, even an empty one, 1 for a failure, and 2 for wrong usage.

`cg install`, `uninstall`, `doctor` and `completion` are commands only: see [Setting up](setup.md). So is
`cg ui`, which opens [the dashboard](dashboard.md); that page also describes the operations over HTTP.
"""
REPLIES = """\
## Replies

These are the objects that `--json` prints and the Python client returns. Every reply also has
`notes`, a list of what the answer lacks as a whole, and with `--all` it has [`across`](#across).
Later releases may add fields.
"""

_IN_EVERY_REPLY = ("notes", "across")
_SCALARS: dict[type[shapes.Type], str] = {
    shapes.AnyType: "any",
    shapes.StrType: "string",
    shapes.IntType: "integer",
    shapes.FloatType: "number",
    shapes.BoolType: "boolean",
    shapes.NoneType: "null",
}


def page() -> str:
    overview = _table(("Command", "MCP tool", "What it does"), map(_overview_row, OPERATIONS))
    replies = [shapes.type_info(operation.reply) for operation in OPERATIONS if not operation.streams]
    structs = {struct.cls: struct for reply in replies for struct in _structs_in(reply)}
    assert len({cls.__name__ for cls in structs}) == len(structs), "two structs would share a heading"
    return "\n".join([INTRODUCTION, overview, *map(_operation, OPERATIONS), REPLIES, *map(_struct, structs.values())])


def _overview_row(operation: type[AnyRequest]) -> tuple[str, ...]:
    tool = f"`{operation.tool}` ({operation.toolset})" if operation.tool else ""
    return f"[`{operation.command}`](#cg-{operation.command.replace(' ', '-')})", tool, summary(operation)


def _operation(operation: type[AnyRequest]) -> str:
    shown = [each for each in parameters(operation) if each.positional or each.name != "project"]
    parts = [f"## cg {operation.command}\n", documentation(operation) + "\n", f"```sh\n{operation.example}\n```\n"]
    if shown:
        parts.append(_table(("Command line", "Argument", "Type", "Meaning"), map(_parameter_row, shown)))
    if not operation.streams:
        parts.append(f"Reply: {_link(operation.reply)}.\n")
    return "\n".join(parts)


def _parameter_row(parameter: Parameter) -> tuple[str, ...]:
    option = option_name(parameter) + ("" if parameter.scalar is bool else f" {metavar(parameter)}")
    kind = " or ".join(f"`{each}`" for each in choices(parameter)) or _type(shapes.type_info(parameter.scalar))
    default = f" Default: {str(parameter.default).lower()}." if parameter.telling_default else ""
    return (
        f"`{argument_usage(parameter) if parameter.positional else option}`",
        f"`{parameter.name}`",
        f"list of {kind}" if parameter.repeated else kind,
        parameter.description + default,
    )


def _struct(struct: shapes.StructType) -> str:
    meanings = _attribute_docs(struct.cls)
    fields = [field for field in struct.fields if field.name not in _IN_EVERY_REPLY]
    rows = [(f"`{field.name}`", _type(field.type), meanings.get(field.name, "")) for field in fields]
    about = [inspect.cleandoc(struct.cls.__doc__) + "\n"] if struct.cls.__doc__ else []
    return "\n".join([f"### {struct.cls.__name__}\n", *about, _table(("Field", "Type", "Meaning"), rows)])


def _attribute_docs(cls: type) -> dict[str, str]:
    """Return the strings that follow the fields of a class and its bases, which Python itself drops."""
    found = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("cg."):
            for field, after in itertools.pairwise(_class_body(base)):
                match field, after:
                    case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                        found[name] = " ".join(text.split())
    return found


def _class_body(cls: type) -> list[ast.stmt]:
    module = ast.parse(inspect.getsource(sys.modules[cls.__module__]))
    return next(node.body for node in module.body if isinstance(node, ast.ClassDef) and node.name == cls.__name__)


def _parts(shape: shapes.Type) -> tuple[shapes.Type, ...]:
    match shape:
        case shapes.StructType():
            return tuple(field.type for field in shape.fields)
        case shapes.UnionType():
            return shape.types
        case shapes.CollectionType():
            return (shape.item_type,)
        case shapes.DictType():
            return (shape.value_type,)
    return ()


def _structs_in(shape: shapes.Type, outer: tuple[type, ...] = ()) -> Iterator[shapes.StructType]:
    if isinstance(shape, shapes.StructType):
        if shape.cls in outer:
            return
        outer = (*outer, shape.cls)
        yield shape
    for part in _parts(shape):
        yield from _structs_in(part, outer)


def _type(shape: shapes.Type) -> str:
    match shape:
        case shapes.StructType():
            return _link(shape.cls)
        case shapes.UnionType():
            return " or ".join(map(_type, shape.types))
        case shapes.LiteralType():
            return " or ".join(f"`{value}`" for value in shape.values)
        case shapes.CollectionType():
            return f"list of {_type(shape.item_type)}"
        case shapes.DictType():
            return f"{_type(shape.value_type)} by name"
        case shapes.TupleType():
            return f"[{', '.join(map(_type, shape.item_types))}]"
    return _SCALARS[type(shape)]


def _link(cls: type) -> str:
    return f"[{cls.__name__}](#{cls.__name__.lower()})"


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [headings, ("---",) * len(headings), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(page(), encoding="utf-8")
