"""Measure one file, from its facts and its syntax.

Invariant: a line belongs to the innermost function or type that is measured, so nothing counts twice.
"""

import re
from collections import Counter
from collections.abc import Iterator
from zlib import crc32

from cgd.facts import (
    Builtin,
    Call,
    Edge,
    Either,
    Expr,
    Facts,
    Generic,
    InRole,
    InstanceOf,
    Is,
    Literal,
    Member,
    Name,
    Result,
    Role,
    Symbol,
    Takes,
)
from cgd.languages.shape import NEVER, Shape, shape_of
from cgd.smells.analysis.control import measure_control
from cgd.smells.analysis.measures import Body, Lines, Measures, Part, Sort
from cgd.smells.analysis.syntax import Syntax

_SORTS: dict[str, Sort] = {
    "file": "file",
    **dict.fromkeys(("function", "method", "constructor", "property"), "function"),
    **dict.fromkeys(("class", "struct", "interface", "trait", "enum", "protocol", "record", "object"), "type"),
    "field": "field",
}
_LINES_OF_A_CLOSURE_APART = 8
_MOST_HEADER_LINES = 60
_FEWEST_LINKS = 3
_FIRST_LINES = 30
_WORD = re.compile(r"\w")
_NAME = re.compile(r"[\w$]+")
_TELLING = re.compile(r"[(=.]|\$.*\$")  # A label or a lone keyword is alike in any two functions.
_ENDS_A_DECLARATION = re.compile(r"[^{=]*(?:;|\.\.\.)\s*")
_PRIMITIVE = re.compile(
    r"str(?:ing)?|bool(?:ean)?|u?int(?:eger|\d*)|float\d*|double|long|short|number|[iuf]\d+|[iu]size", re.IGNORECASE
)
_SILENCE = re.compile(r"\bcg: ?ignore(-file)?(?:\[([^\]]*)\]|(?![\w\[-]))")
_GENERATED = re.compile(
    r"@generated|\bdo not (?:edit|modify)\b|^\W*(?:this (?:\w+ )?(?:is|was|has been) |code )?"
    r"(?:auto(?:matically)?[ -]?generated|generated (?:by|from|with|automatically))",
    re.IGNORECASE,
)
_NAME_ENDING = re.compile(r"""(?:\}|%s|["'])(_\w+)["'`]""")


def measure(text: str, language: str, facts: Facts) -> Measures:
    shape = shape_of(language)
    syntax = Syntax(text, language, shape)
    parts = list(_parts(facts, syntax, shape))
    holders = _holders(parts, len(syntax.code))
    counted = _counted_lines(syntax, holders)
    owners = _owners(parts, holders, syntax)
    _measure_lines(syntax, owners, counted)
    measure_control(syntax, owners)
    _measure_uses(facts, parts, owners)
    declarations = {line for part in parts[1:] for line in range(part.start_line, part.name_line + 1)}
    return Measures(
        parts=parts,
        lines=sum(counted),
        is_generated=_is_generated(syntax),
        runs_code=any(not call.source and call.line not in declarations for call in facts.calls),
        imports=syntax.spans("import"),
        type_only=[*syntax.spans("types"), *_erased_imports(facts, syntax)],
        silences=_silences(syntax) if "cg:" in text else {},
        name_endings=sorted(set(_NAME_ENDING.findall(text))),
    )


def _parts(facts: Facts, syntax: Syntax, shape: Shape | None) -> Iterator[Part]:
    private = re.compile(shape.private if shape else NEVER)
    # `Symbol.bases` also has the root class that a language implies.
    written = {(each.source, each.target) for each in facts.mentions if each.edge in (Edge.EXTENDS, Edge.IMPLEMENTS)}
    bases = Counter(source for source, _ in written)
    nearest: dict[int, Part] = {}
    for index, symbol in enumerate(facts.symbols):
        parent = nearest.get(symbol.parent)
        is_hidden = bool(symbol.flags & Is.HIDDEN)
        if is_hidden and parent and not (shape and _is_closure_apart(symbol, shape)):
            nearest[index] = parent
            continue
        part = nearest[index] = Part(
            index=index,
            parent=parent.index if parent else -1,
            local_id=symbol.id,
            name=symbol.name,
            container=symbol.container,
            kind=symbol.kind,
            sort=_SORTS.get(symbol.kind, "other"),
            start_line=symbol.start_line,
            end_line=min(symbol.end_line, len(syntax.code) - 1),
            name_line=symbol.name_line,
            is_anonymous=is_hidden,
            is_test=bool(symbol.flags & Is.TEST or (parent and parent.is_test)),
            bases=bases[index],
        )
        if part.sort in ("function", "type"):
            header = "\n".join(syntax.code[symbol.start_line : symbol.name_line + 1])
            part.is_private = bool(private.search(header))
            part.is_decorated = bool(symbol.decorators) or header.lstrip().startswith(("@", "#[", "["))
        if part.sort == "function" and shape:
            part.body = _signature(symbol, shape)
        yield part


def _is_closure_apart(symbol: Symbol, shape: Shape) -> bool:
    is_closure = _SORTS.get(symbol.kind) == "function" and not symbol.flags & (Is.TYPE | Is.OVERLOAD)
    return is_closure and shape.closures_apart and symbol.end_line - symbol.start_line >= _LINES_OF_A_CLOSURE_APART


def _signature(symbol: Symbol, shape: Shape) -> Body:
    named = [each for each in symbol.parameters if not each.takes & (Takes.REST | Takes.KEYWORDS)]
    positional = [each for each in named if not each.takes & Takes.KEYWORD_ONLY]
    types = (_type_name(each.type) for each in positional)
    return Body(
        parameters=[each.name for each in named],
        required=sum(not (shape.has_defaults and each.takes & Takes.OPTIONAL) for each in positional),
        primitives=[name for name in types if _PRIMITIVE.fullmatch(name)],
    )


def _type_name(declared: Expr) -> str:
    match declared:
        case InstanceOf(type=Name(name=name) | Builtin(name=name)) | Literal(type=name):
            return name
        case Either(options=(first, *_)):
            return _type_name(first)
    return ""


def _holders(parts: list[Part], count: int) -> list[Part]:
    """Return the innermost function or type at each line. A closure's first line is that of the call that takes it."""
    holders = [parts[0]] * count
    for part in sorted(parts, key=lambda each: each.start_line - each.end_line):
        if part.sort in ("function", "type"):
            first = part.start_line + part.is_anonymous
            holders[first : part.end_line + 1] = [part] * (part.end_line + 1 - first)
    return holders


def _counted_lines(syntax: Syntax, holders: list[Part]) -> list[bool]:
    counted = [bool(_WORD.search(line)) for line in syntax.code]
    for first, last in syntax.spans("data"):
        for line in range(first + 1, min(last + 1, len(holders))):
            if holders[line] is holders[first]:
                counted[line] = False
    return counted


def _owners(parts: list[Part], holders: list[Part], syntax: Syntax) -> list[Body | None]:
    """Return the body that each line is in. Decorators and a signature of several lines are in none."""
    owners = [part.body for part in holders]
    for part in parts:
        if part.body and not part.is_anonymous:
            last = _last_header_line(part, syntax.code)
            holds_body = last == part.end_line and not _ENDS_A_DECLARATION.fullmatch(syntax.code[last])
            for line in range(part.start_line, last + (not holds_body)):
                if owners[line] is part.body:
                    owners[line] = None
    return owners


def _last_header_line(part: Part, code: list[str]) -> int:
    depth = 0
    for line in range(part.name_line, min(part.end_line + 1, part.name_line + _MOST_HEADER_LINES)):
        depth += code[line].count("(") - code[line].count(")")
        if depth <= 0:
            return line
    return min(part.name_line, part.end_line)


def _measure_lines(syntax: Syntax, owners: list[Body | None], counted: list[bool]) -> None:
    plain = syntax.without_variables()
    table = {first for first, last in syntax.spans("case") if first == last}
    for line, body in enumerate(owners):
        if body and counted[line]:
            body.lines += 1
            if line not in table and _TELLING.search(plain[line]):
                body.prints.append(crc32(plain[line].encode()))
                body.print_lines.append(line)
    for line in {line for first, last in syntax.spans("comment") for line in range(first, last + 1)}:
        if line < len(owners) and (body := owners[line]) and not syntax.code[line].strip():
            body.comments += 1


def _measure_uses(facts: Facts, parts: list[Part], owners: list[Body | None]) -> None:
    uses = [(call.line, call.callee) for call in facts.calls] + [(each.line, each.target) for each in facts.mentions]
    for line, target in uses:
        is_long = isinstance(target, Member) and isinstance(target.base, Member | Result) and line < len(owners)
        if is_long and (body := owners[line]) and len(names := _chain(target, facts.calls)) >= _FEWEST_LINKS:
            body.chains.append((line, names))
    calls = Counter(call.source for call in facts.calls)
    only_calls = {call.source: call for call in facts.calls if calls[call.source] == 1}
    for part in parts:
        if part.body and part.body.lines == 1 and (call := only_calls.get(part.index)):
            part.body.forwards_to = _receiver_if_forwarded(call, part.body.parameters)


def _chain(target: Expr, calls: list[Call]) -> list[str]:
    """Return the members that are reached one through another. A call with arguments is work, and ends the chain."""
    names: list[str] = []
    while isinstance(target, Member):
        names.insert(0, target.name)
        target = target.base
        if isinstance(target, Result) and not calls[target.call].arguments:
            target = calls[target.call].callee
    return names


def _receiver_if_forwarded(call: Call, parameters: list[str]) -> str | None:
    given = [*call.arguments, *(value for _, value in call.keywords)]
    passes_all_on = [each.name if isinstance(each, Name) else None for each in given] == parameters
    if passes_all_on and isinstance(call.callee, Member) and isinstance(call.callee.base, Member | Name):
        return call.callee.base.name
    return None


def _erased_imports(facts: Facts, syntax: Syntax) -> list[Lines]:
    if not (erasable := syntax.texts("erasable")):
        return []
    statements = {line: span for span in syntax.spans("import") for line in range(span[0], span[1] + 1)}
    mentions = [each for each in facts.mentions if each.line not in statements]
    as_values = [each.target for each in mentions if each.role != Role.TYPE or each.edge == Edge.EXTENDS]
    needed = set(map(_first_name, [*as_values, *(call.callee for call in facts.calls)]))
    return sorted(statements[line] for line, names in erasable if needed.isdisjoint(_NAME.findall(names)))


def _first_name(expression: Expr) -> str | None:
    while isinstance(expression, Member | Generic | InRole):
        expression = expression.expression if isinstance(expression, InRole) else expression.base
    return expression.name if isinstance(expression, Name) else None


def _is_generated(syntax: Syntax) -> bool:
    """Whether the comments above the first line of code say so."""
    for written, code in zip(syntax.written[:_FIRST_LINES], syntax.code, strict=False):
        if _WORD.search(code.replace("<?php", "")):
            break
        if _GENERATED.search(written):
            return True
    return False


def _silences(syntax: Syntax) -> dict[int, list[str]]:
    """A comment on a line of its own speaks of the next line of code."""
    silences: dict[int, list[str]] = {}
    for line, written in enumerate(syntax.written):
        if (found := _SILENCE.search(written)) and found[0] not in syntax.code[line]:
            following = (each for each in range(line, len(syntax.code)) if syntax.code[each].strip())
            names = [name.strip() for name in (found[2] or "").split(",")]
            silences.setdefault(0 if found[1] else next(following, line), []).extend(names)
    return silences
