"""Which rows are the authors' own. The others are rivals, and no tries of their search."""

from collections.abc import Sequence

from bestofk.data.errors import InputError
from bestofk.data.names import find_name
from bestofk.data.vocabulary import words


def our_rows(
    names: Sequence[str], parts: Sequence[str], marked: set[str], winner: str | None
) -> set[str]:
    """The names that contain any of `parts`, in any letter case.

    With no parts, those that are `marked` as ours, unless another row is the claimed winner.
    """
    if not parts:
        return marked if winner is None or winner in marked else set()
    ours = set()
    for part in parts:
        if not part.strip():
            raise InputError("An empty name would make every row ours.", field="ours")
        matches = {name for name in names if part.casefold() in name.casefold()}
        ours |= matches or {find_name(part, names, "candidate", field="ours")}
    return ours


def is_marked_ours(text: str) -> bool:
    return words.pattern("marked_ours").search(text.casefold().replace("_", " ")) is not None


def require_sides(ours: set[str], rivals: Sequence[str], winner: str | None) -> None:
    if not rivals:
        raise InputError(
            "Every row is ours, so there is no rival. Name fewer (--ours), or a baseline among "
            "them (--baseline).",
            field="ours",
        )
    if winner is not None and winner not in ours:
        raise InputError(f"The winner {winner!r} is not among the rows named ours.", field="ours")
