"""The joined indexes of one daemon.

Invariant: a joined index is brought up to date only when it is asked for, by a process of its own,
and only if the state of one of its workspaces has changed. So it costs nothing between questions.
"""

import contextlib
import os
import shutil
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TypeVar

import anyio
import msgspec

from cg.protocol.names import path_to_text
from cgd import children
from cgd.across.wiring import Group, Manifest, Member, Wiring
from cgd.confined import ROOTS
from cgd.store.database import current_index
from cgd.store.snapshot import Snapshot
from cgd.workspace.readers import NoIndexError, Readers

T = TypeVar("T")

_MOST_KEPT = 8
_WORK = "Linking across workspaces"


class Job(msgspec.Struct):
    folder: str
    members: list[Member]
    wanted: list[str]


class Outcome(msgspec.Struct):
    manifests: dict[str, list[Manifest]] = {}
    """By name. A workspace whose index cannot be read is absent."""


class Joins:
    def __init__(self, folder: Path, registered: Callable[[], Collection[Path]]) -> None:
        self._folder, self._registered = folder, registered
        self._lock = anyio.Lock()
        self._manifests: dict[str, tuple[str, list[Manifest]]] = {}
        """By root, with the state that they were read in."""
        self._states: dict[str, list[str]] = {}
        """By a group's key, the states that its index was made from."""

    async def prepare(self, members: list[Member], wanted: list[str]) -> Wiring:
        """Give the members their manifests, and make the indexes of the groups of those that are `wanted`."""
        if len(members) < 2:
            return Wiring(members)
        async with self._lock:
            for member in members:
                state, manifests = self._manifests.get(member.root, (None, None))
                member.manifests = manifests if state == member.state else None
            if all(member.manifests is not None for member in members):
                wiring = Wiring(members)
                if all(self._is_current(group) for group in wiring.groups(wanted) if group.dependencies):
                    return wiring
            return await self._join(members, wanted)

    async def read(self, wiring: Wiring, group: Group, action: Callable[[Snapshot], T]) -> T:
        """Run an action on a group's index, which was prepared. One that is damaged is made again."""
        with contextlib.suppress(NoIndexError):
            return await self._read(group, action)
        async with self._lock:
            await anyio.to_thread.run_sync(shutil.rmtree, self._folder / group.key, True)
            await self._join(wiring.members, group.names)
        try:
            return await self._read(group, action)
        except NoIndexError as error:
            raise children.failure(_WORK) from error

    async def prune(self, spared: Collection[str] = ()) -> None:
        """Delete the indexes that hold a workspace which is no longer registered, and all but the latest few."""
        roots = set(self._registered())
        self._manifests = {
            key: self._manifests[key] for root in roots if (key := path_to_text(str(root))) in self._manifests
        }
        for key in await anyio.to_thread.run_sync(_prune, self._folder, roots, spared):
            self._states.pop(key, None)

    def _is_current(self, group: Group) -> bool:
        return self._states.get(group.key) == group.states and current_index(self._folder / group.key) is not None

    async def _read(self, group: Group, action: Callable[[Snapshot], T]) -> T:
        folder = self._folder / group.key
        with contextlib.suppress(OSError):
            os.utime(folder)
        readers = Readers(folder / ROOTS, folder, on_use=lambda: None)
        try:
            return await readers.read(action)
        finally:
            readers.reopen()

    async def _join(self, members: list[Member], wanted: list[str]) -> Wiring:
        job = Job(path_to_text(str(self._folder)), members, wanted)
        outcome = await children.ask("cgd.across.joiner", job, Outcome, work=_WORK)
        for member in members:
            member.manifests = outcome.manifests.get(member.name)
            if member.manifests is not None:
                self._manifests[member.root] = member.state, member.manifests
        wiring = Wiring(members)
        joined = {group.key: group.states for group in wiring.groups(wanted) if group.dependencies}
        self._states |= joined
        await self.prune(joined)
        return wiring


def _prune(folder: Path, roots: set[Path], spared: Collection[str]) -> list[str]:
    kept: list[tuple[float, Path]] = []
    doomed = []
    for index in folder.glob("*"):
        with contextlib.suppress(OSError):
            if roots.issuperset(link.readlink() for link in (index / ROOTS).glob("*")):
                kept.append((index.stat().st_mtime, index))
            else:
                doomed.append(index)
    doomed += [index for _, index in sorted(kept)[:-_MOST_KEPT] if index.name not in spared]
    for index in doomed:
        shutil.rmtree(index, ignore_errors=True)
    return [index.name for index in doomed]
