"""How Java is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    (if_statement) @if
    [(for_statement) (enhanced_for_statement) (while_statement) (do_statement) (catch_clause)] @block
    (switch_expression) @switch
    [(switch_block_statement_group) (switch_rule)] @case
    (ternary_expression) @path
    (binary_expression ["&&" "||"] @path)
    [(line_comment) (block_comment)] @comment
    [(string_literal) (array_initializer)] @data
    """,
    private=r"\bprivate\b",
    called_unseen="main|(?:read|write)(?:Object|ObjectNoData|Resolve|Replace)",
    module="folder",
)
SHAPES = {"java": SHAPE}
