"""JSON: an array of records, a mapping from candidates to scores, or a data frame."""

from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.ingest.formats.container import TableFormat
from bestofk.ingest.formats.flattening import parse_json
from bestofk.ingest.formats.nested import nested_grids
from bestofk.ingest.formats.signatures import bare_json, is_json
from bestofk.ingest.sources.document import Document


def _grids(document: Document, options: ReadOptions) -> list[Grid]:
    data = parse_json(bare_json(document.text), document.origin)
    return nested_grids(data, "json", document.origin, options)


JSON = TableFormat("json", is_json, _grids)
