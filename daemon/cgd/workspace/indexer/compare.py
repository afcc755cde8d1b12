"""The process behind `cgd.workspace.comparison`: one question in, one comparison out.

Invariant: the files that are linked in both states are the changed ones, those that an edit would
relink and those that call what changed its signature, so no other file can have a use that differs.
"""

import os
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path

import apsw
import msgspec

from cg.protocol.names import path_to_os
from cgd import languages
from cgd.confined import read_file
from cgd.facts import Runs
from cgd.frameworks.libraries import all_libraries
from cgd.link import keys, surface
from cgd.link.breaks import Judge
from cgd.link.edges import Linker
from cgd.link.memo import Memo
from cgd.link.uses import Use, uses_in
from cgd.semantics.values import Unit, public_id
from cgd.source import Reading
from cgd.store.database import connect, content_hash, stored_reading
from cgd.store.read import edges, files, symbols
from cgd.store.schema import EdgeKind
from cgd.store.snapshot import Snapshot
from cgd.store.write.files import StoredFiles
from cgd.store.write.rows import FileRows
from cgd.store.write.writer import Writer
from cgd.workspace.comparison import Break, Comparison, Question, SymbolChange
from cgd.workspace.indexer.earlier import EarlierFiles
from cgd.workspace.indexer.outline import Outline, rebound, symbol_changes
from cgd.workspace.indexer.parsing import rows_of
from cgd.workspace.indexer.pool import Lost, Pool
from cgd.workspace.indexer.runtime import prepare_runtime

_PARSE_SECONDS = 20


def compare(question: Question) -> Comparison:
    root = Path(path_to_os(question.root))
    connection = connect(Path(path_to_os(question.index)))
    connection.execute("BEGIN")
    reading = stored_reading(connection)
    stored = StoredFiles(root, connection)
    known = {path for path, content in question.earlier.items() if languages.candidates(path, reading, content or b"")}
    sources = [path for path in sorted(question.earlier) if path in known or stored.is_indexed(path)]
    earlier = {path: content for path in sorted(known) if (content := question.earlier[path]) is not None}
    current = dict(_read(root, [path for path in sources if stored.is_indexed(path)]))
    comparison = Comparison()
    before, after = _parse(earlier, reading, comparison), _parse(current, reading, comparison)
    for path in sources:
        if stored.exists(path) and not stored.is_indexed(path):
            comparison.unread[path] = "it is not indexed"
        elif path in after and after[path].problem:
            comparison.unread[path] = str(after[path].problem)
        if path in before and before[path].content is None:
            comparison.unread.setdefault(path, f"its earlier version cannot be read: {before[path].problem}")
        old, new = Outline(before.get(path), earlier.get(path)), Outline(after.get(path), current.get(path))
        if path in after or not stored.exists(path):
            comparison.symbols += symbol_changes(path, old, new)
            comparison.redirected += [(path, f"{path}#{each}" if each else path) for each in rebound(old, new)]
    set_ups = [path for path, rows in before.items() if rows.is_test and rows.runs & Runs.FIRST]
    comparison.removed_set_ups = sorted(path for path in set_ups if not stored.exists(path))
    then = Linker(EarlierFiles(stored, question.earlier, before), libraries=all_libraries())
    now = Linker(stored, libraries=all_libraries())
    writer = Writer(connection)
    touched = _touched_keys(question, then, now)
    dependents = [file for file, packed in writer.dependencies() if keys.touches(packed, touched)]
    gone = {each.id for each in comparison.symbols if each.change == "removed"}
    snapshot = Snapshot(root, connection)
    judge = Judge(then, now, gone, lambda name: {each.path for each in symbols.named(snapshot, name)})
    paths = {*sources, *map(writer.path_of, dependents), *_calling_files(snapshot, comparison.symbols)}
    _compare_links(sorted(paths), then, now, judge, comparison)
    # What a file with a new syntax error seems to lack may only be unreadable.
    doubted = comparison.unread.keys() - {path for path in after if path in before and before[path].problem}
    for each in comparison.breaks:
        each.sure = each.sure and doubted.isdisjoint((each.file, each.target, each.target.rpartition("#")[0]))
    return comparison


def _read(root: Path, paths: list[str]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        if (content := read_file(root, path)) is not None:
            yield path, content


def _parse(contents: dict[str, bytes], reading: Reading, comparison: Comparison) -> dict[str, FileRows]:
    def work(task: bytes) -> bytes:
        content = contents[task.decode()]
        return msgspec.msgpack.encode(rows_of(task.decode(), content, content_hash(content), reading))

    pool = Pool(lambda: work)
    parsed = {}
    for task, reply in pool.run(map(str.encode, contents), 1, _PARSE_SECONDS):
        if isinstance(reply, Lost):
            comparison.unread[task.decode()] = "one of its versions crashed or hung the parser"
        else:
            parsed[task.decode()] = msgspec.msgpack.decode(reply, type=FileRows)
    pool.shrink()
    return parsed


def _touched_keys(question: Question, then: Linker, now: Linker) -> frozenset[int]:
    touched: set[int] = set()
    for path in question.earlier:
        touched |= surface.changed_keys(then.unit(path), now.unit(path))
        touched.add(keys.about_path("text", path))
        if then.exists(path) != now.exists(path):
            touched.update(surface.presence_keys(path))
            gone = [folder for folder in surface.folders_of(path) if not now.has_folder(folder)]
            touched.update(keys.about_path("folder", folder) for folder in gone)
    return keys.checksums(touched)


def _calling_files(snapshot: Snapshot, changes: list[SymbolChange]) -> set[str]:
    """Return the files with calls that may no longer fit, though their edges need no relinking."""
    ids = {each.id for each in changes if each.change == "signature"}
    ids |= {each.id.rpartition(".")[0] for each in changes if each.kind == "constructor"}
    holders = [file for path in {each.file for each in changes} for file in files.at(snapshot, path)]
    frontier = {row.key for file in holders for row in symbols.in_file(snapshot, file.key) if row.id in ids}
    seen, found = set(frontier), set()
    while frontier:
        links = edges.incoming(snapshot, frontier, (EdgeKind.CALLS, EdgeKind.INSTANTIATES, EdgeKind.EXTENDS))
        found |= {link.far.path for link in links}
        frontier = {link.far.key for link in links if link.kind is EdgeKind.EXTENDS} - seen
        seen |= frontier
    return found


def _compare_links(paths: list[str], then: Linker, now: Linker, judge: Judge, comparison: Comparison) -> None:
    gone = {each.id for each in comparison.symbols if each.change == "removed"}
    for path in sorted(paths, key=now.exists):  # Removed files first: the judge needs them for the others.
        then.trim()
        now.trim()
        try:
            _compare_file(path, then, now, judge, gone, comparison)
        except apsw.Error:
            raise
        except Exception as error:  # A fault in one language's rules must cost one file.
            print(f"Cannot compare {path!r}:\n{traceback.format_exc()}", file=sys.stderr)
            comparison.unread[path] = f"a fault in codegraphd ({type(error).__name__}); the log has more"
            then.memo, now.memo = Memo(), Memo()


def _compare_file(path: str, then: Linker, now: Linker, judge: Judge, gone: set[str], comparison: Comparison) -> None:
    old, unit = then.unit(path), now.unit(path)
    before, after = uses_in(then, old), uses_in(now, unit)
    if unit is not None:
        _note_lost_edges(path, before, after, gone, comparison)
        comparison.breaks += [Break(file=path, **each._asdict()) for each in judge.broken(old, before, unit, after)]
    elif old is not None:
        judge.misfits.note_removed(old, before)


def _note_lost_edges(path: str, before: list[Use], after: list[Use], gone: set[str], comparison: Comparison) -> None:
    """The index cannot show these, since only the earlier state has them."""
    old, new = ({(use.source, public_id(each)) for use in uses for each in use.targets} for uses in (before, after))
    lost = sorted((source, target) for source, target in old - new if source not in gone)
    for source, target in lost:
        if target in gone:
            comparison.former_users.setdefault(target, []).append(source)
    comparison.redirected += [(path, source) for source in dict(lost) if source != path]
    if _bare_imports(before) != _bare_imports(after) and before:
        comparison.redirected.append((path, path))


def _bare_imports(uses: list[Use]) -> set[str]:
    """Return the files that are imported only for what loading them does."""
    targets = [target for use in uses for target in use.targets]
    used = {each.unit.path for each in targets if each.index}
    passing_on = {use.site.line for use in uses if any(each.index for each in use.targets)}
    bare = [each for use in uses if use.site.line not in passing_on for each in use.targets]
    return {each.unit.path for each in bare if _calls_on_loading(each.unit)} - used


def _calls_on_loading(unit: Unit) -> bool:
    return any(not call.source or call.line < unit.facts.symbols[call.source].name_line for call in unit.facts.calls)


if __name__ == "__main__":
    output = prepare_runtime()
    with os.fdopen(output, "wb") as answers:
        answers.write(msgspec.msgpack.encode(compare(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Question))))
