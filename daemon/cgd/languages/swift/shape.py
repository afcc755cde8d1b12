"""How Swift is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    (if_statement) @if
    [(for_statement) (while_statement) (repeat_while_statement) (catch_block) (guard_statement)] @block
    (switch_statement) @switch
    (switch_entry) @case
    [(conjunction_expression) (disjunction_expression) (ternary_expression)] @path
    [(comment) (multiline_comment)] @comment
    [(multi_line_string_literal) (array_literal) (dictionary_literal)] @data
    """,
    private=r"\b(?:file)?private\b(?!\()",
    called_unseen="main|deinit|CodingKeys|subscript|callAsFunction",
    module="folder",
    minds_cycles=False,
)
SHAPES = {"swift": SHAPE}
