"""Next.js: the `app` and `pages` routers, under the configured `basePath`."""

import posixpath
import re

from cgd.frameworks.declarations import ANY
from cgd.frameworks.reader import Reader
from cgd.frameworks.shapes.files import FileRoutes, path_of
from cgd.semantics.values import Module, Unit

_CANDIDATE = re.compile(
    r"(?:^|/)(?:app/(?:.*/)?(?:page|route|robots|sitemap|manifest|[\w-]*icon|\w+-image)|pages/.*(?<!\.d))\.[jt]sx?$"
)
_METADATA = {"robots": "robots.txt", "sitemap": "sitemap.xml", "manifest": "manifest.webmanifest"} | {
    name: name for name in ("icon", "apple-icon", "opengraph-image", "twitter-image")
}
_NO_PAGES = frozenset({"_app", "_document", "_error", "_middleware"})


class NextJS(FileRoutes):
    name = "nextjs"
    family = "javascript"
    package = "next"
    configurations = ("next.config.js", "next.config.mjs", "next.config.ts")

    def wants(self, unit: Unit) -> bool:
        return bool(_CANDIDATE.search(unit.path))

    def read(self, reader: Reader) -> None:
        located = self.locate(reader, ("src/app", "app", "src/pages", "pages"))
        if located is None:
            return
        project, folder, segments = located
        stem = posixpath.splitext(posixpath.basename(reader.unit.path))[0]
        options = self.configuration(reader, project)
        base = reader.known(reader.member(options, "basePath")) if reader.has(options, "basePath") else ""
        has_default = reader.has((Module(reader.unit),), "default")
        if folder.endswith("pages"):
            if stem not in _NO_PAGES and has_default:
                path = self.join(base, path_of([*segments, stem] if stem != "index" else segments))
                self.export(reader, "default", ANY if segments[:1] == ["api"] else "GET", path)
        elif not any(each.startswith(("_", "(.")) for each in segments):  # Private, or intercepting another route.
            path = self.join(base, path_of(each.replace("%5F", "_") for each in segments if not each.startswith("@")))
            if stem == "route":
                self.verb_exports(reader, path)
            elif stem == "page":
                self.export(reader, "default", "GET", path)
            elif stem in _METADATA and has_default:
                self.export(reader, "default", "GET", self.join(path, _METADATA[stem]))


FRAMEWORK = NextJS()
