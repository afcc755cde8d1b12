"""`kill -9` at any moment loses nothing, and leaves nothing behind."""

import json
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import apsw
import pytest

from cg.protocol.errors import OperationError
from support.daemon import wait_until, write_files
from support.faults import (
    Family,
    chain,
    functions,
    index_folder,
    on_linux,
    paused,
    scaled,
    send,
    stop_leaving_nothing,
    stored_graph,
)
from support.mapper import stored_events

pytestmark = on_linux

FILES = 130  # Enough for two parse workers and two link workers.
# Nothing is indexed until a question comes, so that an edit of every file is one job.
ENV = {"CG_WORKERS": "2", "CG_DEBOUNCE_MS": "600000"}
COMMANDS = {"first index": "init", "rebuild": "index", "edit": "sync"}
VICTIMS = ("daemon", "all", "client", "indexers", "workers")
EVERY_KILL = [(work, victim) for work in COMMANDS for victim in VICTIMS] + [("map", each) for each in VICTIMS[:3]]
SOME_KILLS = [("first index", "daemon"), ("rebuild", "client"), ("edit", "indexers"), ("map", "all")]

MAPPER = """
import itertools, sys
from cg.client import Client
client = Client(sys.argv[1], start=False)
client.map_get_batch()
for turn in itertools.count():
    for path in ("chain/m0.py", "chain/m1.py"):
        client.map_plan_file(path, [theme := f"theme {sys.argv[2]} {turn}"])
        client.map_create_event(path, theme, f"Note {sys.argv[2]} {turn}")
        if path == "chain/m0.py":
            print(theme, flush=True)
    client.map_delete_events_for_path(path)
    client.map_get_batch()
"""


def temporary_files(*folders):
    patterns = ("building.db*", "*.new", "*.draft", "tmp*")
    return [file for folder in folders for pattern in patterns for file in folder.rglob(pattern)]


class Trial:
    """A project that is in one of two states, whose right graphs come from indexing that nothing disturbed."""

    def __init__(self, daemon, folder):
        self.daemon, self.root, self.copy = daemon, folder / "project", folder / "copy"
        self.client = daemon.client(self.root)
        self.random = random.Random(9)
        self.graphs, self.seconds, self.noted = {}, {"map": 0.2}, []
        for word, work in (("old", "first index"), ("new", "rebuild")):
            self._write(word)
            self._time(work)
            self.graphs[word] = stored_graph(index_folder(daemon))
        self.index = index_folder(daemon)
        self._write("old")
        self._time("edit")

    def kill_during(self, work, victim):
        """Try earlier moments until the victim is there and the work has not ended."""
        delay = self.random.uniform(0, self.seconds[work])
        assert any(self._round(work, victim, delay / 2**attempt) for attempt in range(20))

    def _round(self, work, victim, delay):
        before = None if work == "first index" else self.graphs[self.word]
        with self._begin(work) as command:
            time.sleep(delay)
            while victim in ("indexers", "workers") and command.poll() is None:
                if getattr(Family(self.daemon.pid), victim):
                    break
            hit, family = self._kill(victim, command)
            output, errors = command.communicate()
        self.noted += output.decode().split("\n")[:-1] if work == "map" else []
        assert work == "map" or b"Traceback" not in errors
        if victim in ("daemon", "all"):
            wait_until(lambda: not family.survivors())
            assert self._graph_left() in (before, self.graphs[self.word])
            self.daemon.start()
            if str(self.root) in (self.daemon.home / "workspaces.json").read_text():
                wait_until(self._is_repaired)
        elif victim != "client":
            assert command.returncode == 0, errors
        self._check(work)
        return hit

    def _begin(self, work):
        if work == "map":
            words = [sys.executable, "-c", MAPPER, self.root, str(self.random.getrandbits(32))]
            mapper = subprocess.Popen(words, 0, env=self.daemon.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
            first = mapper.stdout.readline()
            assert first, mapper.stderr.read()
            self.noted.append(first.decode().strip())
            return mapper
        if work == "first index":
            self.client.remove()
        elif work == "edit":
            self._write("new" if self.word == "old" else "old")
        return self.daemon.popen("cg", COMMANDS[work], cwd=self.root)

    def _kill(self, victim, command):
        with paused([pid := self.daemon.pid]):  # So that it starts nothing unseen.
            family, is_running = Family(pid), command.poll() is None
            groups = vars(family) | {"client": [command.pid] * is_running}
            pids = [pid for group in groups.values() for pid in group] if victim == "all" else groups[victim]
            send(signal.SIGKILL, pids)
        return is_running and bool(pids), family

    def _graph_left(self):
        """Read a copy, since opening the index would recover it in the daemon's place."""
        shutil.rmtree(self.copy, ignore_errors=True)
        return stored_graph(shutil.copytree(self.index, self.copy)) if self.index.exists() else None

    def _is_repaired(self):
        with suppress(apsw.Error, OSError):
            return not temporary_files(self.daemon.home) and stored_graph(self.index) == self.graphs[self.word]

    def _check(self, work):
        if work == "first index":
            self.client.init()  # The kill may have come before it was registered.
        assert list(self.client.export()) == list(map(json.loads, self.graphs[self.word].splitlines()))
        if work == "map":
            self.client.map_status()
            themes = Counter(each["theme"] for each in stored_events(self.root) if each["file_path"] == "chain/m0.py")
            assert {themes[theme] for theme in self.noted} == {1}
            self.client.map_delete_events_for_path("chain/m0.py")
            self.noted = []
        self.client.sync()  # A killed client's work goes on.
        assert temporary_files(self.daemon.home, self.root) == []
        assert len(list(self.index.glob("index-*.db"))) == 1

    def _write(self, word):
        self.word = word
        novelty = f"# {self.random.random()}\n"  # Or the index would know these contents, and parse nothing.
        write_files(self.root, {path: text + novelty for path, text in chain(FILES, word).items()})

    def _time(self, work):
        began = time.monotonic()
        assert self.daemon.cg(COMMANDS[work], cwd=self.root).returncode == 0
        self.seconds[work] = time.monotonic() - began


def test_kills_at_random_moments(new_daemon, tmp_path):
    trial = Trial(daemon := new_daemon(ENV), tmp_path.resolve())
    kills = scaled(SOME_KILLS, (EVERY_KILL * 12)[:200])
    for number, (work, victim) in enumerate(kills, 1):
        print(f"round {number}: {victim}, during {work}", flush=True)
        trial.kill_during(work, victim)
    stop_leaving_nothing(daemon)
    assert "Traceback" not in (daemon.home / "logs/daemon.log").read_text()


def test_a_killed_worker_costs_no_file_and_a_killed_rebuild_leaves_none(new_daemon, tmp_path):
    daemon = new_daemon(ENV)
    client = daemon.client(write_files(tmp_path.resolve(), chain(FILES, "old")))
    client.init()
    graph, scratch = list(client.export()), index_folder(daemon) / "building.db"

    def kill_in_a_rebuild(sign, victims):
        with ThreadPoolExecutor() as threads:
            rebuild = threads.submit(client.index)
            while not rebuild.done():
                time.sleep(0.001)
                if sign.exists() and (family := Family(daemon.pid)).workers:
                    with paused(family.indexers):
                        if sign.exists():
                            send(signal.SIGKILL, victims(family))
                            return rebuild
        return None

    for sign in (scratch, scratch.with_name("building.db-wal")):  # While parsing, and while linking.
        wait_until(lambda sign=sign: kill_in_a_rebuild(sign, lambda family: family.workers)).result()
        assert list(client.export()) == graph

    with pytest.raises(OperationError, match="went away"):
        wait_until(lambda: kill_in_a_rebuild(scratch, lambda family: family.daemon + family.indexers)).result()
    assert scratch.exists()
    wait_until(lambda: daemon.pid is None)
    daemon.start()
    wait_until(lambda: not temporary_files(daemon.home))
    assert len(functions(client)) == FILES


def test_drafts_that_a_kill_left_are_removed(workspace, daemon):
    root = workspace({"a.py": ""})
    mapped = daemon.client(root)
    mapped.map_init()
    drafts = {"map/.state.json.draft": "{", "map/trash/.old.jsonl.draft": "{", "parts/.mine.draft": "a person's"}
    write_files(root / ".project-map", drafts)
    (root / ".project-map/map/state.json").touch()  # As a new daemon would, it reads the map anew.
    mapped.map_status()
    assert [file.name for file in temporary_files(root)] == [".mine.draft"]
