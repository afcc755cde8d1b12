"""How Pascal is measured for smells."""

from cgd.languages.pascal.repairs import repaired
from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    [(if) (ifElse)] @if
    [(for) (foreach) (while) (repeat) (exceptionHandler)] @block
    (case) @switch
    (caseCase) @case
    [(kAnd) (kOr)] @path
    (comment) @comment
    """,
    prepare=lambda source, language: repaired(source),
    entry_files=r"\.[dl]pr$",
)
SHAPES = {"pascal": SHAPE}
