"""Semantic search with vectors from an endpoint that works, lags, is down or answers wrongly."""

import os
import socket
import sqlite3
import subprocess
import threading
from contextlib import closing

import pytest

from cg.protocol.questions import Search
from support.daemon import wait_until, write_files


def when_embedded(client, query, **filters):
    """Return the results of the first answer that lacks nothing."""
    [reply] = wait_until(lambda: [each for each in [client.search(query, semantic=True, **filters)] if not each.notes])
    return reply.results


def when_noted(client, query, note):
    ask = lambda: [each for each in [client.search(query, semantic=True)] if note in " ".join(each.notes)]  # noqa: E731
    return wait_until(ask)[0]


def code_sent(endpoint):
    return [text.partition("\n")[0] for text in endpoint.texts if "\n" in text]


def stored_vectors(daemon):
    [file] = daemon.home.glob("indexes/*/vectors-*.db")
    return file


def test_code_is_embedded_unasked_and_found_by_meaning(project, endpoint):
    project.init()
    wait_until(lambda: sorted(code_sent(endpoint)) == ["kennel", "outlook", "total"])
    best, *rest = when_embedded(project, "money")
    assert (best.name, best.match) == ("total", "meaning")
    assert best.score == pytest.approx(3.01 / (9.01 * 1.01) ** 0.5, abs=0.01)
    assert all(other.score < 0.05 for other in rest)
    assert when_embedded(project, "weather")[0].name == "outlook"
    assert set(endpoint.requests) == {("/v1/embeddings", "topics", "Bearer sesame")}
    assert project.text(Search("animal", semantic=True, limit=1)).startswith("shop/bills.py#Kennel:5-6 class Kennel (")


def test_vectors_are_made_at_the_lowest_priority_and_searched_in_another_process(project, embedding_daemon):
    project.init()
    when_embedded(project, "money")
    table = subprocess.check_output(["ps", "-A", "-ww", "-o", "ppid=", "-o", "nice=", "-o", "args="], text=True)
    workers = [line.split() for line in table.splitlines() if "cgd.embeddings.worker" in line]
    priorities = [int(nice) for parent, nice, *_ in workers if int(parent) == embedding_daemon.pid]
    assert sorted(priorities) == [os.nice(0), 19]


def test_filters_and_pages(project):
    project.init()
    everything = when_embedded(project, "money")
    assert [each.name for each in when_embedded(project, "money", path="sky")] == ["outlook"]
    assert [each.name for each in when_embedded(project, "money", kind="class")] == ["Kennel"]
    assert project.search("money", semantic=True, language="go").results == []
    second = project.search("money", semantic=True, limit=1, offset=1)
    assert (second.results, second.page.next_offset) == (everything[1:2], 2)


def test_only_new_text_is_embedded_after_an_edit_a_move_or_a_rebuild(project, endpoint, root):
    project.init()
    when_embedded(project, "money")
    endpoint.reset()
    (root / "sky/forecast.py").rename(root / "sky/later.py")
    bills = root / "shop/bills.py"
    bills.write_text("def drizzle():\n    return 'dog'\n\n\n" + bills.read_text())
    assert when_embedded(project, "weather")[0].id == "sky/later.py#outlook"
    project.index()
    assert when_embedded(project, "money")[0].start_line == 5
    assert code_sent(endpoint) == ["drizzle"]


def test_a_file_that_waits_for_its_vectors_is_searched_by_its_words_and_holds_nothing_up(project, endpoint, root):
    project.init()
    when_embedded(project, "money")
    released = threading.Event()
    endpoint.answer = lambda texts: ("\n" not in texts[0] or released.wait()) and endpoint.rightly(texts)
    try:
        write_files(root, {"sky/forecast.py": "def outlook():\n    pass\n\n\ndef money():\n    pass\n"})
        wait_until(lambda: "money" in code_sent(endpoint))
        reply = project.search("money", semantic=True)
        assert reply.notes[0].startswith("1 of 2 files are not embedded yet")
        assert [(each.name, each.match) for each in reply.results[:2]] == [("money", "text"), ("total", "meaning")]
        assert "outlook" not in [each.name for each in project.search("weather", semantic=True).results]
        assert project.search("money").notes == []
    finally:
        released.set()
    assert {each.match for each in when_embedded(project, "money")} == {"meaning"}


def test_vectors_add_to_the_words_in_explore_and_context_while_they_can_be_had(project, endpoint):
    project.init()
    when_embedded(project, "money")
    question = "kennel weather"  # Only the first word is in the code.
    [task] = wait_until(lambda: [each for each in [project.context(question)] if not each.notes])
    assert {each.file: each.reason for each in task.files} == {
        "shop/bills.py": "has kennel",
        "sky/forecast.py": "near in meaning",
    }
    assert "outlook" in [each.symbol.name for each in project.explore("kennel dog weather weather").excerpts]
    assert project.context("sunny weather").files == []

    released = threading.Event()
    try:
        for answer in (lambda texts: (500, b""), lambda texts: released.wait() and endpoint.rightly(texts)):
            endpoint.answer = answer
            task = project.context(question)
            assert [each.file for each in task.files] == ["shop/bills.py"]
            assert task.notes == ["Ranked without vectors, which are not ready."]
    finally:
        released.set()
    assert project.explore("outlook").notes == []


def vectors(*embedding):
    return lambda texts: (200, {"data": [{"embedding": embedding} for _ in texts]})


WRONG_ANSWERS = {
    "status 500 (oops …)": lambda texts: (500, b"oops sesame"),
    "status 302": lambda texts: (302, b""),
    "status 400": lambda texts: (400, b""),
    "JSON is malformed": lambda texts: (200, b"<html>"),
    "missing required field `data`": lambda texts: (200, {"error": "no model"}),
    "not one vector for each text": lambda texts: (200, {"data": []}),
    "Expected `float`": vectors("a"),
    "empty, zero or not finite": vectors(0, 0, 0, 0),
    "2 dimensions": vectors(1, 2),
}


def test_a_wrong_answer_is_named_and_leaves_the_text_ranking(project, endpoint):
    project.init()
    when_embedded(project, "money")
    for fault, endpoint.answer in WRONG_ANSWERS.items():
        reply = project.search("invoice", semantic=True)
        assert fault in reply.notes[0] and "text ranking" in reply.notes[0]
        assert (reply.results[0].name, reply.results[0].match) == ("total", "text")
    assert {path for path, _, _ in endpoint.requests} == {"/v1/embeddings"}


def test_embedding_goes_on_once_the_endpoint_is_mended(project, endpoint):
    endpoint.answer = lambda texts: (503, b"loading")
    project.init()
    reply = when_noted(project, "invoice", "status 503")
    assert reply.notes[0].startswith("2 of 2 files are not embedded yet") and reply.results[0].name == "total"
    endpoint.reset()
    assert when_embedded(project, "money")[0].name == "total"


def test_a_text_that_is_too_long_for_the_endpoint_does_not_block_the_rest(project, endpoint, root):
    write_files(root, {"long.py": "def long():\n" + "    dog()\n" * 100})
    endpoint.answer = lambda texts: (413, b"") if max(map(len, texts)) > 300 else endpoint.rightly(texts)
    project.init()
    assert {each.name for each in when_embedded(project, "animal", limit=2)} == {"long", "Kennel"}


def test_spare_vectors_are_pruned_and_damaged_ones_made_again(project, embedding_daemon, root):
    def count():
        with closing(sqlite3.connect(stored_vectors(embedding_daemon))) as stored:
            return stored.execute("SELECT count(*) FROM vectors").fetchone()[0]

    write_files(root, {"many.py": "".join(f"def f{number}(): ...\n" for number in range(300))})
    project.init()
    when_embedded(project, "money")
    assert count() == 303
    (root / "many.py").unlink()
    wait_until(lambda: count() == 203)
    stored_vectors(embedding_daemon).write_bytes(b"not a database" * 1000)
    assert when_embedded(project, "money")[0].name == "total"


def test_a_slow_endpoint_is_given_up_on_and_vectors_outlast_a_restart(new_daemon, endpoint_settings, endpoint, root):
    daemon = new_daemon(endpoint_settings | {"CG_EMBEDDINGS_TIMEOUT": "1"})
    client = daemon.client(root)
    client.init()
    when_embedded(client, "money")
    endpoint.reset()
    released = threading.Event()
    endpoint.answer = lambda texts: released.wait() and endpoint.rightly(texts)
    try:
        assert when_noted(client, "invoice", "no answer in 1 s").results[0].name == "total"
    finally:
        released.set()
    assert when_embedded(client, "weather")[0].name == "outlook"
    daemon.cgd("restart")
    assert when_embedded(client, "animal")[0].name == "Kennel"
    assert code_sent(endpoint) == []


def test_an_endpoint_that_is_down_is_named(new_daemon, endpoint_settings, root):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        client = new_daemon(endpoint_settings | {"CG_EMBEDDINGS_URL": url}).client(root)
        client.init()
        assert when_noted(client, "invoice", f"{url}/embeddings cannot be reached").results[0].name == "total"


def test_nothing_is_sent_without_a_provider(new_daemon, endpoint_settings, endpoint, root):
    client = new_daemon(endpoint_settings | {"CG_EMBEDDINGS_PROVIDER": ""}).client(root)
    client.init()
    assert "Semantic search is off" in client.search("invoice", semantic=True).notes[0]
    assert endpoint.requests == []
