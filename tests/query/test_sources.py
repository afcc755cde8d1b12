"""A file can change between the snapshot and the quoting. The daemon catches up first, so this reads its index."""

from contextlib import closing

from cg.protocol.questions import Callers
from cgd.query.catalog import answer
from cgd.store.database import connect
from cgd.store.snapshot import reading


def test_a_file_that_is_not_what_was_indexed_is_not_quoted(new_daemon, tmp_path):
    daemon, root = new_daemon(), tmp_path.resolve()
    (root / "a.py").write_text("def f(): pass\nf()\n")
    (root / "b.py").write_text("from a import f\nf()\n")
    daemon.client(root).init()
    [index] = daemon.home.rglob("index-*.db")
    with closing(connect(index)) as connection, reading(root, connection) as snapshot:
        (root / "b.py").write_text("from a import f\nsomething_else()\nf()\n")
        reply = answer(snapshot, Callers("f"))
    assert [(call.file, call.line, call.text) for call in reply.calls] == [("a.py", 2, "f()"), ("b.py", 2, None)]
    assert reply.notes == ["Changed since indexing, so not quoted: b.py. Ask again."]
