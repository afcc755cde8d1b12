"""The text of a flow, as a tree or as a Mermaid chart.

Invariant: in a chart the user's text stands only within quotes, with every mark that Mermaid reads escaped.
"""

import re
from itertools import groupby

from cg.protocol.flows import FlowStep, Trace, TraceReply
from cg.protocol.paths import Condition
from cgd.query.sources import shorten
from cgd.query.text.common import headline
from cgd.query.text.effects import effects_phrase, some
from cgd.query.text.routes import mentioned

_LONGEST_VALUE = 160
_LONGEST_CONDITION = 60
_MOST_FOLDED = 5
_ENDS = {"recursive": "recursive", "repeated": "shown elsewhere", "depth": "goes deeper"}
_MARKS = {
    "implementation": "implemented by ",
    "alternative": "or ",
    "callback": "hands over ",
    "open": "not linked: ",
    "middleware": "wrapped in ",
}
_QUALIFIER = re.compile(r"^(?:\w+\.){2,}")
_MERMAID_MARK = re.compile(r"""[^\w .,:/(){}=!?+*'@$-]""")


def trace_text(request: Trace, reply: TraceReply) -> list[str]:
    if not reply.steps:
        return _not_found(request, reply)
    if request.format == "mermaid":
        return _chart(reply)
    lines = [reply.summary]
    for is_outside, steps in groupby(reply.steps, lambda step: step.kind == "middleware" and not step.symbol):
        if is_outside:
            lines.append(f"middleware {', '.join(_QUALIFIER.sub('', step.name) for step in steps)}")
        else:
            lines += [_line(step, None if step.parent is None else reply.steps[step.parent]) for step in steps]
    lines += [f"Confidence {reply.confidence:g}.", *reply.unknowns]
    lines += mentioned("Other routes for this URL", reply.other_routes)
    return lines + (
        [f"Other entries: {', '.join(each.id for each in reply.other_symbols)}"] if reply.other_symbols else []
    )


def condition_text(condition: Condition) -> str:
    return f"{'when' if condition.holds else 'unless'} {shorten(condition.text, _LONGEST_CONDITION)}"


def _not_found(request: Trace, reply: TraceReply) -> list[str]:
    value = shorten(request.value, _LONGEST_VALUE)
    if reply.kind == "route":
        method = f"{request.method.upper()} " if request.method else ""
        return [f"No route serves {method}{value}.", *mentioned("Nearest", reply.other_routes)]
    if reply.kind == "task":
        return ["Nothing relevant found. Try other words, or a name."]
    return [
        f"Symbol not found: {value}" + ". Near names:" * bool(reply.other_symbols),
        *map(headline, reply.other_symbols),
    ]


def _line(step: FlowStep, parent: FlowStep | None) -> str:
    """A line number is in the file of the step above. A step in that file, or with that role, does not repeat it."""
    home = parent and (parent.symbol.file if parent.symbol else parent.file)
    what = step.name
    if step.effect:
        what = f"{effects_phrase([step.effect])} ({step.name})"
    elif step.symbol:
        what = f"{step.name if step.symbol.file == home else step.symbol.id}:{step.symbol.start_line}"
    if parent is None:
        is_in_place = step.kind == "handler" and not step.symbol
        text = f"{step.kind} {what}" + f" at {step.file}:{step.line}" * is_in_place
    elif step.kind in ("implementation", "alternative") or step.file != home:
        text = _MARKS.get(step.kind, "") + what
    else:
        text = f"{step.line}: {_MARKS.get(step.kind, '')}{what}"
    if step.role and step.role != (parent.role if parent else step.kind):
        text += f" [{step.role}]"
    remarks = list(map(condition_text, step.conditions))
    remarks += [_ENDS[step.ends]] if step.ends else []
    remarks += [f"also {some([each.rpartition('#')[2] for each in step.folded], _MOST_FOLDED)}"] if step.folded else []
    return "  " * step.depth + "; ".join([text, *remarks])


def _chart(reply: TraceReply) -> list[str]:
    lines = ["flowchart TD"]
    nodes: dict[object, str] = {}
    names: list[str] = []
    previous = None
    if reply.route:
        previous = "route"
        lines.append(f"  route([{_quoted(f'{reply.route.method} {reply.route.path}')}])")
    for place, step in enumerate(reply.steps):
        label = effects_phrase([step.effect]) if step.effect else step.name
        key = step.symbol.id if step.symbol else label if step.effect else place
        if key not in nodes:
            nodes[key] = f"n{len(nodes)}"
            text = _quoted(f"{label} ({step.role})" if step.role else label)
            lines.append(f"  {nodes[key]}[({text})]" if step.effect else f"  {nodes[key]}[{text}]")
        names.append(nodes[key])
        source = previous if step.parent is None else names[step.parent]
        previous = nodes[key] if step.parent is None else previous
        if source:
            arrow = "-.->" if step.kind in ("alternative", "open") else "-->"
            guard = f"|{_quoted(', '.join(map(condition_text, step.conditions)))}|" if step.conditions else ""
            lines.append(f"  {source} {arrow}{guard} {nodes[key]}")
    remarks = [*reply.notes, f"Confidence {reply.confidence:g}.", *reply.unknowns]
    return [*dict.fromkeys(lines), *(f"  %% {_quoted(each)[1:-1]}" for each in remarks)]


def _quoted(text: str) -> str:
    return '"' + _MERMAID_MARK.sub(lambda found: f"#{ord(found[0])};", text) + '"'
