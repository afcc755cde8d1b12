"""Settings, `why`, `watch` and `stats`, through the real daemon."""

import json
import subprocess

import pytest

from cg.client import UsageError
from support.daemon import Daemon, write_files


@pytest.fixture(scope="module")
def own_daemon():
    with Daemon({"CG_DEBOUNCE_MS": "60000"}) as daemon:
        daemon.start()
        yield daemon


@pytest.fixture
def project(own_daemon, tmp_path):
    """Make a workspace, and return its client."""

    def make(files, *, git=False):
        write_files(tmp_path, files)
        if git:
            subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True, env=own_daemon.env)
        client = own_daemon.client(tmp_path)
        client.init()
        return client

    yield make
    own_daemon.client(tmp_path).remove()
    (own_daemon.home / "config.toml").unlink(missing_ok=True)


def indexed(client):
    return {record["file"] for record in client.export() if record["type"] == "symbol"}


def setting(client, key):
    return next((each.value, each.source) for each in client.config_show().settings if each.key == key)


def test_each_source_overrides_the_one_before(own_daemon, project, tmp_path):
    client = project({})
    assert setting(client, "max_file_size") == (1 << 20, "default")
    client.config_set("max_file_size", "100")
    assert setting(client, "max_file_size") == (100, str(own_daemon.home / "config.toml"))
    assert own_daemon.cg("config", "set", "max_file_size", "200", "--project", cwd=tmp_path).returncode == 0
    assert setting(client, "max_file_size") == (200, str(tmp_path / ".cg.toml"))
    assert "not in force" in client.config_set("debounce_ms", "1").notes[0]
    assert setting(client, "debounce_ms") == (60000, "CG_DEBOUNCE_MS")
    client.config_unset("max_file_size", in_project=True)
    assert setting(client, "max_file_size")[0] == 100


def test_setting_a_key_keeps_the_rest_of_the_file(project, tmp_path):
    before = b"\xef\xbb\xbf# Ours.\r\ndocstrings = true # Why not.\r\n"
    project({".cg.toml": before}).config_set("exclude", "a,b", in_project=True)
    assert (tmp_path / ".cg.toml").read_bytes() == before + b'exclude = ["a", "b"]\r\n'


@pytest.mark.parametrize("git", [True, False], ids=["git", "plain"])
def test_include_brings_back_what_is_ignored_and_exclude_wins(project, tmp_path, git):
    names = ("a.py", "old/b.py", "gen.py", "build/api/c.py", "build/api/skip.py", "build/d.py", "deps/gen.py")
    client = project(dict.fromkeys(names, "") | {".gitignore": "build/\ngen.py\ndeps\n"}, git=git)
    assert indexed(client) == {"a.py", "old/b.py"}
    assert "`build/` at .gitignore:1" in client.why("build/api/c.py").reason
    write_files(tmp_path, {".cg.toml": 'include = ["build/api/", "gen.py"]\nexclude = ["old/", "skip.py"]\n'})
    assert indexed(client) == {"a.py", "gen.py", "build/api/c.py"}
    write_files(tmp_path, {"build/api/new.py": "", "build/other.py": ""})
    assert indexed(client) == {"a.py", "gen.py", "build/api/c.py", "build/api/new.py"}
    assert "`include` has `build/api/`" in client.why("build/api/c.py").reason
    assert "`exclude` has `old/`" in client.why("old/b.py").reason


def test_a_change_parses_only_the_files_that_it_touches(project, tmp_path):
    client = project({"a.py": 'def f():\n    "Doc."\n', "b.go": "package b\n", "c.build": "def g(): ...\n"})

    def parsed_after(settings):
        write_files(tmp_path, {".cg.toml": settings})
        return client.sync().parsed

    assert parsed_after('[extensions]\n".build" = "python"\n') == 1
    assert indexed(client) == {"a.py", "b.go", "c.build"}
    assert parsed_after('languages = ["python"]\n') == 0
    assert indexed(client) == {"a.py"}
    assert "`languages`" in client.why("b.go").reason
    assert client.node("f").definitions[0].doc == "Doc."
    assert parsed_after('languages = ["python"]\ndocstrings = false\n') == 1
    assert not client.node("f").definitions[0].doc


def test_the_watcher_changes_without_a_restart_and_answers_stay_fresh(project, tmp_path):
    client = project({"a.py": ""})
    for watcher in ("off", "poll", "watchfiles"):
        client.config_set("watcher", watcher, in_project=True)
        write_files(tmp_path, {f"{watcher}.py": ""})
        assert f"{watcher}.py" in indexed(client)
        assert client.status(tmp_path).workspaces[0].watcher.startswith(watcher)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        ('exclde = ["b.py"]', "`exclde` is no setting: the nearest is `exclude`"),
        ('languages = ["pyton"]', "the nearest is `python`"),
        ("exclude = 3", "`exclude` must be a list"),
        ('include = ["../other"]', "leads out of the project"),
        ("exclude = [", "cannot be read"),
    ],
)
def test_a_mistake_is_named_and_the_last_good_settings_stay(project, tmp_path, mistake, words):
    client = project({"a.py": "", "b.py": "", ".cg.toml": 'exclude = ["a.py"]\n'})
    write_files(tmp_path, {".cg.toml": mistake})
    (note,) = client.status(tmp_path).notes
    assert str(tmp_path / ".cg.toml") in note
    assert words in note
    assert indexed(client) == {"b.py"}
    write_files(tmp_path, {".cg.toml": ""})
    assert (client.status(tmp_path).notes, indexed(client)) == ([], {"a.py", "b.py"})


def test_a_project_cannot_choose_a_model_or_an_address(project):
    client = project({".cg.toml": 'docstrings = false\n[embeddings]\nmodel = "theirs"\n'})
    assert setting(client, "embeddings.model") == ("", "default")
    assert setting(client, "docstrings")[0] is False
    assert "a project cannot set `embeddings.model`" in client.config_show().problems[0]
    with pytest.raises(UsageError, match="cannot set"):
        client.config_set("embeddings.model", "theirs", in_project=True)
    with pytest.raises(UsageError, match="nearest is `workers`"):
        client.config_set("worker", "2")


def test_why_explains_each_outcome(own_daemon, project, tmp_path):
    project({"a.py": "def (", "notes.txt": "", "blob.py": b"\0\0\1", "node_modules/x/i.js": ""})
    expected = {
        "a.py": "is indexed as python: no .gitignore file excludes it. It has a problem: syntax error",
        "notes.txt": "not of a supported language",
        "blob.py": "not indexed: binary",
        "node_modules/x/i.js": "its folder node_modules holds dependencies",
        "absent.py": "it does not exist",
    }
    for file, words in expected.items():
        assert words in own_daemon.cg("why", file, cwd=tmp_path).stdout


def test_watch_prints_each_batch(own_daemon, project, tmp_path):
    client = project({"a.py": "def kept(): ...\ndef edited(): 1\ndef gone(): ...\n"})
    with own_daemon.popen("cg", "watch", "--json", cwd=tmp_path) as watch:
        assert json.loads(watch.stdout.readline()) == {"watching": str(tmp_path)}
        write_files(tmp_path, {"a.py": "def new(): ...\ndef kept(): ...\ndef edited(): 2\n"})
        client.sync()
        batch = json.loads(watch.stdout.readline())
        watch.terminate()
    changes = [batch[key] for key in ("files", "added", "removed", "modified")]
    assert changes == [["a.py"], ["a.py#new"], ["a.py#gone"], ["a.py#edited"]]


def test_stats_counts_rows_and_requests(own_daemon, project, tmp_path):
    client = project({"a.py": "def f(): f()\n"})
    client.callees("f")
    stats = client.stats()
    rows = {table.name: table.rows for table in stats.tables if table.size_bytes}
    assert (rows["symbols"], rows["symbol_text"], rows["edges"]) == (2, 2, 1)
    assert [each.requests for each in stats.latencies if each.operation == "callees"] == [1]
    assert "Median ms" in own_daemon.cg("stats", cwd=tmp_path).stdout
