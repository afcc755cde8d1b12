"""The text of a task's context."""

from cg.protocol.exploring import Context, ContextReply, Range, TaskFile
from cgd.query.text.common import local_name
from cgd.query.text.effects import effects_phrase
from cgd.query.text.explore import excerpt_lines


def context_text(request: Context, reply: ContextReply) -> list[str]:
    lines = [] if reply.files else ["Nothing relevant found. Try other words, or a name."]
    for title, entries in (("Read first", reply.files), ("Then check", reply.check), ("Skip for now", reply.skip)):
        if entries:
            lines += [f"{title}:", *(line for entry in entries for line in _entry(entry))]
    if reply.unknowns:
        lines += ["Verify:", *reply.unknowns]
    return lines + [line for excerpt in reply.excerpts for line in excerpt_lines(excerpt)]


def _entry(entry: TaskFile) -> list[str]:
    ranges = ", ".join(_range(each, entry.file) for each in entry.ranges)
    role = f" [{entry.role.name}]" if entry.role and entry.role.name != "test" else ""
    ranges += f"; {effects_phrase(entry.effects)}" if entry.effects else ""
    return [f"{entry.file} ({entry.reason}){role}", *([f"  {ranges}"] if ranges else [])]


def _range(lines: Range, file: str) -> str:
    span = str(lines.start_line) if lines.start_line == lines.end_line else f"{lines.start_line}-{lines.end_line}"
    return f"{local_name(lines.symbol, file)}:{span}"
