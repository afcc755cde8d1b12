"""How C is measured for smells."""

from cgd.languages.c.decorations import remove_decorations
from cgd.languages.c.preprocessor import Preprocessed
from cgd.languages.shape import Shape


def _as_compiled(source: bytes, language: str) -> bytes:
    return remove_decorations(Preprocessed(source, language).code, language)


SHAPE = Shape(
    query="""
    (if_statement) @if
    [(for_statement) (while_statement) (do_statement)] @block
    (switch_statement) @switch
    (case_statement) @case
    (conditional_expression) @path
    (binary_expression ["&&" "||"] @path)
    (comment) @comment
    [(concatenated_string) (initializer_list)] @data
    """,
    prepare=_as_compiled,
    private=r"(?m)^static\b(?!\s+_*inline)",
    entry_files="",
)
SHAPES = {"c": SHAPE}
