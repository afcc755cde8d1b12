"""Which parameter takes which argument.

Invariant: a call is said not to fit only when that is sure, so one that spreads a list of unknown
length never lacks an argument.
"""

from cgd.facts import TRAILING, Call, Expr, Is, Parameter, Takes
from cgd.semantics.values import Class, Function

Passed = tuple[int | str, Expr, int]
"""An argument's position or keyword, the argument, and the index of its parameter."""
Pairing = tuple[list[Passed], str | None]
"""The arguments that have a parameter, and why the call does not fit, if it does not."""

_NOT_POSITIONAL = Takes.KEYWORDS | Takes.KEYWORD_ONLY
_NOT_BY_NAME = Takes.KEYWORDS | Takes.REST | Takes.POSITION_ONLY
_NOT_REQUIRED = Takes.OPTIONAL | Takes.REST | Takes.KEYWORDS


def passes_receiver(function: Function) -> bool:
    """Whether the first argument is the receiver, as in `Base.save(self)`."""
    return bool(function.symbol.flags & Is.UNBOUND) and isinstance(function.receiver, Class)


def pair(function: Function, call: Call) -> Pairing:
    """Match arguments to parameters as the function's own language does."""
    return function.symbol.unit.rules.pair(function, call)


def pair_plainly(function: Function, call: Call) -> Pairing:
    """Match by position, and then by keyword."""
    parameters = function.symbol.symbol.parameters
    positional = [index for index, each in enumerate(parameters) if not each.takes & _NOT_POSITIONAL]
    rest = next((index for index in positional if parameters[index].takes & Takes.REST), None)
    skipped = int(passes_receiver(function))
    passed: list[Passed] = []
    misfit = None
    for place, argument in enumerate(call.arguments[skipped:]):
        index = positional[place] if place < len(positional) and (rest is None or positional[place] < rest) else rest
        if index is None:
            misfit = f"takes at most {len(positional)} positional arguments, and gets {len(call.arguments) - skipped}"
        else:
            passed.append((place + skipped, argument, index))
    for keyword, argument in call.keywords:
        index = _by_keyword(parameters, keyword)
        if index is None:
            misfit = f"has no parameter `{keyword}`"
        else:
            passed.append((keyword, argument, index))
    return passed, misfit or (None if call.spreads else _missing(parameters, passed))


def _by_keyword(parameters: tuple[Parameter, ...], keyword: str) -> int | None:
    if keyword == TRAILING:
        return len(parameters) - 1 if parameters else None
    for index, parameter in enumerate(parameters):
        if parameter.takes & Takes.KEYWORDS or (parameter.name == keyword and not parameter.takes & _NOT_BY_NAME):
            return index
    return None


def _missing(parameters: tuple[Parameter, ...], passed: list[Passed]) -> str | None:
    given = {index for _, _, index in passed}
    for index, parameter in enumerate(parameters):
        if index not in given and not parameter.takes & _NOT_REQUIRED:
            return f"gets no argument for `{parameter.name}`"
    return None
