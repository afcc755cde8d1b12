"""What the core knows of a framework.

Invariant: a framework has no state, and `wants` looks at nothing but the file itself.
"""

from __future__ import annotations

import functools
import importlib
import pkgutil
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from cgd.facts import Edge, Facts
from cgd.frameworks.declarations import Use
from cgd.frameworks.plain import spelt_path
from cgd.semantics.values import Unit

if TYPE_CHECKING:
    from cgd.frameworks.reader import Reader

_RULES = "cgd.frameworks.rules"


class Framework(ABC):
    name: ClassVar[str]
    family: ClassVar[str]
    """That of the languages that it is written in."""
    modules: ClassVar[tuple[str, ...]] = ()
    """Its rules run only in a project that imports one of these, or a part of one. With none, they always run."""

    def is_used_by(self, facts: Facts) -> bool:
        """Tell that a file uses it where no import shows that. Every file of the family pays for this."""
        return False

    @abstractmethod
    def wants(self, unit: Unit) -> bool:
        """Tell cheaply whether a file may declare anything."""

    @abstractmethod
    def read(self, reader: Reader) -> None:
        """Declare what a file says."""

    def join(self, prefix: str, path: str) -> str:
        return f"{prefix.rstrip('/')}/{path.lstrip('/')}" if path else prefix

    def order(self, uses: list[Use]) -> list[Use]:
        """Put a route's middleware, which comes from the outermost router inwards, in the order that it runs in."""
        return sorted(uses, key=lambda use: not use.is_early)

    def finish(self, method: str, path: str, settings: Mapping[str, tuple[str, ...]]) -> list[str]:
        """Return the paths that a joined one is served at."""
        return [path.rstrip("/")]


@functools.cache
def all_frameworks() -> dict[str, Framework]:
    names = sorted(each.name for each in pkgutil.iter_modules(importlib.import_module(_RULES).__path__))
    found: list[Framework] = [importlib.import_module(f"{_RULES}.{name}").FRAMEWORK for name in names]
    return {each.name: each for each in found}


@functools.cache
def frameworks_of(family: str) -> tuple[Framework, ...]:
    return tuple(each for each in all_frameworks().values() if each.family == family)


@functools.lru_cache(maxsize=4096)
def owners_of(family: str, specifier: str) -> tuple[str, ...]:
    """Return the frameworks that an import is of."""
    return tuple(
        each.name
        for each in frameworks_of(family)
        if any(re.match(rf"{re.escape(module)}($|[./:\\])", specifier) for module in each.modules)
    )


def used_by(facts: Facts, family: str) -> list[str]:
    """Return the names of the frameworks that a file imports."""
    frameworks = frameworks_of(family)
    if not frameworks:
        return []
    found = {each.name for each in frameworks if each.is_used_by(facts)}
    for target in [each.target for each in facts.mentions if each.edge == Edge.IMPORTS]:
        found.update(owners_of(family, spelt_path(target)))
    return sorted(found)
