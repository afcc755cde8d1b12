"""Which symbols differ between two versions of a file.

Invariant: a change to any line of code changes the symbol that owns the line. Only a file and a
type are spared their comments and imports, which would otherwise make a small edit touch everything.
"""

import re
from collections.abc import Iterator
from typing import Literal

from cgd.facts import Bound, Edge, Expr, Facts, Imported, Is, Member
from cgd.source import decode
from cgd.store.write.rows import FileRows, SymbolRow, own_lines, unpack_facts
from cgd.workspace.comparison import SymbolChange

_WORD = re.compile(r"\w+")
_COMMENT_OR_BRACKETS = re.compile(r"\s*(?:#\s|//|/\*|\*\s|\W*$)")


class Outline:
    def __init__(self, rows: FileRows | None, content: bytes | None) -> None:
        self.symbols: dict[str, tuple[SymbolRow, list[str]]] = {}
        """Each symbol's row and own lines, by its id in the file."""
        self.parameters: dict[str, list[tuple[str, int]]] = {}
        """Apart from the signatures, since a long one is cut short."""
        self.imports: set[tuple[str, str]] = set()
        """Each imported name, with what it stands for."""
        if rows is None or rows.content is None or content is None:
            return
        facts, text = unpack_facts(rows.content.facts)[0], decode(content)
        lines, importing = own_lines(facts, text), _import_lines(facts, text)
        for row in rows.content.symbols:
            own = [line.rstrip() for line in lines[row.index] if line.strip()]
            if not row.index or facts.symbols[row.index].flags & Is.TYPE:
                inert = set(map(_bare, row.doc.split("\n"))) | importing if not row.index else set()
                own = [each for each in own if not _COMMENT_OR_BRACKETS.match(each) and _bare(each) not in inert]
            self.symbols[row.local_id] = row, own
            self.parameters[row.local_id] = [(each.name, each.takes) for each in facts.symbols[row.index].parameters]
        self.imports = {
            (name, repr(binding.value))
            for scope in facts.scopes
            for name, bindings in scope.names.items()
            for binding in bindings
            if binding.traits & Bound.ALIAS and _is_from_afar(binding.value)
        }


def _is_from_afar(value: Expr) -> bool:
    return _is_from_afar(value.base) if isinstance(value, Member) else isinstance(value, Imported)


def _bare(line: str) -> str:
    return line.strip(" \t\"'")


def _import_lines(facts: Facts, text: str) -> set[str]:
    """Return the text of the lines that import, and call nothing."""
    imported = {
        binding.value
        for scope in facts.scopes
        for bindings in scope.names.values()
        for binding in bindings
        if binding.traits & Bound.ALIAS
    }
    numbers = {each.line for each in facts.mentions if each.edge == Edge.IMPORTS or each.target in imported}
    lines = text.split("\n")
    return {_bare(lines[number - 1]) for number in numbers - {call.line for call in facts.calls}}


def rebound(before: Outline, after: Outline) -> list[str]:
    """Return the symbols that spell a name which is now imported from elsewhere, or not at all."""
    names = {name for name, _ in before.imports ^ after.imports}
    return [
        local_id
        for local_id, (_, lines) in after.symbols.items()
        if names and local_id in before.symbols and not names.isdisjoint(_WORD.findall("\n".join(lines)))
    ]


def symbol_changes(path: str, old: Outline, new: Outline) -> Iterator[SymbolChange]:
    before, after = old.symbols, new.symbols
    for local_id, (row, lines) in (before | after).items():
        change: Literal["added", "removed", "signature", "body"]
        if local_id not in before or local_id not in after:
            change = "added" if local_id in after else "removed"
        elif before[local_id][0].signature != row.signature or old.parameters[local_id] != new.parameters[local_id]:
            change = "signature"
        elif before[local_id][1] != lines:
            change = "body"
        else:
            continue
        yield SymbolChange(
            id=f"{path}#{local_id}" if local_id else path,
            file=path,
            name=row.name,
            kind=row.kind,
            change=change,
            line=row.name_line,
            signature=row.signature,
            earlier_signature=before[local_id][0].signature if change == "signature" else None,
        )
