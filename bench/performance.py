"""Measure speed and memory, beside the peer where it is installed. Linux only.

Prints a Markdown table. Exits with 1 if a target is missed. Run it on a machine that is otherwise idle.
"""

import argparse
import sys
from collections.abc import Callable, Iterator

import endurance
import growth
import indexing
import kernel
import mapping
import processes
import serving
import workspaces
from corpora import CorpusError
from figures import Figure
from tools import ToolError

_USUAL: list[Callable[[], Iterator[Figure]]] = [
    indexing.speed,
    indexing.size,
    indexing.workers,
    indexing.catching_up,
    serving.serve,
    serving.edits,
    serving.contention,
    mapping.map_events,
    growth.growth,
    endurance.idle,
    endurance.many_edits,
    workspaces.worktree,
    workspaces.many_idle,
]
_BY_NAME = {each.__name__: each for each in (*_USUAL, kernel.linux)}


def main() -> int:
    listing = "\n".join(f"  {name:<13}{each.__doc__}" for name, each in _BY_NAME.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=listing, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help="which to run; by default all but linux")
    names = parser.parse_args().names
    if unknown := [name for name in names if name not in _BY_NAME]:
        parser.error(f"there is no benchmark {unknown[0]}; choose from {', '.join(_BY_NAME)}")
    processes.adopt_orphans()
    print("| What | cg | Beside | Ratio | Target |\n|---|--:|---|--:|--:|")
    failed = False
    for benchmark in [_BY_NAME[name] for name in names] or _USUAL:
        try:
            for figure in benchmark():
                print("|", " | ".join(figure.cells()), "|", flush=True)
                failed |= figure.misses
        except (CorpusError, ToolError) as error:
            print(f"{benchmark.__name__} could not be measured: {error}", file=sys.stderr)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
