"""No order of calls, no restart and no kill loses or doubles an event."""

import os
import random
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from support.daemon import wait_until
from support.mapper import Mapper, stored_events

REPOSITORY = Path(__file__).parents[2]
FILES = {f"{name}.py": f"def {name}(): ...\n" for name in "abcd"}


def test_a_careless_model_maps_a_real_project_while_the_daemon_is_restarted_and_killed(new_daemon, tmp_path):
    root, daemon, chance = tmp_path.resolve(), new_daemon(), random.Random(1)
    for folder in ("client/cg", "daemon/cgd/query"):
        shutil.copytree(REPOSITORY / folder, root / folder, ignore=shutil.ignore_patterns("__pycache__"))
    sources = {str(path.relative_to(root)) for path in root.rglob("*.py") if path.stat().st_size}
    assert len(sources) >= 90
    daemon.client().init(root)
    acknowledged = {}

    def create(model, path, theme):
        arguments = {"file_path": path, "theme": theme, "description": f"The {theme} of {path}."}
        if len(acknowledged) == 40:
            assert daemon.cgd("restart").returncode == 0
        if len(acknowledged) == 120:
            pid = wait_until(lambda: daemon.pid)
            model.send("tools/call", name="map_create_event", arguments=arguments)
            os.kill(pid, signal.SIGKILL)
            model.receive()
        answer = wait_until(lambda: model.attempt("create_event", **arguments))
        if "error" in answer:
            assert answer["next"].startswith("map_plan_file")
            model.do("plan_file", file_path=path, themes="purpose", confidence="0.8")
            answer = model.do("create_event", **arguments)
        acknowledged[answer["id"]] = path
        if chance.random() < 0.3:
            assert model.do("create_event", **arguments)["id"] == answer["id"]

    with Mapper(daemon, root) as model:
        while not (batch := model.do("get_batch"))["done"]:
            for path in (file["file_path"] for file in batch["files"]):
                assert (root / path).read_text().startswith(model.do("read", file_path=path)["text"])
                if chance.random() < 0.5:
                    model.do("plan_file", file_path=path, themes=["purpose", "errors"], confidence=1)
                for theme in ("purpose", "errors"):
                    create(model, path, theme)
            assert batch["batch_id"] in model.refused("complete_batch", batch_id="batch-999")
            for _ in range(chance.randint(1, 2)):
                assert not model.do("complete_batch", batch_id=batch["batch_id"])["files_without_events"]
        assert model.do("finalize")["events"] == 2 * len(sources)
    assert [(event["id"], event["file_path"]) for event in stored_events(root)] == list(acknowledged.items())
    assert set(acknowledged.values()) == sources


def test_two_clients_that_race_get_one_batch_and_one_event(workspace, daemon):
    client = daemon.client(root := workspace(FILES))

    def work(_):
        batch = client.map_get_batch()
        client.map_plan_file("a.py", ["x"])
        return batch.batch_id, client.map_create_event("a.py", "x", "y").created

    with ThreadPoolExecutor(8) as threads:
        assert sorted(threads.map(work, range(8))) == [("batch-1", False)] * 7 + [("batch-1", True)]
    assert len(stored_events(root)) == 1


WHO, PATH, THEME = st.sampled_from([0, 1]), st.sampled_from(sorted(FILES)), st.sampled_from("xyz")
KINDS = st.sampled_from(["", "recover_"])
PLAIN = ["sync", "finalize", "status", "recover_scan", "rebuild_parent_events", "find_sparse_events"]


class Calls(RuleBasedStateMachine):
    def __init__(self, root, models, seen):
        super().__init__()
        self.root, self.folder, self.models, self.seen = root, root / ".project-map", models, seen
        shutil.rmtree(self.folder, ignore_errors=True)
        self.live, self.ever, self.completed = {}, set(), set()
        self.held = [self.ask(0, "get_batch")["batch_id"], "batch-0"]

    def ask(self, client, tool, **arguments):
        answer = self.models[client].attempt(tool, **arguments)
        self.seen.add((tool, "error" not in answer))
        return None if "error" in answer else answer

    def forget(self, is_gone):
        self.live = {key: event for key, event in self.live.items() if not is_gone(event)}

    @rule(client=WHO, kind=KINDS)
    def get_batch(self, client, kind):
        if (batch := self.ask(client, f"{kind}get_batch")) and not batch["done"]:
            assert batch["batch_id"] not in self.completed
            self.held[client] = batch["batch_id"]

    @rule(client=WHO, file=PATH, themes=st.lists(THEME, min_size=1, max_size=3), plans=st.booleans())
    def create(self, client, file, themes, plans):
        if plans:
            self.ask(client, "plan_file", file_path=file, themes=themes)
        for each in themes:
            if made := self.ask(client, "create_event", file_path=file, theme=each, description="same words"):
                assert made["created"] == ((file, each) not in self.live)
                self.live[file, each] = next(event for event in stored_events(self.root) if event["id"] == made["id"])
                self.ever.add(made["id"])

    @rule(client=WHO, kind=KINDS)
    def complete(self, client, kind):
        if answer := self.ask(client, f"{kind}complete_batch", batch_id=self.held[client]):
            assert answer["already_completed"] == (self.held[client] in self.completed)
            self.completed.add(self.held[client])

    @rule(client=WHO, discard=st.booleans())
    def cancel(self, client, discard):
        if self.ask(client, "cancel_batch", batch_id=self.held[client], discard_events=discard) and discard:
            self.forget(lambda event: event["batch_id"] == self.held[client])

    @rule(client=WHO, file=PATH)
    def delete(self, client, file):
        assert self.ask(client, "delete_events_for_path", file_path=file)
        self.forget(lambda event: event["file_path"] == file)

    @rule(client=WHO, tool=st.sampled_from(PLAIN))
    def call(self, client, tool):
        self.ask(client, tool)

    @rule(loses_state=st.booleans())
    def crash(self, loses_state):
        with open(self.folder / "map/events.jsonl", "ab") as events:
            events.write(b'{"id": "evt_torn')
        if loses_state:
            (self.folder / "map/state.json").unlink()
            self.completed.clear()
        assert self.ask(0, "status")["events"] == len(self.live)

    @invariant()
    def every_event_is_there_once_or_in_the_trash(self):
        events, earlier = stored_events(self.root), {None}
        assert sorted((event["file_path"], event["theme"]) for event in events) == sorted(self.live)
        for event in events:
            assert event["parent_event"] in earlier
            earlier.add(event["id"])
        trash = "".join(file.read_text() for file in self.folder.glob("map/trash/*.jsonl"))
        assert all(each in earlier or each in trash for each in self.ever)

    def teardown(self):
        """From wherever it stands, the scan can be brought to its end."""
        for kind in ("recover_", ""):
            while not (batch := self.models[0].do(f"{kind}get_batch"))["done"]:
                self.models[1].do(f"{kind}complete_batch", batch_id=batch["batch_id"])
        assert self.models[0].do("finalize")["events"] == len(self.live)


def test_any_order_of_calls_from_two_clients(workspace, daemon):
    root, seen = workspace(FILES), set()
    limits = settings(
        max_examples=15, stateful_step_count=40, deadline=None, database=None, suppress_health_check=list(HealthCheck)
    )
    with Mapper(daemon, root) as first, Mapper(daemon, root) as second:
        run_state_machine_as_test(seed(1)(lambda: Calls(root, (first, second), seen)), settings=limits)
    assert {(tool, ok) for tool in ("create_event", "complete_batch", "cancel_batch") for ok in (True, False)} <= seen
