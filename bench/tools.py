"""The programs that the benchmarks compare, behind one interface.

Invariant: a run has a home and copies of trees of its own, so it never meets the user's daemon or
another run's leftovers, and it leaves no process behind.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sysconfig
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import ClassVar, NamedTuple

_CALL_KINDS = ("calls", "instantiates")
_MOST_SECONDS = 1800
# This Python's own `cg` comes first, so that an installed release is not measured by mistake.
_PATH = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])


class ToolError(Exception):
    """A program under test failed."""


class Symbol(NamedTuple):
    file: str
    container: str
    name: str
    start_line: int
    end_line: int


class Call(NamedTuple):
    source: Symbol
    line: int
    target: Symbol


class Tool(ABC):
    program: ClassVar[str]
    mcp_command: ClassVar[tuple[str, ...]]
    search_command: ClassVar[tuple[str, ...]]

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("CG_", "CODEGRAPH_"))}
        self.env = inherited | {"HOME": str(scratch), "PATH": _PATH}

    @classmethod
    def is_installed(cls) -> bool:
        return shutil.which(cls.program, path=_PATH) is not None

    def run(self, *command: str | Path, cwd: Path | None = None) -> str:
        done = subprocess.run(
            command, cwd=cwd, env=self.env, capture_output=True, encoding="utf-8", timeout=_MOST_SECONDS, check=False
        )
        if done.returncode:
            raise ToolError(f"`{' '.join(map(str, command))}` exited with {done.returncode}: {done.stderr[-300:]}")
        return done.stdout

    def copy(self, source: Path) -> Path:
        root = Path(tempfile.mkdtemp(dir=self.scratch)) / source.name
        shutil.copytree(source, root, symlinks=True)
        return root

    @abstractmethod
    def index(self, root: Path) -> None:
        """Index a tree for the first time, and return when its graph is whole."""

    @abstractmethod
    def calls(self, root: Path) -> set[Call]:
        """Return the `calls` and `instantiates` edges of an indexed tree."""

    @abstractmethod
    def stop(self) -> None:
        """End whatever indexing left running."""


class Cg(Tool):
    program = "cg"
    mcp_command = ("cg-mcp",)
    search_command = ("cg", "query")

    def __init__(self, scratch: Path) -> None:
        super().__init__(scratch)
        self.env["CG_HOME"] = str(scratch / "home")

    def index(self, root: Path) -> None:
        self.run("cg", "init", root)

    def calls(self, root: Path) -> set[Call]:
        records = [json.loads(line) for line in self.run("cg", "-C", root, "export").split("\n") if line]
        symbols = {
            each["id"]: Symbol(
                each["file"], each["container"] or "", each["name"], each["start_line"], each["end_line"]
            )
            for each in records
            if each["type"] == "symbol"
        }
        return {
            Call(symbols[each["source"]], each["line"], symbols[each["target"]])
            for each in records
            if each["type"] == "edge" and each["kind"] in _CALL_KINDS
        }

    def stop(self) -> None:
        self.run("cgd", "stop")


class Codegraph(Tool):
    """The peer: @colbymchenry/codegraph 1.6.1 from npm, with all that would use the network turned off."""

    program = "codegraph"
    mcp_command = ("codegraph", "serve", "--mcp")
    search_command = ("codegraph", "query")

    def __init__(self, scratch: Path) -> None:
        super().__init__(scratch)
        self.env |= {
            "DO_NOT_TRACK": "1",
            "CODEGRAPH_TELEMETRY": "0",
            "CODEGRAPH_NO_UPDATE_CHECK": "1",
            "CODEGRAPH_NO_DOWNLOAD": "1",
            "CODEGRAPH_MCP_TOOLS": "explore,search,callers",
        }

    def index(self, root: Path) -> None:
        self.run("codegraph", "init", "--yes", root)

    def calls(self, root: Path) -> set[Call]:
        with closing(sqlite3.connect(root / ".codegraph" / "codegraph.db")) as db:
            nodes = db.execute("SELECT id, name, qualified_name, file_path, start_line, end_line FROM nodes").fetchall()
            edges = db.execute("SELECT source, target, line, metadata FROM edges WHERE kind IN (?, ?)", _CALL_KINDS)
            rows = edges.fetchall()
        symbols = {}
        for key, name, qualified, file, start, end in nodes:
            owners = re.split(r"::|\.", qualified)[:-1]
            symbols[key] = Symbol(file, owners[-1] if owners else "", name.split("::")[-1], start, end)
        found: set[Call] = set()
        for source, target, line, metadata in rows:
            is_jsx = "jsx-render" in (metadata or "")
            lines = _lines_with_tag(root, symbols[source], json.loads(metadata)["via"]) if is_jsx else [line or 0]
            found.update(Call(symbols[source], each, symbols[target]) for each in lines)
        return found

    def stop(self) -> None:
        """Its `init` leaves nothing running."""


def _lines_with_tag(root: Path, user: Symbol, tag: str) -> list[int]:
    """The peer files a JSX edge under the component's first line, so credit it with every use of the tag."""
    lines = (root / user.file).read_text(errors="replace").split("\n")[user.start_line - 1 : user.end_line]
    return [number for number, text in enumerate(lines, user.start_line) if re.search(rf"<{re.escape(tag)}\b", text)]


TOOLS: dict[str, type[Tool]] = {tool.program: tool for tool in (Cg, Codegraph)}


@contextmanager
def started(program: str) -> Iterator[Tool]:
    """Yield one of `TOOLS` in a scratch home."""
    if not TOOLS[program].is_installed():
        raise ToolError(f"{program} is not on the path. docs/accuracy.md says how to install it.")
    with tempfile.TemporaryDirectory(prefix="cgb-") as scratch:
        tool = TOOLS[program](Path(scratch).resolve())
        try:
            yield tool
        finally:
            tool.stop()
