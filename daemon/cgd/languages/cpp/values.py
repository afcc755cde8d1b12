"""The values that only C++ has.

Invariant: each is a kind of a shared value, so the evaluator treats it as that one.
"""

from cgd.semantics.values import Instance, Space, Unit


class Namespace(Space, frozen=True):
    """A namespace as one file sees it. Its `name` is a path such as `::a::b`."""

    viewer: Unit


class Constant(Instance, frozen=True):
    """An object that is `const`."""


class Moved(Instance, frozen=True):
    """What `std::move` gives."""
