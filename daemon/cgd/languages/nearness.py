"""Which of several files is meant, where what is loaded is decided only as a program runs.

Invariant: the choice depends on paths alone, so no file is loaded to make it.
"""

from collections.abc import Callable, Sequence
from posixpath import commonpath

from cgd.languages import language_named
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Entries, Unit, union


def nearest(paths: Sequence[str], unit: Unit) -> list[str]:
    """Return a file's own path if it is there; or else those that share most folders with it, tests last."""
    if len(paths) < 2:
        return list(paths)
    if unit.path in paths:
        return [unit.path]
    is_test = language_named(unit.language).is_test
    ranks = [(not is_test(path), len(commonpath([unit.path, path]))) for path in paths]
    best = max(ranks)
    return [path for path, rank in zip(paths, ranks, strict=True) if rank == best]


def on_load_path(resolver: Resolver, unit: Unit, ending: str, is_root: Callable[[str], object]) -> list[str]:
    """Return the other files that have a relative path from a root, which is "" or ends in `/`."""
    return [
        path
        for path in resolver.files_named(ending.rpartition("/")[2])
        if f"/{path}".endswith(f"/{ending}") and path != unit.path and is_root(path.removesuffix(ending))
    ]


def published_in(resolver: Resolver, paths: Sequence[str], space: str, name: str, role: int) -> Entries:
    return union(resolver.published_by(file, space, name, role) for file in filter(None, map(resolver.unit, paths)))


def nearest_published(resolver: Resolver, unit: Unit, space: str, name: str, role: int) -> Entries:
    """Look up a name in a space, among the publishers that are nearest to a file."""
    return published_in(resolver, nearest(resolver.publisher_paths(space, name), unit), space, name, role)
