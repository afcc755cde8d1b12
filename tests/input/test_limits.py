"""Past a bound of docs/limits.md comes a clear refusal, from a daemon with little memory and time."""

import os
import resource
import subprocess

import pytest

from cg.protocol.errors import OperationError, UsageError
from cg.protocol.messages import MAX_INCOMING_BYTES
from support.daemon import SCRIPTS, Daemon, write_files
from support.editor import Editor
from support.fuzzing import faults_logged
from support.repository import commit
from support.transport import SHOP

MOST_MEMORY = 1 << 30
MOST_PROCESSOR_SECONDS = 30
SLOW_PATTERN = "*a" * 20 + "*b"
DEEP = 100_000


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_PROCESSOR_SECONDS, MOST_PROCESSOR_SECONDS))


@pytest.fixture(scope="module")
def capped():
    with Daemon() as daemon:
        subprocess.run([SCRIPTS / "cgd", "start"], env=daemon.env, preexec_fn=cap, check=True, capture_output=True)
        pid = daemon.pid
        yield daemon
        assert (daemon.pid, faults_logged(daemon)) == (pid, "")


@pytest.fixture(scope="module")
def shop(capped, tmp_path_factory):
    root = commit(write_files(tmp_path_factory.mktemp("shop").resolve(), SHOP | {"a" * 200 + ".py": ""}))
    capped.client(root).init()
    return root


def of_size(file, size):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("text\n" * 1000)
    os.truncate(file, size)


def test_files_past_a_limit_are_named_and_the_others_indexed(capped, tmp_path):
    files = {
        "deep.py": ("x = " + "[\n" * 20_000 + "]\n" * 20_000, "nested too deeply"),
        "deep/package.json": ("[" * DEEP, "nested too deeply"),
        "deep/pyproject.toml": ("a = " + "[" * DEEP, "nested too deeply"),
        "compile_commands.json": ("[" * DEEP, "nested too deeply"),
        "deep/Cargo.toml": ("a." * DEEP + "a = 1", "over 100 parts"),
        "open/tsconfig.json": ("/* " * DEEP, "not valid JSON"),
        "open/package.json": ('\\"' * DEEP, "not valid JSON"),
        "open/pyproject.toml": ("a = " + "1" * DEEP, "not valid TOML"),
        "pom.xml": (entity_bomb(), "not valid XML"),
    }
    users = {"a.py": "import b\n", "a.ts": "import 'b';\n", "src/lib.rs": "use b::c;\n", "a.c": '#include "b.h"\n'}
    write_files(tmp_path, {f"{folder}/{name}": text for folder in ("deep", "open") for name, text in users.items()})
    write_files(tmp_path, SHOP | {name: text for name, (text, _) in files.items()})
    for name in ("huge.py", "package.json"):
        of_size(tmp_path / name, 2 * MOST_MEMORY)
        files[name] = "", "oversized"
    client = capped.client(tmp_path)
    client.init()
    details = client.status(tmp_path).workspaces[0].details
    reasons = {each.file: each.reason for each in (*details.left_out, *details.problems)}
    assert {name: reasons.get(name) for name, (_, said) in files.items() if said not in reasons.get(name, "")} == {}
    assert "shop/cart.py" in str(client.callers("gross_price"))


def entity_bomb():
    entities = "".join(f'<!ENTITY e{at + 1} "{f"&e{at};" * 10}">' for at in range(10))
    return f'<!DOCTYPE project [<!ENTITY e0 "text">{entities}]><project>&e10;</project>'


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("#" * (2 << 20), "at most 1 MiB"),
        ("a." * DEEP + "a = 1", "over 100 parts"),
        ("".join(f"key{at} = 1\n" for at in range(20_000)), "no further than its 20th mistake"),
        ('exclude = ["a/**/a/**/a/**/b"]', "over 2 `**`"),
    ],
    ids=["size", "key", "mistakes", "gaps"],
)
def test_settings_past_a_limit(capped, shop, text, said):
    write_files(shop, {".cg.toml": text})
    assert said in " ".join(capped.client(shop).config_show().problems)
    (shop / ".cg.toml").unlink()


def test_many_stars_cost_little_and_match_as_ever(capped, shop):
    client = capped.client(shop)
    write_files(shop, {".cg.toml": f'exclude = ["{SLOW_PATTERN}", "**/s*o*/*r*e*.py", "*a*t?*x.py"]'})
    assert {each["file"] for each in client.export() if "file" in each} == {"a" * 200 + ".py", "shop/cart.py"}
    assert not client.files(SLOW_PATTERN).page.total
    (shop / ".cg.toml").unlink()


@pytest.mark.parametrize(
    ("method", "arguments", "said"),
    [
        ("search", {"query": "a " * 501}, "to 1000 or fewer"),
        ("routes", {"pattern": "/a" * 1001}, "to 2000 or fewer"),
        ("node", {"symbol": "a#" * 40_000}, "to 1000 or fewer"),
        ("files", {"path": "*/" * 40_000}, "to 1000 or fewer"),
        ("files", {"path": ("{" + "a," * 90 + "}") * 5}, "over 256 patterns"),
        ("context", {"task": "a " * 50_001}, "to 100,000 or fewer"),
        ("changes", {"since": "a" * 301}, "is no git ref"),
        ("path", {"source": "cart_total", "target": "net_price", "limit": 21}, "<= 20"),
        ("map_recent_events", {"limit": 1001}, "<= 1000"),
        ("affected", {"files": ["a" * 100] * DEEP}, "the limit is 8,388,608"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_requests_past_a_limit(capped, shop, method, arguments, said):
    with pytest.raises(UsageError, match=said):
        getattr(capped.client(shop), method)(**arguments)


def test_a_depth_or_count_without_a_bound_ends_with_the_graph(capped, shop):
    client = capped.client(shop)
    assert client.impact("net_price", depth=10**18, limit=10**18) == client.impact("net_price")


def test_an_editors_line_past_the_limit_is_refused_and_its_session_goes_on(capped, shop):
    with Editor(capped, cwd=shop) as editor:
        editor.initialize()
        assert "the limit is" in editor.request("tools/call", name="x" * MAX_INCOMING_BYTES)["error"]["message"]
        assert "net_price" in editor.call("codegraph_search", query="net_price")[0]


def test_a_maps_files_past_the_limit(capped, tmp_path):
    of_size(tmp_path / "huge.txt", 2 * MOST_MEMORY)
    client = capped.client(write_files(tmp_path, {".project-map/parts/part_1.txt": "huge.txt\n"}))
    client.init()
    assert "at most 64 MiB" in " ".join(client.map_get_batch().notes)
    of_size(tmp_path / ".project-map/map/events.jsonl", 2 * MOST_MEMORY)
    with pytest.raises(OperationError, match="at most 256 MiB"):
        client.map_status()
