"""The bytes of one source, with the views of them that readers share."""

import hashlib
import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from bestofk.data.clock import now
from bestofk.data.errors import InputError, name_some
from bestofk.data.records import Guess, Source
from bestofk.ingest.sources.text import decode, find_encoding, peek

_LONGEST_OPENING = 1 << 21
_ACCENTED = re.compile(r"(?<![A-Za-z])[A-Za-z]{0,20}[^\0-\x7f](?:[A-Za-z]|[^\0-\x7f]){0,20}")


@dataclass(frozen=True, eq=False)
class Document:
    """One file, download or archive member.

    `origin` names it in errors and provenance. `name` is its path with forward slashes, which
    some formats need: MTEB keeps the model there. `path` is set while the same bytes are on disk.
    """

    origin: str
    name: str
    content: bytes = field(repr=False)
    path: Path | None = None
    encoding: str | None = None
    read_at: str = field(default_factory=now)

    @cached_property
    def source(self) -> Source:
        digest = hashlib.sha256(self.content).hexdigest()
        return Source(self.origin, digest, len(self.content), self.read_at)

    @cached_property
    def text(self) -> str:
        return decode(self.content, self.origin, self.encoding or self._found_encoding)

    @cached_property
    def _found_encoding(self) -> str:
        return find_encoding(self.content)

    @cached_property
    def opening(self) -> str:
        """As much of the text as it takes to find a paper's first table. Never raises."""
        return peek(self.content, self.encoding, _LONGEST_OPENING)

    @property
    def guesses(self) -> tuple[Guess, ...]:
        """Names the encoding, once text has been read in one that is not UTF-8."""
        found = vars(self).get("_found_encoding", "utf-8")
        if found == "utf-8" or "text" not in vars(self):
            return ()
        words = dict.fromkeys(word[0] for word in islice(_ACCENTED.finditer(self.text), 50))
        shown = f", such as {name_some(words, 3)}" if words else ""
        message = f"{self.origin} was read as {found} text: check any accented names{shown}."
        return (Guess(message, "--encoding"),)

    @cached_property
    def json(self) -> Any:
        return load_json(self.text, self.origin)


def load_json(text: str, origin: str, first_line: int = 1, **hooks: Any) -> Any:
    """`json.loads`, with errors that name the place."""
    try:
        return json.loads(text, **hooks)
    except json.JSONDecodeError as error:
        place = f"{origin}, line {first_line + error.lineno - 1}"
        raise InputError(f"{place}: malformed or cut-off JSON ({error.msg}).") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{origin}: the JSON holds a number too long to read.") from None
    except RecursionError:
        raise InputError(f"{origin}: the JSON is nested too deeply.") from None
