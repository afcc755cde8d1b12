"""How Liquid is linked.

Invariant: a template is looked for in the nearest theme or site around the file that names it, and
never in a neighbouring one.
"""

import posixpath

from cgd.semantics.resolver import Resolver
from cgd.semantics.rules import Rules
from cgd.semantics.values import Entries, Module, Unit, Value, Values

# Shopify's folder for each sort of template, and then those of Jekyll and Eleventy.
_FOLDERS = {"snippets": ("snippets", "_includes"), "layout": ("layout", "_layouts", "_includes")}


class LiquidRules(Rules):
    def resolve_import(self, resolver: Resolver, unit: Unit, specifier: str) -> Values:
        sort, _, name = specifier.partition("/")
        folder = posixpath.dirname(unit.path)
        if sort == "." or name.startswith(("./", "../")):
            return _template(resolver, folder, name)
        while True:
            homes = [posixpath.join(folder, each) for each in _FOLDERS.get(sort, (sort,))]
            if existing := [home for home in homes if resolver.has_folder(home)]:
                return next(filter(None, (_template(resolver, home, name) for home in existing)), ())
            if not folder:
                return _template(resolver, posixpath.dirname(unit.path), name) if sort == "snippets" else ()
            folder = posixpath.dirname(folder)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        """A template has one member, itself, under whatever name it was asked for."""
        return resolver.declared_members(value, "", role)


def _template(resolver: Resolver, folder: str, name: str) -> Values:
    path = posixpath.normpath(posixpath.join(folder, name))
    unit = resolver.unit(f"{path}.liquid") or resolver.unit(path)
    return (Module(unit),) if unit and unit.language == "liquid" else ()


RULES = LiquidRules()
