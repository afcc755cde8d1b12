"""All that one operation works with, and what a model should do next.

Invariant: the next call follows from the map alone, so a model that has lost its way, or a second
one, is told the same.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from cg.protocol.map_replies import BatchKind, EventBrief, EventRecord, FilePlan, OutOfTurnError
from cgd.projectmap import chunks, graph
from cgd.projectmap.files import Files
from cgd.projectmap.parts import Parts
from cgd.projectmap.store import Batch, Map
from cgd.source import decode
from cgd.store.read.listing import is_listed
from cgd.store.snapshot import Snapshot
from cgd.workspace.listing.choice import Patterns
from cgd.workspace.settings.schema import Settings

GET_BATCH: dict[BatchKind, str] = {"normal": "map_get_batch()", "recovery": "map_recover_get_batch()"}
_COMPLETE_BATCH: dict[BatchKind, str] = {"normal": "map_complete_batch", "recovery": "map_recover_complete_batch"}
_LONGEST_BRIEF = 200
_MOST_NAMED = 5
_CLOSE_READING = 3
"""How many times as many chunks a file gets if the model is unsure of it."""


def call(tool: str, **arguments: object) -> str:
    """Spell a call. `...` is a value for the model to supply."""
    values = {name: "..." if each is ... else json.dumps(each, ensure_ascii=False) for name, each in arguments.items()}
    return f"{tool}({', '.join(f'{name}={value}' for name, value in values.items())})"


def completion(kind: BatchKind, batch: Batch) -> str:
    return call(_COMPLETE_BATCH[kind], batch_id=batch.id)


def planning(path: str) -> str:
    return call("map_plan_file", file_path=path, themes=..., confidence=...)


def creation(kind: BatchKind, path: str, theme: object) -> str:
    flag = {"recovery": True} if kind == "recovery" else {}
    return call("map_create_event", file_path=path, theme=theme, description=..., **flag)


def briefs(events: Iterable[EventRecord]) -> list[EventBrief]:
    return [
        EventBrief(
            id=event.id,
            file_path=event.file_path,
            theme=event.theme,
            description=event.description[:_LONGEST_BRIEF] + "…" * (len(event.description) > _LONGEST_BRIEF),
        )
        for event in events
    ]


def some(names: Sequence[str]) -> str:
    rest = f"; and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return "; ".join(names[:_MOST_NAMED]) + rest


def gist(text: str) -> str:
    """Return what stays the same when a model repeats itself."""
    return " ".join(text.casefold().split())


class Scan:
    def __init__(self, stored: Map, settings: Settings, snapshot: Snapshot) -> None:
        self.map = stored
        self.events = stored.events
        self.settings = settings
        self.snapshot = snapshot
        allowed = Patterns(settings.map_allow_ignored)
        self.files = Files(
            stored.folder, lambda path: is_listed(snapshot, path) or bool(allowed.matching(path, is_folder=False))
        )
        self.notes: list[str] = []
        self._skipped: dict[str, None] = {}

    @cached_property
    def parts(self) -> Parts:
        return Parts(self.map.folder, self.files)

    def require_map(self) -> None:
        if not self.map.exists:
            raise OutOfTurnError("There is no map yet", GET_BATCH["normal"])

    def readable(self, paths: Iterable[str]) -> Iterator[str]:
        for path in paths:
            if problem := self.files.problem(path):
                self._skipped[problem] = None
            else:
                yield path

    def unread(self, paths: Iterable[str]) -> Iterator[str]:
        return self.readable(path for path in paths if path not in self.map.state.done)

    def note_skipped(self) -> None:
        if skipped := [*self.parts.refused, *self._skipped]:
            self.notes.append(f"Left out of the map: {some(skipped)}.")

    def current_part(self) -> str | None:
        if batch := self.map.state.active.get("normal"):
            return batch.part
        return next((part.id for part in self.parts if any(self.unread(part.files))), None)

    def batch_of(self, path: str) -> tuple[BatchKind, Batch] | None:
        return next(((kind, batch) for kind, batch in self.map.state.active.items() if path in batch.files), None)

    def path(self, name: str) -> str:
        """Spell a path that a model gave, which is most likely one of its batch."""
        return self.files.spelt(name, [path for batch in self.map.state.active.values() for path in batch.files])

    def outside_batch(self, path: str, *, recovery: bool = False) -> OutOfTurnError:
        is_recovering = recovery or list(self.map.state.active) == ["recovery"]
        return OutOfTurnError(f"{path} is in no active batch", GET_BATCH["recovery" if is_recovering else "normal"])

    def events_on(self, path: str, file_hash: str) -> list[EventRecord]:
        """Return the events about one version of a file."""
        return [event for event in self.events.of_file(path) if event.file_hash == file_hash]

    def most_events(self, plan: FilePlan) -> int:
        return self.settings.map_events_per_chunked_file if plan.chunked else self.settings.map_events_per_file

    def is_unsure(self, plan: FilePlan | None) -> bool:
        return plan is not None and plan.confidence < self.settings.map_low_confidence

    def chunks(self, path: str, content: bytes, plan: FilePlan | None) -> list[chunks.Chunk]:
        spans = [(each.start_line, each.end_line) for each in graph.symbols_of(self.snapshot, path, content)]
        longest = self.settings.map_chunk_size // (_CLOSE_READING if self.is_unsure(plan) else 1)
        return chunks.cut(decode(content), spans, longest)

    def next_call(self) -> str:
        state = self.map.state
        for kind, batch in state.active.items():
            return self.next_in(kind, batch)
        return GET_BATCH["recovery" if state.recovery_queue else "normal"]

    def next_in(self, kind: BatchKind, batch: Batch) -> str:
        for path, file_hash in batch.files.items():
            made, plan = len(self.events_on(path, file_hash)), self.map.state.plans.get(path)
            has_more = path in batch.next_chunks and (plan is None or made < self.most_events(plan))
            if (has_more or not made) and not self.files.problem(path):
                return call("map_read", file_path=path, chunk=batch.next_chunks.get(path, 1))
        return completion(kind, batch)

    def next_on(self, kind: BatchKind, batch: Batch, path: str) -> str:
        """Go on with a planned file: its next chunk, or else its first theme that has no event."""
        plan, made = self.map.state.plans[path], self.events_on(path, batch.files[path])
        if len(made) >= self.most_events(plan):
            return self.next_in(kind, batch)
        if path in batch.next_chunks:
            return call("map_read", file_path=path, chunk=batch.next_chunks[path])
        covered = {gist(event.theme) for event in made}
        theme = next((theme for theme in plan.themes if gist(theme) not in covered), None)
        # A model that words its themes anew must not be asked for the same one for ever.
        if theme is None or len(made) >= len(plan.themes):
            return self.next_in(kind, batch)
        return creation(kind, path, theme)

    def next_after_chunk(self, kind: BatchKind, batch: Batch, path: str, share_read: float) -> str:
        """Spread a long file's events over its chunks, so that some are left for its end."""
        plan = self.map.state.plans.get(path)
        if plan is None:
            return planning(path)
        if plan.chunked and len(self.events_on(path, batch.files[path])) < int(share_read * self.most_events(plan)):
            return creation(kind, path, ...)
        return self.next_on(kind, batch, path)
