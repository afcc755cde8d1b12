"""How C# is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    (if_statement) @if
    [(for_statement) (foreach_statement) (while_statement) (do_statement) (catch_clause)] @block
    [(switch_statement) (switch_expression)] @switch
    [(switch_section) (switch_expression_arm)] @case
    (conditional_expression) @path
    (binary_expression ["&&" "||"] @path)
    [(comment) (documentation_comment)] @comment
    [(raw_string_literal) (verbatim_string_literal) (initializer_expression)] @data
    """,
    private=r"\bprivate\b",
    called_unseen=r"Main|Awake|Start|\w*Update|On[A-Z]\w*|ShouldSerialize\w+",
    module="folder",
    minds_cycles=False,
)
SHAPES = {"csharp": SHAPE}
