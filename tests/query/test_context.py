"""`context`: which files it names, why, and what it admits not to know."""

import subprocess

import pytest

from cg.client import UsageError
from cg.protocol.exploring import Context

PYTHON_TRACE = """\
Traceback (most recent call last):
  File "/srv/app/shop/views.py", line 15, in page
    return show("a", DateField())
  File "/srv/app/shop/text.py", line {line}, in slugify
    return value.lower()
  File "/usr/lib/site-packages/other/shop/cart.py", line 3, in total
AttributeError: 'int' object has no attribute 'lower'
"""


def paths(entries):
    return [entry.file for entry in entries]


def test_files_come_with_reasons_and_ranges_then_callers_and_tests(shop):
    reply = shop.context("`slugify` should keep hyphens", max_files=1)
    [first] = reply.files
    assert (first.file, first.reason) == ("shop/text.py", "defines slugify")
    assert (first.ranges[0].symbol, first.ranges[0].start_line, first.ranges[0].end_line) == (
        "shop/text.py#slugify",
        1,
        3,
    )
    assert [(entry.file, entry.reason) for entry in reply.check] == [
        ("shop/views.py", "caller: calls slugify"),
        ("tests/test_text.py", "test: calls slugify"),
    ]
    assert not set(paths(reply.skip)) & set(paths(reply.files + reply.check))
    assert reply.excerpts == []


def test_deep_follows_the_graph_further_and_adds_source(project):
    client = project(
        {
            "a.py": "def parse_invoice():\n    return 1\n",
            "b.py": "from a import parse_invoice\ndef load():\n    parse_invoice()\n",
            "c.py": "from b import load\ndef main():\n    load()\n",
        }
    )
    lite, deep = (client.context("parse_invoice", max_files=1, mode=mode) for mode in ("lite", "deep"))
    assert (paths(lite.check), paths(deep.check)) == (["b.py"], ["b.py", "c.py"])
    assert [line.text for line in deep.excerpts[0].lines] == ["def parse_invoice():", "    return 1"]


def test_implementations_are_to_be_checked(project):
    client = project(
        {
            "base.py": "class Store:\n    def flush(self):\n        pass\n",
            "disk.py": "from base import Store\nclass Disk(Store):\n    def flush(self):\n        pass\n",
        }
    )
    [entry] = client.context("Store.flush", max_files=1).check
    assert (entry.file, entry.reason) == ("disk.py", "implementation: overrides Store.flush")


def test_a_trace_leads_to_its_frames_innermost_first_and_not_to_a_dependency_s_namesake(shop):
    reply = shop.context(PYTHON_TRACE.format(line=3))
    assert [(entry.file, entry.reason, entry.ranges[0].symbol) for entry in reply.files[:2]] == [
        ("shop/text.py", "innermost frame, at line 3", "shop/text.py#slugify"),
        ("shop/views.py", "in the trace, at line 15", "shop/views.py#page"),
    ]
    assert "shop/cart.py" not in paths(reply.files)


@pytest.mark.parametrize(
    "frame",
    [
        "    at total (/app/shop/cart.py:8:5)",
        "\tat shop.Order.total(cart.py:8)",
        "\t/home/me/shop/cart.py:8 +0x1d",
        r"   at Order.total() in C:\app\shop\cart.py:line 8",
    ],
)
def test_other_traces_start_with_the_innermost_frame(shop, frame):
    reply = shop.context(f"boom\n{frame}\n    at page (shop/views.py:15:1)")
    assert [entry.ranges[0].symbol for entry in reply.files] == ["shop/cart.py#Order.total", "shop/views.py#page"]


def test_a_trace_from_an_older_version_is_followed_by_name_and_says_so(shop):
    reply = shop.context(PYTHON_TRACE.format(line=11))
    assert reply.files[0].ranges[0].symbol == "shop/text.py#slugify"
    assert any("line numbers do not fit" in unknown for unknown in reply.unknowns)


def test_unknown_names_and_possible_callers_are_to_be_verified(shop):
    unknowns = shop.context("Field.prepare must call trim_edges").unknowns
    assert any("trim_edges" in unknown for unknown in unknowns)
    assert any("Field.prepare has 1 possible caller" in unknown for unknown in unknowns)


def test_nothing_relevant_and_bad_input(shop):
    assert shop.text(Context("sourdough")).startswith("Nothing relevant found.")
    for arguments in ({"task": ""}, {"task": "x", "max_files": 0}, {"task": "x", "mode": "wide"}):
        with pytest.raises(UsageError):
            shop.context(**arguments)


def test_history_decides_between_equals_and_is_not_needed(daemon, workspace):
    root = workspace(dict.fromkeys(("a.py", "b.py"), "def send_invoice():\n    pass\n"))
    client = daemon.client(root)

    def git(*arguments):
        identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=root, env=daemon.env, check=True, capture_output=True)

    assert paths(client.context("send an invoice").files) == ["a.py", "b.py"]
    git("init")
    assert paths(client.context("send an invoice").files) == ["a.py", "b.py"]
    git("add", "b.py")
    git("commit", "-m", "Add b")
    assert paths(client.context("send an invoice").files) == ["b.py", "a.py"]


def test_a_trace_s_banner_does_not_lead_to_a_doc_that_quotes_one(project):
    banner = "Traceback (most recent call last):"
    client = project({"docs.py": f'def half(n):\n    """{banner}"""\n', "jobs.py": "def run():\n    pass\n"})
    assert paths(client.context(f'{banner}\n  File "jobs.py", line 2, in run').files) == ["jobs.py"]
    assert paths(client.context(banner).files) == ["docs.py"]
