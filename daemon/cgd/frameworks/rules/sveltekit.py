"""SvelteKit: `+server` endpoints, pages with their `load`, and form actions."""

import posixpath
import re

from cgd.frameworks.declarations import ANY
from cgd.frameworks.handlers import Handler
from cgd.frameworks.reader import Reader
from cgd.frameworks.shapes.files import FileRoutes, path_of
from cgd.semantics.values import Instance, Module, Unit

_CANDIDATE = re.compile(r"/\+(?:server\.[jt]s|page(?:\.server)?\.[jt]s|page(?:@[^/]*)?\.svelte)$")
_LOADERS = ("+page.server.ts", "+page.server.js", "+page.ts", "+page.js")


class SvelteKit(FileRoutes):
    name = "sveltekit"
    family = "javascript"
    package = "@sveltejs/kit"
    configurations = ("svelte.config.js", "svelte.config.ts")

    def wants(self, unit: Unit) -> bool:
        return bool(_CANDIDATE.search(unit.path))

    def read(self, reader: Reader) -> None:
        located = self.locate(reader, ("src/routes",))
        if located is None:
            return
        project, _, segments = located
        paths = reader.member(reader.member(self.configuration(reader, project), "kit"), "paths")
        base = reader.known(reader.member(paths, "base")) if reader.has(paths, "base") else ""
        path = self.join(base, path_of(segments))
        hooks = _exports(reader, posixpath.join(project, "src"), ("hooks.server.ts", "hooks.server.js"), "handle")
        module = (Module(reader.unit),)
        if "/+server." in reader.unit.path:
            self.verb_exports(reader, path, hooks)
            if reader.has(module, "fallback"):
                self.export(reader, "fallback", ANY, path, hooks)
            return
        self._page(reader, path, hooks)
        for actions in reader.member(module, "actions"):
            for name in reader.linker.member_names(actions.symbol) if isinstance(actions, Instance) else ():
                if isinstance(actions, Instance) and (handler := reader.member_handler(actions, name)).symbol:
                    at = handler.symbol if handler.symbol.unit is reader.unit else reader.unit.declared(0)
                    reader.endpoint(self.own_router(reader), ["POST"], path, handler, at, hooks)

    def _page(self, reader: Reader, path: str, hooks: list[str]) -> None:
        """The component declares a page, with its `load` functions as middleware; without one, the first of those."""
        folder = posixpath.dirname(reader.unit.path)
        loads = _exports(reader, folder, _LOADERS, "load")
        if reader.unit.path.endswith(".svelte"):
            page = reader.unit.declared(0)
            reader.endpoint(self.own_router(reader), ["GET"], path, Handler(page), page, hooks + loads)
            return
        pages = [each for each in reader.linker.files_in(folder) if each.endswith(".svelte") and "/+page" in each]
        own = reader.member_handler(Module(reader.unit), "load").id
        if own and own == loads[0] and not any(map(reader.linker.unit, pages)):
            self.export(reader, "load", "GET", path, hooks)


def _exports(reader: Reader, folder: str, files: tuple[str, ...], name: str) -> list[str]:
    units = filter(None, (reader.linker.unit(posixpath.join(folder, each)) for each in files))
    return [found for unit in units if (found := reader.member_handler(Module(unit), name).id)]


FRAMEWORK = SvelteKit()
