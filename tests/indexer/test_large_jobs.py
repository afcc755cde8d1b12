"""A large job is shared among workers at low priority, and neither shows in the graph."""

import os
from contextlib import suppress
from pathlib import Path

import pytest

from support.daemon import wait_until, write_files

COUNT = 240


def chain(number):
    """Each file's result comes from a file far ahead, which another worker has, or which is freed and read again."""
    methods = "".join(f"    def m{each}(self): return self.m{each + 1}()\n" for each in range(30))
    return (
        f"import f{(number + 101) % COUNT:03} as far\n"
        f"class C:\n{methods}    def m30(self): ...\n"
        "def own(): return C()\ndef borrowed(): return far.own()\nfar.borrowed().m0()\n"
    )


FILES = {f"f{number:03}.py": chain(number) for number in range(COUNT)}


def niceness_under(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found += [os.getpriority(os.PRIO_PROCESS, child), *niceness_under(child)]
    return found


@pytest.mark.parametrize("workers", ["1", "3"])
def test_every_file_is_linked_whatever_the_number_of_workers(new_daemon, tmp_path, workers):
    client = new_daemon({"CG_WORKERS": workers}).client()
    assert client.init(write_files(tmp_path, FILES)).parsed == COUNT
    calls = {(each["source"], each["target"]) for each in client.export(tmp_path) if each.get("kind") == "calls"}
    assert {call for call in calls if call[1].endswith("#C.m0")} == {
        (f"f{number:03}.py", f"f{(number + 202) % COUNT:03}.py#C.m0") for number in range(COUNT)
    }


@pytest.mark.skipif(not Path("/proc/self/task").exists() or os.nice(0) >= 10, reason="needs /proc, and room to fall")
def test_a_first_index_gives_way_and_the_next_edit_does_not(new_daemon, tmp_path):
    daemon = new_daemon()
    with daemon.popen("cg", "init", write_files(tmp_path, FILES)) as indexing:
        assert wait_until(lambda: 10 in niceness_under(daemon.pid) or indexing.poll() is not None)
        assert indexing.poll() is None, "no worker was seen at low priority"
        indexing.communicate()
    write_files(tmp_path, {"f000.py": "def edited(): ...\n"})
    daemon.client().sync(project=tmp_path)
    assert set(niceness_under(daemon.pid)) == {os.nice(0)}
