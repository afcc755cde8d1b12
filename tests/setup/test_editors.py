"""`cg install` and `cg uninstall`."""

import codecs
import json
import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from cg.protocol.catalog import TOOLS, TOOLSETS
from cg.setup.editors import EDITORS
from support.daemon import write_files
from support.editor import INITIALIZE

JSON = """\
// mine
{
\t"SECTION": {
\t\t"other": {"command": "x//y"} // stays
\t},
\t/* and */ "theme": "dark"
}
"""
TOML = '# mine\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "x" # stays\n\n# about tui\n[tui]\nbell = true'
SAMPLES = {
    "claude": (".mcp.json", "mcpServers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "opencode": ("opencode.jsonc", "mcp"),
    "gemini": (".gemini/settings.json", "mcpServers"),
    "antigravity": (".agents/mcp_config.json", "mcpServers"),
    "vscode": (".vscode/mcp.json", "servers"),
    "lmstudio": ("../home/.lmstudio/mcp.json", "mcpServers"),
}


def tree(project):
    return {path: path.is_file() and path.read_bytes() for path in project.parent.rglob("*")}


def cg(user, project, *words, input="", exit_status=0):
    done = user.run("cg", *words, cwd=project, input=input)
    assert done.returncode == exit_status, done.stderr
    return done


def read(path):
    text = path.read_text(encoding="utf-8-sig")
    return tomllib.loads(text) if path.suffix == ".toml" else json.loads(re.sub(r"// \w+|/\* \w+ \*/", "", text))


def ask(user, entry, tool, **arguments):
    """Start an entry with nothing but what it says, and return a tool's text."""
    command = [entry["command"], *entry["args"]] if "args" in entry else entry["command"]
    env = {"HOME": user.env["HOME"], **entry.get("env", entry.get("environment"))}
    session = [
        {"id": 1, "method": "initialize", "params": INITIALIZE},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": tool, "arguments": arguments}},
    ]
    lines = "".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in session)
    replies = subprocess.check_output(command, cwd="/", env=env, input=lines, text=True)
    return json.loads(replies.splitlines()[-1])["result"]["content"][0]["text"]


@pytest.mark.parametrize("target", EDITORS)
def test_an_entry_is_added_answers_and_goes_without_trace(user, project, target):
    name, section = SAMPLES[target]
    original = TOML if name.endswith(".toml") else JSON.replace("SECTION", section)
    write_files(project, {name: original, "AGENTS.md": "# Ours\n\nBe kind."})
    before = tree(project)

    cg(user, project, "install", "--target", target, "--yes")
    other, entry = read(project / name)[section].values()
    assert other["command"].startswith("x")
    assert re.search(r'"x(//y"})?,?"? (//|#) stays\n', (project / name).read_text())
    assert entry.get("type") == {"vscode": "stdio", "opencode": "local"}.get(target)
    assert "gross_price" in ask(user, entry, "codegraph_callers", symbol="net_price")

    cg(user, project, "uninstall", "--yes")
    assert tree(project) == before


@pytest.mark.parametrize("scope", ["project", "user"])
def test_installed_editors_are_found_and_a_second_run_changes_nothing(user, project, scope):
    home = Path(user.env["HOME"])
    assert "No editor was found" in cg(user, project, "install", exit_status=1).stderr
    for folder in (
        ".claude",
        ".codex",
        ".config/opencode",
        ".config/Code/User",
        "Library/Application Support/Code/User",
    ):
        (home / folder).mkdir(parents=True)
    before = tree(project)
    assert "mcp_servers.codegraphd" in cg(user, project, "install", "--print", "--scope", scope).stdout
    assert (tree(project), user.client().status().workspaces) == (before, [])

    report = json.loads(cg(user, project, "install", "--yes", "--json", "--scope", scope).stdout)
    targets = [change["target"] for change in report["changes"] if change["kind"] == "entry"]
    assert targets == ["claude", "codex", "opencode"] + ["vscode"] * (scope == "user")
    installed = tree(project)
    assert {path.is_relative_to(home) for path in installed.keys() - before.keys()} == {scope == "user"}
    assert "Nothing was changed" in cg(user, project / "shop", "install", "--scope", scope).stdout
    assert tree(project) == installed

    cg(user, project, "uninstall", "--target", "codex", "--yes")
    assert (project / "AGENTS.md").exists() == (scope == "project")  # opencode still reads it.
    cg(user, project, "uninstall", input="y\n")
    assert tree(project) == before


def test_each_part_needs_consent(user, project):
    before = tree(project)
    assert "--yes" in cg(user, project, "install", "--target", "claude", exit_status=1).stderr
    assert str(project / ".mcp.json") in cg(user, project, "install", "--target", "claude", input="n\n").stdout
    assert (tree(project), user.client().status().workspaces) == (before, [])
    cg(user, project, "install", "--target", "claude", input="y\nn\nn\n")
    cg(user, project, "install", "--target", "claude", "--yes", "--no-instructions", "--no-permissions")
    assert tree(project).keys() - before.keys() == {project / ".mcp.json"}


def test_other_toolsets_update_what_is_ours_and_keep_what_is_the_users(user, project):
    allowed = '{"permissions": {"allow": ["Bash(ls)", "mcp__codegraphd__codegraph_node"]}}'
    settings = write_files(project, {".claude/settings.local.json": allowed}) / ".claude/settings.local.json"
    assert "intel" in cg(user, project, "install", "--tools", "nope", exit_status=2).stderr
    cg(user, project, "install", "--target", "claude", "--yes", "--tools", ",".join(TOOLSETS))
    harmless = [f"mcp__codegraphd__{name}" for name, operation in TOOLS.items() if operation.read_only]
    assert sorted(read(settings)["permissions"]["allow"]) == sorted(["Bash(ls)", *harmless])
    assert "Nothing was changed" in cg(user, project, "install", "--target", "claude").stdout

    entries = project / ".mcp.json"
    entries.write_text(entries.read_text().replace('"env": {', '"timeout": 5, "env": {"A": "b",'))
    cg(user, project, "install", "--target", "claude", "--yes", "--tools", "intel")
    entry = read(entries)["mcpServers"]["codegraphd"]
    assert (entry["args"][-1], entry["timeout"], entry["env"]["A"]) == ("intel", 5, "b")
    assert "codegraph_search" not in settings.read_text() + (project / "CLAUDE.md").read_text()
    cg(user, project, "uninstall", "--yes")
    assert settings.read_text() == allowed


def test_projects_share_a_users_file_and_leave_it_in_any_order(user, project):
    twin = write_files(project.parent / "elsewhere" / project.name, {"a.py": ""})
    before = tree(project)
    for root in (project, twin):
        cg(user, root, "install", "--target", "lmstudio", "--yes")
    file = Path(user.env["HOME"], ".lmstudio/mcp.json")
    assert len(read(file)["mcpServers"]) == 2
    cg(user, project, "uninstall", "--yes")
    assert [entry["args"][1] for entry in read(file)["mcpServers"].values()] == [str(twin)]
    cg(user, twin, "uninstall", "--yes")
    assert tree(project) == before


def test_a_file_keeps_its_link_mode_bom_and_line_ends_even_if_the_ledger_is_lost(user, project):
    original = codecs.BOM_UTF8 + JSON.replace("SECTION", "mcpServers").replace("\n", "\r\n").encode()
    real = write_files(project, {"dotfiles/mcp.json": original}) / "dotfiles/mcp.json"
    real.chmod(0o640)
    (project / ".mcp.json").symlink_to(real)
    cg(user, project, "install", "--target", "claude", "--yes")
    written = real.read_bytes()
    assert (written[:3], b"codegraphd" in written) == (codecs.BOM_UTF8, True)
    assert written.count(b"\n") == written.count(b"\r\n")
    assert ((project / ".mcp.json").is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    (user.home / "editors.json").unlink()
    cg(user, project, "uninstall", "--yes")
    assert (real.read_bytes(), (project / "CLAUDE.md").read_text()) == (original, "")


def test_files_that_do_not_parse_are_left_alone_and_the_rest_are_written(user, project):
    broken = {
        "cursor": '{\n"a": 1\n"b": 2}',
        "codex": "a = 1\n\n[oops\n",
        "gemini": '{\n\n"mcpServers": []}',
        "claude": '{"mcpServers": {\n\n"codegraphd": {"command": "theirs"}}}',
    }
    write_files(project, {SAMPLES[target][0]: text for target, text in broken.items()})
    options = [f"--target={target}" for target in (*broken, "vscode")]
    said = cg(user, project, "install", "--yes", *options, exit_status=1).stderr
    for target, text in broken.items():
        assert f"{SAMPLES[target][0]}, line 3: " in said
        assert (project / SAMPLES[target][0]).read_text() == text
    assert said.count("--project") == len(broken)
    assert "codegraphd" in read(project / ".vscode/mcp.json")["servers"]
    assert not (project / "CLAUDE.md").exists()
