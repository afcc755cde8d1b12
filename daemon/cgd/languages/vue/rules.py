"""How Vue is linked: as TypeScript is, with the names that its compiler and tools supply.

Invariant: a tag leads to a component only through an import, a registration or a tool's rule, never
because a file has its name.
"""

import re

from cgd.facts import Expr, Member, Role, space_name
from cgd.languages.folders import join
from cgd.languages.typescript import kits
from cgd.languages.typescript.components import ComponentRules
from cgd.languages.typescript.vocabulary import EXTENSIONS
from cgd.semantics.resolver import Resolver
from cgd.semantics.values import Class, Entries, External, Module, Space, Unit, Value, all_external, union

COMPONENT = "component"
"""The intrinsic for a tag that no script declares. Its operand is the member of the `components` option."""

_SUPPLIED = """
    defineEmits defineExpose defineModel defineOptions defineSlots $emit $forceUpdate $nextTick $watch $set $delete $on
    $off $once $mount $destroy $t $tc $d $n
    nextTick watch watchEffect onMounted onUnmounted onBeforeMount onBeforeUnmount onUpdated
    onActivated onDeactivated provide inject toRef toRefs toValue unref definePageMeta navigateTo useRoute useRouter
"""
_SUPPLIED_NAMES = frozenset(_SUPPLIED.split())
_SUPPLIED_COMPONENTS = re.compile(
    r"Transition|TransitionGroup|KeepAlive|Teleport|Suspense|RouterLink|RouterView|ClientOnly|Nuxt[A-Z]\w*"
)
_WORDS = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")
_NUXT_ENDINGS = (".vue", ".client.vue", ".server.vue", ".global.vue")


class VueRules(ComponentRules):
    def global_name(self, resolver: Resolver, unit: Unit, name: str, role: int) -> Entries:
        found = super().global_name(resolver, unit, name, role) or self.library_name(resolver, unit, "vue", name)
        return found or _supplied(name)

    def members(self, resolver: Resolver, value: Value, name: str, role: int) -> Entries:
        return super().members(resolver, value, name, role) or (_supplied(name) if name[:1] == "$" else ())

    def intrinsic(self, resolver: Resolver, unit: Unit, name: str, operands: tuple[Expr, ...], role: int) -> Entries:
        if name != COMPONENT or not isinstance(tag := operands[0], Member):
            return super().intrinsic(resolver, unit, name, operands, role)
        for spelling in (tag.name, tag.name[0].lower() + tag.name[1:], _kebab_case(tag.name)):
            if not all_external(found := resolver.look_up(unit, Member(tag.base, spelling), role)):
                return found
        files = _in_nuxt(resolver, unit, tag.name) or self._declared_for_all(resolver, unit, tag.name)
        if len(files) == 1:
            return resolver.members(Module(files[0]), "default", role)
        return (External(tag.name),) if _SUPPLIED_COMPONENTS.fullmatch(tag.name) else ()

    def _declared_for_all(self, resolver: Resolver, unit: Unit, name: str) -> tuple[Unit, ...]:
        """Return the components that `interface GlobalComponents` gives a name, as tools write it."""
        space = Space(space_name(unit.family, EXTENSIONS, ""), self)
        tables = resolver.values_of(resolver.declared_members(space, "GlobalComponents", Role.ANY), Role.TYPE)
        entries = union(resolver.own_members(each.symbol, name) for each in tables if isinstance(each, Class))
        components = [each.symbol.unit for each in resolver.values_of(entries) if isinstance(each, Class)]
        return tuple(dict.fromkeys(each for each in components if each.rules is self))


def _supplied(name: str) -> Entries:
    return (External(name),) if name in _SUPPLIED_NAMES else ()


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(name)]


def _kebab_case(name: str) -> str:
    return "-".join(_words(name))


def _in_nuxt(resolver: Resolver, unit: Unit, name: str) -> tuple[Unit, ...]:
    for source in kits.nuxt_sources(resolver, unit):
        for each in dict.fromkeys((name, name.removeprefix("Lazy"))):
            if found := resolver.remember(_nuxt_components, join(source, "components"), each):
                return found[:1]  # Any others are the same component, for the server or the client.
    return ()


def _nuxt_components(resolver: Resolver, folder: str, name: str) -> tuple[Unit, ...]:
    words = _WORDS.findall(name)
    tails = ["".join(words[first:]) for first in range(len(words))]
    stems = dict.fromkeys([*tails, *map(_kebab_case, tails), "index"])
    paths = [path for stem in stems for ending in _NUXT_ENDINGS for path in resolver.files_named(stem + ending)]
    inside = [path for path in paths if path.startswith(f"{folder}/")]
    named = [path for path in inside if _nuxt_name(path[len(folder) + 1 :]) == _words(name)]
    return tuple(filter(None, map(resolver.unit, named)))


def _nuxt_name(path: str) -> list[str]:
    """Return the words of a component's folders and file, without those that the file's name repeats."""
    *folders, file = path.removeprefix("global/").split("/")
    stem = file.partition(".")[0]
    own = [] if stem == "index" else _words(stem)
    parts = [_words(each) for each in folders]
    for first in range(len(parts)):
        repeated = [word for part in parts[first:] for word in part]
        if own[: len(repeated)] == repeated:
            return [word for part in parts[:first] for word in part] + own
    return [word for part in parts for word in part] + own


RULES = VueRules()
