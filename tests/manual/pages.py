"""The manual's pages, and the examples in them."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES = sorted({*MANUAL, *ROOT.glob("*.md")})
_FENCE = re.compile(r"^(`{3,})(\w*).*?\n(.*?)^\1$", re.MULTILINE | re.DOTALL)


class Example(NamedTuple):
    page: str
    words: tuple[str, ...]
    output: str | None = None


def blocks(page, language):
    return [body for _, name, body in _FENCE.findall(page.read_text(encoding="utf-8")) if name == language]


def prose(page):
    return _FENCE.sub("", page.read_text(encoding="utf-8"))


def examples():
    """Yield each `cg` and `cgd` command of the `sh` blocks, and those of the `console` blocks with their output."""
    for page in MANUAL:
        name = str(page.relative_to(ROOT))
        for block in blocks(page, "sh"):
            for line in block.replace("\\\n", "").splitlines():
                yield from (Example(name, words) for words in _own_commands(line))
        for block in blocks(page, "console"):
            for session in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                line, _, output = session.partition("\n")
                yield from (Example(name, words, output) for words in _own_commands(line))


def _own_commands(line):
    """Take a line apart at its pipes, redirections and `&&`."""
    words = shlex.shlex(re.sub(r'"\$\((cg .*)\)"', r"| \1", line), posix=True, punctuation_chars=True)
    words.whitespace_split = True
    commands = [[]]
    for word in words:
        if word in ("|", "&&", ">"):
            commands.append([])
        else:
            commands[-1].append(word)
    return [tuple(each) for each in commands if each[:1] in (["cg"], ["cgd"])]
