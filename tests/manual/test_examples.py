"""The manual's examples are run on a small project, and print what the manual shows."""

import re
import subprocess
import sys

import click
import pytest

from cg.cli.commands import whole_group
from cgd.cli import cgd
from manual.pages import MANUAL, ROOT, blocks, examples, prose
from manual.shop import make_shop
from support.daemon import Daemon

PROGRAMS = {"cg": whole_group(), "cgd": cgd}
ONLY_PARSED = re.compile(
    r"cgd (un)?install(?! --print)"  # It would give orders to the machine's service manager.
    r"|cg ui|cgd start --http|cg config set http\."  # It would take a fixed port, or open a browser.
    r"|cg config set embeddings\.provider"  # It would reach for a model.
    r"|cg watch"  # It never ends.
    r"|cg map event "  # Its id is made up.
)
FOUND_NOTHING = re.compile(r"not found|Nothing relevant|^No (symbol|route|path|file|indexed)|^None of", re.MULTILINE)


@pytest.fixture(scope="module")
def reader():
    """A daemon whose user has the shop in ~/code/shop."""
    with Daemon() as daemon:
        daemon.start()
        daemon.shop = make_shop(daemon.scratch / "code/shop")
        daemon.client(daemon.shop).init()
        yield daemon


def command_of(words):
    """Return the command that the words begin with, and the other words."""
    command, rest = PROGRAMS[words[0]], list(words[1:])
    while isinstance(command, click.Group) and rest and rest[0] in command.commands:
        command = command.commands[rest.pop(0)]
    return command, rest


def problem_with(example, reader):
    program, *words = (re.sub("^~", str(reader.scratch), word) for word in example.words)
    if ONLY_PARSED.match(" ".join(example.words)):
        command, rest = command_of(example.words)
        assert not isinstance(command, click.Group), example
        command.make_context(program, rest)
        return None
    if (program, words[0]) == ("cg", "install"):
        words += ["--print"] if "--target" in words else ["--print", "--target", "claude"]
    done = reader.run(program, *words, cwd=reader.shop, input="src/tax.py\n")
    if words[0] == "remove":
        reader.client(reader.shop).init()
    if done.returncode != ("--check" in words) or FOUND_NOTHING.search(done.stdout):
        return f"exit {done.returncode}\n{done.stdout}{done.stderr}"
    if example.output is not None and without_commits(done.stdout) != without_commits(example.output):
        return f"it prints\n{done.stdout}"
    return None


def without_commits(text):
    return re.sub(r"\b[0-9a-f]{10}\b", "COMMIT", text)


def test_each_command_works_as_shown(reader):
    distinct = {(each.words, each.output): each for each in examples()}.values()
    shown = [each for each in distinct if each.output is not None]
    others = [each for each in distinct if each.output is None]
    assert len(shown) >= 5 and len(others) >= 60
    problems = {each: problem_with(each, reader) for each in shown}  # First, since the others write in the project.
    reader.client(reader.shop).map_init()
    problems |= {each: problem_with(each, reader) for each in others}
    failures = [f"{each.page}: {' '.join(each.words)}: {problem}" for each, problem in problems.items() if problem]
    assert not failures, "\n".join(failures)


def test_the_python_example_runs(reader):
    (program,) = blocks(ROOT / "docs/daemon.md", "python")
    done = subprocess.run([sys.executable, "-c", program], env=reader.env, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert "users.find(name)" in done.stdout


def test_commands_and_options_in_the_prose_exist():
    wrong = []
    for page in MANUAL:
        for mention in re.findall(r"`(cgd? [a-z][^`]*)`", prose(page)):
            command, rest = command_of(mention.split())
            known = {name for each in command.params for name in (*each.opts, *each.secondary_opts)} | {"--help"}
            is_unknown = isinstance(command, click.Group) and rest and rest[0].islower()
            if is_unknown or not known.issuperset(re.findall(r"(?<!\w)--[a-z-]+", mention)):
                wrong.append(f"{page.name}: {mention}")
    assert not wrong
