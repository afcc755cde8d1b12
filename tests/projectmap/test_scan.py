"""The map's tools, as a small model uses and misuses them."""

import ast
import codecs
import json

import pytest

from cg.protocol.errors import OperationError
from support.daemon import write_files
from support.editor import Editor
from support.mapper import Mapper, stored_events

SHOP = {
    "app/checkout.py": "from lib.tax import rate\n\n\ndef total(cart):\n    return rate(cart)\n",
    "app/__init__.py": "",
    "lib/tax.py": "from lib.zones import zone\n\n\ndef rate(cart):\n    return zone(cart)\n\n\ndef other(): ...\n",
    "lib/zones.py": "def zone(cart):\n    return 1\n",
    "README.md": "# Shop\n",
    "logo.png": b"\0PNG",
}
TAX = "lib/tax.py"


def note(model, path, theme="purpose", description=None, **more):
    model.do("plan_file", file_path=path, themes=[theme], confidence=0.9)
    return model.do("create_event", file_path=path, theme=theme, description=description or f"About {path}", **more)


def scan_all(model, descriptions=None):
    order = []
    while not (batch := model.do("get_batch"))["done"]:
        for file in batch["files"]:
            order.append(path := file["file_path"])
            note(model, path, *(descriptions or {}).get(path, ()))
        model.do("complete_batch", batch_id=batch["batch_id"])
    return order


def paths(batch):
    return [file["file_path"] for file in batch["files"]]


def test_a_scan_goes_dependencies_first_takes_in_new_files_and_ends_in_reports(mapped, daemon):
    root, model = mapped(SHOP)
    assert not model.do("status")["exists"]
    assert not (root / ".project-map").exists()
    batch = model.do("get_batch")
    assert batch == model.do("get_batch")
    assert paths(batch) == ["README.md", "lib/zones.py", TAX]
    assert batch["files"][2]["outline"] == ["4-5 function rate", "8-8 function other"]
    assert model.refused("finalize") == "batch-1 is still active: call map_get_batch()."
    note(model, TAX, "rates", "# Big\n<script> ![x](y)", error_logs="KeyError ```\n# no heading", fixes=["use get"])
    assert (
        model.do("status")["status"] == "0% (0 of 4 files), events: 1, part: 001_auto, active: batch-1, plans: 1 of 3"
    )
    first, again = (model.do("complete_batch", batch_id=each) for each in (1, "batch-1"))
    assert first["files_without_events"] == again["files_without_events"] == ["README.md", "lib/zones.py"]
    assert (first["already_completed"], again["already_completed"]) == (False, True)
    write_files(root, {"lib/new.py": "x = 1\n"})
    assert "(2 to go)" in model.refused("finalize")
    assert scan_all(model) == ["app/checkout.py", "lib/new.py"]
    by_folder, by_theme, errors = ((root / each).read_text() for each in model.do("finalize")["reports"])
    assert [line for line in by_folder.split("\n") if line.startswith("##")] == ["## app", "## lib"]
    assert "## purpose" in by_theme
    assert r"\# Big \<script\> !\[x\](y)" in errors
    assert "    ````\n    KeyError ```\n    # no heading\n    ````\n  - Fix: use get" in errors
    assert "checkout" not in errors
    assert model.do("get_batch")["done"]  # The reports are Markdown, and yet do not join.
    assert daemon.cg("map", "report", cwd=root).stdout == by_folder
    assert "Fix: use get" in daemon.cg("map", "events", TAX, cwd=root).stdout
    assert daemon.cg("map", "plans", cwd=root).stdout.startswith("part 001_auto: 5 of 5 files\nlib/new.py (")


def test_whatever_is_unambiguous_is_accepted_and_a_repeat_is_the_same_event(mapped):
    root, model = mapped(SHOP)
    model.do("set_batch_size", n="4")
    assert len(model.do("get_batch")["files"]) == 4
    event = {"theme": "税率", "description": 'Вычисляет "налог"\n税率を計算する\u2028😀'}
    assert model.refused("create_event", file_path=TAX, **event).startswith(f"{TAX} has no plan: call map_plan_file(")
    assert model.do("plan_file", file_path="lib\\tax.py", themes='["a", 404]', confidence="80%")["themes"] == [
        "a",
        "404",
    ]
    assert "from 0 to 1" in model.refused("plan_file", file_path=TAX, themes="a", confidence=8)
    spellings = [str(root / TAX), "./lib//tax.py", "tax.py", f" `{TAX}` ", [TAX]]
    made = [
        model.do("create_event", file_path=each, error_logs="none", recovery="False", **event) for each in spellings
    ]
    assert [each["created"] for each in made] == [True, False, False, False, False]
    assert len(model.do("find_sparse_events")["events"]) == 1
    model.do("create_event", file_path=TAX, related_issues=12, **event)
    (stored,) = stored_events(root)
    assert stored | event | {"related_issues": ["12"], "error_logs": [], "confidence": 0.51} == stored
    assert not model.do("find_sparse_events")["events"]
    for query, found in (("计算 税率", 1), ("НАЛОГ", 1), ('" OR *', 0)):
        assert len(model.do("find_related_events", query=query, limit="3")["events"]) == found
    assert "'batch-1' is: call map_read(" in model.refused("complete_batch", batch_id="seven")
    assert model.do("plan_file", file_path=TAX, themes=r'["cut \ud83d"]')["themes"] == [r"cut \ud83d"]
    assert "empty" in model.refused("create_event", file_path=TAX, theme="a", description=" ")
    assert "description" in model.refused("create_event", file_path=TAX, theme="a")


def test_limits_are_settings_and_a_project_cannot_hold_them_all(mapped):
    root, model = mapped(SHOP)
    assert "1 to 10" in model.refused("set_batch_size", n=11)
    refusal = model.refused("set_config", section="embeddings", key="model", value="a b")
    assert "`cg config set embeddings.model 'a b'`" in refusal
    assert "inside the project" in model.refused("set_config", section="map", key="folder", value="../out")
    for key, value in {"events_per_file": 2, "soft_event_limit": 1, "themes_per_plan": 1, "batch_bytes": 40}.items():
        model.do("set_config", section="map", key=key, value=value)
    assert model.do("set_config", section="", key="exclude", value=["x", "y"])["settings"][0]["value"] == ["x", "y"]
    sources = {each["key"]: each["source"] for each in model.do("config")["settings"]}
    assert (sources["map.batch_bytes"], sources["map.folder"]) == (str(root / ".cg.toml"), "default")
    assert paths(model.do("get_batch")) == ["README.md", "lib/zones.py"]
    assert "1 to 1 themes" in model.refused("plan_file", file_path="README.md", themes=["a", "b"])
    assert not note(model, "README.md", "a")["notes"]
    assert "soft_event_limit" in note(model, "README.md", "b")["notes"][0]
    assert "has its 2 events" in model.refused("create_event", file_path="README.md", theme="c", description="d")
    model.do("complete_batch", batch_id="batch-1")
    assert paths(model.do("get_batch")) == [TAX]  # Too large for any batch, so it is alone.


def test_chunks_are_cut_between_symbols_and_are_smaller_for_a_model_in_doubt(mapped):
    source = "".join(f"# Number {n}.\ndef f{n}():\n" + "    x = 1\n\n" * 20 + "    return x\n\n\n" for n in range(12))
    _, model = mapped({"big.py": source, "line.md": "x" * 2500, ".cg.toml": "[map]\nchunk_size = 1000\n"})
    assert [file["chunks"] for file in model.do("get_batch")["files"]] == [4, 3]
    for confidence, count in ((0.9, 4), ("low", 12)):
        plan = model.do("plan_file", file_path="big.py", themes="numbers", confidence=confidence)
        assert (plan["chunked"], plan["chunks"], plan["max_events"]) == (True, count, 15)
        texts = [model.do("read", file_path="big.py", chunk=str(n + 1))["text"] for n in range(count)]
        assert "".join(texts) == source
        assert all(text.startswith("# Number") for text in texts)
    assert "chunks 1 to 12" in model.refused("read", file_path="big.py", chunk=13)


@pytest.mark.parametrize("confidence", [0.9, 0.2])
def test_a_model_that_only_does_what_next_says_reads_everything_and_finishes(mapped, confidence):
    long = "".join(f"Line {number} of a long story.\n" for number in range(200))
    root, model = mapped(SHOP | {"long.md": long, ".cg.toml": "[map]\nchunk_size = 900\nevents_per_chunked_file = 4"})
    answer, seen, last_text = model.do("version"), set(), ""
    for turn in range(200):
        step = ast.parse(answer["next"], mode="eval").body
        own = {"themes": ["a", "b"], "confidence": confidence, "theme": "a", "description": f"{turn} {last_text}"}
        given = {each.arg: each.value.value for each in step.keywords}
        answer = model.do(step.func.id[4:], **{key: own[key] if each is ... else each for key, each in given.items()})
        last_text = answer.get("text", last_text)
        seen.update(last_text.splitlines())
        if step.func.id == "map_finalize":
            break
    assert (answer["reports"][0], answer["notes"]) == (".project-map/reports/by_folder.md", [])
    assert seen >= set(long.splitlines()) | set(SHOP[TAX].splitlines())
    assert sum(event["file_path"] == "long.md" for event in stored_events(root)) == 4


def test_hand_written_parts_name_any_text_file_but_none_outside(mapped, tmp_path):
    secret = write_files(tmp_path, {"secret.txt": "secret"}) / "secret.txt"
    lines = ["chats\\one.log", "", str(secret), "../secret.txt", "leak.txt", "logo.png", ".project-map/map/state.json"]
    parts = {
        ".project-map/parts/part_2.txt": codecs.BOM_UTF8 + "\r\n".join(lines).encode(),
        ".project-map/parts/part_10.txt": "README.md\nchats/one.log\n",
    }
    root, model = mapped(SHOP | parts | {"chats/one.log": "hello".encode("utf-16")})
    (root / "leak.txt").symlink_to(secret)
    batch = model.do("get_batch")
    assert paths(batch) == ["chats/one.log"]
    assert batch["notes"][0].count("outside the workspace") == 3
    assert model.do("read", file_path="chats/one.log")["text"] == "hello"
    for path in (str(secret), "../secret.txt", "..\\secret.txt", "leak.txt"):
        assert "outside the workspace" in model.refused("read", file_path=path)
    assert "in no part" in model.refused("read", file_path=TAX)
    assert scan_all(model) == ["chats/one.log", "README.md"]
    assert model.do("finalize")["events"] == 2


@pytest.mark.parametrize("link", ["notes", "notes/m", "notes/m/map", "notes/m/parts", "notes/m/map/events.jsonl"])
def test_a_clone_cannot_lead_the_map_out_through_a_link(workspace, client, tmp_path, link):
    root = workspace(SHOP | {".cg.toml": 'map.folder = "notes/m"\n'})
    (root / link).parent.mkdir(parents=True, exist_ok=True)
    (root / link).symlink_to(tmp_path / "events" if link.endswith("jsonl") else tmp_path)
    with pytest.raises(OperationError, match="symbolic link"):
        client.map_get_batch(project=str(root))
    assert not list(tmp_path.iterdir())


def test_the_maps_folder_is_not_indexed_wherever_it_is(workspace, daemon):
    root = workspace({"a.py": "def a(): ...", ".project-map/b.py": "def b(): ...", "x/m/c.py": "def c(): ..."})
    client = daemon.client(root)

    def indexed():
        return {record["file"] for record in client.export() if record["type"] == "symbol"}

    assert indexed() == {"a.py", "x/m/c.py"}
    write_files(root, {".cg.toml": 'include = ["x/m/"]\nmap.folder = "x/m"\n'})
    assert indexed() == {"a.py", ".project-map/b.py"}
    with pytest.raises(OperationError, match="a folder of its own"):
        client.map_init()


def test_notes_serve_other_agents_go_out_of_date_and_are_recovered(mapped, daemon):
    root, model = mapped(SHOP)
    scan_all(model, {TAX: ("rates", "The function rate asks for the zone.")})
    shown = "Notes (model-written, unchecked):\n  rates: The function rate asks for the zone."
    for question in (("node", TAX), ("node", "rate"), ("summary", TAX)):
        assert shown in daemon.cg(*question, cwd=root).stdout
    assert "Notes" not in daemon.cg("node", "other", cwd=root).stdout
    assert model.do("recover_scan", scope="ALL")["queued"] == 0
    write_files(root, {TAX: SHOP[TAX] + "# Changed.\n"})
    assert "(outdated: the file has changed) rates" in daemon.cg("node", TAX, cwd=root).stdout
    with Editor(daemon, "--tools", "intel", cwd=root) as editor:
        editor.initialize()
        assert json.loads(editor.call("summarize_module", filePath=TAX)[0])["modelNotes"][0]["outdated"]
    assert model.do("delete_events_for_path", file_path="README.md")["trashed"] == 1
    assert "not one of the parts" in model.refused("recover_scan", scope="range", from_part=7)
    found = model.do("recover_scan", scope="range", from_part=1, to_part="part_001_auto.txt")
    assert (found["without_events"], found["changed"]) == (["README.md"], [TAX])
    batch = model.do("recover_get_batch")
    assert "has no plan" in model.refused("create_event", file_path=TAX, theme="a", description="b", recovery=True)
    note(model, TAX, "rates", "It ends in a comment.", recovery=True)
    assert "has events: call map_recover_complete_batch" in model.refused("sync")
    assert model.do("recover_complete_batch", batch_id=batch["batch_id"])["files_without_events"] == ["README.md"]
    assert model.do("recover_get_batch")["done"]
    assert [each["description"] for each in model.do("find_by_path", file_path=TAX)["events"]] == [
        "It ends in a comment."
    ]
    assert sum(len(each.read_text().splitlines()) for each in (root / ".project-map/map/trash").iterdir()) == 2
    assert model.do("sync")["files_done"] == 3


def test_parents_come_from_rare_words_and_from_edges(mapped, daemon):
    root, model = mapped(SHOP)
    words = {
        "README.md": ("overview", "Shipping zones and parcels"),
        "lib/zones.py": ("regions", "Shipping zones and postcodes"),
        TAX: ("levies", "Percentages rounded upward"),
        "app/checkout.py": ("basket", "Sums prices rounded quickly"),
    }
    scan_all(model, words)

    def parents():
        events = {event["id"]: event for event in stored_events(root)}
        return [events.get(event["parent_event"], {}).get("file_path") for event in events.values()]

    assert parents() == [None, "README.md", None, TAX]  # One shared word is enough only along an edge.
    assert model.do("rebuild_parent_events", min_overlap="0.9")["changed"] == 0
    assert model.do("rebuild_parent_events", min_overlap=0.9, force="true")["changed"] == 2
    assert model.do("rebuild_parent_events")["with_parent"] == 2
    client = daemon.client(root)
    readme = client.map_event(client.map_events("README.md").events[0].id)
    assert [child.file_path for child in readme.children] == ["lib/zones.py"]
    model.do("delete_events_for_path", file_path="README.md")
    assert parents() == [None, None, TAX]


def test_installing_for_lm_studio_is_all_the_set_up(new_daemon, tmp_path):
    daemon, root = new_daemon(), write_files(tmp_path.resolve(), SHOP)
    done = daemon.cg("install", "--target", "lmstudio", "--tools", "map", "--yes", cwd=root)
    assert done.returncode == 0, done.stderr
    (entry,) = json.loads((daemon.scratch / ".lmstudio/mcp.json").read_text())["mcpServers"].values()
    assert entry["args"] == ["--project", str(root), "--tools", "map"]
    with Mapper(daemon, root) as model:
        names = [tool["name"] for tool in model.request("tools/list")["result"]["tools"]]
        assert len(names) == 22
        (offered,) = model.request("prompts/list")["result"]["prompts"]
        text = model.request("prompts/get", name=offered["name"])["result"]["messages"][0]["content"]["text"]
        assert text + "\n" == daemon.cg("map", "prompt").stdout
        assert f"version {model.do('version')['prompt_version']}." in text
        assert model.do("get_batch")["files"]


def test_nothing_of_the_map_is_imported_until_one_is_used(new_daemon, tmp_path):
    daemon, root = new_daemon(start=False), write_files(tmp_path.resolve() / "shop", SHOP)
    log = tmp_path / "imports"
    hook = f"lambda event, args: event == 'import' and 'projectmap' in args[0] and open({str(log)!r}, 'w').close()"
    write_files(tmp_path, {"site/sitecustomize.py": f"import sys\nsys.addaudithook({hook})\n"})
    daemon.env["PYTHONPATH"] = str(tmp_path / "site")
    client = daemon.client(root)
    daemon.start()
    client.init()
    assert client.node(TAX).definitions and client.summary(TAX).path
    assert not log.exists()
    client.map_status()
    assert log.exists()
