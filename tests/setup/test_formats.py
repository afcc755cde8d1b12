"""Edits to JSON and TOML change what they should, and can be undone to the letter."""

import itertools
import tomllib

import pytest

from cg.setup import jsonc, toml_tables

ENTRY = {"command": '/a "b"\\ 100%/é', "args": ["--x"], "env": {"A": "b"}}
JSON = [
    "",
    "\n",
    "// only a comment",
    "{}",
    "{ }\n",
    "{\n}",
    '{"a":1}',
    '{"a": "// no /* comment" /* c */ }',
    '{"s": {}}',
    '{"s": {/* none */}}',
    '{"s": {\n // none\n}}',
    '{\n    "s": {\n        "x": [1,], // c\n    },\n}\n',
    '{"s": {"x": 1 /* c */ , }, "t": {"one": 2}}',
    '{"s": 1, "s": {"x": 1}}',
    '{\r\n "s": {"x": 1 // c\r\n }\n}',
]
TOML = [
    "",
    "a = 1",
    "# c\n",
    "[s]\n",
    '[s.x]\ncommand = "x"\n\n# about t\n[t]\nu = 1\n',
    '[t]\nu = """\n[s.other]\n"""\n\n\n',
]


@pytest.mark.parametrize("text", JSON + TOML, ids=repr)
def test_entries_come_and_go_in_any_order(text):
    makers = [lambda: jsonc.Document(text, {}, trailing_commas=True)] * (text in JSON)
    makers += [lambda: toml_tables.Document(text)] * (text in TOML)
    for make, order in itertools.product(makers, itertools.permutations(["one", "two"])):
        document = make()
        others = document.get(("s",)) or {}
        for name in ("one", "two"):
            document.set(("s", name), ENTRY)
        document.set(("s", "one", "args"), [])
        assert document.get(("s",)) == others | {"one": ENTRY | {"args": []}, "two": ENTRY}
        for name in order:
            document.remove(("s", name))
        assert document.text == text


@pytest.mark.parametrize("text", ['s = {x = {command = "x"}} # c\n', 's.x.command = "x" # c\n[t]\n'])
def test_toml_tables_without_a_header_stay_valid(text):
    document = toml_tables.Document(text)
    document.set(("s", "one"), ENTRY)
    assert tomllib.loads(document.text)["s"] == {"x": {"command": "x"}, "one": ENTRY}
    document.remove(("s", "one"))
    assert tomllib.loads(document.text) == tomllib.loads(text)
    assert "# c" in document.text


def test_what_was_written_after_our_entry_stays():
    toml = toml_tables.Document('[s.one]\nargs = [\n  "x",\n]\n[s.one.env]\nA = "b"\n\n# about t\n[t]\nu = 1\n')
    toml.remove(("s", "one"))
    assert toml.text == "# about t\n[t]\nu = 1\n"
    json = jsonc.Document('{"s": { // c\n "one": 1, "x": 2}}', {})
    json.remove(("s", "one"))
    assert (json.get(("s",)), "// c" in json.text) == ({"x": 2}, True)


@pytest.mark.parametrize("text", ['{\n"a": 1,}', "{\n/* open", '{\n"a": "b'])
def test_strict_json_is_refused_with_its_line(text):
    with pytest.raises(jsonc.MalformedError, match="line 2"):
        jsonc.Document(text, {})
