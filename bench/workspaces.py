"""Benchmarks of one daemon with several workspaces: a new worktree, and many at rest.

Invariant: a figure counts only if the answers behind it are right.
"""

import json
import time
from collections.abc import Iterator

import processes
from figures import Figure, seconds, tree
from indexing import make_branch
from tools import Cg, Tool, ToolError, started

_MANY = 50
_SECONDS_TO_REST = 30


def worktree() -> Iterator[Figure]:
    """`cg init` in a new worktree of Django, on the same commit and on one that changes 5% of the files."""
    with started(Cg.program) as tool:
        root = tool.copy(tree("django-full"))
        make_branch(tool, root)
        first = seconds(tool.index, root)
        for branch, what, most in (("main", "the same commit", 0.25), ("other", "5% of the files changed", None)):
            new = root.with_name(branch)
            tool.run("git", "worktree", "add", "--quiet", "--detach", new, branch, cwd=root)
            tool.run("cgd", "restart")  # No indexer is warm, as none was for the first index.
            tool.run("cg", "sync", cwd=root)
            taken = seconds(tool.index, new)
            graph = tool.run("cg", "export", cwd=new)
            tool.run("cg", "index", new)
            if graph != tool.run("cg", "export", cwd=new):
                raise ToolError("the worktree's export is not that of an index made from nothing")
            tool.run("cg", "remove", new)
            yield Figure(f"New worktree of Django, {what}", taken, "s", "first index", first, most)


def many_idle() -> Iterator[Figure]:
    """Memory at rest with 50 copies of Flask registered, each asked once, beside that with three."""
    with started(Cg.program) as tool:
        few = _memory_at_rest(tool, 3)
        many = _memory_at_rest(tool, _MANY - 3)
        yield Figure(f"Memory with {_MANY} idle workspaces", many, "MB", "three", few, 1.5)
        awake = _awake(tool)
        if len(json.loads(tool.run("cg", "status", "--json"))["workspaces"]) != _MANY:
            raise ToolError("`cg status` does not show every workspace")
        yield Figure("Workspaces that `cg status` wakes", _awake(tool) - awake, "", "allowed", 0, 1)


def _memory_at_rest(tool: Tool, added: int) -> float:
    for _ in range(added):
        tool.index(root := tool.copy(tree("flask")))
        tool.run("cg", "callers", "url_for", cwd=root)
    time.sleep(_SECONDS_TO_REST)
    return processes.megabytes(processes.descendants())


def _awake(tool: Tool) -> int:
    return int(json.loads(tool.run("cg", "stats", "--json", cwd=tool.scratch))["caches"]["awake_workspaces"])
