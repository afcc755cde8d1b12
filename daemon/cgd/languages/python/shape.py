"""How Python is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    (if_statement) @if
    (elif_clause) @elif
    [(for_statement) (while_statement) (except_clause)] @block
    (match_statement) @switch
    (case_clause) @case
    [(boolean_operator) (conditional_expression) (for_in_clause) (if_clause)] @path
    (for_statement (else_clause) @path)
    (while_statement (else_clause) @path)
    (try_statement (else_clause) @path)
    (assert_statement) @check
    ((comment) @comment (#not-match? @comment "^#:"))
    ((comment) @doc (#match? @doc "^#:"))
    (module (string) @doc)
    (block (string) @doc)
    [(string) (concatenated_string) (dictionary) (list) (set) (tuple)] @data
    [(import_statement) (import_from_statement)] @import
    (if_statement condition: [(identifier) (attribute)] @_flag consequence: (_) @types
    (#match? @_flag "(^|[.])(TYPE_CHECKING|MYPY)$"))
    """,
    private=r"\b(?:def|class)\s+_",
    called_unseen=r"main|_|__\w+__|_\w+_",
    entry_files=r"(?:^|/)(?:__\w+__|setup|conf|manage|[wa]sgi|\w+file)\.py$|\.pyi$",
)
SHAPES = {"python": SHAPE}
