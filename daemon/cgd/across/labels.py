"""Workspaces' names in a reply, and the marks on its crossing links.

Invariant: in a reply about all workspaces, every path and id begins with its workspace's name, as
those of a joined index do by themselves.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from cg.protocol.across import Across, Crossing
from cg.protocol.operation import Reply
from cg.protocol.questions import Call, Dependent
from cg.protocol.reviewing import AffectedTest, BrokenUse
from cgd.across.wiring import Group, workspace_of
from cgd.semantics.packages import Dependency

_PLACES = frozenset((
    "id", "file", "files", "symbol", "caller", "callee", "origin", "via", "source", "target", "handler", "middleware",
    "first_users", "changed", "narrowed", "tests", "unfollowed",
))  # fmt: skip
"""The fields whose texts are paths or ids."""


def names_of(roots: Sequence[Path]) -> list[str]:
    """Name each workspace after its folder, and where that is not enough, after those around it too."""

    def name(root: Path, length: int) -> str:
        return re.sub(r"[^\w.-]", "_", "-".join(root.parts[1:][-length:])) or "_"

    lengths = [1] * len(roots)
    while True:
        names = list(map(name, roots, lengths))
        shared = {each for each, count in Counter(map(str.casefold, names)).items() if count > 1}
        growing = [
            at for at, root in enumerate(roots) if names[at].casefold() in shared and lengths[at] < len(root.parts)
        ]
        if not growing:
            return [f"{each}~{at}" if each.casefold() in shared else each for at, each in enumerate(names, 1)]
        for at in growing:
            lengths[at] += 1


def label(reply: Reply, name: str) -> None:
    """Put its workspace's name into the reply of one workspace's own index."""
    _change_places(reply, lambda place: f"{name}/{place}")


def named_in(reply: Reply) -> set[str]:
    names = set()

    def note(place: str) -> str:
        names.add(workspace_of(place))
        return place

    _change_places(reply, note)
    return names


def _change_places(reply: Reply, change: Callable[[str], str]) -> None:
    def changed(field: str, value: Any) -> Any:
        if isinstance(value, list):
            return [changed(field, each) for each in value]
        if isinstance(value, dict):
            return {change(key): each for key, each in value.items()}
        is_place = isinstance(value, str) and value and (field != "middleware" or "#" in value)
        return change(value) if is_place else value

    for item in list(_items(reply)):
        for field in _PLACES.intersection(item.__struct_fields__):
            setattr(item, field, changed(field, getattr(item, field)))


def _items(value: object) -> Iterator[msgspec.Struct]:
    """Yield the structs in a reply, itself included."""
    if isinstance(value, msgspec.Struct):
        yield value
        value = list(msgspec.structs.astuple(value))
    for part in value if isinstance(value, list) else ():
        yield from _items(part)


def mark_crossings(reply: Reply, groups: Sequence[Group]) -> list[Crossing]:
    """Mark the items that stand for a link between two workspaces, and return the distinct marks."""
    marks: dict[Crossing, None] = {}
    for item in list(_items(reply)):
        for holder, near, far in _links(item):
            if workspace_of(near) != workspace_of(far) and (crossing := _crossing(near, far, groups)):
                holder.crossing = crossing
                marks[crossing] = None
    return list(marks)


def _links(item: msgspec.Struct) -> Iterator[tuple[Any, str, str]]:
    """Yield what is to be marked, with the ids at the two ends of its link."""
    match item:
        case Call(callee=str(callee)):
            # A call within one workspace may be dispatched to an override in another.
            is_inside = workspace_of(item.caller) == workspace_of(callee)
            yield item, item.caller, (item.symbol or callee) if is_inside else callee
        case Dependent() if item.relation != "possible":
            yield item, item.id, item.via
        case BrokenUse() if item.target:
            yield item, item.source, item.target
        case AffectedTest():
            pairs = zip(item.chain, item.chain[1:], strict=False)
            yield from ((hop, hop.symbol, further.symbol) for hop, further in pairs if hop.relation != "possible")


def _crossing(near: str, far: str, groups: Sequence[Group]) -> Crossing | None:
    for group in (each for each in groups if workspace_of(near) in each.names):
        for user, used in ((near, far), (far, near)):
            if workspace_of(used) in group.used_by(workspace_of(user)):
                return _mark(group, user, used)
    return None


def _mark(group: Group, user: str, used: str) -> Crossing:
    manifests = [manifest for member in group.members for manifest in member.manifests or ()]
    families = {each.family for each in manifests if used.rsplit("#", 1)[0].endswith(each.extensions)}

    def closeness(dependency: Dependency) -> tuple[int, bool, int]:
        return len(dependency.publisher), user.startswith(f"{dependency.user}/"), len(dependency.user)

    holding = [each for each in group.dependencies if each.family in families and used.startswith(f"{each.publisher}/")]
    best = max(holding, key=closeness, default=None)
    return Crossing(
        user=workspace_of(user),
        publisher=workspace_of(used),
        package=best.requirement.name if best else None,
        version=best.requirement.version if best and user.startswith(f"{best.user}/") else None,
    )


def heading(across: Across) -> list[str]:
    """Return the lines that stand before a reply's own text."""
    folders = ", ".join(f"{name}/ is {folder}" for name, folder in across.workspaces.items())
    lines = [f"Workspaces asked: {across.asked}." + (f" {folders}" if folders else "")]
    for each in across.crossings:
        asked = "through another package" if each.version is None else f"asks for {each.package} {each.version}".strip()
        lines.append(f"Crossing: {each.user} → {each.publisher} ({asked})")
    return lines
