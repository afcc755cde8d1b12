"""The benchmark of the project map: whether a call's cost grows with the number of events.

Invariant: both maps are served by one daemon and asked in turns, so that noise falls on both alike.
Words follow Zipf's law, as those of real descriptions do, so the common ones are in most events.
"""

import itertools
import json
import random
import statistics
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import processes
from editor import Editor
from figures import Figure, seconds
from tools import Cg, Tool, started

_FEW, _MANY = 500, 50_000
_EVENTS_A_FILE = 10
_ROUNDS = 100
_MOST_RATIO = 3
_SYLLABLES = [first + second for first in "bdklmnprt" for second in "aeio"]
_WORDS = ["".join(each) for each in itertools.product(_SYLLABLES, repeat=3)][:20_000]
_ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))


def map_events() -> Iterator[Figure]:
    """Creating and finding an event in a map of 50,000, beside one of 500."""
    chance = random.Random(1)
    times: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    with started(Cg.program) as tool:
        editors = {count: _editor(tool, _project(tool, count, chance)) for count in (_FEW, _MANY)}
        before = processes.megabytes(processes.descendants())
        first = {count: seconds(_plan_and_search, editor) for count, editor in editors.items()}
        grown = processes.megabytes(processes.descendants()) - before
        for _, (count, editor) in itertools.product(range(_ROUNDS), editors.items()):
            words = _sentence(chance)
            event = {"file_path": "new.py", "theme": "purpose", "description": words}
            calls = {
                "Create an event": partial(editor.call, "map_create_event", '"created":true', **event),
                "Find events by words": partial(
                    editor.call, "map_find_related_events", "evt_", query=" ".join(words.split()[:4]), limit="5"
                ),
                "Find events by path": partial(editor.call, "map_find_by_path", "evt_", file_path="old/7.py"),
            }
            for what, call in calls.items():
                times[what][count].append(seconds(call) * 1000)
        for editor in editors.values():
            editor.close()
    for what, by_count in times.items():
        many, few = statistics.median(by_count[_MANY]), statistics.median(by_count[_FEW])
        yield Figure(f"{what} among {_MANY:,}", many, "ms", f"among {_FEW}", few, _MOST_RATIO)
    yield Figure(f"First use of {_MANY:,} events", first[_MANY], "s", f"of {_FEW}", first[_FEW])
    yield Figure("Memory for both maps", grown, "MB")


def _sentence(chance: random.Random) -> str:
    return " ".join(chance.choices(_WORDS, cum_weights=_ZIPF, k=25))


def _project(tool: Tool, count: int, chance: random.Random) -> Path:
    root = tool.scratch / f"project-{count}"
    (root / ".project-map/map").mkdir(parents=True)
    (root / "new.py").write_text("def new(): ...\n")
    (root / ".cg.toml").write_text(f"[map]\nevents_per_file = {_ROUNDS}\nsoft_event_limit = {2 * _MANY}\n")
    with open(root / ".project-map/map/events.jsonl", "w") as events:
        for number in range(count):
            event = {"id": f"evt_{number:016x}", "date": "2026-01-01T00:00:00Z", "theme": chance.choice(_WORDS)}
            event |= {"file_path": f"old/{number // _EVENTS_A_FILE}.py", "description": _sentence(chance)}
            print(json.dumps(event), file=events)
    tool.index(root)
    return root


def _editor(tool: Tool, root: Path) -> Editor:
    editor = Editor(tool, root, "--tools", "map")
    editor.call("map_version")
    return editor


def _plan_and_search(editor: Editor) -> None:
    editor.call("map_get_batch", "new.py")
    editor.call("map_plan_file", file_path="new.py", themes="purpose")
    editor.call("map_find_related_events", "evt_", query=_WORDS[0])
