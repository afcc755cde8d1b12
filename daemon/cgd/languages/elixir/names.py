"""The names under which an Elixir module's members are bound, and those of `Kernel`.

Invariant: a function is bound under its name and arity, once for each arity that its defaults
allow. What is no function is bound under a name that no function can have.
"""

from typing import Final

MODULES: Final = "modules"
"""The space of all modules, by full name."""
USES: Final = "<use>"
IMPORTS: Final = "<import>"
BEHAVIOURS: Final = "<behaviour>"
DYNAMIC: Final = "<dynamic>"
"""It defines functions whose names are computed."""
USING: Final = "__using__"


def function(name: str, arity: int | str) -> str:
    return f"{name}/{arity}"


def callback(function_name: str) -> str:
    return f"<callback {function_name}>"


def quoted_by(name: str) -> str:
    return f"<quote {name}>"


def alias(name: str) -> str:
    return f"<alias {name}>"


KERNEL: Final = frozenset(
    [
        "__info__",
        "__struct__",
        "abs",
        "alias!",
        "apply",
        "binary_part",
        "binary_slice",
        "binding",
        "bit_size",
        "byte_size",
        "ceil",
        "dbg",
        "destructure",
        "div",
        "elem",
        "exit",
        "floor",
        "function_exported?",
        "get_and_update_in",
        "get_in",
        "hd",
        "inspect",
        "is_atom",
        "is_binary",
        "is_bitstring",
        "is_boolean",
        "is_exception",
        "is_float",
        "is_function",
        "is_integer",
        "is_list",
        "is_map",
        "is_map_key",
        "is_nil",
        "is_non_struct_map",
        "is_number",
        "is_pid",
        "is_port",
        "is_reference",
        "is_struct",
        "is_tuple",
        "length",
        "macro_exported?",
        "make_ref",
        "map_size",
        "match?",
        "max",
        "min",
        "module_info",
        "node",
        "pop_in",
        "put_elem",
        "put_in",
        "raise",
        "rem",
        "reraise",
        "round",
        "self",
        "send",
        "spawn",
        "spawn_link",
        "spawn_monitor",
        "struct",
        "struct!",
        "tap",
        "then",
        "throw",
        "tl",
        "to_charlist",
        "to_string",
        "to_timeout",
        "trunc",
        "tuple_size",
        "update_in",
        "var!",
        "defstruct",
        "defexception",
        "defoverridable",
    ]
)
