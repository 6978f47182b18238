"""A log with a structure of its own, and the signatures by which its files are known."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.records import Results
from bestofk.ingest.logs.fields import Fields, json_lines, mapping
from bestofk.ingest.logs.log import Log, not_format
from bestofk.ingest.sources import archives
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.text import peek

# An opening bracket, after any byte-order mark and the zero bytes of UTF-16.
_JSON_START = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*[\[{]")
_BETWEEN_OBJECTS = re.compile(rb"\}\r?\n\{")
_LONGEST_LINE = 1 << 24


@dataclass(frozen=True)
class Signature:
    """One kind of file, which has every mark that is given.

    `ending` ends its name, and `start` is a pattern for its first bytes. The patterns in `text`
    are found within `reach` bytes. A zip has the `members`. A JSON object has the `keys`, and
    JSON of any shape `mentions` keys that begin so. JSON Lines has `line_keys` on its first line.
    `test` is for what these cannot say, and sees only files that have them.
    """

    ending: str = ""
    start: bytes = b""
    text: tuple[str, ...] = ()
    reach: int = 1 << 16
    members: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    mentions: tuple[str, ...] = ()
    line_keys: tuple[str, ...] = ()
    test: Callable[[Document], bool] | None = None

    def fits(self, document: Document) -> bool:
        """Never raises: a damaged file fits nothing."""
        try:
            return (
                document.name.endswith(self.ending)
                and bool(re.match(self.start, document.content, re.DOTALL))
                and (not self.text or _has_text(document, self.text, self.reach))
                and (not self.members or _has_members(document, self.members))
                and (not self.mentions or _is_json(document, self.mentions))
                and (not self.keys or _has_keys(document, self.keys))
                and (not self.line_keys or bool(first_line(document, *self.line_keys)))
                and (self.test is None or self.test(document))
            )
        except InputError:
            return False


@dataclass(frozen=True, eq=False)
class Reader:
    """A format that is read from all of its documents at once.

    `needs` says what a file must hold. Without it, --format can put any file before `parse`.
    """

    name: str
    signatures: Sequence[Signature]
    parse: Callable[[Sequence[Document], Log], Results]
    needs: str = ""

    def matches(self, document: Document) -> bool:
        return any(signature.fits(document) for signature in self.signatures)

    def read(self, documents: Sequence[Document], options: ReadOptions) -> Results:
        first = documents[0]
        if options.format and self.needs and not self.matches(first):
            if _is_json(first, ()):
                # Where the file is cut off, that is the fault to name.
                _ = first.json
            raise not_format(first.origin, self.name, self.needs)
        log = Log(format=self.name, origin=first.origin, options=options)
        return log.added_to(self.parse(documents, log))


def first_line(document: Document, *keys: str) -> Fields:
    """The first object of a JSON Lines document that has these keys; else an empty one."""
    if _is_lines(document.content):
        document = replace(document, content=document.content[: document.content.find(b"\n")])
    first = next(json_lines(document), (0, {}))[1] if _mentions(document, keys) else {}
    return first if all(key in first for key in keys) else {}


def _has_text(document: Document, patterns: Sequence[str], reach: int) -> bool:
    if document.name.endswith(".json") and document.content.startswith(b"{"):
        return False
    head = peek(document.content, document.encoding, reach)
    return all(re.search(pattern, head, re.MULTILINE) for pattern in patterns)


def _has_members(document: Document, names: Sequence[str]) -> bool:
    return archives.is_zip(document) and set(names) <= set(archives.zip_names(document))


def _has_keys(document: Document, keys: Sequence[str]) -> bool:
    return _is_json(document, keys) and set(keys) <= mapping(document.json).keys()


def _is_json(document: Document, keys: Sequence[str]) -> bool:
    return not _is_lines(document.content) and _mentions(document, keys)


def _is_lines(content: bytes) -> bool:
    """Whether one object fills the first line and another starts the next."""
    end = content.find(b"\n", 0, _LONGEST_LINE)
    return end > 0 and _BETWEEN_OBJECTS.search(content, max(end - 2, 0), end + 3) is not None


def _mentions(document: Document, keys: Sequence[str]) -> bool:
    """Whether a document starts as JSON and has these keys, which spares most the parsing."""
    if not _JSON_START.match(document.content):
        return False
    if b"\0" in document.content[:8]:
        return all(f'"{key}' in document.text for key in keys)
    return all(f'"{key}'.encode() in document.content for key in keys)
