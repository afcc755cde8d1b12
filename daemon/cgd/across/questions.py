"""The questions that take `all`.

Invariant: a workspace that cannot be asked is named in the notes and fails no answer, unless the
question is about its own change.
"""

import functools
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import anyio
import msgspec

from cg.protocol.across import Across
from cg.protocol.errors import OperationError, UsageError
from cg.protocol.names import path_to_text
from cg.protocol.operation import Reply
from cg.protocol.questions import Callers, Impact, Search, SearchReply
from cg.protocol.reviewing import Affected, AffectedReply, Changes, ChangesReply
from cg.protocol.routing import Routes, RoutesReply
from cgd.across import labels, merging
from cgd.across.joins import Joins
from cgd.across.wiring import Group, Member, Wiring, workspace_of
from cgd.query import catalog, naming
from cgd.query.review import baseline
from cgd.query.review.affected import affected_by
from cgd.query.review.changes import changes_in
from cgd.query.review.suites import Layout
from cgd.query.search import checked, page_end
from cgd.store.read import state
from cgd.store.snapshot import Snapshot
from cgd.workspace.manager import Workspace

T = TypeVar("T")
ReplyT = TypeVar("ReplyT", bound=Reply)
RequestT = TypeVar("RequestT", bound=msgspec.Struct)
Searcher = Callable[[Workspace, Search], Awaitable[SearchReply]]

_EVERY_ITEM = 1 << 40


def _unpaged(request: RequestT, limit: int = _EVERY_ITEM) -> RequestT:
    return msgspec.structs.replace(request, offset=0, limit=limit)


class Inquiry:
    """One question, put to several workspaces. `home` is the one that it was asked in, if any."""

    def __init__(self, joins: Joins, workspaces: Sequence[Workspace], home: Workspace | None) -> None:
        self._joins = joins
        named = zip(labels.names_of([each.root for each in workspaces]), workspaces, strict=True)
        self._workspaces = dict(sorted(named, key=lambda each: each[1] is not home))
        self._home = next((name for name, each in self._workspaces.items() if each is home), "")
        self._members: dict[str, Member] = {}
        self._notes: dict[str, list[str]] = {name: [] for name in self._workspaces}
        self._wiring = Wiring([])
        self._groups: list[Group] = []
        self._link_notes: list[str] = []

    async def catch_up(self) -> None:
        """Pass every workspace's barrier, at once. The wait for a busy one is bounded."""
        found: dict[str, Member] = {}

        async def enter(name: str, workspace: Workspace) -> None:
            try:
                current, notes = await workspace.read(state.of_index, wait=False)
            except OperationError as error:
                self._notes[name].append(f"Left out: {error}")
            else:
                self._notes[name] += notes
                root, index_folder = path_to_text(str(workspace.root)), path_to_text(str(workspace.index_folder))
                found[name] = Member(name, root, index_folder, current)

        async with anyio.create_task_group() as tasks:
            for name, workspace in self._workspaces.items():
                tasks.start_soon(enter, name, workspace)
        self._members = {name: found[name] for name in self._workspaces if name in found}

    async def search(self, request: Search, by_meaning: Searcher) -> SearchReply:
        named, _, inside = (request.path or "").partition("/")

        async def ask(name: str) -> SearchReply:
            own = _unpaged(request, page_end(request))
            if name == named:
                own.path = inside or None
            return await by_meaning(self._workspaces[name], own) if own.semantic else await self._ask_own(name, own)

        replies = await self._each([named] if named in self._members else self._members, ask)
        return self._finish(merging.search(request, self._labelled(replies)))

    async def routes(self, request: Routes) -> RoutesReply:
        replies = await self._each(self._members, lambda name: self._ask_own(name, _unpaged(request)))
        return self._finish(merging.routes(request, self._labelled(replies)))

    async def about_symbol(self, request: Callers | Impact) -> Reply:
        """Ask each group that declares the symbol. If none does, every workspace offers its near names."""
        spellings, is_pinned = await self._declarers(checked(request.symbol, "symbol"))
        if spellings:
            await self._link(list(spellings))
        joined = {name: group for group in self._groups for name in group.names}
        firsts = {joined[name].key if name in joined else name: name for name in reversed(spellings or self._members)}
        asked = request if len(firsts) == 1 else _unpaged(request)

        async def ask(name: str) -> Any:
            spelling = spellings.get(name, request.symbol)
            if name in joined:
                there: Any = msgspec.structs.replace(asked, symbol=f"{name}/{spelling}" if is_pinned else spelling)
                return await self._ask_joined(joined[name], lambda snapshot: catalog.answer(snapshot, there))
            reply = await self._ask_own(name, msgspec.structs.replace(asked, symbol=spelling))
            labels.label(reply, name)
            return reply

        replies = list((await self._each([name for name in self._members if name in firsts.values()], ask)).values())
        if asked is request:
            only: Reply = replies[0]
            return self._finish(only)
        if isinstance(request, Callers):
            return self._finish(merging.callers(request, replies))
        return self._finish(merging.impact(request, replies))

    async def affected(self, request: Affected) -> AffectedReply:
        own: AffectedReply = await self._ask_own(self._home, _unpaged(request))
        changed, joined = [f"{self._home}/{path}" for path in own.changed], None
        if changed and await self._link([self._home]):
            difference = await self._difference(own.base)
            joined = await self._ask_joined(
                self._groups[0], lambda each: affected_by(each, _unpaged(request), difference, changed)
            )
            suites = await self._ask_joined(self._groups[0], lambda each: Layout(each).suites)
            users = self._users()
            own.total_tests = sum(workspace_of(path) in users for path in suites)
        labels.label(own, self._home)
        return self._finish(merging.affected(request, own, joined, self._users()))

    async def changes(self, request: Changes) -> ChangesReply:
        own: ChangesReply = await self._ask_own(self._home, _unpaged(request))
        joined = None
        if own.files and await self._link([self._home]):
            difference = await self._difference(own.base)
            joined = await self._ask_joined(
                self._groups[0], lambda each: changes_in(each, _unpaged(request), difference)
            )
        labels.label(own, self._home)
        return self._finish(merging.changes(request, own, joined, self._users()))

    async def _declarers(self, symbol: str) -> tuple[dict[str, str], bool]:
        """Return how each workspace that has a symbol spells it, and whether its path pinned it to one."""

        async def look_up(name: str, text: str) -> list[str]:
            return await self._read(name, lambda snapshot: [each.path for each in naming.lookup(snapshot, text)])

        by_depth = sorted(self._members.values(), key=lambda member: -len(member.root))
        starts = [(member.name, f"{start}/") for member in by_depth for start in (member.root, member.name)]
        for name, start in (*starts, *[(self._home, "")] * (self._home in self._members)):
            rest = symbol.removeprefix(start)
            if symbol.startswith(start) and rest and rest.startswith(tuple(await look_up(name, rest))):
                return {name: rest}, True
        found = await self._each(self._members, lambda name: look_up(name, symbol))
        return {name: symbol for name, paths in found.items() if paths}, False

    async def _link(self, wanted: list[str]) -> bool:
        """Prepare the joined indexes of some workspaces, and say whether there are any."""
        members = list(self._members.values())
        try:
            self._wiring = await self._joins.prepare(members, wanted)
        except OperationError as error:
            self._link_notes.append(f"This answer has no crossing links. {error}")
            return False
        groups = self._wiring.groups(wanted)
        self._groups = [group for group in groups if group.dependencies]
        concerned = {name for group in groups for name in group.names}
        for user, package, publishers in self._wiring.ambiguities:
            if concerned & {user, *map(workspace_of, publishers)}:
                folders = ", ".join(
                    self._members[workspace_of(e)].root + e.removeprefix(workspace_of(e)) for e in publishers
                )
                self._link_notes.append(
                    f"Ambiguous: {user} depends on {package}, which is published by each of {folders}. Its uses are"
                    " not linked. Run `cg remove` on all but one, or give the dependency a path in the manifest."
                )
        unread = [member.root for member in members if member.manifests is None and len(members) > 1]
        self._link_notes += [f"The links to and from {root} are lacking: its index cannot be read." for root in unread]
        return bool(self._groups)

    def _users(self) -> set[str]:
        return {name for group in self._groups for name in group.users_of(self._home)}

    async def _difference(self, base: str | None) -> baseline.Difference:
        """Return the home workspace's change, as the joined index spells it."""
        if base is None:
            return baseline.Difference()
        found = await anyio.to_thread.run_sync(baseline.difference, self._workspaces[self._home].root, base)
        return replace(found, earlier={f"{self._home}/{path}": content for path, content in found.earlier.items()})

    async def _each(self, names: Iterable[str], ask: Callable[[str], Awaitable[T]]) -> dict[str, T]:
        """Return the answers of those that give one. Only if none does is that an error."""
        answers = {}
        for name in list(names):
            try:
                answers[name] = await ask(name)
            except UsageError:
                raise
            except OperationError as error:
                self._notes[name].append(f"Left out {self._members.pop(name).root}: {error}")
        if not answers:
            reasons = [note for notes in self._notes.values() for note in notes]
            raise OperationError(" ".join(["No workspace can answer.", *(reasons or ["Run `cg init` in a project."])]))
        return answers

    async def _read(self, name: str, action: Callable[[Snapshot], T]) -> T:
        """Read a workspace whose barrier has been passed, so that a busy one is not waited for again."""
        found = await self._workspaces[name].peek(action)
        return (await self._workspaces[name].read(action, wait=False))[0] if found is None else found

    async def _ask_own(self, name: str, request: Any) -> Any:
        return await self._read(name, functools.partial(catalog.answer, request=request))

    async def _ask_joined(self, group: Group, action: Callable[[Snapshot], T]) -> T:
        return await self._joins.read(self._wiring, group, action)

    def _labelled(self, replies: dict[str, ReplyT]) -> list[ReplyT]:
        for name, reply in replies.items():
            labels.label(reply, name)
        return list(replies.values())

    def _finish(self, reply: ReplyT) -> ReplyT:
        roots = {name: path_to_text(str(each.root)) for name, each in self._workspaces.items()}
        named = labels.named_in(reply)
        reply.across = Across(
            workspaces={name: root for name, root in roots.items() if name in named},
            crossings=labels.mark_crossings(reply, self._groups),
            asked=len(self._members),
            left_out=[root for name, root in roots.items() if name not in self._members],
        )
        notes = [f"{name}: {note}" for name, each in self._notes.items() for note in each]
        reply.notes = list(dict.fromkeys([*notes, *self._link_notes, *reply.notes]))
        return reply
