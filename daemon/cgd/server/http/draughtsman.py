"""Highlight one file with Pygments, or lay one graph out with Graphviz: JSON in, JSON out.

Invariant: this is a process of its own, because a lexer can hang on a file and Graphviz can crash on a
graph. Graphviz is given numbers only, never a name from the project.
"""

import json
import sys
from typing import Any

_POINTS_PER_INCH = 72
_STYLES = (
    ("Comment.Preproc", "keyword"),
    ("Comment", "comment"),
    ("Literal.String.Doc", "comment"),
    ("Literal.String", "string"),
    ("Literal", "number"),
    ("Keyword.Type", "type"),
    ("Keyword", "keyword"),
    ("Operator.Word", "keyword"),
    ("Name.Function", "function"),
    ("Name.Decorator", "function"),
    ("Name.Class", "type"),
    ("Name.Builtin", "type"),
    ("Name.Exception", "type"),
    ("Name.Tag", "keyword"),
)


def highlight(text: str, file: str, language: str, first_line: int, last_line: int) -> list[list[tuple[str, str]]]:
    """Return some lines, each as pieces with a style."""
    lines: list[list[tuple[str, str]]] = [[]]
    for _, token, value in _lexer(file, language).get_tokens_unprocessed(text + "\n"):
        name = ".".join(token)
        style = next((style for start, style in _STYLES if name.startswith(start)), "")
        for place, piece in enumerate(value.split("\n")):
            if place:
                lines.append([])
            if lines[-1] and lines[-1][-1][0] == style:
                piece = lines[-1].pop()[1] + piece
            if piece:
                lines[-1].append((style, piece))
        if len(lines) > last_line:
            break
    return lines[first_line - 1 : last_line]


def _lexer(file: str, language: str) -> Any:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    # The extension tells a dialect such as TSX, but is ambiguous in C's family. A component is at least HTML.
    dialects = {"tsx": "tsx", "jsx": "jsx", "vue": "html", "svelte": "html"}
    try:
        return get_lexer_by_name(dialects.get(file.rpartition(".")[2], language))
    except ClassNotFound:
        return get_lexer_by_name("text")


def lay_out(direction: str, sizes: list[list[int]], arrows: list[list[int]]) -> dict[str, object]:
    """Place boxes, and route arrows given as tail and head. The origin is at the top left."""
    from pygraphviz import AGraph

    gaps = {"nodesep": 0.12, "ranksep": 1.1} if direction == "LR" else {"nodesep": 0.3, "ranksep": 0.45}
    graph = AGraph(directed=True, strict=False, rankdir=direction, **gaps)
    for box, (width, height) in enumerate(sizes):
        inches = {"width": width / _POINTS_PER_INCH, "height": height / _POINTS_PER_INCH}
        graph.add_node(box, shape="box", label="", fixedsize="true", **inches)
    ports = {"tailport": "e", "headport": "w"} if direction == "LR" else {}
    for key, (tail, head) in enumerate(arrows):
        graph.add_edge(tail, head, key=str(key), arrowhead="none", **(ports if tail != head else {}))
    graph.layout("dot")
    *_, right, top = map(float, graph.graph_attr["bb"].split(","))

    def points(position: str) -> list[tuple[float, float]]:
        pairs = (pair.split(",") for pair in position.split())
        return [(round(float(x), 1), round(top - float(y), 1)) for x, y in pairs]

    return {
        "size": (right, top),
        "centres": [points(graph.get_node(box).attr["pos"])[0] for box in range(len(sizes))],
        "curves": [points(graph.get_edge(*arrow, str(key)).attr["pos"]) for key, arrow in enumerate(arrows)],
    }


if __name__ == "__main__":
    job: Any = {"highlight": highlight, "lay_out": lay_out}[sys.argv[1]]
    json.dump(job(**json.load(sys.stdin.buffer)), sys.stdout)
