"""What an agent is told about the tools.

Invariant: every session pays for this text before its first question, so a schema says nothing that
its names and the instructions already say. A test holds the whole to a budget.
"""

from collections.abc import Collection

from cg.protocol.catalog import TOOLS
from cg.protocol.parameters import AnyRequest, Parameter, parameters, summary

_INTRODUCTION = (
    "A code graph of this project, current to the last save. Prefer it to grep. Calls are linked as a compiler links"
    " them; those that could not be are listed apart as possible, and may lead elsewhere."
)
_REACH = {
    False: "`project` is a path in the workspace to ask.",
    True: "`project` is a path in another workspace; `all` asks all.",
}
_GUIDES = {
    "graph": (
        "Start with explore for a question, context for a task, search for a name. Ask path how A reaches B, impact"
        " before an edit, changes after it, affected for the tests to run. `symbol` takes an id (path#Class.method),"
        " a name, Class.method or path:line. A long answer says which `offset` continues it; `limit` counts items."
    ),
    "intel": (
        "Start a task with get_minimal_context_for_task. Name a symbol by `symbolId`, or by `symbol`: a name,"
        " Class.method or Class#method. `notes` says what a result lacks."
    ),
    "map": "To map the project, call map_get_batch, and then always the call that an answer's `next` names.",
    "smells": "Smells come worst first. After an edit, `since` HEAD lists only those that it brought in or made worse.",
}

_EXPLAINED_ONCE = {"project", "symbol", "limit", "offset", "all"}
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}


def instructions(toolsets: Collection[str], sees_others: bool) -> str:
    return " ".join(
        [_INTRODUCTION, _REACH[sees_others], *(guide for toolset, guide in _GUIDES.items() if toolset in toolsets)]
    )


def tools_of(toolsets: Collection[str]) -> dict[str, type[AnyRequest]]:
    return {name: operation for name, operation in TOOLS.items() if operation.toolset in toolsets}


def describe(operation: type[AnyRequest], sees_others: bool) -> dict[str, object]:
    """Return a tool as `tools/list` gives it."""
    fields = [each for each in parameters(operation) if sees_others or each.name != "all"]
    schema: dict[str, object] = {"type": "object", "properties": {each.name: _property(each) for each in fields}}
    if required := [each.name for each in fields if each.required]:
        schema["required"] = required
    return {
        "name": operation.tool,
        "description": summary(operation),
        "inputSchema": schema,
        "annotations": {"readOnlyHint": operation.read_only, "openWorldHint": False},
    }


def _property(parameter: Parameter) -> dict[str, object]:
    schema: dict[str, object] = {"type": _JSON_TYPES[parameter.scalar]}
    if parameter.choices:
        schema["enum"] = list(parameter.choices)
    if parameter.repeated:
        schema = {"type": "array", "items": schema}
    if parameter.name not in _EXPLAINED_ONCE:
        schema["description"] = parameter.description
    if parameter.telling_default:
        schema["default"] = parameter.telling_default
    return schema
