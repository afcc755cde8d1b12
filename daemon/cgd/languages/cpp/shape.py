"""How C++ is measured for smells."""

from dataclasses import replace

from cgd.languages.c.shape import SHAPE

_BEYOND_C = """
    [(for_range_loop) (catch_clause)] @block
    (raw_string_literal) @data
"""

SHAPES = {"cpp": replace(SHAPE, query=SHAPE.query + _BEYOND_C)}
