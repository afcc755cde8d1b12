"""What someone who has not read the manual tries first."""

import json

import pytest


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("search price", "Did you mean `cg query`?"),
        ("stop", "Did you mean `cgd stop`?"),
        ("config get workers", "Did you mean `cg config show`?"),
        ("callers price --limit 0", "Invalid value for '--limit'"),
    ],
)
def test_a_natural_mistake_is_put_right(daemon, words, said):
    done = daemon.cg(*words.split())
    assert done.returncode == 2
    assert said in done.stderr


def test_a_path_with_a_dot_starts_at_the_current_folder(daemon, workspace, tmp_path):
    root = workspace(dict.fromkeys(["top.py", ".tools/t.py", "app/[id]/page.py", "lib/a.py"], "def price(): ...\n"))
    here = daemon.client(root / "app/[id]")

    def listed(path, **options):
        return [entry.path for entry in here.files(path, **options).entries]

    assert listed(".") == listed("./page.py") == ["app/[id]/page.py"]
    assert listed("../../lib/*.py") == listed("lib") == listed("./lib", project=str(root)) == ["lib/a.py"]
    assert listed(".tools") == [".tools/t.py"]
    assert [each.file for each in here.search("price", path=".").results] == ["app/[id]/page.py"]
    assert json.loads(daemon.cg("summary", ".", "--json", cwd=root / "lib").stdout)["path"] == "lib"
    (tmp_path / "link").symlink_to(root)
    assert daemon.client(tmp_path / "link").summary(".").files == 4
