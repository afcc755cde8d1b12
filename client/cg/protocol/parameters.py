"""A request's fields and documentation, in the one shape that commands, tools and the reference share."""

import functools
import inspect
from typing import Any

import msgspec
import msgspec.inspect as shapes

from cg.protocol import leniency
from cg.protocol.errors import UsageError
from cg.protocol.operation import Request

AnyRequest = Request[Any]

_LONGEST_TEXT = 100_000
_SCALARS: dict[type[shapes.Type], type] = {
    shapes.StrType: str,
    shapes.IntType: int,
    shapes.FloatType: float,
    shapes.BoolType: bool,
}


class Parameter(msgspec.Struct, kw_only=True):
    name: str
    description: str
    scalar: type
    """The type of the value, or of each item if it is `repeated`."""
    repeated: bool
    choices: tuple[object, ...]
    required: bool
    default: object
    positional: bool
    option: str | None = None
    """Its name as an option, with no dashes in front; None if the command line has none for it."""

    @property
    def telling_default(self) -> object:
        """The default, or None if it goes without saying."""
        return self.default or None


def parameters(operation: type[AnyRequest]) -> list[Parameter]:
    """Return the arguments in their order, and then the options."""
    shape = shapes.type_info(operation)
    assert isinstance(shape, shapes.StructType)
    found = {field.name: _parameter(field, field.name in operation.positional) for field in shape.fields}
    for name, parameter in found.items():
        parameter.option = operation.spellings.get(name, parameter.name.replace("_", "-"))
    arguments = [found.pop(name) for name in operation.positional]
    return arguments + sorted(found.values(), key=lambda option: option.name == "project")


def _parameter(field: shapes.Field, positional: bool) -> Parameter:
    shape, description = _unwrap(field.type)
    repeated = isinstance(shape, shapes.CollectionType)
    if isinstance(shape, shapes.CollectionType):
        shape, _ = _unwrap(shape.item_type)
    choices = shape.values if isinstance(shape, shapes.LiteralType) else ()
    return Parameter(
        name=field.encode_name,
        description=description,
        scalar=type(choices[0]) if choices else _SCALARS[type(shape)],
        repeated=repeated,
        choices=choices,
        required=field.required,
        default=None if field.default is msgspec.NODEFAULT else field.default,
        positional=positional,
    )


def _unwrap(shape: shapes.Type) -> tuple[shapes.Type, str]:
    """Strip `Annotated` and `| None`, keeping the description."""
    if isinstance(shape, shapes.Metadata):
        inner, description = _unwrap(shape.type)
        return inner, (shape.extra_json_schema or {}).get("description", description)
    if isinstance(shape, shapes.UnionType):
        (inner,) = (member for member in shape.types if not isinstance(member, shapes.NoneType))
        return _unwrap(inner)
    return shape, ""


def documentation(operation: type[AnyRequest]) -> str:
    return inspect.cleandoc(operation.__doc__ or "")


def summary(operation: type[AnyRequest]) -> str:
    """Return the first paragraph of the documentation, which is all that an agent is shown."""
    return " ".join(documentation(operation).partition("\n\n")[0].split())


def build_request(operation: type[AnyRequest], arguments: dict[str, object]) -> AnyRequest:
    """Check arguments from outside. Agents often send null for "not given", and numbers in quotes."""
    given = {name: value for name, value in arguments.items() if value is not None}
    for name, value in given.items():
        if isinstance(value, str) and len(value) > _LONGEST_TEXT:
            raise UsageError(f"`{name}` has {len(value):,} characters. Shorten it to {_LONGEST_TEXT:,} or fewer.")
    if operation.lenient:
        given = _mended(operation, given)
    try:
        return msgspec.convert(given, operation, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error).replace("`$.", "`")
        names = ", ".join(parameter.name for parameter in parameters(operation))
        raise UsageError(f"{problem}. The arguments are: {names}.") from error


_known_parameters = functools.cache(parameters)


def _mended(operation: type[AnyRequest], given: dict[str, object]) -> dict[str, object]:
    mended = dict(given)
    for each in _known_parameters(operation):
        if each.name in given and each.repeated:
            mended[each.name] = leniency.as_list(given[each.name])
        elif each.name in given:
            mended[each.name] = leniency.as_scalar(
                given[each.name], each.scalar, is_choice=bool(each.choices), required=each.required
            )
    return {name: value for name, value in mended.items() if value is not None}
