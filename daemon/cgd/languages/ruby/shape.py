"""How Ruby is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    [(if) (unless)] @if
    (elsif) @elif
    [(while) (until) (for) (rescue)] @block
    [(case) (case_match)] @switch
    [(when) (in_clause)] @case
    [(if_modifier) (unless_modifier) (while_modifier) (until_modifier) (rescue_modifier) (conditional)] @path
    (binary ["&&" "||" "and" "or"] @path)
    (comment) @comment
    [(string) (heredoc_body) (hash) (array) (string_array) (symbol_array)] @data
    """,
    private=r"\bprivate\s+def\b",
    called_unseen=r"initialize\w*|method_missing|respond_to_missing\?",
    entry_files="",
)
SHAPES = {"ruby": SHAPE}
