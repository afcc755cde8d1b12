"""What the texts of all replies share."""

from collections.abc import Callable, Iterable, Mapping

from cg.protocol.questions import Page, Symbol, SymbolReply
from cgd.query.sources import shorten

_CALLABLE = frozenset({"function", "method", "constructor"})
_LONGEST_SIGNATURE = 160


def joined(lines: Iterable[str]) -> str:
    """Join lines, so that a newline in a file's name cannot fake one. The server escapes other control characters."""
    return "\n".join(line.replace("\n", "\\n") for line in lines)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.items())


def span(symbol: Symbol) -> str:
    first, last = symbol.start_line, symbol.end_line
    return str(first) if first == last else f"{first}-{last}"


def declaration(symbol: Symbol, longest: int = _LONGEST_SIGNATURE) -> str:
    """Return the signature, behind the kind unless the signature tells it."""
    signature = shorten(" ".join(symbol.signature.split()), longest)
    if symbol.kind in signature.split() or (symbol.kind in _CALLABLE and "(" in signature):
        return signature
    return f"{symbol.kind} {signature}".rstrip()


def headline(symbol: Symbol, longest: int = _LONGEST_SIGNATURE) -> str:
    return f"{symbol.id}:{span(symbol)} {declaration(symbol, longest)}"


def local_name(symbol_id: str, file: str) -> str:
    return symbol_id[len(file) + 1 :] or "(top level)"


def more(page: Page, what: str = "more") -> list[str]:
    """Say what is left and how to get it."""
    if page.next_offset is not None:
        return [f"{page.total - page.next_offset} {what}: offset={page.next_offset}"]
    if page.offset and page.offset >= page.total:
        return [f"Nothing at offset {page.offset}: there are {page.total} in all."]
    return []


def unknown(name: str, reply: SymbolReply) -> list[str]:
    missing = f"Symbol not found: {shorten(name, _LONGEST_SIGNATURE)}"
    return [f"{missing}. Near names:", *map(headline, reply.near)] if reply.near else [missing]


def subjects(reply: SymbolReply, summary: Callable[[Symbol], str]) -> list[str]:
    """Introduce the symbols that an answer covers."""
    if reply.matches == 1:
        return [headline(reply.symbols[0]), summary(reply.symbols[0])]
    return [ambiguity(reply), *(f"{symbol.id}:{span(symbol)} {summary(symbol)}" for symbol in reply.symbols)]


def ambiguity(reply: SymbolReply) -> str:
    shown = "This is the likeliest" if len(reply.symbols) == 1 else f"These are the first {len(reply.symbols)}"
    cut = f" {shown}; search lists all." if reply.matches > len(reply.symbols) else ""
    return f"{reply.matches} symbols have this name; ask by id for one alone.{cut}"
