"""A workspace under git, for the questions about a change."""

import os
import subprocess
from textwrap import dedent

from support.daemon import write_files

_ENV = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
}


def git(root, *words):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    return subprocess.run(["git", *identity, *words], cwd=root, env=_ENV, check=True, capture_output=True).stdout


def commit(root):
    if not (root / ".git").exists():
        git(root, "init", "-q", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Step")
    return root


def dedented(files):
    return {name: dedent(text).lstrip("\n") for name, text in files.items()}


def edit(root, edits):
    """Each edit is None to remove a file, a pair to replace text in it, or its whole new text."""
    for name, change in edits.items():
        if change is None:
            (root / name).unlink()
        elif isinstance(change, str):
            write_files(root, dedented({name: change}))
        else:
            text = (root / name).read_text()
            assert change[0] in text, f"{name} has no {change[0]!r}"
            (root / name).write_text(text.replace(*change))


def restore(root):
    git(root, "reset", "-q", "--hard")
    git(root, "clean", "-qfd")
