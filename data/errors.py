"""Errors that are shown to the user as a message, never as a traceback."""

import difflib
from collections.abc import Iterable, Sequence


class InputError(ValueError):
    """Input that cannot be used. The message names the place, the cause and the fix.

    `field` is the option at fault (`n`, `k`, `baseline`, ...), so that a form can show the
    message beside it.
    """

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class ClaimKeyError(InputError):
    """A value that a claim cannot take, under its dotted `key`. `place` is the claim's file."""

    def __init__(self, path: Sequence[str], cause: str, place: str = "") -> None:
        self.key, self.cause, self.place = ".".join(path), cause, place
        prefix = f"{place}: " if place else ""
        super().__init__(f"{prefix}{self.key} {cause}.", field=path[-1])


class StoreError(InputError):
    """A workspace that cannot be opened or written."""


class MissingExtraError(InputError):
    """An optional dependency is not installed."""

    @classmethod
    def for_extra(cls, extra: str, purpose: str) -> "MissingExtraError":
        return cls(
            f"{purpose} needs the '{extra}' extra. In a clone of bestofk, run: "
            f'pip install ".[{extra}]"'
        )


def name_some(names: Iterable[str], limit: int = 8) -> str:
    """Quote the first few names and count the rest."""
    listed = list(names)
    shown = ", ".join(repr(name) for name in listed[:limit])
    return shown if len(listed) <= limit else f"{shown} and {len(listed) - limit:,} more"


def unknown_name(what: str, name: str, known: Iterable[str], *, field: str | None) -> InputError:
    """The error for a name that matches nothing, with the nearest names first."""
    choices = list(dict.fromkeys(known))
    close = difflib.get_close_matches(name, choices[:5000], n=3)
    if close:
        hint = f"Did you mean {name_some(close)}?"
    else:
        hint = f"Choose from {name_some(choices)}." if choices else "There are none."
    return InputError(f"Unknown {what} {name!r}. {hint}", field=field)
