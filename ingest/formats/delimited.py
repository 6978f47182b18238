"""CSV and TSV, with the delimiter that the content shows."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from statistics import mode

from bestofk.data import limits
from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.data.records import Guess
from bestofk.ingest.cells import any_cell, is_number
from bestofk.ingest.formats.building import count_titles, trimmed, unstacked
from bestofk.ingest.formats.container import TableFormat
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.text import peek

NumberedRow = tuple[int, list[str]]

_SAMPLE_ROWS = 40
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)
# Exports from trackers hold whole configurations in one field, and the default is 128 kB.
csv.field_size_limit(1 << 26)


def _sample(document: Document) -> str:
    """The first whole lines, however wide they are."""
    size = 1 << 15
    while size < min(len(document.content), 1 << 24):
        if max(document.content.count(end, 0, size) for end in (b"\n", b"\r")) > 3:
            break
        size *= 2
    text = peek(document.content, document.encoding, size)
    if size >= len(document.content):
        return text
    return text[: max(text.rfind("\n"), text.rfind("\r")) + 1] or text


def _split(sample: str, delimiter: str) -> list[list[str]]:
    """The first rows as a delimiter parts them; none if it hardly parts any."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = list(islice(filter(None, reader), _SAMPLE_ROWS)) if delimiter in sample else []
    except csv.Error:
        return []
    parted = sum(len(row) > 1 for row in rows)
    return rows if parted >= max(min(2, len(rows)), len(rows) / 4) else []


def _evenness(rows: list[list[str]]) -> float:
    """The share of rows that have the usual width. The header counts for half a row more."""
    widths = [len(row) for row in rows if len(row) > 1]
    usual = mode(widths)
    return (widths.count(usual) + (widths[0] == usual) / 2) / len(rows)


def _is_pasted(rows: list[list[str]]) -> bool:
    """Text with decimal commas splits at them into pieces such as `70 60` or `GPT 92`."""
    parted = [row for row in rows if len(row) > 1]
    first, last = parted[0], parted[-1][:50]
    glued = sum(bool(re.search(r"\d \d+$|\d\.\d+ +\d+\.\d", text)) for text in last)
    lacks_header = len(rows[0]) == 1 and re.search(r"\s\d+$", first[0]) and first[1][:1].isdigit()
    return bool(lacks_header) or glued > len(last) / 3


def find_delimiter(document: Document) -> str | None:
    """The sign that parts the rows most evenly; None for text that is no CSV.

    csv.Sniffer, CleverCSV and DuckDB each go wrong where titles or notes hold a delimiter, or a
    tabbed file has commas in its names and decimals.
    """
    sample = _sample(document)
    if declared := _DECLARED.match(sample):
        return declared[1] if declared[1] in ",;\t|" else None
    lines = sample.split()
    one_a_line = len(lines) > 2 and len(lines) == len(sample.strip().splitlines())
    if one_a_line and "," not in lines[0] and all(map(is_number, lines[1:])):
        return ";"  # One column, perhaps with decimal commas.
    splits = {sign: rows for sign in "\t;,|" if (rows := _split(sample, sign))}
    if "," in splits and _is_pasted(splits[","]):
        del splits[","]
    return max(splits, key=lambda sign: _evenness(splits[sign]), default=None)


def read_records(document: Document, delimiter: str) -> Iterator[NumberedRow]:
    text, place = document.text.rstrip("\x1a"), document.origin
    # StringIO would hold the text again at four bytes a character.
    lines = (match[0] for match in re.finditer(r"[^\r\n]+(?:\r?\n|\r)?|\r?\n|\r", text))
    ended = False

    def watched() -> Iterator[str]:
        nonlocal ended
        yield from lines
        ended = True

    reader = csv.reader(watched(), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if ended:
                raise InputError(
                    f"{place}, line {line}: a quotation mark is never closed. "
                    "The file is malformed or cut off."
                )
            if line > 1 or not _DECLARED.match(text):
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{place}, line {line}: malformed CSV ({error}).") from None


def delimiter_of(document: Document, format_name: str) -> str:
    return "\t" if format_name == "tsv" else find_delimiter(document) or ","


def read_rows(
    document: Document, format_name: str
) -> tuple[list[NumberedRow], Iterator[NumberedRow]]:
    """The title rows, then the header and the rest, each checked against the header's width."""
    delimiter, place = delimiter_of(document, format_name), document.origin
    records = read_records(document, delimiter)
    top = list(islice(records, _SAMPLE_ROWS))
    titles = count_titles([row for _, row in top])
    usual = mode([len(row) for _, row in top[titles:] if len(row) > 1] or [1])
    # A title may hold the delimiter: the header is then the first full row, if it is all words.
    for index, (_, row) in enumerate(top[titles:], titles):
        if len(row) >= usual:
            titles = titles if any(map(is_number, row[:100])) else index
            break
    return top[:titles], _checked(chain(top[titles:], records), delimiter, place)


def _checked(rows: Iterator[NumberedRow], delimiter: str, place: str) -> Iterator[NumberedRow]:
    width = 0
    lone: NumberedRow | None = None
    for line, row in rows:
        if not width:
            width = len(row)
        if len(row) != width:
            filled = len(row) - next(
                (i for i, t in enumerate(reversed(row)) if t.strip()), len(row)
            )
            if not filled:
                continue
            if filled > width or (1 < len(row) < width and not row[0].startswith("#")):
                raise _ragged(f"{place}, line {line}", len(row), width, delimiter)
            lone = (line, row) if len(row) == 1 else None
            row = (row + [""] * width)[:width] if len(row) > width else [delimiter.join(row)]
        else:
            lone = None
        yield line, row
    # A last line of a word or two is the start of a row; a longer one is a footnote.
    if lone and len(lone[1][0].split()) < 3 and lone[1][0][:1].isalnum() and ":" not in lone[1][0]:
        raise _ragged(f"{place}, line {lone[0]}", 1, width, delimiter)


def _ragged(place: str, found: int, width: int, delimiter: str) -> InputError:
    if found < width:
        cause = "The row is incomplete or the file is cut off."
    elif delimiter == ",":
        cause = "Put quotation marks round names or numbers that hold a comma."
    else:
        cause = "Remove the surplus cells or give them a header."
    cells = "1 cell" if found == 1 else f"{found:,} cells"
    return InputError(f"{place}: {cells} where the header has {width:,}. {cause}")


def _cut_number(text: str, rows: list[list[str]]) -> tuple[Guess, ...]:
    """A note where the file stops in a number shorter than all those above it."""
    if text[-1:] in "\r\n" or len(rows) < 4:
        return ()
    *above, last = [any_cell(row[-1]) for row in rows[-20:][1:]]
    printed = {cell.decimals if cell else None for cell in above}
    if last is None or len(printed) > 1 or (last.decimals or 0) >= (printed.pop() or 0):
        return ()
    message = f"The file stops at {rows[-1][-1]!r}, shorter than the numbers above: is it cut off?"
    return (Guess(message),)


def _grids(name: str, document: Document, options: ReadOptions) -> list[Grid]:
    titles, body = read_rows(document, name)
    lines, rows, cells = [], [], 0
    for line, row in body:
        cells += len(row)
        if cells > limits.MAX_TABLE_CELLS:
            raise InputError(
                f"{document.origin}: over the limit of {limits.MAX_TABLE_CELLS:,} cells for a "
                "table. Give --items if these are per-item scores.",
                field="items",
            )
        lines.append(line)
        rows.append(row)
    caption = " ".join(text.strip() for _, row in titles for text in row if text.strip())
    guesses = _cut_number(document.text, rows)
    grid = trimmed(Grid(name, document.origin, rows, caption=caption, guesses=guesses, lines=lines))
    return [replace(part, number=number) for number, part in enumerate(unstacked(grid), 1)]


CSV = TableFormat(
    "csv", lambda document: find_delimiter(document) not in (None, "\t"), partial(_grids, "csv")
)
TSV = TableFormat("tsv", lambda document: find_delimiter(document) == "\t", partial(_grids, "tsv"))
