"""A saved map of version 1, whole and damaged. The fixture must never be regenerated."""

import json
from pathlib import Path

import pytest

from cg.protocol.errors import OperationError
from support.mapper import stored_events

SAVED = Path(__file__).parent / "fixtures/version1"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def root(workspace):
    return workspace({name.replace("project-map", ".project-map"): each for name, each in contents(SAVED).items()})


@pytest.fixture
def project(daemon, root):
    return daemon.client(root)


def test_a_map_of_version_1_is_read_and_continued(project):
    assert (
        project.map_status().status == "66% (2 of 3 files), events: 2, part: 001_auto, active: batch-2, plans: 1 of 1"
    )
    listed = project.map_events()
    tax, readme = listed.events
    assert (tax.parent_event, tax.error_logs, listed.outdated) == (readme.id, ("KeyError",), [])
    assert project.map_complete_batch("batch-1").already_completed
    assert not project.map_create_event(readme.file_path, readme.theme, readme.description).created
    zones = project.map_create_event("docs/zones.md", "postcodes", "Each has one.")
    assert [each.id for each in project.map_event(tax.id).related] == [zones.id]
    assert [each.file_path for each in project.map_events(query="default rates").events] == ["docs/tax.md", "README.md"]
    assert project.summary("README.md").model_notes[0].id == readme.id
    project.map_complete_batch("batch-2")
    assert project.map_finalize().events == 3


@pytest.mark.parametrize("state", [None, b'{"version": 1, "do', b"[]"])
def test_a_torn_line_and_a_lost_state_are_repaired(project, root, state):
    folder, torn = root / ".project-map/map", '{"id": "evt_1", "theme": "é'.encode()[:-1]
    whole = (folder / "events.jsonl").read_bytes()
    (folder / "events.jsonl").write_bytes(whole + torn)
    (folder / "state.json").write_bytes(state) if state else (folder / "state.json").unlink()
    before = contents(folder)
    assert project.summary("README.md").model_notes
    assert contents(folder) == before  # A question about the graph writes nothing.
    status = project.map_status()
    assert (status.files_done, status.events, len(status.notes)) == (2, 2, 2)
    assert (folder / "events.jsonl").read_bytes() == whole
    assert set(contents(folder / "trash").values()) == {torn, state} - {None}
    assert len(json.loads((folder / "state.json").read_text())["done"]) == 2
    assert not project.map_status().notes


def test_a_damaged_line_and_an_unknown_field_outlast_a_rewrite(project, root):
    file = root / ".project-map/map/events.jsonl"
    readme, tax = stored_events(root)
    lines = [json.dumps(readme).encode(), b"<<<<<<< \xff", json.dumps(tax | {"mine": 1}).encode()]
    file.write_bytes(b"\r\n".join(lines))  # A whole last line needs no line end.
    assert project.map_recent_events().notes[0].endswith("are kept, but not used: 2.")
    assert project.map_delete_events_for_path("README.md").notes[0].endswith(": 1.")
    damaged, kept = file.read_bytes().splitlines()
    assert (damaged, json.loads(kept)) == (lines[1], tax | {"mine": 1, "parent_event": None})


@pytest.mark.parametrize("newer", ["state.json", "events.jsonl"])
def test_a_newer_map_is_refused_untouched(project, root, newer):
    (root / ".project-map/map/state.json").unlink()
    (root / ".project-map/map" / newer).write_text('{"version": 2, "done": 7}')
    before = contents(root)
    for call in (project.map_init, project.map_status, project.map_get_batch, project.map_sync):
        with pytest.raises(OperationError, match="has format 2"):
            call()
    assert "has format 2" in project.summary("README.md").notes[-1]
    assert contents(root) == before
