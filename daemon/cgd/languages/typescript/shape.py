"""How TypeScript or JavaScript is measured for smells."""

from dataclasses import replace

from cgd.languages.shape import Shape

_ERASABLE = "(import_statement (import_clause) @erasable)"

SHAPE = Shape(
    query="""
    (if_statement) @if
    [(for_statement) (for_in_statement) (while_statement) (do_statement) (catch_clause)] @block
    (switch_statement) @switch
    (switch_case) @case
    (ternary_expression) @path
    (binary_expression ["&&" "||"] @path)
    (binary_expression "??" @check)
    (comment) @comment
    [(template_string) (object) (array)] @data
    (import_statement) @import
    (export_statement source: (_)) @import
    ((import_statement) @types (#match? @types "^import +type "))
    ((export_statement source: (_)) @types (#match? @types "^export +type "))
    """
    + _ERASABLE,
    private=r"(?m)^(?:async |abstract )?(?:function|class|const|let)\b|\bprivate\b|^\s*(?:static |async )*#\w",
    called_unseen="main|constructor",
    entry_files=r"(?:^|/)(?:index|main|\.?[\w-]+\.(?:config|d|stories|setup|worker))\.\w+$|(?:^|/)(?:[+.\[]|pages/|app/|routes/)",
    closures_apart=True,
)
SHAPES = {"typescript": SHAPE, "tsx": SHAPE, "javascript": replace(SHAPE, query=SHAPE.query.replace(_ERASABLE, ""))}
