"""How Kotlin is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    (if_expression) @if
    [(for_statement) (while_statement) (do_while_statement) (catch_block)] @block
    (when_expression) @switch
    (when_entry) @case
    [(conjunction_expression) (disjunction_expression)] @path
    [(line_comment) (multiline_comment)] @comment
    (string_literal) @data
    """,
    private=r"\bprivate\b(?!.*\boperator\b)",
    called_unseen="main|(?:read|write)(?:Object|Resolve|Replace)",
    module="folder",
)
SHAPES = {"kotlin": SHAPE}
