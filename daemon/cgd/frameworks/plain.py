"""Expressions without the wrapping that extractors add for the sake of types.

Invariant: what is returned stands for the same object or text as what is given, and is worked out
from one file's facts alone.
"""

from cgd.facts import (
    Apply,
    Call,
    Concat,
    Either,
    Expr,
    Extended,
    Facts,
    Fallback,
    Generic,
    Imported,
    InRole,
    InstanceOf,
    Intrinsic,
    Literal,
    Member,
    Name,
    Result,
    SpaceOf,
)

_STAND_FOR_LAST = frozenset({"method", "path", "into", "forwarded", "annotated", "native", "not null", "nullable"})
_KEEP_RECEIVER = frozenset({"freeze", "unwrap", "expect", "clone"})


def plain(facts: Facts, expression: Expr) -> Expr:
    match expression:
        case Intrinsic(name=name, operands=(*_, last)) if name in _STAND_FOR_LAST:
            return plain(facts, last)
        case Intrinsic(name="common"):
            return Either(expression.operands)
        case (
            Intrinsic(name="arithmetic", operands=parts)
            | Intrinsic(name="operator", operands=(Literal(text="+"), *parts))
        ):
            return Concat(tuple(parts), "")
        case Apply(callee=Member(name="unwrap", base=inner)):
            return plain(facts, inner)
        case Result(call=index) | Fallback(first=Result(call=index)):
            return _plain_result(facts, facts.calls[index]) or expression
    return expression


def _plain_result(facts: Facts, call: Call) -> Expr:
    match plain(facts, call.callee) if type(call.callee) is Intrinsic else call.callee, call.arguments:
        case Either(options=(Extended(name="plus", base=left),)), (right,):
            return Concat((left, right), "")
        case Name(name="Ok"), (inner,):
            return plain(facts, inner)
        case Member(name=name, base=inner), () | (Literal(),) if name in _KEEP_RECEIVER:
            return plain(facts, inner)
    return None


def receiver_of(facts: Facts, call: Call) -> Expr:
    callee = plain(facts, call.callee.base if type(call.callee) is Generic else call.callee)
    return callee.base if isinstance(callee, Member) else None


def spelt_path(expression: Expr) -> str:
    """Return a qualified name as it is written, with dots between its parts."""
    match expression:
        case Imported(specifier=text) | Name(name=text) | SpaceOf(space=text) | Literal(text=str(text)):
            return text
        case Member():
            return f"{base}.{expression.name}" if (base := spelt_path(expression.base)) else expression.name
        case Intrinsic(operands=(inner, *_)) | InRole(expression=inner) | Generic(base=inner) | InstanceOf(type=inner):
            return spelt_path(inner)
    return ""


def type_name(declared: Expr) -> str:
    """Return the last name in a declared type."""
    return spelt_path(declared).rpartition(".")[2]
