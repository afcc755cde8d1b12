"""The process behind `cgd.workspace.comparison`: one question in, one comparison out.

Invariant: the files that are linked in both states are the changed ones and those that an edit
would relink, so no other file can have an edge that differs.
"""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from cg.protocol.names import path_to_os
from cgd import languages
from cgd.link import keys, surface
from cgd.link.breaks import broken_uses, public_id, uses_in
from cgd.link.edges import Linker
from cgd.source import decode
from cgd.store.database import connect, content_hash
from cgd.store.write.files import StoredFiles
from cgd.store.write.rows import FileRows, SymbolRow, own_lines, unpack_facts
from cgd.store.write.writer import Writer
from cgd.workspace.comparison import Break, Comparison, Question, SymbolChange
from cgd.workspace.indexer.earlier import EarlierFiles
from cgd.workspace.indexer.parsing import rows_of
from cgd.workspace.indexer.pool import Lost, Pool
from cgd.workspace.indexer.runtime import prepare_runtime

_PARSE_SECONDS = 20

Texts = dict[str, tuple[SymbolRow, list[str]]]
"""Each symbol's row and own lines, by its id in the file."""


def compare(question: Question) -> Comparison:
    root = Path(path_to_os(question.root))
    sources = [path for path in sorted(question.earlier) if languages.candidates(path)]
    earlier = {path: content for path in sources if (content := question.earlier[path]) is not None}
    connection = connect(Path(path_to_os(question.index)))
    connection.execute("BEGIN")
    stored = StoredFiles(root, connection)
    current = dict(_read(root, [path for path in sources if stored.is_indexed(path)]))
    comparison = Comparison()
    before, after = _parse(earlier, comparison), _parse(current, comparison)
    for path in sources:
        if stored.exists(path) and not stored.is_indexed(path):
            comparison.unread[path] = "it is not indexed"
        elif path in after and after[path].problem:
            comparison.unread[path] = str(after[path].problem)
        comparison.symbols += _symbol_changes(path, _texts(before.get(path), earlier), _texts(after.get(path), current))
    then, now = Linker(EarlierFiles(stored, question.earlier, before)), Linker(stored)
    writer = Writer(connection)
    touched = _touched_keys(question, then, now)
    dependents = [file for file, packed in writer.dependencies() if keys.touches(packed, touched)]
    _compare_links(sorted({*sources, *map(writer.path_of, dependents)}), then, now, comparison)
    return comparison


def _read(root: Path, paths: list[str]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        with contextlib.suppress(OSError):
            yield path, (root / path_to_os(path)).read_bytes()


def _parse(contents: dict[str, bytes], comparison: Comparison) -> dict[str, FileRows]:
    def work(task: bytes) -> bytes:
        content = contents[task.decode()]
        return msgspec.msgpack.encode(rows_of(task.decode(), content, content_hash(content)))

    pool = Pool(lambda: work)
    parsed = {}
    for task, reply in pool.run(map(str.encode, contents), 1, _PARSE_SECONDS):
        if isinstance(reply, Lost):
            comparison.unread[task.decode()] = "one of its versions crashed or hung the parser"
        else:
            parsed[task.decode()] = msgspec.msgpack.decode(reply, type=FileRows)
    pool.shrink()
    return parsed


def _texts(rows: FileRows | None, contents: dict[str, bytes]) -> Texts:
    if rows is None or rows.content is None:
        return {}
    lines = own_lines(unpack_facts(rows.content.facts)[0], decode(contents[rows.path]))
    return {
        row.local_id: (row, [each.rstrip() for each in lines[row.index] if each.strip()])
        for row in rows.content.symbols
    }


def _symbol_changes(path: str, before: Texts, after: Texts) -> Iterator[SymbolChange]:
    for local_id, (row, lines) in (before | after).items():
        change: Literal["added", "removed", "signature", "body"]
        if local_id not in before or local_id not in after:
            change = "added" if local_id in after else "removed"
        elif before[local_id][0].signature != row.signature:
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


def _compare_links(paths: list[str], then: Linker, now: Linker, comparison: Comparison) -> None:
    gone = {each.id for each in comparison.symbols if each.change == "removed"}
    for path in paths:
        then.trim()
        now.trim()
        if (unit := now.unit(path)) is None:
            continue
        before, after = list(uses_in(then, then.unit(path))), list(uses_in(now, unit))
        edges = [
            {(use.source, public_id(target)) for use in uses for target in use.targets} for uses in (before, after)
        ]
        comparison.lost_edges += sorted(edges[0] - edges[1])
        found = {(each.line, each.target): each for each in sorted(broken_uses(now, unit, before, after, gone))}
        for each in sorted(found.values(), key=lambda each: each.line):
            # What a file with a syntax error seems to lack may only be unreadable.
            sure = each.sure and not {path, each.target.partition("#")[0]} & comparison.unread.keys()
            comparison.breaks.append(
                Break(file=path, line=each.line, source=each.source, target=each.target, reason=each.reason, sure=sure)
            )


if __name__ == "__main__":
    output = prepare_runtime()
    with os.fdopen(output, "wb") as answers:
        answers.write(msgspec.msgpack.encode(compare(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Question))))
