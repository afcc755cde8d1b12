"""Benchmarks of a daemon that is left running: at rest, and through many edits.

Invariant: growth is judged by comparing the second half of a run with the first, past the warm-up.
"""

import time
from collections.abc import Iterator
from pathlib import Path

import processes
from editor import Editor
from figures import Figure, tree
from tools import Cg, started

_EDITS = 10_000
_EDITS_BETWEEN_SAMPLES = 100
_SECONDS_TO_REST = 35
_LEVELS = (("Memory", "MB"), ("Open files", ""), ("Write-ahead log", "MB"), ("Index", "MB"))


def idle() -> Iterator[Figure]:
    """Wake-ups and workers in a minute of rest, with an editor attached."""
    with started(Cg.program) as tool:
        root = tool.copy(tree("flask"))
        tool.index(root)
        editor = Editor(tool, root)
        editor.ask("search", query="Flask")
        time.sleep(_SECONDS_TO_REST)
        pids = processes.descendants()
        before = processes.wake_ups(pids)
        time.sleep(60)
        yield Figure("Wake-ups in an idle minute", processes.wake_ups(pids) - before, "", "allowed", 1, 1)
        yield Figure("Processes besides the daemon and the shim", len(pids) - 2, "", "allowed", 0, 1)
        editor.close()


def many_edits() -> Iterator[Figure]:
    """10,000 edits in a row to Flask, each with a new name and a question about it."""
    samples = []
    with started(Cg.program) as tool:
        root = tool.copy(tree("flask"))
        tool.index(root)
        editor = Editor(tool, root)
        texts = [(file, file.read_text()) for file in sorted(root.glob("src/**/*.py")) if file.stat().st_size < 8000]
        for turn in range(_EDITS):
            file, text = texts[turn % len(texts)]
            file.write_text(f"{text}\n\ndef edit{turn}x(seen{turn}):\n    return seen{turn}\n")
            editor.ask("search", f"seen{turn}", query=f"edit{turn}x")
            if turn % _EDITS_BETWEEN_SAMPLES == 0:
                samples.append(_levels(Path(tool.env["CG_HOME"])))
        editor.close()
    half = len(samples) // 2
    for (what, unit), series in zip(_LEVELS, zip(*samples, strict=True), strict=True):
        yield Figure(
            f"{what}, most in edits 5,001 to 10,000", max(series[half:]), unit, "before", max(series[:half]), 1.1
        )


def _levels(home: Path) -> tuple[float, ...]:
    pids = processes.descendants()
    sizes = [sum(file.stat().st_size for file in home.rglob(pattern)) / (1 << 20) for pattern in ("*-wal", "*.db")]
    return processes.megabytes(pids), processes.open_files(pids), *sizes
