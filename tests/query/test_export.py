"""The export, and the figures of `status`."""

from collections import Counter

from cg.protocol.questions import Callers, Impact, Search


def test_records_have_the_documented_fields(shop):
    records = list(shop.export())
    [total] = [record for record in records if record.get("id") == "shop/cart.py#Cart.total"]
    expected = {
        "file": "shop/cart.py",
        "name": "total",
        "container": "Cart",
        "kind": "method",
        "start_line": 2,
        "end_line": 3,
    }
    assert total.items() >= expected.items()
    call = {"source": "shop/cart.py#checkout", "target": "shop/cart.py#Cart.total", "line": 12}
    assert {"type": "edge", "kind": "calls", **call} in records
    assert {"type": "open_call", "source": "shop/views.py#show", "name": "prepare", "line": 10} in records


def test_the_order_of_edits_shows_in_no_answer(daemon, workspace):
    files = dict.fromkeys(("a.py", "m.py"), "from z import f\ndef f_one(): f()\ndef f_two(): f()\n")
    files["z.py"] = "def f(): pass\n"
    root = workspace({"z.py": files["z.py"], "m.py": "def f_two(): pass\ndef f_gone(): pass\n"})
    for name, content in files.items():
        (root / name).write_text(content)
    edited, new = daemon.client(root), daemon.client(workspace(files))
    assert list(edited.export()) == list(new.export())
    for question in (Search("f"), Callers("f"), Impact("f"), Callers("f_two")):
        assert edited.ask(question) == new.ask(question)


def test_status_counts_what_the_export_holds(daemon, workspace):
    root = workspace({"a.py": "def f(x):\n    f(len(x))\n    x.g()\n", "broken.py": "def (:\n", "blob.py": b"\0\1\2"})
    client = daemon.client(root)
    records = Counter(record["type"] for record in client.export())
    [status] = client.status(root).workspaces
    totals, details = status.totals, status.details
    assert (totals.files, totals.files + totals.symbols, totals.edges) == (2, records["symbol"], records["edge"])
    assert (details.files_by_language, details.symbols_by_kind) == ({"python": 2}, {"function": 1})
    assert (details.linked_calls, details.open_calls, details.external_calls, details.linked_share) == (1, 1, 1, 0.5)
    assert [[each.file for each in listed] for listed in (details.left_out, details.problems)] == [
        ["blob.py"],
        ["broken.py"],
    ]
