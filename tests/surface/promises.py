"""Spell the public surface out as lines, one promise to a line.

Invariant: a change that can break a user takes a line away, and a harmless addition only adds lines.
That is why all that a caller must give stands on one line, and each choice on a line of its own.
"""

import inspect
import json
import re

import click
import msgspec
import msgspec.inspect as shapes

_JSON_TYPES = {str: "string", int: "number", float: "number", bool: "boolean", type(None): "null"}


def of_command(command, name):
    arguments = [each for each in command.params if isinstance(each, click.Argument)]
    yield f"{name} requires {sorted(each.opts[0] for each in command.params if each.required)}"
    for parameter in command.params:
        spellings = [*parameter.opts, *parameter.secondary_opts]
        if parameter in arguments:
            spellings = [f"argument {arguments.index(parameter) + 1}"]
        default = parameter.to_info_dict()["default"]
        kind = "switch" if getattr(parameter, "is_flag", False) else parameter.type.name
        kind += ", repeated" * (parameter.multiple or parameter.nargs == -1) + f", default {default}" * bool(default)
        for spelling in spellings:
            yield f"{name} {spelling}: {kind}"
            yield from (f"{name} {spelling} may be {each}" for each in getattr(parameter.type, "choices", ()))
    for word, inner in getattr(command, "commands", {}).items():
        yield from of_command(inner, f"{name} {word}")


def of_tool(tool):
    name, schema = tool["name"], tool["inputSchema"]
    yield f"{name} requires {sorted(schema.get('required', ()))}"
    yield f"{name} is read-only: {tool['annotations']['readOnlyHint']}"
    for argument, about in schema["properties"].items():
        yield from (f"{name} {argument} may be {each}" for each in about.get("enum", ()))
        shape = {key: about[key] for key in ("type", "items", "default") if key in about}
        yield f"{name} {argument}: {json.dumps(shape)}"


def of_request(operation, name):
    """A request's fields are the arguments of its Python method and of its HTTP route."""
    yield from of_signature(operation, name)
    for field in shapes.type_info(operation).fields:
        yield f"{name} {field.name} takes {spelt(field.type)}"


def of_signature(function, name):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    yield f"{name} requires {[each.name for each in parameters if each.default is each.empty]}"
    for place, each in enumerate(parameters, 1):
        how = "keyword" if each.kind is each.KEYWORD_ONLY else f"argument {place}"
        is_plain = type(each.default) in _JSON_TYPES
        yield f"{name} {each.name}: {how}" + f", default {each.default!r}" * is_plain


def of_reply(reply):
    """Yield the JSON keys of a struct, and of all the structs in it."""
    seen, waiting = set(), [shapes.type_info(reply)]
    while waiting:
        shape = waiting.pop()
        if not isinstance(shape, shapes.StructType):
            waiting += _parts(shape)
        elif shape.cls not in seen:
            seen.add(shape.cls)
            for field in shape.fields:
                waiting.append(field.type)
                key = f"{shape.cls.__name__}.{field.encode_name}"
                is_unset = shape.cls.__struct_config__.omit_defaults and not field.required
                yield f"{key}: {spelt(field.type)}" + ", left out at its default" * is_unset
                yield from (f"{key} may be {each}" for each in choices(field.type))


def of_sample(value, name):
    """Yield the keys of JSON that no struct declares."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from of_sample(inner, f"{name}.{key}")
    elif isinstance(value, list):
        yield f"{name}: list"
        for inner in value:
            yield from of_sample(inner, f"{name}[]")
    else:
        yield f"{name}: {_JSON_TYPES[type(value)]}"


def of_setting(setting, default):
    shape = shapes.type_info(setting.shape)
    yield f"{setting.key}: {spelt(shape)}"
    yield f"{setting.key} has the variable {setting.variable}"
    yield from (f"{setting.key} may be {each}" for each in choices(shape))
    if setting.about.in_project:
        yield f"{setting.key} may be set by a project"
    if default is not msgspec.NODEFAULT:
        yield f"{setting.key} is by default {json.dumps(default)}"


def spelt(shape):
    if isinstance(shape, shapes.StructType):
        return shape.cls.__name__
    inner = [spelt(each) for each in _parts(shape)]
    if isinstance(shape, shapes.UnionType | shapes.Metadata):
        return " or ".join(sorted(inner))
    name = "list" if isinstance(shape, shapes.CollectionType) else re.sub("Type$", "", type(shape).__name__).lower()
    return f"{name}[{', '.join(inner)}]" if inner else name


def choices(shape):
    if isinstance(shape, shapes.LiteralType):
        return list(shape.values)
    return [each for part in _parts(shape) for each in choices(part)]


def _parts(shape):
    match shape:
        case shapes.UnionType(types=parts) | shapes.TupleType(item_types=parts):
            return list(parts)
        case shapes.Metadata(type=part) | shapes.CollectionType(item_type=part) | shapes.DictType(value_type=part):
            return [part]
    return []
