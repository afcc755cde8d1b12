"""Rails' controllers: the class that a route names, its actions, and its `before_action`s."""

import itertools
import re

import inflection

from cgd.facts import Call, Expr, Is
from cgd.frameworks.declarations import Action, Filter
from cgd.frameworks.handlers import Handler
from cgd.frameworks.reader import Reader, argument, callee_name, is_given
from cgd.languages.ruby import lookup
from cgd.semantics.values import Class, Declared, External, Instance

_FILTER = re.compile(r"(?:(skip|prepend|append)_)?(?:before|around)_(?:action|filter)")
_MOST_ACRONYMS = 4


def is_filter(call: Call) -> bool:
    return (name := callee_name(call)).endswith(("_action", "_filter")) and bool(_FILTER.fullmatch(name))


def words(reader: Reader, expression: Expr) -> tuple[str, ...]:
    return tuple(reader.texts(reader.trace(reader.unit, expression)))


def declare_filters(reader: Reader) -> None:
    for call in filter(is_filter, reader.unit.facts.calls):
        owner = reader.unit.declared(call.source)
        if not owner.flags & Is.TYPE:
            continue
        only, excepted = (words(reader, argument(call, None, key)) for key in ("only", "except"))
        how = callee_name(call).partition("_")[0]
        written = [name for each in call.arguments for name in words(reader, each) or [reader.label(reader.unit, each)]]
        for name in written or ["(anonymous)"]:
            label = reader.member_handler(Instance(owner), name).id or ""
            limits = only if is_given(call, "only") else None, excepted
            reader.declare(Filter(lookup.full_name(owner), name, label, *limits, how == "skip", how == "prepend"))


def controller_named(reader: Reader, path: str) -> Declared | None:
    """Return the class for `admin/users`. A project may have declared any word of it an acronym, as `API`."""
    segments = f"{path}_controller".split("/")
    spellings = [dict.fromkeys((inflection.camelize(each), _with_acronym(each))) for each in segments]
    for *modules, name in itertools.islice(itertools.product(*spellings), 2**_MOST_ACRONYMS):
        reader.linker.memo.begin_question()
        entries = lookup.first_constant(reader.linker, reader.unit, ["::".join(modules)], name)
        for each in reader.linker.values_of(entries):
            if isinstance(each, Class):
                return each.symbol
    return None


def _with_acronym(segment: str) -> str:
    first, _, rest = segment.partition("_")
    return first.upper() + inflection.camelize(rest)


def action_of(reader: Reader, controller: Declared | None, name: str) -> tuple[Handler, Action | None]:
    if controller is None:
        return Handler(), None
    handler = reader.member_handler(Instance(controller), name)
    chain = lookup.chain(reader.linker, lookup.Side(controller))
    keys = [lookup.full_name(each.symbol) for each in reversed(chain) if isinstance(each, lookup.Side)]
    return handler, Action(name, tuple(keys))


def serves_no_forms(reader: Reader, controller: Declared | None) -> bool:
    """Whether a controller is an API's, whose application leaves `new` and `edit` out."""
    chain = lookup.chain(reader.linker, lookup.Side(controller)) if controller else ()
    return any(isinstance(each, External) and each.name == "ActionController::API" for each in chain)
