"""Cutting a list into pages.

Invariant: a page is cut when the reply is made, so its text and its JSON hold the same items, and
following `next_offset` gives every item once.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from cg.protocol.questions import Page

BUDGET = 6500
"""Characters for a page's items. With its headings an answer stays near 8 KB, which every editor shows whole."""

FoundT = TypeVar("FoundT")
ItemT = TypeVar("ItemT")


def cut(
    found: Sequence[FoundT],
    offset: int,
    limit: int | None,
    make: Callable[[FoundT], ItemT],
    cost: Callable[[ItemT, ItemT | None], int],
    budget: int = BUDGET,
) -> tuple[list[ItemT], Page]:
    """Make `limit` items, or with no limit as many as fit the budget, and at least one.

    `cost` estimates the characters that an item takes, given the item before it.
    """
    items: list[ItemT] = []
    for entry in found[offset : None if limit is None else offset + limit]:
        item = make(entry)
        budget -= cost(item, items[-1] if items else None)
        if limit is None and budget < 0 and items:
            break
        items.append(item)
    end = offset + len(items)
    return items, Page(offset=offset, total=len(found), next_offset=end if end < len(found) else None)
