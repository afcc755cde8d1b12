"""How Svelte is linked: as TypeScript is, with the runes that its compiler supplies."""

from cgd.languages.typescript.components import ComponentRules
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Entries, External, Unit

RUNES = frozenset({"$state", "$derived", "$effect", "$props", "$bindable", "$inspect", "$host"})


class SvelteRules(ComponentRules):
    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        return super().global_name(resolver, unit, name, role) or ((External(name),) if name in RUNES else ())


RULES = SvelteRules()
