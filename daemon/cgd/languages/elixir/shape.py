"""How Elixir is measured for smells."""

from cgd.languages.shape import Shape

SHAPE = Shape(
    query="""
    ((call target: (identifier) @_word) @if (#any-of? @_word "if" "unless"))
    ((call target: (identifier) @_word) @block (#any-of? @_word "for" "with"))
    ((call target: (identifier) @_word) @switch (#any-of? @_word "case" "cond" "receive"))
    (do_block (stab_clause) @case)
    (binary_operator ["&&" "||" "and" "or"] @path)
    (comment) @comment
    [(string) (sigil) (map)] @data
    ((unary_operator operand: (call target: (identifier) @_word)) @doc (#any-of? @_word "doc" "moduledoc" "spec"))
    """,
    private=r"\bdefp\b",
    entry_files="",
    minds_cycles=False,
)
SHAPES = {"elixir": SHAPE}
