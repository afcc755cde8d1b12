"""How Go is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    (if_statement) @if
    (for_statement) @block
    [(expression_switch_statement) (type_switch_statement) (select_statement)] @switch
    [(expression_case) (type_case) (communication_case)] @case
    (binary_expression ["&&" "||"] @path)
    (comment) @comment
    [(raw_string_literal) (literal_value)] @data
    """,
    private=r"(?m)^(?:func (?:\([^)]*\) )?|type )[a-z_]",
    called_unseen="main|init|_",
    module="folder",
    minds_cycles=False,
    closures_apart=True,
)
SHAPES = {"go": SHAPE}
