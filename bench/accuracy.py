"""Score call edges against compilers' answers, for cg and, where it is installed, its peer.

Prints a Markdown table. Exits with 1 if cg misses a target, or a code base could not be measured.
"""

import argparse
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import corpora
from scoring import Score, read_sites, score
from tools import TOOLS, Cg, ToolError, started

# The least precision and recall that cg must reach on each code base of a language.
TARGETS = {
    **dict.fromkeys(("python", "go", "c"), (0.99, 0.96)),
    **dict.fromkeys(("typescript", "javascript", "java"), (0.98, 0.93)),
    **dict.fromkeys(("rust", "cpp"), (0.97, 0.88)),
}
_MEASURES = ("precision", "recall", "unjudged")


def measure(program: str, tree: Path, answers: Path) -> Score:
    with started(program) as tool:
        root = tool.copy(tree)
        tool.index(root)
        return score(read_sites(answers), tool.calls(root))


def samples(result: Score, tree: Path, count: int) -> Iterator[str]:
    """Yield some wrong, unjudged and missed calls, each with its line of source."""
    pick = random.Random(0)
    for label, calls in (("wrong", result.wrong), ("unjudged", result.unjudged)):
        for source, line, to in sorted(pick.sample(calls, min(count, len(calls)))):
            name = ".".join(filter(None, (to.container, to.name)))
            yield f"{label} {source.file}:{line} -> {to.file}:{to.start_line} {name}: {_text(tree / source.file, line)}"
    for site in sorted(pick.sample(result.missed, min(count, len(result.missed)))):
        file, line, name = site.targets[0]
        yield f"missed {site.file}:{site.line} -> {file}:{line} {name}: {_text(tree / site.file, site.line)}"


def _text(file: Path, line: int) -> str:
    return b"".join(file.read_bytes().split(b"\n")[line - 1 : line]).decode(errors="replace").strip()[:120]


def _print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def _report(recipe: corpora.Recipe, programs: list[str], options: argparse.Namespace) -> str | None:
    """Print a code base's row, and return how cg falls short on it, if it does."""
    tree = corpora.tree(recipe)
    results = {program: measure(program, tree, options.data / f"{recipe.name}.tsv.gz") for program in programs}
    cells = [
        cell
        for each in results.values()
        for cell in (f"{each.precision:.3f}", f"{each.recall:.3f}", f"{each.share_unjudged:.1%}")
    ]
    _print_row(recipe.name, recipe.language, f"{results[programs[0]].sites:,}", *cells)
    for program, result in results.items():
        for line in samples(result, tree, options.show):
            print(f"  {program} {line}")
    precision, recall = TARGETS.get(recipe.language, min(TARGETS.values()))
    ours = results.get(Cg.program)
    if ours and (ours.precision < precision or ours.recall < recall):
        return f"cg is short of precision {precision} and recall {recall}."
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="code bases, as globs; by default all")
    parser.add_argument("--tool", action="append", choices=TOOLS, help="by default, all that are installed")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="list N wrong, unjudged and missed calls")
    parser.add_argument("--data", type=Path, default=corpora.DATA / "calls", help="a folder of recipes and answers")
    options = parser.parse_args()
    if options.show < 0:
        parser.error("--show cannot be negative")
    try:
        recipes = sorted(corpora.recipes(options.data, options.names), key=lambda recipe: recipe.language)
    except corpora.CorpusError as error:
        parser.error(str(error))
    installed = [name for name, tool in TOOLS.items() if tool is Cg or tool.is_installed()]
    programs = list(dict.fromkeys(options.tool or installed))
    _print_row("Code base", "Language", "Calls", *(f"{name} {what}" for name in programs for what in _MEASURES))
    _print_row("---", "---", *["--:"] * (1 + len(_MEASURES) * len(programs)))
    problems = []
    for recipe in recipes:
        try:
            problem = _report(recipe, programs, options)
        except (corpora.CorpusError, ToolError, OSError) as error:
            problem = f"not measured. {error}"
        if problem:
            problems.append(f"{recipe.name}: {problem}")
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
