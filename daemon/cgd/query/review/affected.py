"""Affected: the test files to run for some changed files.

Invariant: a file that has a diff counts by its changed symbols, and one that has none counts whole.
"""

import os
from bisect import bisect_left
from collections import Counter

from cg.protocol.errors import UsageError
from cg.protocol.names import path_to_os, path_to_text
from cg.protocol.reviewing import Affected, AffectedReply
from cgd.query import paging
from cgd.query.review import baseline
from cgd.query.review.selection import as_test, select
from cgd.query.review.suites import Layout
from cgd.query.text.review import affected_cost
from cgd.store.read import review
from cgd.store.snapshot import Snapshot
from cgd.workspace.comparison import compare

_BUDGET = 3500


def affected(snapshot: Snapshot, request: Affected) -> AffectedReply:
    difference = _difference(snapshot, request)
    changed = list(difference.earlier)
    if request.files is not None:
        known = sorted({file.path for file in review.listed_files(snapshot)} | difference.earlier.keys())
        changed = sorted({path for name in request.files for path in _meant(snapshot, name, known)})
    return affected_by(snapshot, request, difference, changed)


def affected_by(
    snapshot: Snapshot, request: Affected, difference: baseline.Difference, changed: list[str]
) -> AffectedReply:
    layout = Layout(snapshot)
    earlier = {path: difference.earlier[path] for path in changed if path in difference.earlier}
    whole = [path for path in changed if path not in earlier]
    selection = select(snapshot, layout, compare(snapshot, earlier), list(earlier), whole)
    steps = [step for step in selection.steps if not request.depth or step.distance <= request.depth]
    notes = [*difference.notes, *selection.notes]
    if len(steps) < len(selection.steps):
        notes.append(f"Left out, as their chains are longer than {request.depth}: {len(selection.steps) - len(steps)}.")
    tests, page = paging.cut(steps, request.offset, request.limit, as_test, affected_cost, _BUDGET)
    end = None if request.limit is None else request.offset + request.limit
    return AffectedReply(
        base=difference.base if earlier or request.files is None else None,
        changed=changed,
        narrowed=[path for path in earlier if path not in {each.file for each in selection.unjudged}],
        files=[step.symbol.path for step in steps[request.offset : end]],
        tests=tests,
        distances=dict(sorted(Counter(step.distance for step in steps).items())),
        total_tests=len(layout.suites),
        unjudged=selection.unjudged,
        page=page,
        notes=notes,
    )


def _difference(snapshot: Snapshot, request: Affected) -> baseline.Difference:
    try:
        return baseline.difference(snapshot.root, request.since)
    except baseline.NoHistoryError as error:
        if request.files is None:
            raise baseline.NoHistoryError(f"{error} Or name the changed files.") from error
        if request.since:
            raise
        return baseline.Difference()


def _meant(snapshot: Snapshot, name: str, known: list[str]) -> list[str]:
    """Return the files that a name stands for, from the workspace's root or, as git spells it, the repository's."""
    if not name or "\0" in name:
        raise UsageError("A file's name cannot be empty, or hold a NUL character.")
    spellings = []
    for start in dict.fromkeys((snapshot.root, baseline.top_folder(snapshot.root))):
        given = os.path.normpath(start / path_to_os(name))
        resolved = os.path.join(os.path.realpath(os.path.dirname(given)), os.path.basename(given))
        spellings += [path_to_text(os.path.relpath(each, snapshot.root)) for each in (given, resolved)]
    spellings += [each.rstrip() for each in spellings]  # Some programs pad their lines.
    for path in spellings:
        if _between(known, path, f"{path}\0"):
            return [path]
    for folder in spellings:
        if inside := known if folder == "." else _between(known, f"{folder}/", f"{folder}0"):  # `0` follows `/`.
            return inside
    return spellings[:1]


def _between(ordered: list[str], first: str, end: str) -> list[str]:
    return ordered[bisect_left(ordered, first) : bisect_left(ordered, end)]
