"""Many workspaces: those that nobody uses sleep, and those that someone waits for go first."""

import anyio

from cgd.workspace.resting import KEPT_AWAKE
from cgd.workspace.turns import Turns
from support.daemon import wait_until


def test_idle_workspaces_sleep_and_wake_fresh(new_daemon, new_project):
    daemon = new_daemon()
    watched, oldest, *others = [new_project(daemon, {"a.py": "def one(): ...\n"}) for _ in range(KEPT_AWAKE + 2)]
    watched.client.init()
    batches = watched.client.watch()
    next(batches)
    for project in (oldest, *others):
        project.client.init()

    def idle():
        return {each.root: each.totals.symbols for each in daemon.client().status().workspaces if each.state == "idle"}

    def awake():
        return daemon.client().stats().caches["awake_workspaces"]

    wait_until(lambda: awake() == KEPT_AWAKE + 1)
    oldest.write({"a.py": "def two(): ...\n", "new/b.py": "def three(): ...\n"})
    watched.write({"b.py": ""})
    assert next(batches)["files"] == ["b.py"]
    assert daemon.cg("config", "set", "debounce_ms", "20").returncode == 0
    assert idle() == {str(oldest.root): 1}
    assert awake() == KEPT_AWAKE + 1
    assert oldest.functions() == {"a.py#two", "new/b.py#three"}
    assert idle() == {}

    assert daemon.cgd("restart").returncode == 0
    assert len(idle()) == 2
    assert all(project.functions() == {"a.py#one"} for project in (watched, *others))


def test_awaited_work_goes_first():
    turns, awaited, begun, ends = Turns(), {"asked"}, [], {}

    async def work(name):
        async with turns.taken(lambda: name in awaited, lambda: None):
            begun.append(name)
            await ends[name].wait()

    async def scenario():
        async with anyio.create_task_group() as tasks:
            for name in ("first", "second", "asked", "asked later"):
                ends[name] = anyio.Event()
                tasks.start_soon(work, name)
                await anyio.wait_all_tasks_blocked()
            assert begun == ["first", "asked"]
            awaited.add("asked later")
            for name in ("first", "asked", "asked later", "second"):
                ends[name].set()
                await anyio.wait_all_tasks_blocked()

    anyio.run(scenario)
    assert begun == ["first", "asked", "asked later", "second"]
