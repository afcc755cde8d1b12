"""Code that nothing uses.

Invariant: the lack of an edge is never enough. A name that is spelt anywhere else, in an open call,
an export list, a string, a template, a manifest or the documentation, is taken to be in use.
"""

import functools
import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from cgd.facts import Edge
from cgd.smells.analysis.findings import LOW, MEDIUM, Finding
from cgd.smells.analysis.project import File, Node, Project
from cgd.source import is_binary
from cgd.store.read import smells as stored
from cgd.store.read.review import is_used_from_outside

_WORDS_APART = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else ord(" ") for byte in range(256))
_NAMES_NOTHING = re.compile(r"\.(?:po|pot|mo|lock|sum|map|svg|png|jpe?g|gif|ico|woff2?|ttf|pdf|zip|gz|csv|tsv)$")
_HOLDERS = ("file", "module", "namespace")
_MOST_BYTES = 1 << 20
_SHORTEST_BEGINNING = 4
_LINES_THAT_MATTER = 30


def dead_code(project: Project, most: int) -> Iterator[Finding]:
    return _unused(project, most, private=True)


def unused_export(project: Project, most: int) -> Iterator[Finding]:
    return _unused(project, most, private=False)


def _unused(project: Project, most: int, *, private: bool) -> Iterator[Finding]:
    for node in _suspects(project)[0]:
        lines = node.part.end_line - node.part.start_line + 1
        if node.part.is_private == private and lines > most and _is_spelt_once(project, node):
            message = (
                f"{node.label} is {'private' if private else 'public'}, and nothing in the project uses or names it"
            )
            yield Finding(node, lines, message, weight=_weight(lines))


def orphan_module(project: Project, most: int) -> Iterator[Finding]:
    for file in _suspects(project)[1]:
        if (lines := file.measures.lines) > most and _spellings(project)[_stem(file)] <= _own_count(project, file):
            message = "Nothing imports or names this module, and it uses no other"
            yield Finding(file.nodes[0], lines, message, weight=_weight(lines))


def _weight(lines: int) -> float:
    return MEDIUM if lines >= _LINES_THAT_MATTER else LOW


@functools.lru_cache(maxsize=1)
def _suspects(project: Project) -> tuple[list[Node], list[File]]:
    """Return the symbols and the files that the graph gives no reason to keep."""
    used = {use.target for node in project.nodes for use in node.uses if use.target is not node}
    routed = stored.route_handlers(project.snapshot)
    nodes = [
        node
        for node in project.nodes
        if node not in used
        and node.id not in routed
        and _is_used_by_name_alone(node)
        and not stored.has_other_users(project.snapshot, node.key)
    ]
    imported = {posixpath.dirname(node.file.path) for node in used if node.part.sort == "file"}
    files = [
        file
        for file in project.files
        # Where no neighbour is imported either, the folder's files are loaded in some other way.
        if posixpath.dirname(file.path) in imported
        and _stands_alone(file)
        and routed.isdisjoint(node.id for node in file.nodes)
        and not is_used_from_outside(project.snapshot, file.row.key)
    ]
    return nodes, files


def _is_used_by_name_alone(node: Node) -> bool:
    part = node.part
    if not (part.sort == "type" or (part.body and part.body.lines)) or not part.name.isidentifier():
        return False
    if part.is_anonymous or part.is_decorated or part.is_test or node.overrides or node.is_constructor:
        return False
    if node.is_called_unseen or (
        node.parent and node.parent.part.sort != "type" and node.parent.part.kind not in _HOLDERS
    ):
        return False
    if part.sort == "type":  # A base class can enlist its subclasses, and a member may be used without its type's name.
        return not part.bases and not any(member.part.is_decorated for member in node.members)
    # A public method may be called by any code that is handed the object.
    return not part.container or (part.is_private and not (node.owner and node.owner.has_unseen_base()))


def _stands_alone(file: File) -> bool:
    if file.shape.module != "file" or file.row.is_test or file.row.runs or file.measures.runs_code:
        return False
    if re.search(file.shape.entry_files, file.path) or any(node.part.is_decorated for node in file.nodes):
        return False
    uses_others = any(
        use.target.file is not file or use.kind == Edge.IMPORTS for node in file.nodes for use in node.uses
    )
    return not uses_others and any(node.part.body for node in file.nodes)


def _is_spelt_once(project: Project, node: Node) -> bool:
    name, spellings = node.part.name, _spellings(project)
    is_built = any(spellings[each] for each in _beginnings(name)) or name.endswith(
        tuple(node.file.measures.name_endings)
    )
    return spellings[name.encode()] <= 1 and not is_built


def _beginnings(name: str) -> list[bytes]:
    """Return the words, such as `_handle_`, that code might build a name from."""
    return [name[: at + 1].encode() for at in range(_SHORTEST_BEGINNING - 1, len(name) - 1) if name[at] == "_"]


def _stem(file: File) -> bytes:
    """Return the longest word of a file's name."""
    return max(_words(posixpath.basename(file.path).rpartition(".")[0].encode()), key=len, default=b"")


def _own_count(project: Project, file: File) -> int:
    return _words(project.contents.read(file.path)).count(_stem(file))


def _words(content: bytes) -> list[bytes]:
    return content.translate(_WORDS_APART).split()


@functools.lru_cache(maxsize=1)
def _spellings(project: Project) -> Counter[bytes]:
    """Count the suspects' names in all of the project's text, tests and other languages included."""
    nodes, files = _suspects(project)
    wanted = {word for node in nodes for word in (node.part.name.encode(), *_beginnings(node.part.name))}
    wanted.update(map(_stem, files))
    counts: Counter[bytes] = Counter()
    for row in project.listed:
        if row.readable and not _NAMES_NOTHING.search(row.path):
            content = project.contents.read(row.path, -1 if row.language else _MOST_BYTES)
            if not is_binary(content):
                counts.update(filter(wanted.__contains__, _words(content)))
    return counts
