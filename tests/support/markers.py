"""A whole project in one string, with what its graph must hold in comments.

`=== path` starts a file. In any comment syntax:

    @def LABEL [NAME]     labels the symbol declared on this line (the first, or the one named)
    @calls LABEL...       the exact targets of this line's `calls` and `instantiates` edges
    @instantiates, @references, @extends, @implements, @overrides, @imports     likewise
    @open NAME...         the exact names of this line's open calls
    @symbol ID KIND       a symbol with this id (after `#`) and kind starts on this line
    @from LABEL           the source of all this line's edges

`-` means none. A target may also be a public id, or a file's path. Sets are compared exactly, so
a surplus edge fails too; so does an unknown marker, or a fixture with no claim.
"""

import re
import textwrap
from collections import defaultdict

_HEADER = re.compile(r"^=== (\S.*)\n", re.MULTILINE)
_COMMENT = re.compile(r"(?:#|//|/\*|--|<!--|\{) (@\w.*?)(?:\*/\}?|-->|\})?\s*$")
_MARKER = re.compile(r"@(\w+)((?: +[^@\s]\S*)*)")
_EDGE_KINDS = {
    "calls": ("calls", "instantiates"),
    **{kind: (kind,) for kind in ("instantiates", "references", "extends", "implements", "overrides", "imports")},
}


def split_files(text):
    before, *parts = _HEADER.split(textwrap.dedent(text).rstrip() + "\n")
    assert not before.strip(), f"text before the first `=== path`: {before!r}"
    return dict(zip(parts[::2], parts[1::2], strict=True))


def markers_in(files):
    for path, content in files.items():
        for number, line in enumerate(content.split("\n"), 1):
            if comment := _COMMENT.search(line):
                for word, arguments in _MARKER.findall(comment[1]):
                    yield path, number, word, arguments.split()


class Graph:
    def __init__(self, records):
        self.symbols = defaultdict(list)
        self.edges = defaultdict(list)
        self.open_calls = defaultdict(set)
        file_of = {}
        for record in records:
            if record["type"] == "symbol":
                file_of[record["id"]] = record["file"]
                if record["kind"] != "file":
                    self.symbols[record["file"]].append(record)
            elif record["type"] == "edge":
                self.edges[file_of[record["source"]], record["line"]].append(record)
            elif record["type"] == "open_call":
                self.open_calls[file_of[record["source"]], record["line"]].add(record["name"])
        self.ids = set(file_of)

    def declared_at(self, path, line):
        """Return the symbols that start on a line, outermost first; failing that, the innermost around it."""
        around = [each for each in self.symbols[path] if each["start_line"] <= line <= each["end_line"]]
        latest = max((each["start_line"] for each in around), default=0)
        return sorted((each for each in around if each["start_line"] == latest), key=lambda each: len(each["id"]))


def assert_markers(files, records):
    graph = Graph(records)
    markers = list(markers_in(files))
    labels = _labels(graph, markers)
    claims = [marker for marker in markers if marker[2] != "def"]
    assert claims, "the fixture claims nothing"
    failures = []
    for path, line, word, arguments in claims:
        assert arguments, f"{path}:{line}: @{word} needs an argument, or `-`"
        expected, actual = _compare(graph, labels, (path, line), word, [each for each in arguments if each != "-"])
        if expected != actual:
            failures.append(f"{path}:{line}: @{word} expected {sorted(expected)}, got {sorted(actual)}")
    assert not failures, "\n".join(failures)


def _labels(graph, markers):
    labels = {}
    for path, line, word, arguments in markers:
        if word == "def":
            label, *name = arguments
            found = [each for each in graph.declared_at(path, line) if name in ([], [each["name"]])]
            assert found, f"{path}:{line}: no symbol for @def {label}"
            assert label not in labels, f"{path}:{line}: the label {label} is used twice"
            labels[label] = found[0]["id"]
    return labels


def _compare(graph, labels, place, word, arguments):
    if word == "open":
        return set(arguments), graph.open_calls[place]
    if word == "symbol":
        here = {(each["id"].partition("#")[2], each["kind"]) for each in graph.declared_at(*place)}
        wanted = set(zip(arguments[::2], arguments[1::2], strict=True))
        return wanted, wanted if wanted and wanted <= here else here
    targets = {labels.get(each, each) for each in arguments}
    assert targets <= graph.ids, f"{place[0]}:{place[1]}: unknown label in {arguments}"
    if word == "from":
        return targets, {edge["source"] for edge in graph.edges[place]}
    assert word in _EDGE_KINDS, f"{place[0]}:{place[1]}: unknown marker @{word}"
    return targets, {edge["target"] for edge in graph.edges[place] if edge["kind"] in _EDGE_KINDS[word]}
