"""Looking inside: `why`, `watch` and `stats`."""

import time
from collections.abc import Iterable

import anyio
import msgspec

from cg.protocol.inside import Stats, StatsReply, Table, Watch, Why, WhyReply
from cg.protocol.names import path_to_text
from cg.protocol.operation import OperationError, Reply
from cgd.query import roles
from cgd.server.service import Caller, local_path
from cgd.server.text import counted, printable, table
from cgd.store.read import files, sizes
from cgd.workspace.jobs import Done
from cgd.workspace.manager import Workspace

_BACKLOG = 256
_MOST_NAMED = 8


async def why(request: Why, caller: Caller) -> WhyReply:
    file = local_path(request.file, caller.folder)
    workspace = caller.workspace(request) if request.project else caller.service.workspaces.find(file.parent)
    path = workspace.locate(file)
    name = path_to_text(path)
    row, notes = await workspace.read(lambda snapshot: files.listed(snapshot, name), wait=True)
    rule = await workspace.explain(path)
    if row is None:
        return WhyReply(file=name, indexed=False, language=None, reason=rule, problem=None, notes=notes)
    settings = workspace.settings.current()
    if row.indexed:
        if (extension := file.suffix) in settings.extensions:
            rule += f", and `extensions` names {extension} ({settings.sources['extensions']})"
        return WhyReply(file=name, indexed=True, language=row.language, reason=rule, problem=row.problem, notes=notes)
    chosen = f"those that `languages` names ({settings.sources['languages']})" if settings.languages else ""
    if file.suffix:
        unknown = f"its extension is not of {chosen or 'a supported language; `extensions` can make it so'}"
    else:
        unknown = f"it has no extension, nor a `#!` line for {chosen or 'a supported language'}"
    reason = row.problem or unknown
    return WhyReply(file=name, indexed=False, language=row.language, reason=reason, problem=None, notes=notes)


def render_why(request: Why, reply: WhyReply) -> str:
    if not reply.indexed:
        return f"{reply.file} is not indexed: {reply.reason}."
    problem = f" It has a problem: {reply.problem}." if reply.problem else ""
    return f"{reply.file} is indexed as {reply.language}: {reply.reason}.{problem}"


async def watch(request: Watch, caller: Caller) -> Reply:
    workspace = caller.workspace(request)
    sender, batches = anyio.create_memory_object_stream[Done](_BACKLOG)
    missed = 0

    def note(updated: Workspace, done: Done) -> None:
        nonlocal missed
        if updated is workspace and (done.changed or done.rebuilt):
            try:
                sender.send_nowait(done)
            except anyio.WouldBlock:
                missed += 1

    async def end_with_workspace() -> None:
        await workspace.closed.wait()
        sender.close()

    root = path_to_text(str(workspace.root))
    with workspace.attended(), caller.service.workspaces.listening(note), sender, batches:
        await _send(caller, {"watching": root}, f"Watching {root}. Ctrl-C ends it.")
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(end_with_workspace)
            async for done in batches:
                await _send(caller, _batch_record(done), _batch_text(done))
                if missed:
                    await _send(caller, {"missed": missed}, f"{missed} batches were not shown: the reader was slow.")
                    missed = 0
    raise OperationError(f"{root} is no longer a workspace.")


async def _send(caller: Caller, record: dict[str, object], text: str) -> None:
    await caller.send_lines((msgspec.json.encode(record).decode() if caller.form == "json" else printable(text)) + "\n")


def _batch_record(done: Done) -> dict[str, object]:
    counts = {"parsed": done.parsed, "linked": done.linked, "rebuilt": done.rebuilt, "seconds": round(done.seconds, 3)}
    symbols = {"added": done.added, "removed": done.removed, "modified": done.modified}
    return {"time": time.time(), "files": done.changed, **symbols, **counts}


def _batch_text(done: Done) -> str:
    what = f"rebuilt from {counted(len(done.changed), 'file')}" if done.rebuilt else _some(done.changed)
    lines = [
        f"{time.strftime('%X')} {what}: {done.parsed:,} parsed, {done.linked:,} linked, {done.seconds * 1000:,.0f} ms"
    ]
    for sign, ids in (("+", done.added), ("-", done.removed), ("~", done.modified)):
        if ids:
            lines.append(f"  {sign} {_some(ids)}")
    return "\n".join(lines)


def _some(names: list[str]) -> str:
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


async def stats(request: Stats, caller: Caller) -> StatsReply:
    service = caller.service
    reply = StatsReply(root=None, tables=[], caches=service.workspaces.caches(), latencies=service.latencies.summary())
    try:
        workspace = caller.workspace(request)
    except OperationError:
        if request.project:
            raise
        return reply
    found, reply.notes = await workspace.read(sizes.tables, wait=False)
    reply.root = path_to_text(str(workspace.root))
    reply.tables = [Table(name=name, rows=rows, size_bytes=size) for name, rows, size in found]
    (reply.roles, reply.effects), _ = await workspace.read(roles.census, wait=False)
    reply.caches |= sizes.memory()
    return reply


def render_stats(request: Stats, reply: StatsReply) -> str:
    times = [(each.operation, each.requests, each.median_ms, each.p99_ms, each.slowest_ms) for each in reply.latencies]
    parts = [
        _table(
            (f"Index of {reply.root}", "Rows", "Bytes"),
            [(each.name, each.rows, each.size_bytes) for each in reply.tables],
        ),
        _table(("Roles", "Files"), reply.roles.items()),
        _table(("Effects", "Calls"), reply.effects.items()),
        _table(("Caches", ""), [(name.replace("_", " "), size) for name, size in reply.caches.items()]),
        _table(("Requests", "Count", "Median ms", "p99 ms", "Slowest ms"), times),
    ]
    return "\n\n".join(filter(None, parts))


def _table(headings: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> str:
    cells = [(str(name), *(f"{number:,}" for number in numbers)) for name, *numbers in rows]
    return "\n".join(table([headings, *cells], text_columns=1)) if cells else ""
