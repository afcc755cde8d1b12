"""Benchmarks of answering: latency and memory beside the peer, after an edit, and under load.

Invariant: a latency is from an editor's request to its checked answer, through the real shim.
"""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import processes
from editor import Editor
from figures import Figure, seconds, tree
from tools import Cg, Codegraph, Tool, ToolError, started

# Functions of Django that other files call.
_NAMES = (
    "check_password", "get_list_or_404", "get_random_string", "patch_cache_control", "compress_string",
    "get_valid_filename", "import_string", "parse_datetime", "format_html", "get_current_site", "is_same_domain",
)  # fmt: skip
_TARGETS = {
    "Editor start": ("ms", 0.4),
    "Search": ("ms", 1.5),
    "Callers": ("ms", 2.5),
    "Explore": ("ms", 0.4),
    "Query from the shell": ("ms", 0.5),
    "Save to answer": ("ms", 0.05),
    "Stale answers of 10": ("", 0.0),
    "Memory, three projects and six editors": ("MB", 0.2),
}
_SECONDS_TO_REST = 15
# A file of about 500 lines in each, a statement to put before a function's first `return`, and a name in it.
_EDITED = {
    "flask": ("src/flask/helpers.py", "\n    return ", "\n    print({})", "get_root_path"),
    "go-std": ("path/filepath/path.go", "\n\treturn ", "\n\tprintln({})", "EvalSymlinks"),
}


def serve() -> Iterator[Figure]:
    """Three projects with two editors each, beside the peer."""
    ours = _served(Cg.program)
    theirs = _served(Codegraph.program) if Codegraph.is_installed() else {}
    for what, (unit, most) in _TARGETS.items():
        yield Figure(what, ours[what], unit, "peer", theirs.get(what), most)


def _served(program: str) -> dict[str, float]:
    try:
        with started(program) as tool:
            roots = [tool.copy(tree(name)) for name in ("django-full", "hls-js", "gin")]
            for root in roots:
                tool.index(root)
            editors = [Editor(tool, root) for root in roots * 2]
            for editor in editors:
                editor.ask("explore", query="how is a request handled")
            found = _latencies(tool, editors[0], roots[0])
            found["Save to answer"], found["Stale answers of 10"] = _saves(editors[0], roots[0])
            time.sleep(_SECONDS_TO_REST)
            found["Memory, three projects and six editors"] = processes.megabytes(processes.descendants())
            for editor in editors:
                editor.close()
            return found
    finally:
        processes.end_descendants()  # The peer leaves a daemon for each project.


def _latencies(tool: Tool, editor: Editor, root: Path) -> dict[str, float]:
    extra: list[Editor] = []
    found = {"Editor start": _median_ms(lambda _: extra.append(Editor(tool, root)))}
    for each in extra:
        each.close()
    return found | {
        "Search": _median_ms(lambda name: editor.ask("search", "django/", query=name)),
        "Callers": _median_ms(lambda name: editor.ask("callers", ".py", symbol=name)),
        "Explore": _median_ms(lambda name: editor.ask("explore", f"def {name}(", query=f"how does {name} work")),
        "Query from the shell": _median_ms(lambda name: tool.run(*tool.search_command, name, cwd=root)),
    }


def _median_ms(action: Callable[[str], object]) -> float:
    return statistics.median(seconds(action, name) for name in _NAMES) * 1000


def _saves(editor: Editor, root: Path) -> tuple[float, int]:
    """Add a function to a much-imported file, and ask for it until it is there."""
    times, stale = [], 0
    for turn in range(10):
        with (root / "django/utils/text.py").open("a") as file:
            file.write(f"\n\ndef added_{turn}_here(seen_{turn}_too):\n    return slugify(seen_{turn}_too)\n")
        begin, tries = time.perf_counter(), 0
        while f"seen_{turn}_too" not in editor.ask("search", query=f"added_{turn}_here"):
            if (tries := tries + 1) > 30:
                raise ToolError("a saved function never showed up")
            time.sleep(0.4)  # Asking more often holds back the peer's own update.
        times.append(time.perf_counter() - begin)
        stale += tries > 0
    return statistics.median(times) * 1000, stale


def edits() -> Iterator[Figure]:
    """An edit to a function's body, to the next answer, in a large project and a small one."""
    small, large = _body_edit("flask"), _body_edit("go-std")
    yield Figure("Body edit to answer, in Go's library", large, "ms", "Flask", small, 2)


def _body_edit(project: str) -> float:
    path, place, statement, name = _EDITED[project]
    with started(Cg.program) as tool:
        root = tool.copy(tree(project))
        tool.index(root)
        editor, text, times = Editor(tool, root), (root / path).read_text(), []
        for turn in range(21):
            (root / path).write_text(text.replace(place, statement.format(turn) + place, 1))
            times.append(seconds(partial(editor.ask, "search", path, query=name)))
        editor.close()
    return statistics.median(times) * 1000


def contention() -> Iterator[Figure]:
    """Searches in one project while another is first indexed."""
    with started(Cg.program) as tool:
        root, other = tool.copy(tree("django-full")), tool.copy(tree("django-full"))
        tool.index(root)
        editor = Editor(tool, root)
        end = time.monotonic() + 8
        quiet = _p99_ms(editor, lambda: time.monotonic() < end)
        with subprocess.Popen(["cg", "init", other], env=tool.env, stdout=subprocess.DEVNULL) as indexing:
            busy = _p99_ms(editor, lambda: indexing.poll() is None)
        editor.close()
    yield Figure("Search p99 during another project's first index", busy, "ms", "quiet", quiet, 5)


def _p99_ms(editor: Editor, goes_on: Callable[[], bool]) -> float:
    times: list[float] = []
    while goes_on():
        times.append(seconds(partial(editor.ask, "search", "django/", query=_NAMES[len(times) % len(_NAMES)])))
        time.sleep(0.01)
    return statistics.quantiles(times, n=100)[-1] * 1000
