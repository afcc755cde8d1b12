"""What `changes` lists, and how it and `affected` deal with git."""

import os

import pytest

from cg.protocol.errors import OperationError, UsageError
from cg.protocol.reviewing import Changes
from support.daemon import write_files
from support.repository import commit, edit, git

FILES = {
    "tax.py": "def rate(region):\n    return 1\n\ndef fee():\n    return 2\n\nclass Old:\n    def use(self): ...\n",
    "pay.py": "import tax\n\ndef pay():\n    tax.rate('eu')\n    tax.fee()\n",
    "test_pay.py": "from pay import pay\n\ndef test_pay():\n    pay()\n",
}
BREAK = {"tax.py": ("region", "region, year")}


@pytest.fixture
def root(workspace):
    return commit(workspace(FILES))


def test_symbols_users_breaks_and_tests(daemon, root):
    edit(root, {"tax.py": "def rate(region, year):\n    return 1\n\ndef fee():\n    return 3\n\ndef new(): ...\n"})
    edit(root, {"notes.txt": "x"})
    base = git(root, "rev-parse", "HEAD").decode()[:10]
    assert daemon.client(root).text(Changes()).splitlines() == [
        f"1 use broken. Files changed since {base}: added 1, modified 1.",
        "Broken:",
        "pay.py:4: `rate` gets no argument for `year`",
        "  tax.rate('eu')",
        "Symbols (removed 1, signature 1, body 1, added 1):",
        "tax.py",
        "  removed Old:7",
        "  signature rate:1, used by pay.py#pay",
        "    was def rate(region)",
        "    now def rate(region, year)",
        "  body fee:4, used by pay.py#pay",
        "  added new:7",
        "Tests, nearest first: test_pay.py",
        "Cannot judge notes.txt: no source that is indexed.",
    ]


def test_only_a_check_fails_and_on_every_page(daemon, root):
    assert daemon.cg("changes", "--check", cwd=root).stdout.startswith("Nothing has changed")
    edit(root, BREAK)
    options = [(), ("--check",), ("--check", "--json", "--offset", "5")]
    assert [daemon.cg("changes", *each, cwd=root).returncode for each in options] == [0, 1, 1]


def test_since_leaves_out_the_other_branchs_later_work(daemon, root):
    git(root, "branch", "topic")
    edit(root, {"later.py": "def later(): ...\n"})
    commit(root)
    git(root, "checkout", "-q", "topic")
    edit(root, BREAK)
    commit(root)
    client = daemon.client(root)
    assert client.changes().files == []
    reply = client.changes(since="main")
    assert ([file.file for file in reply.files], reply.broken) == (["tax.py"], 1)
    assert client.affected(since="main").files == ["test_pay.py"]


def test_a_workspace_inside_its_repository(daemon, tmp_path):
    top = commit(write_files(tmp_path.resolve(), {f"app/{name}": text for name, text in FILES.items()} | {"a.py": ""}))
    client = daemon.client(top / "app")
    client.init()
    edit(top, {"app/tax.py": BREAK["tax.py"], "a.py": "x = 1", "b.py": ""})
    reply, named = client.changes(), client.affected(files=["app/tax.py"])
    client.remove()
    assert ([file.file for file in reply.files], reply.broken) == (["tax.py"], 1)
    assert (named.narrowed, named.files) == (["tax.py"], ["test_pay.py"])


def test_touching_and_line_ends_are_no_change_and_git_only_reads(daemon, root, tmp_path):
    (root / ".git/info/attributes").write_text("* filter=mark\n")
    git(root, "config", "filter.mark.clean", f"touch {tmp_path}/ran; cat")
    git(root, "config", "filter.mark.required", "true")
    (root / "pay.py").write_bytes(FILES["pay.py"].replace("\n", "\r\n").encode())
    os.utime(root / "tax.py", (1, 1))
    os.utime(root / ".git/index", (2, 2))  # Git now trusts no stamp, and reads the files.
    before = {file: file.stat().st_mtime_ns for file in (root / ".git").rglob("*")}
    assert daemon.client(root).changes().files == []
    assert {file: file.stat().st_mtime_ns for file in (root / ".git").rglob("*")} == before
    assert not (tmp_path / "ran").exists()
    git(root, "diff-index", "HEAD")
    assert (tmp_path / "ran").exists()


def test_a_bad_ref_is_named(daemon, root):
    client = daemon.client(root)
    for ref in ("nowhere", "HEAD~9", "HEAD..HEAD", "^HEAD", "HEAD:tax.py", "@{upstream}"):
        with pytest.raises(OperationError, match="Unknown git ref"):
            client.changes(since=ref)
    for ref in ("--all", "a\0b"):
        with pytest.raises(UsageError, match="is no git ref"):
            client.affected(files=["tax.py"], since=ref)


def test_without_history_only_named_files_are_answered(daemon, workspace):
    root = workspace(FILES)
    client = daemon.client(root)
    for cause in ("in no git repository", "no commit yet"):
        for ask in (client.changes, client.affected):
            with pytest.raises(OperationError, match=cause):
                ask()
        assert client.affected(files=["tax.py"]).files == ["test_pay.py"]
        git(root, "init", "-q")
