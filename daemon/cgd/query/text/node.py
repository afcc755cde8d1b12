"""The text of a symbol in detail."""

from cg.protocol.questions import Definition, Node, NodeReply, Symbol
from cgd.query.sources import shorten
from cgd.query.text.common import ambiguity, declaration, headline, local_name, more, span, unknown
from cgd.query.text.effects import role_and_effects, some
from cgd.query.text.model_notes import model_notes_text

_LONGEST_SIGNATURE = 600
_LONGEST_MEMBER = 110
_LONGEST_DOC = 1500
_LONGEST_LINE = 1000
_MOST_RELATIVES = 9
_MOST_USERS = 6


def node_text(request: Node, reply: NodeReply) -> list[str]:
    if not reply.symbols:
        return unknown(request.symbol, reply)
    if reply.matches == 1:
        return _definition(request, reply.definitions[0], share=1)
    lines = [ambiguity(reply)]
    for definition in reply.definitions:
        lines += ["", *_definition(request, definition, share=len(reply.definitions))]
    if others := reply.symbols[len(reply.definitions) :]:
        lines += ["", "Others:", *map(headline, others)]
    return lines


def member_line(member: Symbol, owner_file: str) -> str:
    place = span(member) if member.file == owner_file else f"{member.file}:{span(member)}"
    text = declaration(member, _LONGEST_MEMBER)
    return f"  {place} {text}" if member.name in member.signature else f"  {place} {member.name}: {text}"


def _definition(request: Node, definition: Definition, share: int) -> list[str]:
    symbol = definition.symbol
    lines = [f"{symbol.id}:{span(symbol)}" if request.source else headline(symbol, _LONGEST_SIGNATURE)]
    if not request.offset:
        if not request.source:
            lines += _doc(definition.doc, _LONGEST_DOC // share)
            lines += role_and_effects(definition.role, definition.effects)
            for title, users in (("Read by", definition.read_by), ("Written by", definition.written_by)):
                lines += [f"{title}: {some(users, _MOST_USERS // share)}"] if users else []
            lines += model_notes_text(definition.model_notes)
        for title, relatives in (
            ("Bases", definition.bases),
            ("Subtypes", definition.subtypes),
            ("It overrides", definition.overrides),
            ("Overridden by", definition.overridden_by),
        ):
            lines += _relatives(title, relatives, _MOST_RELATIVES // share)
    if definition.members:
        lines.append(f"Members ({definition.page.total}):")
        lines += [member_line(member, symbol.file) for member in definition.members]
    lines += [
        f"{line.line}\t{shorten(line.text, _LONGEST_LINE)}" for line in definition.source if line.text is not None
    ]
    return lines + more(definition.page, "more lines" if request.source else "more")


def _doc(doc: str, longest: int) -> list[str]:
    lines = [f"  {line}" for line in shorten(doc, longest).splitlines() if line.strip()]
    return [*lines, "  (The source has the rest.)"] if len(doc) > longest else lines


def _relatives(title: str, relatives: list[Symbol], most: int) -> list[str]:
    if not relatives:
        return []
    by_file: dict[str, list[str]] = {}
    for relative in relatives[:most]:
        by_file.setdefault(relative.file, []).append(local_name(relative.id, relative.file))
    rest = f" and {len(relatives) - most} more (see impact)" if len(relatives) > most else ""
    return [f"{title}: " + "; ".join(f"{file}#{', '.join(names)}" for file, names in by_file.items()) + rest]
