"""How PHP is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    (if_statement) @if
    (else_if_clause) @elif
    [(for_statement) (foreach_statement) (while_statement) (do_statement) (catch_clause)] @block
    [(switch_statement) (match_expression)] @switch
    [(case_statement) (match_conditional_expression)] @case
    (conditional_expression) @path
    (binary_expression ["&&" "||" "and" "or"] @path)
    (comment) @comment
    [(string) (encapsed_string) (heredoc) (nowdoc) (array_creation_expression)] @data
    """,
    private=r"\bprivate\b",
    called_unseen=r"__\w+",
    module="folder",
)
SHAPES = {"php": SHAPE}
