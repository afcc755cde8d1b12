"""Measure the smell detectors: their cost, their agreement with radon, and a sample of findings to label.

Invariant: a sample depends on its seed and its code bases alone, so nobody chooses what is judged.
"""

import argparse
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from figures import seconds, tree
from tools import Cg, Tool, started

_SAMPLE = 50

Smell = dict[str, Any]


def _smells(tool: Tool, root: Path, *options: str) -> list[Smell]:
    smells: list[Smell] = json.loads(tool.run("cg", "smells", "--json", "--limit=1000000", *options, cwd=root))[
        "smells"
    ]
    return smells


def speed(tool: Tool) -> None:
    root = tool.copy(tree("django-full"))
    first = seconds(tool.index, root)
    print(f"First index of Django: {first:.1f} s")
    for what, options in (("first time", ()), ("again", ()), ("with tests, first time", ("--tests",))):
        taken = seconds(_smells, tool, root, "--only=all", *options)
        print(f"All detectors, {what}: {taken:.1f} s, {taken / first:.2f} of that")


def radon(tool: Tool) -> None:
    root = tool.copy(tree("django-full") / "django")
    (root / ".cg.toml").write_text("smells.thresholds.high_cyclomatic_complexity = 0\n")
    ours = {}
    for smell in _smells(tool, root, "--only=high_cyclomatic_complexity", "--tests", "--generated"):
        place, name = smell["location"], smell["entity"].rpartition("#")[2].rpartition(".")[2].partition("~")[0]
        for line in range(place["start_line"], place["end_line"] + 1):
            ours[place["file"], name, line] = smell["value"]
    theirs = json.loads(tool.run(sys.executable, "-m", "radon", "cc", "--json", ".", cwd=root))
    functions = {
        (file, each["name"], each["lineno"]): each["complexity"] for file in theirs for each in _functions(theirs[file])
    }
    # A function with no code in it is no finding at any threshold, and has one path.
    differing = {key: value for key, value in functions.items() if ours.get(key, 1) != value}
    for key, value in differing.items():
        print(*key, f"radon {value}, ours {ours.get(key)}")
    print(f"{len(functions) - len(differing):,} of {len(functions):,} functions agree")


def _functions(blocks: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for block in blocks:
        if block["type"] != "class":
            yield block
            yield from _functions(block["closures"])


def sample(tool: Tool, roots: list[Path], seed: int) -> None:
    """Detectors take turns, so that the commonest does not fill the sample."""
    by_detector: dict[str, list[tuple[str, Smell]]] = {}
    for root in roots:
        for smell in _smells(tool, root):
            by_detector.setdefault(smell["detector"], []).append((root.name, smell))
    print({name: len(found) for name, found in by_detector.items()}, file=sys.stderr)
    chance = random.Random(seed)
    turns = [
        (turn, chance.random(), name, smell)
        for _, found in sorted(by_detector.items())
        for turn, (name, smell) in enumerate(chance.sample(found, len(found)))
    ]
    for _, _, name, smell in sorted(turns)[:_SAMPLE]:
        print(json.dumps({"project": name, **smell}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("speed", "radon", "sample"))
    parser.add_argument("roots", nargs="*", type=Path, help="the code bases to draw a sample from")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with started(Cg.program) as tool:
        if arguments.what == "sample":
            sample(tool, arguments.roots, arguments.seed)
        else:
            {"speed": speed, "radon": radon}[arguments.what](tool)


if __name__ == "__main__":
    main()
