"""The benchmark of whether cost grows faster than the input.

Invariant: both sizes go to one warm daemon, and are compared by the processor time of all its
processes, so other load on the machine matters little.
"""

import itertools
import json
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import processes
from figures import Figure
from tools import Cg, started

from cg.client import Client

_TIMES = 10
_MOST_RATIO = 15
_FUNCTIONS = 200
_CLASS = ("class A {\n", "  int f@(int a) {\n    return f%(a);\n  }\n", "}\n")
_PLAIN = ("", "int f@(int a) {\n  return f%(a);\n}\n", "")
_SCRIPT = ("", "function f@(a) {\n  return f%(a);\n}\n", "")
_SOURCES = {
    **dict.fromkeys(("c", "cpp", "dart"), _PLAIN),
    **dict.fromkeys(("cs", "java"), _CLASS),
    **dict.fromkeys(("js", "ts"), _SCRIPT),
    **dict.fromkeys(("svelte", "vue"), ("<script>\n", _SCRIPT[1], "</script>\n")),
    "ex": ("defmodule A do\n", "  def f@(a) do\n    f%(a)\n  end\n", "end\n"),
    "go": ("package a\n", "func f@(a int) int {\n\treturn f%(a)\n}\n", ""),
    "kt": ("", "fun f@(a: Int): Int {\n  return f%(a)\n}\n", ""),
    "liquid": ("", "{# assign v@ = v% #}\n{# render 'f@', a: v@ #}\n", ""),
    "lua": ("", "function f@(a)\n  return f%(a)\nend\n", ""),
    "pas": ("program A;\n", "function f@(a: Integer): Integer;\nbegin\n  Result := f%(a);\nend;\n", "begin end.\n"),
    "php": ("<?php\n", "function f@($a) {\n  return f%($a);\n}\n", ""),
    "py": ("", "def f@(a):\n    return f%(a)\n", ""),
    "rb": ("", "def f@(a)\n  f%(a)\nend\n", ""),
    "rs": ("", "fn f@(a: i32) -> i32 {\n  f%(a)\n}\n", ""),
    "scala": ("object A {\n", "  def f@(a: Int): Int =\n    f%(a)\n", "}\n"),
    "swift": ("", "func f@(_ a: Int) -> Int {\n  return f%(a)\n}\n", ""),
}
"""By extension: a file's start, a function `@` that calls function `%`, and its end."""

_Step = Callable[[Client, Path, int], object]
"""Gets a client of an empty workspace, that workspace, and a size."""


def growth() -> Iterator[Figure]:
    """Processor time for ten times the usual input, beside the usual."""
    cases: list[tuple[str, int, _Step | None, _Step]] = [
        *((f"functions in a .{each} file", _FUNCTIONS, None, _source(each)) for each in sorted(_SOURCES)),
        ("files", 200, None, _modules),
        ("aliases in a tsconfig", 300, None, _aliases),
        ("lines of a .gitignore", 200, _few_modules, _ignore_file),
        ("patterns in `exclude`", 50, _few_modules, _excluded),
        ("words of a task", 1000, _few_modules, lambda client, _, size: client.context(_lines("word@ ", size))),
        ("names for `affected`", 200, _modules, _affected),
        ("callers listed", 200, _modules, lambda client, _, size: client.callers("f0", limit=size)),
        ("lines of a part", 200, _modules, _part),
    ]
    with started(Cg.program) as tool:
        tool.env["CG_WORKERS"] = "1"
        tool.run("cgd", "restart")
        for what, usual, prepare, step in cases:
            costs = []
            for size in (2, usual, usual * _TIMES):  # The first loads the code.
                root = Path(tempfile.mkdtemp(dir=tool.scratch))
                client = Client(root, home=tool.env["CG_HOME"], start=False)
                client.init()
                if prepare:
                    prepare(client, root, size)
                before = processes.processor_seconds()
                step(client, root, size)
                costs.append((processes.processor_seconds() - before) * 1000)
                client.remove()
            yield Figure(f"{usual * _TIMES:,} {what}", costs[2], "ms", f"{usual:,}", costs[1], _MOST_RATIO)


def _lines(template: str, count: int) -> str:
    return "".join(template.replace("@", str(at)).replace("%", str(at // 2)) for at in range(count))


def _indexed(client: Client, root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    client.sync()


def _source(extension: str) -> _Step:
    start, function, end = _SOURCES[extension]
    return lambda client, root, size: _indexed(
        client, root, {f"a.{extension}": start + _lines(function, size).replace("#", "%") + end}
    )


def _modules(client: Client, root: Path, size: int) -> None:
    _indexed(client, root, {f"m{at}.py": f"import m0\ndef f{at}():\n    m0.f0()\n" for at in range(size)})


def _few_modules(client: Client, root: Path, size: int) -> None:
    _modules(client, root, 100)


def _aliases(client: Client, root: Path, size: int) -> None:
    paths = {f"@{at}/*": [f"lib{at}/*"] for at in range(size)}
    users = {f"lib{at}/a.ts": 'import { f } from "@0/a";\nexport function f() {}\n' for at in range(20)}
    _indexed(client, root, users | {"tsconfig.json": json.dumps({"compilerOptions": {"paths": paths}})})


def _ignore_file(client: Client, root: Path, size: int) -> None:
    _indexed(client, root, {".gitignore": _lines("*.made@\n", size)})


def _excluded(client: Client, root: Path, size: int) -> None:
    _indexed(client, root, {".cg.toml": "exclude = [" + _lines('"*.made@", ', size) + "]\n"})


def _affected(client: Client, root: Path, size: int) -> None:
    client.affected([f"{stem}{at}.py" for stem, at in itertools.product(("m", "gone"), range(size // 2))])


def _part(client: Client, root: Path, size: int) -> None:
    _indexed(client, root, {".project-map/parts/part_1.txt": _lines("m@.py\n", size)})
    client.map_init()
