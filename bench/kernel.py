"""The benchmark of scale: Linux, beside a tenth of it.

Invariant: the tenth has every tenth folder of each part of the tree, and the shared headers, so it is
the same sort of code and its calls have somewhere to lead.
"""

import shutil
import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import processes
from editor import Editor
from figures import Figure, seconds
from tools import Cg, Tool, ToolError, started

_ARCHIVES = Path("/usr/src")
_LARGEST_FILE = 1 << 20
_NAMES = ("vfs_read", "kmalloc", "schedule_timeout", "tcp_sendmsg", "mutex_lock", "do_mmap", "register_netdev")


def linux(source: Path | None = None) -> Iterator[Figure]:
    """A first index of Debian's linux-source, and questions about it. It takes a quarter of an hour or more."""
    with tempfile.TemporaryDirectory(prefix="cgb-") as scratch:
        whole = source or _unpacked(Path(scratch))
        tenth = _tenth(whole, Path(scratch) / "tenth")
        with started(Cg.program) as tool:
            part = _index(tool, tenth)[0]
        with started(Cg.program) as tool:
            for_each_line, usage, wall = _index(tool, whole)
            yield Figure(f"First index of Linux, {_lines(whole):,} lines", wall, "s")
            yield Figure("Its processor time", usage.processor_seconds, "s")
            yield Figure("Its processor time for each line", for_each_line, "µs", "a tenth", part, 1.5)
            yield Figure("Its peak memory", usage.peak_megabytes, "MB", "allowed", 2048, 1)
            editor = Editor(tool, whole)
            for question, argument in (("search", "query"), ("callers", "symbol")):
                times = [seconds(partial(editor.ask, question, name, **{argument: name})) for name in _NAMES]
                yield Figure(f"Median {question} in Linux", statistics.median(times) * 1000, "ms")
                yield Figure(f"Slowest {question} in Linux", max(times) * 1000, "ms", "allowed", 1000, 1)
            editor.close()


def _index(tool: Tool, root: Path) -> tuple[float, processes.Usage, float]:
    with processes.watched() as usage:
        wall = seconds(tool.index, root)
    return usage.processor_seconds / _lines(root) * 1e6, usage, wall


def _lines(root: Path) -> int:
    files = [file for file in root.rglob("*.[ch]") if file.is_file() and file.stat().st_size <= _LARGEST_FILE]
    return sum(file.read_bytes().count(b"\n") for file in files)


def _unpacked(scratch: Path) -> Path:
    archive = max(_ARCHIVES.glob("linux-source-*.tar.xz"), default=None)
    if archive is None:
        raise ToolError(f"There is no Linux source in {_ARCHIVES}. Install Debian's package linux-source.")
    shutil.unpack_archive(archive, scratch / "whole")
    root = next((scratch / "whole").iterdir())
    (root / ".gitignore").unlink()  # Debian's ignores all but its own packaging.
    return root


def _tenth(whole: Path, target: Path) -> Path:
    folders = sorted({file.parent for file in whole.rglob("*.[ch]")})
    for folder in {*folders[::10], whole / "include/linux"}:
        (target / folder.relative_to(whole)).mkdir(parents=True, exist_ok=True)
        for file in folder.glob("*.[ch]"):
            shutil.copyfile(file, target / file.relative_to(whole))
    return target
