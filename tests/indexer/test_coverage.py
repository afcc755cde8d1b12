"""What is not indexed is said, so that silence is never taken for coverage."""

import runpy
from pathlib import Path

from support.daemon import write_files

BREAKS_TWO_GRAMMARS = """
import sys, types

for name in ("go", "typescript"):
    def language(): raise OSError("invalid ELF header")
    path = f"tree_sitter_language_pack.bindings.{name}"
    sys.modules[path] = types.SimpleNamespace(language=language, __spec__=None)
"""


def test_files_that_may_be_code_and_are_not_read_are_counted(workspace, client, daemon):
    not_code = dict.fromkeys(["README.md", "LICENSE", ".editorconfig", "logo.PNG", "package.json"], "{}")
    code = dict.fromkeys(["a.hs", "lib/a.hs", "b.HS", "c.unheard", "Makefile", "off.go", "read.py"], "")
    root = workspace({**not_code, **code, ".cg.toml": 'languages = ["python"]\n'})
    details = client.status(root).workspaces[0].details
    assert details.unsupported_files == {".hs": 3, ".go": 1, ".unheard": 1, "Makefile": 1}
    assert "not on: .hs 3, .go 1, .unheard 1, Makefile 1\n" in daemon.cg("status", str(root)).stdout


def test_a_grammar_that_fails_to_load_disables_its_language_alone(new_daemon, tmp_path):
    write_files(tmp_path, {"site/sitecustomize.py": BREAKS_TWO_GRAMMARS})
    root = tmp_path / "project"
    files = {f"a{number}.go": "package a\n" for number in range(50)}
    write_files(root, {**files, "b.js": "function f() {}\nf();\n", "c.ts": "let c;\n", "z.py": b"\0\1\2"})
    daemon = new_daemon({"PYTHONPATH": str(tmp_path / "site")})
    client = daemon.client()
    client.init(root)
    assert [each["target"] for each in client.export(root) if each["type"] == "edge"] == ["b.js#f"]
    shown = daemon.cg("status", str(root)).stdout
    assert "a0.go and 49 more: its language is disabled: the go grammar cannot be loaded (invalid ELF header)" in shown
    assert "c.ts: its language is disabled" in shown
    assert "z.py: binary" in shown


def test_the_tables_of_languages_are_current():
    pages = runpy.run_path(str(Path(__file__).parents[2] / "docs" / "make_languages.py"))["pages"]()
    for path, text in pages.items():
        assert path.read_text(encoding="utf-8") == text, "run `make docs`"
