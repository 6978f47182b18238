"""JSON Lines: one record a line."""

import re
from typing import Any

from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.ingest.formats.container import TableFormat
from bestofk.ingest.formats.flattening import parse_json, record_rows
from bestofk.ingest.formats.signatures import is_jsonl
from bestofk.ingest.sources.document import Document


def _records(document: Document) -> dict[int, dict[str, Any]]:
    records = {}
    for number, line in enumerate(re.split(r"\r\n?|\n", document.text), 1):
        if line.strip() and not line.startswith(("#", "//")):
            records[number] = parse_json(line, document.origin, number)
            if not isinstance(records[number], dict):
                raise InputError(f"{document.origin}, line {number}: not a JSON object.")
    return records


def flat_rows(document: Document) -> list[list[str]]:
    """The header and rows of records that nest nothing; empty if any does."""
    records = list(_records(document).values())
    if not records or any(isinstance(v, dict | list) for one in records for v in one.values()):
        return []
    return record_rows(records, document.origin, ReadOptions())


def _grids(document: Document, options: ReadOptions) -> list[Grid]:
    records = _records(document)
    rows = record_rows(list(records.values()), document.origin, options)
    lines = [1] * (len(rows) - len(records)) + list(records)
    return [Grid("jsonl", document.origin, rows, lines=lines)]


JSONL = TableFormat("jsonl", is_jsonl, _grids)
