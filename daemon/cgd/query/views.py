"""Rows of the index as the symbols of a reply."""

from collections.abc import Iterable
from typing import Any

from cg.protocol.questions import Symbol
from cgd.store.read.rows import SymbolRow


def symbol_fields(row: SymbolRow) -> dict[str, Any]:
    """Return the arguments of `Symbol`, for it or for a struct that extends it."""
    return {
        "id": row.id,
        "name": row.name,
        "container": row.container,
        "kind": row.kind,
        "file": row.path,
        "language": row.language,
        "start_line": row.start_line,
        "end_line": row.end_line,
        "signature": row.signature,
        "is_test": bool(row.is_test),
    }


def as_symbols(rows: Iterable[SymbolRow]) -> list[Symbol]:
    return [Symbol(**symbol_fields(row)) for row in rows]
