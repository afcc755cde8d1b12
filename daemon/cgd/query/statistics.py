"""What `status` says about an index."""

from collections.abc import Iterator

from cg.protocol.questions import Details, FileProblem, Totals
from cgd.languages import all_languages
from cgd.query.text.common import counted, joined, tally
from cgd.query.unsupported import unsupported_files
from cgd.store.read import counts, files
from cgd.store.snapshot import Snapshot

_MOST_FILES_LISTED = 40
_MOST_EXTENSIONS_LISTED = 12


def totals(snapshot: Snapshot) -> Totals:
    file_count, symbol_count = counts.files_and_symbols(snapshot)
    return Totals(
        files=file_count,
        symbols=symbol_count,
        edges=counts.links(snapshot).edges,
        changed_at=counts.changed_at(snapshot),
    )


def details(snapshot: Snapshot) -> Details:
    links = counts.links(snapshot)
    linkable = links.linked_calls + links.open_calls
    return Details(
        files_by_language=counts.files_by_language(snapshot),
        unsupported_files=unsupported_files(snapshot),
        symbols_by_kind=counts.symbols_by_kind(snapshot),
        linked_calls=links.linked_calls,
        open_calls=links.open_calls,
        external_calls=links.external_calls,
        linked_share=links.linked_calls / linkable if linkable else None,
        left_out=[FileProblem(file=path, reason=reason) for path, reason in files.left_out(snapshot)],
        problems=[
            *_missing_manifests(snapshot),
            *(FileProblem(file=row.path, reason=row.problem or "") for row in files.with_problems(snapshot)),
        ],
    )


def _missing_manifests(snapshot: Snapshot) -> Iterator[FileProblem]:
    for language in all_languages().values():
        name = language.root_manifest
        if name and (paths := files.outside_folders_with(snapshot, language.name, name)):
            others = f" or {counted(len(paths) - 1, 'more file')}" if paths[1:] else ""
            reason = f"the workspace has no {name} above it{others}, so imports of other packages may not be followed"
            yield FileProblem(file=paths[0], reason=reason)


def render_details(details: Details) -> str:
    share = "" if details.linked_share is None else f" ({details.linked_share:.1%})"
    lines = [
        f"Files: {tally(details.files_by_language) or 'none'}",
        *_unsupported(details.unsupported_files),
        f"Symbols: {tally(details.symbols_by_kind) or 'none'}",
        f"Calls: {details.linked_calls} linked{share}, {details.open_calls} open;"
        f" {details.external_calls} more leave the project",
        *_listed("Left out", details.left_out),
        *_listed("Indexed with problems", details.problems),
    ]
    return joined(lines)


def _unsupported(counts: dict[str, int]) -> list[str]:
    shown = dict(list(counts.items())[:_MOST_EXTENSIONS_LISTED])
    if others := sum(counts.values()) - sum(shown.values()):
        shown["others"] = others
    return [f"Not indexed, in a language that is not supported or not on: {tally(shown)}"] if shown else []


def _listed(title: str, problems: list[FileProblem]) -> list[str]:
    if not problems:
        return []
    lines = [f"{title} ({len(problems)}):"]
    if len(problems) <= _MOST_FILES_LISTED:
        return lines + [f"  {problem.file}: {problem.reason}" for problem in problems]
    # One reason for many files, such as a disabled language, must neither hide the others nor be hidden.
    by_reason: dict[str, list[str]] = {}
    for problem in problems:
        by_reason.setdefault(problem.reason, []).append(problem.file)
    shown = sorted(by_reason.items(), key=lambda each: -len(each[1]))[:_MOST_FILES_LISTED]
    for reason, (first, *others) in shown:
        lines.append(f"  {first} and {len(others)} more: {reason}" if others else f"  {first}: {reason}")
    rest = len(problems) - sum(len(paths) for _, paths in shown)
    return [*lines, f"  {f'{rest} more; ' if rest else ''}`cg status --json PATH` lists all."]
