"""scikit-learn's `cv_results_`, saved as a table, from grid, random and halving searches."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bestofk.data import limits
from bestofk.data.merge import merge_results
from bestofk.data.pages import Grid
from bestofk.data.records import Results, Task
from bestofk.ingest.logs.exports import Columns, Export, Layout
from bestofk.ingest.logs.fields import listing, mapping, text
from bestofk.ingest.logs.grouping import grouped
from bestofk.ingest.logs.log import Log
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.logs.searches.trials import Trial, search_results, status_of, with_unlisted
from bestofk.ingest.sources.document import Document

_MEAN = "mean_test_"
_HEADER = Columns((f"{_MEAN}.*", "params|param_.+|mean_fit_time|(split0|rank)_test_.+"))


def _read(export: Export) -> Results:
    keys = [key for key in dict.fromkeys(export.keys) if key.startswith(_MEAN)]
    # A scorer's own spelling, so that --metric mean_test_AUC finds it.
    columns = {_MEAN + export.headers[i][len(_MEAN) :]: i for i in map(export.keys.index, keys)}
    rows = export.values(columns)
    folds = {name: _folds(export, export.keys[i][len(_MEAN) :]) for name, i in columns.items()}
    settings = export.settings(export.matching("param_.*") or export.matching("params"))
    indexes = _indexes(export)
    trials = [
        Trial(
            f"candidate {indexes[row]}",
            values,
            status_of(values),
            settings[row],
            {name: own[row] for name, own in folds.items()},
        )
        for row, values in enumerate(rows)
    ]
    # Scorers are always maximised: a loss is negated first.
    tasks = [
        Task(name, name, lower_is_better=False, scale="unbounded", proportion=False)
        if any((values[name] or 0) < 0 for values in rows)
        else Task(name, name, lower_is_better=False)
        for name in columns
    ]
    if "iter" in export.keys and "n_resources" in export.keys:
        export.log.warn(
            "A halving search: the winner comes from the last iter, whatever rank_test_score says."
        )
        return search_results(export.log, _halved(export, trials), tasks)
    trials = [trials[row] for row in sorted(range(export.size), key=indexes.__getitem__)]
    return with_unlisted(export.log, search_results(export.log, trials, tasks), indexes)


def _indexes(export: Export) -> list[int]:
    """The index that pandas wrote, which survives sorting; else the rows' places."""
    column = 0 if export.keys[0] in ("", "unnamed:_0", "index") else None
    written = [cell.removesuffix(".0") for cell in export.texts(column)]
    is_index = all(re.fullmatch(r"[0-9]{1,9}", cell) for cell in written)
    return list(map(int, written)) if is_index else list(range(export.size))


def _folds(export: Export, scorer: str) -> list[tuple[float, ...]]:
    pattern = re.compile(rf"split([0-9]{{1,9}})_test_{re.escape(scorer)}")
    found = {
        int(match[1]): i for i, key in enumerate(export.keys) if (match := pattern.fullmatch(key))
    }
    columns = [export.numbers(found[fold]) for fold in sorted(found)]
    rows = [
        tuple(v for own in columns if (v := own[row]) is not None) for row in range(export.size)
    ]
    # Folds are paired across candidates by position, so a row with a gap has none.
    return [row if len(row) == len(columns) else () for row in rows]


def _halved(export: Export, trials: list[Trial]) -> list[Trial]:
    """Each setting once, with its score in the last round that it reached."""
    rounds = export.counters(export.find("iter"), "iter")
    resources = export.texts(export.find("n_resources"))
    # The resource may itself be a parameter, and then changes from round to round.
    budgets = {
        key
        for key in trials[0].attributes
        if [trial.attributes.get(key) for trial in trials] == resources
    }
    by_round = grouped(sorted(range(export.size), key=rounds.__getitem__), rounds.__getitem__)
    latest: list[int] = []
    waiting: dict[object, list[int]] = {}
    for rows in by_round.values():
        reached: dict[object, list[int]] = {}
        for row in rows:
            setting = tuple(
                pair for pair in trials[row].attributes.items() if pair[0] not in budgets
            )
            slot = waiting[setting].pop() if setting and waiting.get(setting) else len(latest)
            latest[slot : slot + 1] = [row]
            reached.setdefault(setting, []).append(slot)
        waiting = reached
    last = max(rounds)
    for row in latest:
        trials[row].attributes |= {"iter": f"{rounds[row]:g}", "n_resources": resources[row]}
        if rounds[row] < last and trials[row].status == "complete":
            trials[row].status = "pruned"
    return [trials[row] for row in latest]


def _holds_columns(document: Document) -> bool:
    fields = mapping(document.json)
    means = [column for key, column in fields.items() if key.startswith(_MEAN)]
    return _HEADER.fits(list(fields)) and all(isinstance(one, dict | list) for one in means)


def _json_grid(document: Document) -> Grid:
    """`cv_results_` dumped as it is, a list a field, or by pandas, an object a field."""
    columns = {
        text(key): mapping(column) or {str(row): cell for row, cell in enumerate(listing(column))}
        for key, column in document.json.items()
    }
    index = dict.fromkeys(row for column in columns.values() for row in column)
    limits.require_within(
        len(index) * len(columns), limits.MAX_TABLE_CELLS, "cells", document.origin
    )
    rows = [[text(row), *(text(column.get(row)) for column in columns.values())] for row in index]
    return Grid("json", document.origin, [["", *columns], *rows])


def _read_json(documents: Sequence[Document], log: Log) -> Results:
    return merge_results(
        [
            _read(LAYOUT.export(_json_grid(one), replace(log, format="sklearn", origin=one.origin)))
            for one in documents
        ]
    )


# A notebook usually shows the table on its side.
LAYOUT = Layout("sklearn", [_HEADER], _read, "mean_test_score and params", may_be_turned=True)
READER = Reader(
    "sklearn-json",
    [Signature(mentions=(_MEAN,), test=_holds_columns)],
    _read_json,
    "scikit-learn's cv_results_, with a list of mean_test_score",
)
