"""Calls in a block, which stand under the call that takes the block: `namespace :api do ... end`.

Invariant: facts do not say which block a call is in, so it is told from their order and lines. A
call that follows a block on the block's own last line is taken to be in it.
"""

from dataclasses import dataclass, field

from cgd.facts import Defined, Facts, Is


@dataclass
class Nested:
    call: int
    inside: list["Nested"] = field(default_factory=list)
    """The calls in the blocks that it takes, in their order."""


def nested_calls(facts: Facts) -> list[Nested]:
    """Return the calls that are in no block. Rules walk down from them, with whatever each call adds."""
    outermost: list[Nested] = []
    open_blocks: list[tuple[int, int, Nested]] = []
    for index, call in enumerate(facts.calls):
        open_blocks = [each for each in open_blocks if call.line <= each[1]]
        around = next((taker for first, _, taker in reversed(open_blocks) if first <= call.line), None)
        nested = Nested(index)
        (around.inside if around else outermost).append(nested)
        for value in (*call.arguments, *(value for _, value in call.keywords)):
            if isinstance(value, Defined) and (block := facts.symbols[value.symbol]).flags & Is.HIDDEN:
                open_blocks.append((block.start_line, block.end_line, nested))
    return outermost
