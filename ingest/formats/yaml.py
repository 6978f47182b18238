"""YAML, which holds the same shapes of data as JSON."""

from typing import Any

from bestofk.data import limits
from bestofk.data.errors import InputError
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.ingest.formats.container import TableFormat
from bestofk.ingest.formats.flattening import Number, unique_keys
from bestofk.ingest.formats.nested import nested_grids
from bestofk.ingest.formats.signatures import is_yaml
from bestofk.ingest.sources.document import Document


def parse_yaml(text: str, origin: str) -> Any:
    """As `parse_json`: numbers stay as printed, and no tag builds an object."""
    import yaml

    left = limits.MAX_TABLE_CELLS

    def value(node: Any) -> Any:
        nonlocal left
        if (left := left - 1) < 0:
            raise InputError(f"{origin}: over the limit of {limits.MAX_TABLE_CELLS:,} values.")
        kind = node.tag.rpartition(":")[2]
        if isinstance(node, yaml.SequenceNode):
            return [value(one) for one in node.value]
        if isinstance(node, yaml.MappingNode):
            own = unique_keys([(str(key.value), value(one)) for key, one in node.value], origin)
            merged = own.pop("<<", None)
            return {**merged, **own} if isinstance(merged, dict) else own
        if kind == "bool" and node.value.lower() in ("true", "false"):
            return node.value.lower() == "true"
        if kind == "null":
            return None
        return Number(node.value) if kind in ("int", "float") else node.value

    try:
        documents = [value(node) for node in yaml.compose_all(text, yaml.SafeLoader)]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{origin}, line {mark.line + 1}" if mark else origin
        cause = getattr(error, "problem", None) or "a character that YAML does not allow"
        raise InputError(f"{place}: malformed or cut-off YAML ({cause}).") from None
    except RecursionError:
        raise InputError(f"{origin}: the YAML is nested too deeply.") from None
    documents = [one for one in documents if one is not None]
    return documents[0] if len(documents) == 1 else documents


def _grids(document: Document, options: ReadOptions) -> list[Grid]:
    data = parse_yaml(document.text, document.origin)
    return nested_grids(data, "yaml", document.origin, options)


YAML = TableFormat("yaml", is_yaml, _grids)
