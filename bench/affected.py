"""Measure `cg affected` against the truth: break a function, run pytest, and see which test files fail.

    python bench/affected.py PROJECT --python ENV/bin/python [--source src] [--tests tests]

PROJECT is copied, never changed. ENV has pytest and the project's dependencies. The functions are
drawn with Python's own parser, so the draw does not depend on what codegraphd sees.
"""

import argparse
import ast
import os
import random
import shutil
import statistics
import subprocess
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cg.client import Client

_FAULT = 'raise RuntimeError("broken on purpose")'
_SUITE_SECONDS = 600
_FIRST_FEW = 3


class Function(NamedTuple):
    file: Path
    name: str
    line: int
    """Of the first statement of its body."""
    indent: int


class Trial(NamedTuple):
    failed: set[str]
    named: list[str]

    @property
    def first_failing(self) -> int | None:
        return next((rank for rank, file in enumerate(self.named, 1) if file in self.failed), None)


def functions(folder: Path) -> Iterator[Function]:
    """Yield the functions whose bodies start on a line of their own and are more than a stub."""
    for file in sorted(folder.rglob("*.py")):
        lines = file.read_bytes().splitlines()
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
                body = [each for each in node.body if not isinstance(getattr(each, "value", None), ast.Constant)]
                first = node.body[0]
                line = min(each.lineno for each in [first, *getattr(first, "decorator_list", ())])
                is_stub = not body and isinstance(node.body[-1], ast.Expr)
                if not is_stub and not lines[first.lineno - 1][: first.col_offset].strip():
                    yield Function(file, node.name, line, first.col_offset)


def passing_tests(root: Path, options: argparse.Namespace) -> set[str]:
    """Return the ids of the tests that pass. One that cannot even be collected is thus counted as failing."""
    command = [options.python, "-m", "pytest", "-q", "-rp", "--tb=no", "--continue-on-collection-errors"]
    variables = {"PYTHONPATH": str(root / options.source), "PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0"}
    done = subprocess.run(
        [*command, "-p", "no:cacheprovider", "--rootdir", str(root), options.tests],
        cwd=root,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=_SUITE_SECONDS,
        check=False,
    )
    return {line.removeprefix("PASSED ") for line in done.stdout.splitlines() if line.startswith("PASSED ")}


def trials(root: Path, client: Client, options: argparse.Namespace) -> Iterator[Trial]:
    sound = passing_tests(root, options) & passing_tests(root, options)  # Twice, for ids that differ between runs.
    if not sound:
        raise SystemExit("No test passes even before anything is broken. Check --python and --tests.")
    candidates = list(functions(root / (options.package or options.source)))
    for function in random.Random(options.seed).sample(candidates, options.count):
        original = function.file.read_bytes()
        lines = original.splitlines(keepends=True)
        lines.insert(function.line - 1, lines[function.line - 1][: function.indent] + _FAULT.encode() + b"\n")
        function.file.write_bytes(b"".join(lines))
        named = client.affected().files
        trial = Trial({test.partition("::")[0] for test in sound - passing_tests(root, options)}, named)
        function.file.write_bytes(original)
        missed = sorted(trial.failed - set(named))
        print(
            f"{function.file.relative_to(root)}:{function.line} {function.name}: {len(trial.failed)} fail,"
            f" {len(named)} named, first failing at {trial.first_failing}" + (f", MISSED {missed}" if missed else ""),
            flush=True,
        )
        yield trial


def report(done: list[Trial], total_tests: int) -> None:
    noticed = [trial for trial in done if trial.failed]
    failed = sum(len(trial.failed) for trial in done)
    found = sum(len(trial.failed.intersection(trial.named)) for trial in done)
    early = sum(bool(trial.failed.intersection(trial.named[:_FIRST_FEW])) for trial in noticed)
    sizes = [len(trial.named) for trial in done]
    print(f"Functions broken: {len(done)}, of which the suite noticed {len(noticed)}")
    print(f"Failing test files that were named: {found} of {failed}")
    print(f"Test files named, of {total_tests}: mean {statistics.mean(sizes):.1f}, median {statistics.median(sizes):g}")
    print(f"A failing file among the first {_FIRST_FEW}: {early} of {len(noticed)}")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--python", required=True, type=os.path.abspath, help="the Python that runs the suite")
    parser.add_argument("--source", default="src", help="the folder to put on the module path")
    parser.add_argument("--package", help="the folder whose functions are broken; by default --source")
    parser.add_argument("--tests", default="tests")
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def main() -> None:
    options = _options()
    with tempfile.TemporaryDirectory(prefix="cg-") as scratch:
        root, home = Path(scratch, "project").resolve(), Path(scratch, "state")
        shutil.copytree(options.project, root, ignore=shutil.ignore_patterns(".git", "__pycache__"))
        identity = ("-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "commit.gpgsign=false")
        for words in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Before")):
            subprocess.run(["git", *identity, *words], cwd=root, check=True)
        cgd, env = Path(sysconfig.get_path("scripts"), "cgd"), os.environ | {"CG_HOME": str(home)}
        subprocess.run([cgd, "start"], env=env, check=True, stdout=subprocess.DEVNULL)
        try:
            client = Client(root, home=home, start=False)
            client.init(root)
            report(list(trials(root, client, options)), client.affected().total_tests)
        finally:
            subprocess.run([cgd, "stop"], env=env, check=False, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main()
