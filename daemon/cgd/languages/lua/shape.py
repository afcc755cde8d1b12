"""How Lua is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    (if_statement) @if
    (elseif_statement) @elif
    [(for_statement) (while_statement) (repeat_statement)] @block
    (binary_expression ["and" "or"] @path)
    (comment) @comment
    [(string) (table_constructor)] @data
    """,
    private=r"\blocal\s+function\b",
    entry_files="",
    has_defaults=False,
    closures_apart=True,
)
SHAPES = {"lua": SHAPE}
