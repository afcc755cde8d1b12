"""How Scala is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    (if_expression) @if
    [(for_expression) (while_expression) (do_while_expression)] @block
    [(match_expression) (catch_clause)] @switch
    (case_clause) @case
    ((operator_identifier) @path (#any-of? @path "&&" "||"))
    [(comment) (block_comment)] @comment
    [(string) (interpolated_string)] @data
    """,
    private=r"\A(?!.*\b(?:implicit|given)\b).*\bprivate\b",
    called_unseen="main|apply|unapply|update|(?:read|write)(?:Object|Resolve|Replace)",
    module="folder",
)
SHAPES = {"scala": SHAPE}
