"""How Rust is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    (if_expression) @if
    [(for_expression) (while_expression) (loop_expression)] @block
    (match_expression) @switch
    (match_arm) @case
    (binary_expression ["&&" "||"] @path)
    [(line_comment) (block_comment)] @comment
    [(string_literal) (raw_string_literal) (array_expression)] @data
    (use_declaration) @import
    """,
    private=r"\A(?:async |const |unsafe )*fn ",
    entry_files=r"(?:^|/)(?:main|lib|build)\.rs$|(?:^|/)(?:bin|examples|benches)/",
    minds_cycles=False,
)
SHAPES = {"rust": SHAPE}
