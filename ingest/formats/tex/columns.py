"""What a tabular's column specification does to its cells."""

import re
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

from bestofk.ingest.formats.tex import tree
from bestofk.ingest.formats.tex.text import cell_text
from bestofk.ingest.formats.tex.tree import Node, source_of
from bestofk.ingest.formats.typesetting import WIDEST_SPAN


@dataclass(frozen=True)
class ColumnSpec:
    """`joint` is the sign that binds a column to the one before, as in `r@{$\\pm$}l`."""

    joint: str = ""
    is_hidden: bool = False
    is_bold: bool = False
    is_shaded: bool = False
    is_siunitx: bool = False


def read_columns(specification: list[Node], own_types: Mapping[str, str]) -> list[ColumnSpec]:
    columns: list[ColumnSpec] = []
    nodes = deque(specification)
    joint = looks = ""
    while nodes and len(columns) + len(nodes) < 10 * WIDEST_SPAN:
        if isinstance(nodes[0], list) or nodes[0] == " ":
            nodes.popleft()
            continue
        sign = source_of(tree.argument(nodes))
        own = own_types.get(sign, "")
        if sign == "*":
            times, repeated = tree.arguments(nodes, 2)
            if (
                re.fullmatch("[0-9]{1,2}", count := source_of(times).strip())
                and "*" not in repeated
            ):
                nodes.extendleft(reversed(repeated * int(count)))
        elif sign in ("@", "!"):
            between = re.sub(r"[_^{}]", "", cell_text(tree.argument(nodes)))
            joint = between if between in ("±", ".") else joint
        elif sign == ">":
            looks += source_of(tree.argument(nodes))
        elif sign.isalpha() and sign != "V" and not re.fullmatch(r"\|+|[!@]\{.*\}", own):
            tree.optional(nodes)
            looks += own
            columns.append(
                ColumnSpec(
                    joint,
                    is_hidden=bool(re.search(r"\\setbox ?0|\{lrbox\}", looks)),
                    is_bold="\\bf" in looks,
                    is_shaded="\\columncolor" in looks,
                    is_siunitx=sign == "S" or own.startswith("S"),
                )
            )
            joint = looks = ""
    return columns
