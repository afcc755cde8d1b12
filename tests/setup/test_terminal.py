"""Help, completion, colour and pipes."""

import os
import pty
import shlex
import subprocess
from contextlib import suppress

import click
import pytest

from cg.cli.commands import whole_group
from cgd.cli import cgd
from support.daemon import SCRIPTS
from support.transport import SHOP


def commands(group, name):
    for word, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} {word}")
        else:
            yield f"{name} {word}", command


def test_each_command_has_an_example_in_its_help():
    for name, command in [*commands(whole_group(), "cg"), *commands(cgd, "cgd")]:
        assert name in command.get_help(click.Context(command)).partition("\nExample:\n")[2]


def test_bash_completes_commands_options_and_symbols(daemon, workspace):
    root = workspace(SHOP | {"users.py": "class Users:\n    def find(self): ...\n\n\ndef fine(): ...\nNET = 1\n"})
    cases = {
        "cg cal": "callers callees",
        "cgd lo": "logs",
        "cg install --target co": "codex",
        "cg callers ne": "net_price",
        "cg node Users.fi": "Users.find",
        f"cg -C {root} path cart_total fi": "find fine",
        "cg -C / callers ne": "",
    }
    script = 'eval "$(cg completion bash)"\n'
    for line in cases:
        words = line.split()
        script += f"COMPREPLY=() COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}\n"
        script += f'_{words[0]}_completion {words[0]}; echo "${{COMPREPLY[*]}}"\n'
    env = daemon.env | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], cwd=root, env=env, capture_output=True, text=True)
    assert (done.stdout.splitlines(), done.stderr) == (list(cases.values()), "")


def test_completion_starts_no_daemon(new_daemon):
    daemon = new_daemon(start=False)
    done = daemon.run("cg", env={"_CG_COMPLETE": "bash_complete", "COMP_WORDS": "cg node a", "COMP_CWORD": "2"})
    assert (done.stdout.strip(), done.stderr, daemon.home.exists()) == ("", "", False)


def test_colour_is_for_terminals_that_want_it(new_daemon, tmp_path):
    (tmp_path / "file").touch()
    daemon = new_daemon({"CG_HOME": str(tmp_path / "file/home"), "TERM": "xterm", "NO_COLOR": ""}, start=False)

    def on_terminal(**env):
        ours, theirs = pty.openpty()
        shown = b""
        with daemon.popen("cg", "doctor", stdout=theirs, env=env), open(ours, "rb", buffering=0) as terminal:
            os.close(theirs)
            with suppress(OSError):
                while part := terminal.read(4096):
                    shown += part
        return shown

    assert on_terminal().startswith(b"\x1b[31mFAIL")
    assert on_terminal(NO_COLOR="1").startswith(b"FAIL")
    assert daemon.cg("doctor").stdout.startswith("FAIL")


@pytest.mark.parametrize("command", [["cg", "--help"], ["cgd", "status"], ["cgd", "install", "--print"]], ids=" ".join)
def test_a_closed_pipe_ends_a_command_quietly(daemon, command):
    ours, theirs = os.pipe()
    os.close(ours)
    with daemon.popen(*command, stdout=theirs) as process:
        os.close(theirs)
        assert (process.stderr.read(), process.wait()) == (b"", 141)
