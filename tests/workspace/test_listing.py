"""Which files are indexed, at first and as the rules change."""

import os
import shutil
import sys

import pytest


def empty(*names):
    return dict.fromkeys(names, "")


def test_in_a_repository_git_decides(watching, new_project):
    kept = {"main.py", "build/source.py", ".hidden/tool.py", "gen/tracked.py", "v.py", ":odd *.py", "{a,b}.py.py"}
    files = empty(*kept, "gen/output.py", "v1.py", "private.py", "a.py")
    project = new_project(watching, files | {".gitignore": "gen/\nv[[:digit:]].py\n{a,b}.py\n"}, git=True)
    project.write({".git/info/exclude": "private.py\n"})
    project.git("add", "--force", "gen/tracked.py")
    project.client.init()
    kept.add("a.py")  # Git knows no braces.
    assert project.files() == kept

    project.git("add", "--force", "gen/output.py")
    assert project.files() == kept | {"gen/output.py"}
    project.write({"gen/tracked.py": "def edited(): ...\n", "gen/more.py": ""})
    assert project.functions() == {"gen/tracked.py#edited"}
    project.git("rm", "-r", "--force", "--cached", "gen")
    assert project.files() == kept - {"gen/tracked.py"}
    project.write({".git/info/exclude": "build\n", ".gitignore": ""})
    assert project.files() == {*files, "gen/more.py"} - {"build/source.py"}


def test_the_users_own_ignore_file_counts(watching, new_project, tmp_path):
    project = new_project(watching, empty("a.py", "mine.py", "theirs.py"), git=True)
    project.client.init()
    default = watching.scratch / ".config/git/ignore"
    default.parent.mkdir(parents=True, exist_ok=True)
    default.write_text("mine.py\n")
    assert project.files() == {"a.py", "theirs.py"}
    project.git("config", "core.excludesFile", str(tmp_path / "chosen"))
    assert project.files() == {"a.py", "mine.py", "theirs.py"}
    (tmp_path / "chosen").write_text("theirs.py\n")
    assert project.files() == {"a.py", "mine.py"}


def test_a_folder_that_holds_nothing_shown_is_watched(watching, new_project):
    project = new_project(watching, {".gitignore": "*.log\n", "logs/a.log": "", "cache/.gitignore": "*\n"}, git=True)
    (project.root / "empty/inner").mkdir(parents=True)
    project.client.init()
    project.write(empty("logs/a.py", "empty/inner/b.py", "cache/c.py"))
    assert project.files() == {"logs/a.py", "empty/inner/b.py"}
    project.write({"cache/.gitignore": ".gitignore\n"})
    assert project.files() == {"logs/a.py", "empty/inner/b.py", "cache/c.py"}


def test_submodules_and_nested_repositories_follow_their_own_rules(watching, new_project):
    library = new_project(watching, {"lib.py": "", ".gitignore": "local.py\n"}, git=True)
    library.git("add", ".")
    library.git("commit", "-m", "Start")
    project = new_project(watching, {".gitignore": "outer.py\n"} | empty("nested/a.py", "nested/outer.py"), git=True)
    project.git("submodule", "add", str(library.root), "vendor/lib")
    project.write(empty("vendor/lib/local.py", "vendor/lib/outer.py"))
    project.client.init()
    shown = {"nested/a.py", "vendor/lib/lib.py", "vendor/lib/outer.py"}
    assert project.files() == shown
    project.git("init", folder="nested")
    project.git("add", "--force", "local.py", folder="vendor/lib")
    assert project.files() == shown | {"nested/outer.py", "vendor/lib/local.py"}
    shutil.rmtree(project.root / "nested/.git")
    assert project.files() == shown | {"vendor/lib/local.py"}


def test_a_workspace_inside_a_repository_obeys_the_rules_above_it(watching, new_project):
    outer = new_project(watching, {".gitignore": "a.py\n"}, git=True)
    project = new_project(watching, empty("a.py", "b.py"), root=outer.root / "packages/one")
    project.client.init()
    assert project.files() == {"b.py"}
    outer.write({"packages/.gitignore": "!a.py\nb.py\n"})
    assert project.files() == {"a.py"}
    outer.write({".gitignore": "*\n"})  # Nobody registers a folder to have none of it indexed.
    assert project.files() == {"a.py", "b.py"}


def test_outside_git_dependencies_and_ignored_files_stay_out(watching, new_project):
    kept = {"dist/a.py", "venv/source.py", ".github/tool.py", "sub/keep_gen.py"}
    hidden = empty("a_gen.py", "web/node_modules/x/y.py", "tools/pyvenv.cfg", "tools/lib/site.py")
    rules = {".gitignore": "*_gen.py\n", "sub/.gitignore": "!keep_gen.py\n", ".ignore": "dist\n"}
    project = new_project(watching, empty(*kept) | hidden | rules)
    project.client.init()
    assert project.files() == kept
    (project.root / "tools/pyvenv.cfg").rename(project.root / "venv/pyvenv.cfg")
    assert project.files() == kept - {"venv/source.py"} | {"tools/lib/site.py"}


def test_links_are_listed_and_never_followed(watching, new_project, tmp_path):
    (tmp_path / "secret.py").write_text("def secret(): ...\n")
    project = new_project(watching, empty("src/a.py", "b.py"))
    links = {"out.py": tmp_path / "secret.py", "away": tmp_path, "src/loop": "..", "alias.py": "src/a.py", "me": "me"}
    for name, target in links.items():
        (project.root / name).symlink_to(target)
    os.mkfifo(project.root / "pipe.py")
    project.client.init()
    assert project.files() == {"src/a.py", "b.py"}
    (project.root / "b.py").unlink()
    (project.root / "b.py").symlink_to(tmp_path / "secret.py")
    assert project.files() == {"src/a.py"}
    left_out = project.left_out()
    assert left_out.keys() == {*links, "b.py"}
    assert left_out["b.py"] == "a symbolic link out of the workspace"
    assert left_out["alias.py"] == "a symbolic link to src/a.py"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("git", [True, False], ids=["git", "plain"])
def test_names_and_rules_need_not_be_utf8(daemon, new_project, git):
    odd = os.fsdecode(b"caf\xe9")
    files = empty(f"{odd}/{odd}.py", f"{odd}/a_gen.py", "é\n.py", "b_gen.py")
    project = new_project(daemon, files | {".gitignore": "*_gen.py\n"}, git=git)
    project.client.init()
    assert project.files() == {r"caf\xe9/caf\xe9.py", "é\n.py"}
    project.write({".gitignore": b"caf\xe9.py\nb_gen.py\n"})
    assert project.files() == {r"caf\xe9/a_gen.py", "é\n.py"}


@pytest.mark.skipif(os.geteuid() == 0, reason="root can read every folder")
def test_an_unreadable_folder_is_listed(daemon, new_project):
    project = new_project(daemon, empty("a.py", "locked/b.py"))
    (project.root / "locked").chmod(0)
    project.client.init()
    left_out = project.left_out()
    (project.root / "locked").chmod(0o700)
    assert "cannot be read" in left_out["locked"]
    assert project.files() == {"a.py", "locked/b.py"}


def test_a_repositorys_settings_start_no_program(daemon, new_project, tmp_path):
    project = new_project(daemon, empty("a.py"), git=True)
    project.git("add", ".")
    project.git("config", "core.fsmonitor", f"touch {tmp_path}/ran; false")
    project.client.init()
    assert project.files() == {"a.py"}
    assert not (tmp_path / "ran").exists()
    project.git("status")
    assert (tmp_path / "ran").exists()


def test_when_git_fails_ignore_files_decide_and_status_says_so(daemon, new_project):
    project = new_project(daemon, empty("a.py", "b.py") | {".gitignore": "b.py\n"}, git=True)
    project.write({".git/index": "not an index"})
    project.client.init()
    assert project.files() == {"a.py"}
    assert "Git cannot list" in project.status().problem
    (project.root / ".git/index").unlink()
    project.git("add", "--force", "b.py")
    assert project.files() == {"a.py", "b.py"}
    assert project.status().problem is None
