"""The text of an impact: lines to edit at distance 1, names further out, and the rest by file."""

from collections import Counter
from itertools import groupby

from cg.protocol.questions import Dependent, Impact, ImpactedFile, ImpactReply, Symbol
from cgd.query.text.common import counted, local_name, more, subjects, unknown
from cgd.query.text.routes import mentioned

_HEADINGS = {
    "base": "It overrides",
    "override": "Overridden by",
    "super": "Super calls",
    "call": "Calls",
    "dispatch": "Calls through an overridden member",
    "subtype": "Subtypes",
    "reference": "References",
    "import": "Importers",
    "possible": "Possible calls",
}
_DECLARED = frozenset({"base", "override", "subtype"})
_HEADING_COST = 40
_MOST_QUOTES = 5
_MOST_FILES = 12


def impact_text(request: Impact, reply: ImpactReply) -> list[str]:
    if not reply.symbols:
        return unknown(request.symbol, reply)
    lines = subjects(reply, lambda symbol: _summary(reply, symbol))
    sizes: Counter[tuple[str, int, str, bool]] = Counter()
    for count in reply.counts:
        sizes[count.origin, count.distance, count.relation if count.distance == 1 else "", count.is_test] += count.count
    previous = None
    for dependent in reply.dependents:
        if previous is None or _section(previous) != _section(dependent):
            previous = None
            lines.append(_heading(dependent, sizes[_section(dependent)], len(reply.symbols) > 1))
        first, *rest = _written(dependent, previous)
        lines[-1] += first
        lines += rest
        previous = dependent
    lines += _remaining("The rest, by file", [file for file in reply.remaining_files if not file.is_test])
    lines += _remaining("The rest, by test file", [file for file in reply.remaining_files if file.is_test])
    lines += mentioned("Affected routes", reply.routes)
    if reply.unfollowed:
        names = ", ".join(f"{name.rpartition('#')[2]} ({count})" for name, count in reply.unfollowed.items())
        lines.append(f"More may depend on it through possible calls, such as those of {names}")
    if not request.tests and any(count.is_test for count in reply.counts):
        lines.append("Tests are not listed.")
    return lines + more(reply.page)


def dependent_cost(dependent: Dependent, previous: Dependent | None) -> int:
    if previous and _section(previous) == _section(dependent):
        return len("\n".join(_written(dependent, previous)))
    return _HEADING_COST + len("\n".join(_written(dependent, None)))


def _section(dependent: Dependent) -> tuple[str, int, str, bool]:
    relation = dependent.relation if dependent.distance == 1 else ""
    return dependent.origin, dependent.distance, relation, dependent.is_test


def _summary(reply: ImpactReply, symbol: Symbol) -> str:
    counts = [count for count in reply.counts if count.origin == symbol.id]
    if not counts:
        return "nothing in the project is known to depend on it"
    by_distance: Counter[int] = Counter()
    for count in counts:
        by_distance[count.distance] += count.count
    in_tests = sum(count.count for count in counts if count.is_test)
    distances = ", ".join(f"{count} at distance {distance}" for distance, count in sorted(by_distance.items()))
    return f"{counted(by_distance.total(), 'use')}{f' ({in_tests} in tests)' if in_tests else ''}: {distances}"


def _heading(dependent: Dependent, size: int, names_origin: bool) -> str:
    title = _HEADINGS[dependent.relation] if dependent.distance == 1 else f"Distance {dependent.distance}"
    origin = f", for {dependent.origin}" if names_origin else ""
    return f"{title} ({size}{' in tests' if dependent.is_test else ''}){origin}:"


def _written(dependent: Dependent, previous: Dependent | None) -> list[str]:
    """Return what to add to the last line, and then the new lines."""
    name = local_name(dependent.id, dependent.file)
    same_file = previous is not None and previous.file == dependent.file
    if dependent.distance > 1 or dependent.relation in _DECLARED:
        place = f":{dependent.lines[0].line}" if dependent.lines else ""
        return [f", {name}{place}"] if same_file else ["", f"{dependent.file}: {name}{place}"]
    if dependent.relation == "import":
        numbers = ",".join(str(line.line) for line in dependent.lines)
        return [f",{numbers}"] if same_file else ["", f"{dependent.file}:{numbers}"]
    lines = [""] if same_file else ["", dependent.file]
    for rank, line in enumerate(dependent.lines[:_MOST_QUOTES]):
        lines.append(f"  {line.line}{'' if rank else ' ' + name}: {line.text or ''}")
    if unquoted := dependent.lines[_MOST_QUOTES:]:
        lines.append(f"  also {','.join(str(line.line) for line in unquoted)}")
    return lines


def _remaining(title: str, files: list[ImpactedFile]) -> list[str]:
    if not files:
        return []
    lines = [f"{title}:"]
    for distance, group in groupby(files[:_MOST_FILES], key=lambda file: file.distance):
        lines.append(f"from distance {distance}: " + ", ".join(f"{file.file} ({file.dependents})" for file in group))
    if len(files) > _MOST_FILES:
        lines.append(f"and {counted(len(files) - _MOST_FILES, 'more file')}")
    return lines
