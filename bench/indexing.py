"""Benchmarks of making an index: for the first time, after a restart, and after a branch switch.

Invariant: a first index is timed from a stopped daemon to a whole graph, as a user would meet it.
"""

import random
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import processes
from figures import Figure, seconds, tree
from tools import Cg, Codegraph, Tool, ToolError, started

from cgd.languages.walker import parser
from cgd.workspace.settings.cores import usable_cores

_GRAMMARS = {"django-full": (".py", "python"), "effect": (".ts", "typescript"), "go-std": (".go", "go")}
_PAIRS = {"django-full": 3, "effect": 3, "go-std": 1}
_LARGEST_FILE = 1 << 20


def first_index(program: str, source: Path, **variables: str) -> float:
    with started(program) as tool:
        tool.env |= variables
        return seconds(tool.index, tool.copy(source))


def speed() -> Iterator[Figure]:
    """A first index of three code bases, beside the peer and beside bare parsing."""
    for name, (extension, grammar) in _GRAMMARS.items():
        source, ours, theirs = tree(name), [], []
        for _ in range(_PAIRS[name]):
            ours.append(first_index(Cg.program, source))
            if Codegraph.is_installed():
                theirs.append(first_index(Codegraph.program, source))
        what, median = f"First index of {name}", statistics.median(ours)
        if theirs:
            yield Figure(what, median, "s", "peer", statistics.median(theirs), 0.35)
        yield Figure(what, median, "s", "bare parsing", _floor(source, extension, grammar))


def _floor(source: Path, extension: str, grammar: str) -> float:
    files = [each for each in source.rglob(f"*{extension}") if each.is_file() and each.stat().st_size <= _LARGEST_FILE]
    with ProcessPoolExecutor(usable_cores()) as pool:
        return seconds(lambda: list(pool.map(_parse, files, [grammar] * len(files), chunksize=16)))


def _parse(file: Path, grammar: str) -> None:
    parser(grammar).parse(file.read_bytes())


def size() -> Iterator[Figure]:
    """Peak memory during Django's first index, and the index's size on disk."""
    memory, disk = _sizes(Cg.program)
    peer = _sizes(Codegraph.program) if Codegraph.is_installed() else (None, None)
    yield Figure("Peak memory in Django's first index", memory, "MB", "peer", peer[0], 0.5)
    yield Figure("Django's index on disk", disk, "MB", "peer", peer[1], 0.5)


def _sizes(program: str) -> tuple[float, float]:
    with started(program) as tool:
        root = tool.copy(tree("django-full"))
        with processes.watched() as usage:
            tool.index(root)
        folder = Path(tool.env["CG_HOME"]) if program == Cg.program else root / ".codegraph"
        return usage.peak_megabytes, sum(file.stat().st_size for file in folder.rglob("*.db*")) / (1 << 20)


def workers() -> Iterator[Figure]:
    """Django's first index with one worker and with two, and the work that more cores would not share."""
    one = first_index(Cg.program, tree("django-full"), CG_WORKERS="1")
    two = first_index(Cg.program, tree("django-full"), CG_WORKERS="2")
    yield Figure("First index of Django with two workers", two, "s", "one", one)
    with started(Cg.program) as tool:
        root = tool.copy(tree("django-full"))
        with processes.watched() as usage:
            tool.index(root)
            lasting = processes.Usage()  # The workers have gone, which leaves the daemon and the one writer.
            lasting.sample()
    yield Figure("Serial processor time", lasting.processor_seconds, "s", "all", usage.processor_seconds)


def catching_up() -> Iterator[Figure]:
    """A restart with nothing changed, and a branch switch that changes 5% of Django's files."""
    with started(Cg.program) as tool:
        root = tool.copy(tree("django-full"))
        make_branch(tool, root)
        time.sleep(3)  # A stamp as young as its index is not trusted, and the file would be hashed again.
        first = seconds(tool.index, root)
        tool.stop()
        restart = seconds(lambda: tool.run("cg", "query", "slugify", cwd=root))
        yield Figure("Restart, to the first answer", restart, "s", "first index", first, 0.15)
        yield Figure("Indexing processes started by that", len(processes.descendants()) - 1, "", "allowed", 0, 1)
        tool.run("git", "checkout", "--quiet", "other", cwd=root)
        switch = seconds(lambda: tool.run("cg", "sync", cwd=root))
        if "def only_on_the_branch" not in tool.run("cg", "query", "only_on_the_branch", cwd=root):
            raise ToolError("the branch's functions are not in the index")
        yield Figure("Branch switch that changes 5% of the files", switch, "s", "first index", first, 0.25)


def make_branch(tool: Tool, root: Path) -> None:
    """In each chosen file, all lines move, a function is added, and the last that there was is renamed."""

    def git(*words: str) -> None:
        tool.run("git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", *words, cwd=root)

    git("init", "--quiet", "--initial-branch", "main")
    git("add", "--all")
    git("commit", "--quiet", "--message", "main")
    git("checkout", "--quiet", "-b", "other")
    files = sorted(root.rglob("*.py"))
    for file in random.Random(0).sample(files, len(files) // 20):
        renamed = b"def renamed_".join(file.read_bytes().rsplit(b"def ", 1))
        file.write_bytes(b"# Moved.\n" + renamed + b"\n\ndef only_on_the_branch():\n    return 1\n")
    git("commit", "--quiet", "--all", "--message", "other")
    git("checkout", "--quiet", "main")
