"""The text of an exploration: how the parts connect, their source, and what to ask next."""

from cg.protocol.exploring import Connection, Excerpt, Explore, ExploreReply
from cgd.query.sources import shorten
from cgd.query.text.common import span

_MOST_UNMATCHED = 8
_LONGEST_WORD = 40


def explore_text(request: Explore, reply: ExploreReply) -> list[str]:
    lines = [] if reply.excerpts else ["Nothing relevant found. Try other words, or a name."]
    if reply.unmatched:
        lines.append(f"Not in the code: {listed_words(reply.unmatched)}.")
    lines += _flow(reply)
    for excerpt in reply.excerpts:
        lines += excerpt_lines(excerpt)
    if reply.further:
        lines += ["", "Ask next (node shows a symbol whole):"]
        lines += [f"{symbol.id}:{span(symbol)}" for symbol in reply.further]
    if reply.unlisted:
        lines.append(f"And {reply.unlisted} more: see callers, callees and impact.")
    return lines if lines[0] else lines[1:]


def listed_words(words: list[str]) -> str:
    rest = f" and {len(words) - _MOST_UNMATCHED} more" if len(words) > _MOST_UNMATCHED else ""
    return ", ".join(shorten(word, _LONGEST_WORD) for word in words[:_MOST_UNMATCHED]) + rest


def excerpt_lines(excerpt: Excerpt) -> list[str]:
    numbered = [(line.line, f"{line.line}\t{line.text}") for line in excerpt.lines]
    numbered += [(first, "…") for first, _ in excerpt.gaps]
    return ["", f"{excerpt.symbol.id}:{span(excerpt.symbol)}", *(text for _, text in sorted(numbered))]


def _flow(reply: ExploreReply) -> list[str]:
    if not reply.connections:
        return []
    labels = _labels(reply)
    by_source: dict[str, list[Connection]] = {}
    for connection in reply.connections:
        by_source.setdefault(connection.source, []).append(connection)
    lines = ["Flow (* entry point, @ line of the call):"]
    for source, connections in by_source.items():
        steps = ", ".join(
            _step(connection, _seen_from(source, connection.target, labels)) for connection in connections
        )
        lines.append(f"{'*' if source in reply.entry_points else ' '} {labels[source]} → {steps}")
    return lines


def _seen_from(source: str, target: str, labels: dict[str, str]) -> str:
    """Leave out the type of a member that its sibling calls, unless the bare name is another symbol's label."""
    owner, _, name = labels[target].rpartition(".")
    is_sibling = labels[target] != target and owner and source.rpartition(".")[0] == target.rpartition(".")[0]
    return name if is_sibling and name not in labels.values() else labels[target]


def _step(connection: Connection, target: str) -> str:
    if connection.line is None:
        return f"override {target}"
    verb = "" if connection.relation == "calls" else f"{connection.relation} "
    return f"{verb}{target} @{connection.line}"


def _labels(reply: ExploreReply) -> dict[str, str]:
    """Shorten an id to its name where the answer spells the id elsewhere, and no other has that name."""
    spelt = {symbol.id: symbol.file for symbol in (*(excerpt.symbol for excerpt in reply.excerpts), *reply.further)}
    names = {symbol_id: symbol_id[len(file) + 1 :] for symbol_id, file in spelt.items()}
    taken = list(names.values())
    ends = (end for connection in reply.connections for end in (connection.source, connection.target))
    return {end: names[end] if names.get(end) and taken.count(names[end]) == 1 else end for end in ends}
