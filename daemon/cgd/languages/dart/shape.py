"""How Dart is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    (if_statement) @if
    [(for_statement) (while_statement) (do_statement) (catch_clause)] @block
    [(switch_statement) (switch_expression)] @switch
    [(switch_statement_case) (switch_expression_case)] @case
    [(logical_and_operator) (logical_or_operator) (conditional_expression) (if_element) (for_element)] @path
    [(comment) (documentation_comment)] @comment
    [(string_literal) (set_or_map_literal)] @data
    (import_or_export) @import
    """,
    private=r"\A[^(={]*\b_\w+\s*(?:[({<]|=>|extends|with|implements)",
    entry_files=r"(?:^|/)(?:bin|tool|web|example)/|(?:^|/)lib/[^/]+$",
    minds_cycles=False,
    closures_apart=True,
)
SHAPES = {"dart": SHAPE}
