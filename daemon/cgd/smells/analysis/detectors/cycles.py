"""Import cycles.

Invariant: loops are never enumerated. Each strongly connected component is one finding, and costs
at most one search from each of its modules.
"""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise

from cgd.smells.analysis.dependencies import Module, modules_of
from cgd.smells.analysis.findings import HIGH, LOW, MEDIUM, Finding
from cgd.smells.analysis.project import Project

Graph = dict[Module, list[Module]]

_MODULES_OF_A_TANGLE = 5


def cyclic_dependency(project: Project, most: int) -> Iterator[Finding]:
    return (_finding(component, core) for component, core in _cycles(project, most) if core)


def deferred_cycle(project: Project, most: int) -> Iterator[Finding]:
    return (_finding(component, core) for component, core in _cycles(project, most) if not core)


def _cycles(project: Project, most: int) -> Iterator[tuple[list[Module], list[Module]]]:
    """Yield each component, with its largest part that is a cycle even without the imports in functions, if any."""
    modules = [module for module in modules_of(project) if module.files[0].shape.minds_cycles]
    for component in _components(_among(modules, deferred=True)):
        if len(component) > max(1, most):
            component.sort(key=lambda module: module.name)
            core = max(_components(_among(component, deferred=False)), key=len)
            yield component, sorted(core, key=lambda module: module.name) if len(core) > 1 else []


def _finding(component: list[Module], core: list[Module]) -> Finding:
    is_deferred = not core
    loop = _shortest_loop(_among(core or component, deferred=is_deferred))
    steps = list(pairwise([*loop, loop[0]]))
    start = min(range(len(steps)), key=lambda at: steps[at][0].needs[steps[at][1]].cost)
    steps = steps[start:] + steps[:start]
    cut, *others = [source.needs[target] for source, target in steps]
    route = " → ".join([*(source.name for source, _ in steps), steps[0][0].name])
    how = ", through imports in functions" if is_deferred else ""
    uses = f", with {cut.uses} use{'s' * (cut.uses != 1)}" if cut.uses else ""
    message = (
        f"{len(component)} modules depend on each other{how}. The shortest loop is {route}."
        f" Its first step is the cheapest to cut{uses}"
    )
    weight = LOW if is_deferred else HIGH if len(core) >= _MODULES_OF_A_TANGLE else MEDIUM
    group = [module.node for module in component]
    return Finding(cut.source, len(component), message, cut.span, [each.span for each in others], weight, group)


def _among(modules: list[Module], *, deferred: bool) -> Graph:
    graph: Graph = {module: [] for module in modules}
    for module, needed in graph.items():
        for other, dependency in module.needs.items():
            # A folder and the folders in it are one unit, which is split only for tidiness.
            outer, inner = sorted((module.name, other.name))
            is_kin = outer.endswith("/") and inner.startswith(outer)
            if other in graph and (deferred or not dependency.is_deferred) and not is_kin:
                needed.append(other)
    return graph


def _components(graph: Graph) -> list[list[Module]]:
    """Kosaraju's algorithm, without recursion."""
    finished: list[Module] = []
    seen: set[Module] = set()
    for root in graph:
        stack = [] if root in seen else [(root, iter(graph[root]))]
        seen.add(root)
        while stack:
            if following := next((each for each in stack[-1][1] if each not in seen), None):
                seen.add(following)
                stack.append((following, iter(graph[following])))
            else:
                finished.append(stack.pop()[0])
    backwards: Graph = {module: [] for module in graph}
    for module, needed in graph.items():
        for other in needed:
            backwards[other].append(module)
    components = []
    for root in reversed(finished):
        if root in seen:
            seen.remove(root)
            components.append([root])
            for module in components[-1]:
                components[-1] += [other for other in backwards[module] if other in seen]
                seen.difference_update(backwards[module])
    return components


def _shortest_loop(graph: Graph) -> list[Module]:
    """Of loops that are equally short, take the one with the cheapest step."""
    best: tuple[int, float, list[Module]] = len(graph) + 1, 0, []
    for start in graph:
        routes = deque([[start]])
        reached = {start}
        while routes and len(route := routes.popleft()) <= best[0]:
            for other in graph[route[-1]]:
                if other is start and (cost := (len(route), route[-1].needs[start].cost)) < best[:2]:
                    best = *cost, route
                elif other not in reached:
                    reached.add(other)
                    routes.append([*route, other])
    return best[2]
