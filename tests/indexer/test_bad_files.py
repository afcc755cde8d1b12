"""A bad file costs that file alone, and is listed with the reason."""

import codecs

import pytest

from support.daemon import write_files

GOOD = "def good():\n    pass\n\ngood()\n"
SOURCE = 'def café():\n    """Très bien."""\n\n\ndef order():\n    café()\n'
CRASHES_THE_GRAMMAR = "".join(f"{' ' * depth}if x:\n" for depth in range(600)) + " " * 600 + 'f"{x}"\n'


def reasons(client, root):
    details = client.status(root).workspaces[0].details
    return {each.file: each.reason for each in (*details.left_out, *details.problems)}


def names(client, root):
    return {each["name"] for each in client.export(root) if each["type"] == "symbol" and each["kind"] != "file"}


@pytest.mark.parametrize(
    "content",
    [
        codecs.BOM_UTF8 + SOURCE.encode(),
        SOURCE.replace("\n", "\r\n").encode(),
        SOURCE.replace("\n", "\r").encode(),
        SOURCE.encode("utf-16"),
        SOURCE.encode("utf-16-be"),
        SOURCE.encode("latin-1"),
    ],
    ids=["bom", "crlf", "cr", "utf-16", "utf-16 without a mark", "latin-1"],
)
def test_how_a_file_is_saved_changes_nothing(workspace, client, content):
    plain = list(client.export(workspace({"a.py": SOURCE})))
    assert any(record.get("target") == "a.py#café" for record in plain)
    assert list(client.export(workspace({"a.py": content}))) == plain


def test_binary_minified_and_oversized_files_are_listed_and_their_look_alikes_indexed(workspace, client):
    root = workspace(
        {
            "binary.py": bytes(range(256)) * 4,
            "minified.py": "a=1;" * 2000,
            "oversized.py": "# padding\n" * 110_000,
            "long_string.py": f'TEXT = "{"word " * 2000}"\n',
            "picture.png": b"\0\1\2",
        }
    )
    found = reasons(client, root)
    assert {file: reason.split(":")[0] for file, reason in found.items()} == {
        "binary.py": "binary",
        "minified.py": "minified",
        "oversized.py": "oversized",
    }
    assert names(client, root) == {"TEXT"}


def test_a_file_that_crashes_the_parser_is_set_aside_until_it_changes(workspace, client):
    others = {f"good_{number}.py": GOOD for number in range(30)}
    root = workspace({"crash.py": CRASHES_THE_GRAMMAR, **others})
    assert reasons(client, root) == {"crash.py": "crashed the parser"}
    assert client.status(root).workspaces[0].totals.symbols >= len(others)
    write_files(root, {"crash.py": "def mended(): ...\n"})
    assert names(client, root) == {"good", "mended"}
    assert reasons(client, root) == {}


def test_a_file_that_takes_too_long_is_set_aside(new_daemon, tmp_path):
    client = new_daemon({"CG_PARSE_TIMEOUT": "2", "CG_MAX_FILE_SIZE": "100000000"}).client()
    write_files(tmp_path, {"slow.py": "f(g(1), [h(2)])\n" * 600_000, "good.py": GOOD})
    client.init(tmp_path)
    assert reasons(client, tmp_path) == {"slow.py": "took over 2 s to parse"}
    assert names(client, tmp_path) == {"good"}


def test_deep_and_long_expressions_end(workspace, client):
    root = workspace(
        {
            "deep.py": "x = " + "[\n" * 20_000 + "]\n" * 20_000,
            "union.py": "class A:\n def m(self): ...\nT = A" + " | A" * 200 + "\ndef f(t: T):\n t.m()\n",
            "chain.py": "class B:\n def m(self): return self\n(B()" + "\n.m()" * 500 + ")\n",
            "items.py": "def g(a, i):\n a" + "[i].b" * 200 + "()\n",
        }
    )
    assert reasons(client, root) == {"deep.py": "nested too deeply to be read"}
    targets = {record["target"] for record in client.export(root) if record.get("kind") == "calls"}
    assert targets == {"union.py#A.m", "chain.py#B.m"}


def test_a_syntax_error_and_a_broken_manifest_are_listed(workspace, client):
    root = workspace({"a.py": GOOD + "def broken(:\n", "pyproject.toml": "[tool"})
    found = reasons(client, root)
    assert found["a.py"] == "syntax error at line 5"
    assert found["pyproject.toml"].startswith("not valid TOML")
    assert "good" in names(client, root)
