"""Files as routes: the folders between a routes folder and a file are its path.

Invariant: a folder's name alone proves nothing. The package that holds it must depend on the framework.
"""

import posixpath
from collections.abc import Iterable
from typing import ClassVar

from cgd.documents import load_json
from cgd.frameworks.declarations import VERBS, Router
from cgd.frameworks.framework import Framework
from cgd.frameworks.patterns import from_brackets
from cgd.frameworks.reader import Reader
from cgd.frameworks.things import Made, Things
from cgd.semantics.values import Module

_DEEPEST_WRAPPER = 4


class FileRoutes(Framework):
    package: ClassVar[str]
    """The dependency that marks a project."""
    configurations: ClassVar[tuple[str, ...]]
    """The names of its configuration file, which marks a project too."""

    def locate(self, reader: Reader, folders: Iterable[str]) -> tuple[str, str, list[str]] | None:
        """Return the file's project, which of the routes folders it is in, and the folders below that."""
        path = f"/{reader.unit.path}"
        for folder in folders:
            at = path.find(f"/{folder}/")
            while at >= 0:
                if self._is_project(reader, path[1:at] if at else ""):
                    return path[1:at] if at else "", folder, path[at + len(folder) + 2 :].split("/")[:-1]
                at = path.find(f"/{folder}/", at + 1)
        return None

    def _is_project(self, reader: Reader, folder: str) -> bool:
        if any(reader.linker.exists(posixpath.join(folder, name)) for name in self.configurations):
            return True
        try:
            manifest = load_json(reader.linker.read(posixpath.join(folder, "package.json")) or "{}")
        except ValueError:  # `cg status` tells of it.
            return False
        tables = [manifest.get(each) for each in ("dependencies", "devDependencies")] if type(manifest) is dict else []
        return any(isinstance(each, dict) and self.package in each for each in tables)

    def configuration(self, reader: Reader, project: str) -> Things:
        """Return what the project's configuration file exports, through any plug-ins that wrap it."""
        for name in self.configurations:
            if unit := reader.linker.unit(posixpath.join(project, name)):
                found = layer = reader.member((Module(unit),), "default")
                for _ in range(_DEEPEST_WRAPPER):
                    layer = tuple(x for each in layer if isinstance(each, Made) for x in reader.given(each, 0))
                    found += layer
                return found
        return ()

    def own_router(self, reader: Reader) -> str:
        reader.declare(Router(reader.unit.path, is_root=True))
        return reader.unit.path

    def export(self, reader: Reader, name: str, method: str, path: str, middleware: Iterable[str] = ()) -> None:
        """Declare an endpoint whose handler is one of the file's exports."""
        handler = reader.member_handler(Module(reader.unit), name)
        at = handler.symbol if handler.symbol and handler.symbol.unit is reader.unit else reader.unit.declared(0)
        reader.endpoint(self.own_router(reader), [method], path, handler, at, middleware)

    def verb_exports(self, reader: Reader, path: str, middleware: Iterable[str] = ()) -> None:
        for verb in VERBS:
            if reader.has((Module(reader.unit),), verb):
                self.export(reader, verb, verb, path, middleware)


def path_of(segments: Iterable[str]) -> str:
    """Join folders, less the `(groups)`."""
    return from_brackets("/".join(each for each in segments if not (each.startswith("(") and each.endswith(")"))))
