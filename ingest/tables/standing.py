"""Whether a candidate can win: its role, its status and what its scores say of it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import get_args

from bestofk.data.errors import InputError, name_some
from bestofk.data.records import Candidate, Role, Status
from bestofk.data.vocabulary import words
from bestofk.ingest.cells import is_missing, parse_count, parse_rank
from bestofk.ingest.tables.rules.companions import counts_tries
from bestofk.ingest.tables.rules.runs import REPEATS
from bestofk.ingest.tables.series import Series
from bestofk.ingest.tables.table import Column, Table

_STOPPED: tuple[Status, ...] = ("pruned", "failed", "unfinished")
# A larger number is an id.
_MOST_TRIES = 10**6


def roles_of(table: Table, names: list[str], traits: Mapping[str, Sequence[str]]) -> list[Role]:
    for column in table.having("role"):
        return [_stated_role(column, row) for row in range(len(names))]
    groups = [texts for label, texts in traits.items() if words.says("group", label) and any(texts)]
    # On a board, a row called Baseline is only the oldest entry.
    is_board = table.grid.typeset and not table.grid.label and len(names) >= 10
    named = {name: _role_of(name, is_board or bool(table.having("rank"))) for name in set(names)}
    # `Expert (math)` beside other experts is a model, and so is one that a prompt calls so.
    doubtful = [one for one in named if named[one] == "reference" and words.mentions("part", one)]
    experts = [one for one in named if words.mentions("part", one)]
    if len(experts) > len(doubtful) or any(one.says("persona") for one in table.having("name")):
        named |= {name: "search" for name in doubtful if not words.is_surely_a_reference(name)}
    if words.mentions("opinion", table.context):
        named |= {name: "reference" for name in named if words.says("recording", name)}
    parts = [named[name] for name in names]
    for column in table.having("rank") if table.is_board else ():
        # Experts and upper bounds stand above the first place, without one of their own.
        ranks = list(map(parse_rank, column.texts))
        if 1 in ranks and ranks[: (first := ranks.index(1))] == [None] * first:
            parts[:first] = ["reference"] * first
    for row, name in enumerate(names):
        in_baselines = any(words.says("role_baseline", texts[row]) for texts in groups)
        if in_baselines and parts[row] == "search" and not words.mentions("ours", name):
            parts[row] = "baseline"
    if "search" not in parts:
        parts = ["search" if part == "baseline" else part for part in parts]
    for role, meaning in (("reference", ", which cannot win"), ("baseline", "")):
        if given := dict.fromkeys(
            name for name, own in zip(names, parts, strict=True) if own == role
        ):
            table.guess(f"Read as a {role}{meaning}: {name_some(given)}.", "--row")
    return parts


def _role_of(name: str, is_on_a_board: bool) -> Role:
    if words.names_a_reference(name):
        return "reference"
    is_said = re.fullmatch(words.expression("named_baseline"), name, re.I)
    return "baseline" if is_said and not is_on_a_board else "search"


def _stated_role(column: Column, row: int) -> Role:
    text = column.texts[row]
    known: tuple[Role, ...] = get_args(Role)
    for role in known:
        if words.says(f"role_{role}", "" if is_missing(text) else text):
            return role
    raise InputError(
        f"{column.place(row)}: {text!r} is no role. Use search, baseline or reference, or make "
        "the column a setting (--column NAME=ROLE).",
        field="column",
    )


def judged(
    table: Table, candidates: list[Candidate], series: Sequence[Series], names: Sequence[str]
) -> list[Candidate]:
    """Candidates with what their scores say of them: none at all, or a win rate's opponent."""
    scored = {names[row] for one in series for row in one.rows.tolist()}
    complete = (one.name for one in candidates if one.status == "complete")
    if unscored := dict.fromkeys(name for name in complete if name not in scored):
        table.warn(f"No score is given for {name_some(unscored)}: counted as tried, unable to win.")
    if table.having(*REPEATS) and (lacking := _lacking_runs(series, names)):
        table.warn(f"Some runs of {name_some(lacking)} have no score, and were left out.")
    opponents = dict.fromkeys(
        names[row]
        for one in series
        if words.mentions("win_rate", one.heading.metric)
        for row in one.rows[(one.values == 50) | (one.values == 0.5)].tolist()
        if (row in one.cells and one.cells[row].spread == 0)
        or ("stderr" in one.beside and one.beside["stderr"][row] == 0)
    )
    if opponents:
        table.guess(f"Read as the reference that win rates are against: {name_some(opponents)}.")
    return [
        replace(one, status="unfinished")
        if one.name in unscored
        else replace(one, role="reference")
        if one.name in opponents
        else one
        for one in candidates
    ]


def with_tries(table: Table, candidates: list[Candidate]) -> list[Candidate]:
    """A row that is the best of its submissions or trials adds them all to k."""
    for column in filter(counts_tries, table.having("setting") if table.is_board else ()):
        table.guess(f"{column.label!r} was read as each row's number of tries.")
        counts = (parse_count(one.attributes.get(column.label, "")) for one in candidates)
        tries = (n if n and 0 < n <= _MOST_TRIES else 1 for n in counts)
        return [replace(one, tries=n) for one, n in zip(candidates, tries, strict=True)]
    return candidates


def with_shots(
    table: Table, candidates: list[Candidate], series: Sequence[Series], names: Sequence[str]
) -> list[Candidate]:
    """Shots that are given task by task, in a cell or a long table, as the attribute `X shots`."""
    by_row = table.headed("shots")[:1] if table.having("task") else []
    shots: dict[str, dict[str, str]] = defaultdict(dict)
    for one in series:
        said = {row: column.texts[row] for column in by_row for row in one.rows.tolist()}
        said |= {row: cell.marks for row, cell in one.cells.items() if "shot" in cell.marks}
        for row, text in said.items() if len(set(said.values())) > 1 else ():
            shots[names[row]][f"{one.task.name} shots"] = text
    return [
        replace(one, attributes={**one.attributes, **shots[one.name]}) if one.name in shots else one
        for one in candidates
    ]


def _lacking_runs(series: Sequence[Series], names: Sequence[str]) -> list[str]:
    """A run that diverged is missing, and the mean of the others flatters its candidate."""
    lacking: set[str] = set()
    for one in series:
        scored = one.rows.tolist()
        empty = set(range(len(names)) if one.slot is None else one.slot.tolist()).difference(scored)
        lacking |= {names[row] for row in empty} & {names[row] for row in scored}
    return sorted(lacking)


def status_of(attributes: dict[str, str]) -> Status:
    """A trial that its row calls pruned or failed may still print a score."""
    said = [text for label, text in attributes.items() if words.says("status", label)]
    found = (one for text in said for one in _STOPPED if words.says(f"status_{one}", text))
    return next(found, "complete")
