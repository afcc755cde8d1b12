"""Damaged frames, lines, queries and symbol references: an answer or a refusal, and the next client is served."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cg.cli.file_lists import read_names
from cg.protocol.catalog import COMMANDS, TOOLS, TOOLSETS
from cg.protocol.names import path_to_os
from cg.protocol.parameters import parameters
from cg.protocol.version import VERSION
from support.daemon import write_files
from support.editor import Editor
from support.fuzzing import fuzz, json_values, mutated, randoms, with_a_wrong_value, words
from support.repository import commit
from support.transport import SHOP, RawClient

# Smells start a process for each question, and `watch` never ends.
SLOW = {"smells", "analyze_python_smells", "checkup", "watch"}
QUESTIONS = {name: each for name, each in COMMANDS.items() if each.read_only and name not in SLOW}
QUICK_TOOLS = {name: each for name, each in TOOLS.items() if name.removeprefix("codegraph_") not in SLOW}
REFERENCES = [
    "net_price",
    "shop/prices.py#gross_price~2",
    "shop/cart.py:4",
    "shop.prices.net_price()",
    "HEAD~0",
    "shop/",
]
REFERENCES += ['"net" AND price*', "/items/{id}", 'File "shop/cart.py", line 5, in cart_total', "shop/**/[a-c]*.py"]
HUGE = [2**31, 2**63 - 1, 2**63, 10**30]

texts = words | st.sampled_from(REFERENCES) | st.builds(mutated, st.sampled_from(REFERENCES), randoms)
VALUES = {
    str: texts | st.sampled_from(["a" * 300, "a/" * 3000, "shop/cart.py:" + "9" * 5000, "shop/cart.py:²"]),
    int: st.integers(-1, 5) | st.sampled_from(HUGE),
    float: st.floats(-1, 101),
    bool: st.booleans(),
}


def arguments_of(operation):
    required, optional = {}, {}
    for each in parameters(operation):
        value = st.sampled_from(each.choices) if each.choices else VALUES[each.scalar]
        if each.name != "project":
            (required if each.required else optional)[each.name] = (
                st.lists(value, max_size=3) if each.repeated else value
            )
    return st.fixed_dictionaries(required, optional=optional)


def requests(operations):
    return st.one_of([st.tuples(st.just(name), arguments_of(each)) for name, each in operations.items()])


@pytest.fixture(scope="module")
def shop(fuzzed, tmp_path_factory):
    web = "import flask\napp = flask.Flask(__name__)\n\n@app.get('/items/<id>')\ndef item(id): ...\n"
    root = commit(write_files(tmp_path_factory.mktemp("shop").resolve(), SHOP | {"web.py": web}))
    fuzzed.client(root).init()
    return root


@pytest.fixture(scope="module")
def editor(fuzzed, shop):
    with Editor(fuzzed, "--tools", ",".join(TOOLSETS), cwd=shop) as session:
        session.initialize()
        yield session


def outcome(daemon, order):
    with RawClient(daemon) as raw:
        raw.send(order)
        while (event := raw.receive())["type"] in ("progress", "lines"):
            pass
    assert "met a bug" not in event.get("message", "")
    return event


@fuzz(250)
@given(requests(QUESTIONS), st.sampled_from(["text", "json"]))
def test_questions(fuzzed, shop, asked, form):
    order = {"type": "call", "command": asked[0], "arguments": asked[1], "folder": str(shop), "form": form}
    assert outcome(fuzzed, order)["type"] in ("answer", "failure")


@fuzz(50)
@given(st.sampled_from(["query", "node", "files", "path", "why"]), st.lists(texts | st.sampled_from(["--limit", "-C"])))
def test_command_lines(fuzzed, shop, command, rest):
    assert outcome(fuzzed, {"type": "command_line", "words": [command, *rest], "folder": str(shop)})


@fuzz(150)
@given(requests(QUICK_TOOLS), randoms, json_values)
def test_tool_calls(editor, asked, random, value):
    name, arguments = asked
    if arguments and random.random() < 0.3:
        arguments[random.choice(list(arguments))] = value
    assert "met a bug" not in editor.call(name, **arguments)[0]


def damaged(message, random, value, noise):
    text = json.dumps(message)
    wrong = json.dumps(with_a_wrong_value(message, value, random))
    return random.choice([wrong.encode(), wrong.encode(), mutated(text, random).encode(), noise])


@fuzz(80)
@given(randoms, json_values, st.binary(max_size=40))
def test_frames(fuzzed, shop, random, value, noise):
    hello = {"version": VERSION, "editor": {"folder": str(shop), "toolsets": ["graph"], "started_in": str(shop)}}
    order = {"type": "call", "command": "node", "arguments": {"symbol": "a", "project": "."}, "folder": str(shop)}
    greet = random.random() < 0.5
    with RawClient(fuzzed, greet=greet) as raw, suppress(ConnectionError):
        body = damaged(order if greet else hello, random, value, noise)
        if random.random() < 0.9:
            raw.send(body)
            assert raw.receive(), "a whole frame gets a reply"
        else:
            raw.socket.sendall(body)
    assert fuzzed.client(shop).search("net_price").page.total


@fuzz(80)
@given(randoms, json_values, st.binary(max_size=40))
def test_the_shims_lines(editor, random, value, noise):
    call = {"method": "tools/call", "id": "x", "params": {"name": "codegraph_node", "arguments": {"symbol": "a"}}}
    cancel = {"method": "notifications/cancelled", "params": {"requestId": "x"}}
    editor.write(damaged({"jsonrpc": "2.0", **random.choice([call, call, cancel])}, random, value, noise))
    sent = editor.send("ping")
    while (reply := editor.receive()).get("id") != sent or "result" not in reply:
        assert "met a bug" not in str(reply)


def test_a_list_is_read_however_it_was_saved(fuzzed, shop):
    names = "shop/cart.py \r\ncafé.py\r\n"
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        with fuzzed.popen("cg", "affected", "--stdin", "--json", cwd=shop, env=ascii_locale) as running:
            assert json.loads(running.communicate(names.encode(encoding))[0])["changed"] == ["café.py", "shop/cart.py"]


@fuzz(100)
@given(st.binary(max_size=40) | words.map(lambda text: f'"{text}"'.encode()))
def test_lists_on_standard_input(listing):
    for name in read_names(listing):
        assert name.encode()  # Valid text, which a frame can carry.
        assert path_to_os(name).strip(" \n")
