"""A form, as Delphi or Lazarus saves it in text.

Invariant: each component is a symbol, which calls the handlers of its events. Those are methods of
the form's class, in the unit of the same name.
"""

import re

from cgd.facts import Call, Edge, Expr, Facts, Imported, InstanceOf, Member, Role, Symbol
from cgd.languages.builder import Builder
from cgd.languages.pascal.vocabulary import FORM_UNIT

_LINE = re.compile(
    r"\s*(?:(?:object|inherited|inline)\s+(?:(?P<name>\w+)\s*:\s*)?(?P<type>[\w.]+)(?:\s*\[\d+\])?"
    r"|(?:\w+\.)*(?:On|Before|After)(?-i:[A-Z])\w*\s*=\s*(?!(?:nil|true|false)\b)(?P<handler>[a-z_]\w*)"
    r"|(?P<item>item)(?:\s*\[\d+\])?|(?P<end>end)>?)\s*",
    re.IGNORECASE,
)


def extract(text: str) -> Facts:
    lines = text.removesuffix("\n").split("\n")
    facts = Builder(len(lines))
    form: Expr = None
    opened: list[int | None] = []
    """Each open component's symbol; None for an item of a collection."""
    for number, line in enumerate(lines, 1):
        if not (found := _LINE.fullmatch(line)):
            continue
        if found["type"]:
            name = found["name"] or found["type"]
            symbol = Symbol("", name, "component", facts.source, number, len(lines), number, signature=line.strip())
            facts.source = facts.add_symbol(symbol)
            opened.append(facts.source)
            if form is not None:
                facts.mention(Member(form, name), number)
                continue
            form_class = Member(Imported(FORM_UNIT), found["type"])
            facts.mention(Imported(FORM_UNIT), number, Edge.IMPORTS)
            facts.mention(form_class, number, role=Role.TYPE)
            form = InstanceOf(form_class)
        elif found["handler"]:
            facts.add_call(Call(Member(form, found["handler"]), number, facts.source, spreads=True))
        elif found["item"]:
            opened.append(None)
        elif opened and (index := opened.pop()):
            facts.symbols[index].end_line, facts.source = number, facts.symbols[index].parent
    return facts.finish(f"syntax error at line {len(lines)}" if opened else None)
