"""What pyproject.toml and requirements.txt publish and depend on.

Invariant: a file of any shape reads as far as it makes sense.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from cgd.documents import load_toml
from cgd.semantics.packages import Package, Requirement

REQUIREMENTS = "requirements.txt"
_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*((?:[(<>=!~@][^;#\\]*)?)(?:[;#\\]|$)")


def package(name: str, text: str) -> Package | None:
    if name == REQUIREMENTS:
        return Package(None, tuple(_written(text.splitlines(), {})))
    try:
        manifest = load_toml(text)
    except ValueError:
        return None
    project, poetry = _table(manifest, "project"), _table(manifest, "tool", "poetry")
    lists = [
        project.get("dependencies"),
        *_table(project, "optional-dependencies").values(),
        *_table(manifest, "dependency-groups").values(),
        _table(manifest, "tool", "uv").get("dev-dependencies"),
    ]
    lines = [line for each in lists if isinstance(each, list) for line in each if isinstance(line, str)]
    requirements = (*_written(lines, _table(manifest, "tool", "uv", "sources")), *_of_poetry(poetry))
    published = project.get("name") or poetry.get("name")
    return Package(_normal(published) if isinstance(published, str) else None, requirements)


def _written(lines: Iterable[str], sources: dict[str, Any]) -> Iterator[Requirement]:
    paths = {_normal(name): _text(source, "path") for name, source in sources.items()}
    for found in filter(None, map(_REQUIREMENT.match, lines)):
        name = _normal(found[1])
        yield Requirement(name, found[2].partition(" --")[0].strip("() \t"), path=paths.get(name))


def _of_poetry(poetry: dict[str, Any]) -> Iterator[Requirement]:
    groups = [_table(group, "dependencies") for group in _table(poetry, "group").values()]
    for table in (_table(poetry, "dependencies"), _table(poetry, "dev-dependencies"), *groups):
        for name, entry in table.items():
            version = entry if isinstance(entry, str) else _text(entry, "version")
            yield Requirement(_normal(name), version or "", path=_text(entry, "path"))


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _table(table: Any, *keys: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        return {}
    return _table(table.get(keys[0]), *keys[1:]) if keys else table


def _text(table: Any, key: str) -> str | None:
    found = _table(table).get(key)
    return found if isinstance(found, str) else None
