"""What a flow reaches, as a tree that is short enough to read.

Invariant: a stop is spelt out once, where it is nearest to the entry. What is left out is named in
`folded` or marked by `ends`, and calls that lead to no effect are the first to go.
"""

from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from cg.protocol.flows import FlowStep
from cg.protocol.paths import Condition
from cgd.query.flows.entries import Start
from cgd.query.flows.reach import Hop, Reach, Stop
from cgd.query.roles import Roles, as_effect
from cgd.query.sources import Sources
from cgd.query.trails.conditions import conditions_at
from cgd.query.views import as_symbols
from cgd.store.snapshot import Snapshot

_MOST_STEPS = {"lite": 60, "deep": 200}
_LONGEST_HELPER = {"lite": 12, "deep": 3}
"""In lines. A function that is no longer, and leads to no effect and to no longer one, is folded away."""
_DISPATCHES = ("implementation", "alternative")


class Outline:
    def __init__(self, snapshot: Snapshot, reach: Reach, mode: str) -> None:
        self._snapshot, self._reach, self._mode = snapshot, reach, mode
        self._roles = Roles(snapshot)
        self.sources = Sources(snapshot)
        self._effective = reach.leading_to({stop for stop, hops in reach.hops.items() if any(x.effect for x in hops)})
        self._weighty = reach.leading_to(
            {
                stop
                for stop in reach.depths
                if stop.size > _LONGEST_HELPER[mode] or any(x.kind in _DISPATCHES for x in reach.hops.get(stop, ()))
            }
        )
        self._made: dict[tuple[Stop, Hop], FlowStep] = {}
        self._steps: list[FlowStep] = []
        self._spelt: set[Stop] = set()
        self._depth = self._plain_depth = 0

    def steps(self, starts: list[Start], max_depth: int) -> tuple[list[FlowStep], list[str]]:
        """Return the tree, and what had to be cut from it."""
        most, deepest = _MOST_STEPS[self._mode], min(max_depth, max(self._reach.depths.values(), default=0) + 1)
        attempts = chain(
            ((deepest, plain) for plain in range(deepest, 0, -1)), ((depth, 0) for depth in range(deepest, 0, -1))
        )
        for self._depth, self._plain_depth in attempts:
            self._steps, self._spelt = [], set()
            for start in starts:
                step = self._step(start.kind, start.name, start.file, start.line, start.stop)
                self._add(step, start.stop, None, ())
            if len(self._steps) <= most:
                break
        further = "Trace one of its steps" + (", or use mode deep," if self._mode == "lite" else "") + " for more."
        if len(self._steps) > most:
            return self._steps[:most], [f"{len(self._steps) - most} later steps are not shown. {further}"]
        if self._depth < deepest:
            return self._steps, [f"To keep it short, the tree stops at depth {self._depth}. {further}"]
        if self._plain_depth < deepest:
            return self._steps, [f"To keep it short, calls that lead to no effect are folded. {further}"]
        return self._steps, []

    def _add(self, step: FlowStep, stop: Stop | None, parent: int | None, above: tuple[Stop, ...]) -> None:
        place, depth = len(self._steps), len(above)
        step.parent, step.depth = parent, depth
        self._steps.append(step)
        if stop is None or self._reach.hops.get(stop) == []:
            return
        if any(stop.symbol == each.symbol and not each.lines for each in above):
            step.ends = "recursive"
        elif stop in self._spelt or self._reach.depths.get(stop, depth) < depth:
            step.ends = "repeated"
        else:
            self._spelt.add(stop)
            for hop, child in self._children(stop, step, depth):
                self._add(child, hop.stop, place, (*above, stop))

    def _children(self, stop: Stop, step: FlowStep, depth: int) -> Iterator[tuple[Hop, FlowStep]]:
        hops = self._reach.hops.get(stop)
        if hops is None or (depth >= self._depth and any(hop.stop for hop in hops)):
            step.ends = "depth"
        seen: set[tuple[object, ...]] = set()
        for hop in hops or ():
            if (hop.stop and depth >= self._depth) or (hop.kind == "open" and self._mode == "lite"):
                continue
            if hop.stop and not self._is_shown(hop, hop.stop, depth):
                step.folded += [] if hop.stop.symbol.id in step.folded else [hop.stop.symbol.id]
                continue
            child = self._step_along(stop, hop)
            what = (hop.effect.kind, hop.effect.action, hop.effect.model) if hop.effect else hop.stop or hop.name
            key = (what, *((each.text, each.holds) for each in child.conditions))
            # A write is shown again under further conditions; a read or a call tells nothing new there.
            shortest = len(key) if hop.effect and hop.effect.action != "read" else 1
            if seen.isdisjoint(key[:length] for length in range(shortest, len(key) + 1)):
                seen.add(key)
                yield hop, child

    def _is_shown(self, hop: Hop, target: Stop, depth: int) -> bool:
        if target in self._effective:
            return True
        is_telling = target in self._weighty or hop.kind in _DISPATCHES or self._is_layer(target)
        return is_telling and depth < self._plain_depth

    def _is_layer(self, target: Stop) -> bool:
        """However short, a service or repository tells which way the flow goes."""
        role = self._roles.of(target.symbol) if target.symbol.kind != "constructor" else None
        return role is not None and role.name in ("service", "repository", "job")

    def _step_along(self, stop: Stop, hop: Hop) -> FlowStep:
        if (stop, hop) not in self._made:
            name = hop.stop.symbol.local_id if hop.stop else hop.name
            at = hop.stop.symbol if hop.stop and hop.line is None else stop.symbol
            step = self._made[stop, hop] = self._step(hop.kind, name, at.path, hop.line or at.name_line, hop.stop)
            step.effect = as_effect(hop.effect) if hop.effect else None
            step.conditions = self._conditions(stop, hop)
        return replace(self._made[stop, hop], folded=[])

    def _conditions(self, stop: Stop, hop: Hop) -> list[Condition]:
        if hop.line is None:
            return []
        symbol = stop.symbol._replace(start_line=stop.lines[0], parent=0) if stop.lines else stop.symbol
        return conditions_at(self._snapshot, symbol, hop.line, self.sources.line(symbol.path, hop.line) or "", hop.name)

    def _step(self, kind: str, name: str, file: str, line: int, stop: Stop | None) -> FlowStep:
        step = FlowStep(parent=None, depth=0, kind=kind, name=name, file=file, line=line)
        if stop and not stop.lines:
            role = self._roles.of(stop.symbol)
            step.symbol, step.role = as_symbols([stop.symbol])[0], role.name if role else None
        return step
