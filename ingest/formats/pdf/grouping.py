"""Consecutive items as groups: words as lines, lines as paragraphs, rows as bands."""

from collections.abc import Callable, Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def grouped(
    items: Iterable[_Item], is_apart: Callable[[list[_Item], _Item], object]
) -> list[list[_Item]]:
    """A new group starts at each item that `is_apart` from the group so far."""
    groups: list[list[_Item]] = []
    for item in items:
        if not groups or is_apart(groups[-1], item):
            groups.append([])
        groups[-1].append(item)
    return groups
