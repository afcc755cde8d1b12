"""Run the frameworks' rules over a file."""

from collections.abc import Collection

import msgspec

from cgd.frameworks.declarations import Plan
from cgd.frameworks.framework import Framework, frameworks_of, used_by
from cgd.frameworks.reader import Reader
from cgd.link.evaluate import Evaluator
from cgd.semantics.values import Unit


def interested(unit: Unit, in_use: Collection[str]) -> list[Framework]:
    """Return the frameworks that may find something in a file, given those that the project imports."""
    return [
        each for each in frameworks_of(unit.family) if (each.name in in_use or not each.modules) and each.wants(unit)
    ]


def plan_of(linker: Evaluator, unit: Unit, frameworks: list[Framework]) -> tuple[bytes, str] | None:
    """Return a file's encoded `Plan`, and as JSON the `Lines` of its endpoints in their order."""
    plan: Plan = {}
    lines = []
    imported = used_by(unit.facts, unit.family)
    for framework in frameworks:
        reader = Reader(linker, unit, imports_framework=framework.name in imported)
        framework.read(reader)
        if reader.declared:
            plan[framework.name] = list(reader.declared)
            lines += [each for each in reader.declared.values() if each]
    return (msgspec.msgpack.encode(plan), msgspec.json.encode(lines).decode()) if plan else None
