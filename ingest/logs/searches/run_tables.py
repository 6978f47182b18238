"""Exports with a row a run, and its settings and scores side by side."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bestofk.data.errors import InputError, name_some
from bestofk.data.records import Results, Status, Task
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.ingest.cells import any_cell
from bestofk.ingest.logs.exports import Export
from bestofk.ingest.logs.searches.trials import (
    Trial,
    add_dates,
    by_date,
    search_results,
    status_of,
    statuses,
)

_NEVER_SCORES = re.compile(
    r"(?<![a-z])(?:lr|learning.rate|coef\w*|coeff?icient|weights?|decay|dropout|momentum|alpha|"
    r"beta\d?|gamma|lambda|eps|epsilon|threshold|margin|smoothing|temperature|scale|factor|seed|"
    r"batch|size|split|patience|delta|epochs?|steps?|iters?|iterations?|count|num|params?|"
    r"(?:run|wall)?time|timestamp|duration|seconds?|secs?|latency|flos|flops|mem|memory|mb|gb|"
    r"(?:top|dropout).p|accumulation|mixed|cfg|config|args|interval|freq|std$)(?![a-z])"
)
_SCORE_WORD = re.compile(r"(?<![a-z])(?:scores?|metrics?|objective|fitness)(?![a-z])")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")


@dataclass(frozen=True)
class RunTable:
    """The plan of such an export. Columns are given by their keys.

    The first of `names` that the table has names the runs, as `naming` writes it. `scores`, and
    the columns with `prefix`, are scores; where it has none, they are guessed. `own` is a pattern
    for the tool's bookkeeping, of which `labels` are kept. The other columns are settings.

    Without `states` for the words under `state`, a run that has no score failed. A table whose
    length is a multiple of `page` may be cut short.
    """

    names: tuple[str, ...]
    naming: str = "{}"
    scores: tuple[str, ...] = ()
    prefix: str = ""
    lower_is_better: bool | None = None
    own: str = ""
    labels: tuple[str, ...] = ()
    state: str = "state"
    states: Mapping[str, Status] = field(default_factory=dict)
    date: str | None = None
    page: int | None = None

    def __call__(self, export: Export) -> Results:
        return self.results(export, self.trials(export))

    def trials(self, export: Export) -> list[Trial]:
        """One for each row."""
        # A later column under one of the tool's own headers is the user's.
        own = {export.find(export.keys[one]) for one in export.matching(self.own)}
        logged = [column for column in range(len(export.keys)) if column not in own]
        stated = self._stated_scores(export, logged)
        scores = stated or {export.headers[one]: one for one in _guess_scores(export, logged)}
        rest = [column for column in logged if column not in scores.values()]
        labels = [column for key in self.labels if (column := export.find(key)) is not None]
        values = export.values(scores)
        states = (
            statuses(export, export.find(self.state), self.states)
            if self.states
            else [status_of(row) for row in values]
        )
        trials = [
            Trial(self.naming.format(name), row, status, label | settings)
            for name, row, status, label, settings in zip(
                export.texts(export.find(*self.names)),
                values,
                states,
                export.settings(labels),
                export.settings(rest, "" if stated else "config."),
                strict=True,
            )
        ]
        if self.date:
            add_dates(trials, export.texts(export.find(self.date)))
        return trials

    def results(self, export: Export, trials: Sequence[Trial]) -> Results:
        named = [replace(trial, name=trial.name or "unnamed run") for trial in trials]
        tasks = [
            Task(name, name, lower_is_better=self.lower_is_better)
            for name in (trials[0].values if trials else ())
        ]
        results = search_results(export.log, by_date(named) if self.date else named, tasks)
        if names := _won_by_incomplete(results):
            export.log.warn(f"The best {name_some(names, 4)} belongs to a run that did not finish.")
        if not self.page or export.size % self.page:
            return results
        export.log.warn(
            f"The export has exactly {export.size:,} runs. It may be cut short at the last page "
            "that was loaded: give the true count with --k."
        )
        return replace(results, k_is_lower_bound=True)

    def _stated_scores(self, export: Export, logged: Sequence[int]) -> dict[str, int]:
        """Columns by the name of their score, which has its prefix only if it was asked for so."""
        scores = {key: column for key in self.scores if (column := export.find(key)) is not None}
        for column in logged:
            header = export.headers[column]
            if self.prefix and export.keys[column].startswith(self.prefix):
                is_asked = header == export.log.options.metric
                scores[header if is_asked else header[len(self.prefix) :]] = column
        asked = [one for one in _asked(export, logged) if scores and one not in scores.values()]
        return scores | {export.headers[column]: column for column in asked}


def is_score_name(header: str) -> bool:
    """Whether a name alone shows a score: `val_loss` does, `loss_weight` and `val_split` do not."""
    name = _CAMEL_HUMP.sub(" ", header).casefold()
    metric = re.split(r"[./]", name)[-1]
    # `best_epoch_acc` and `val_loss_epoch` are scores, as Lightning and others name them.
    bare = re.sub(r"(?<![a-z])(?:epoch|step)(?![a-z])", "", name) if metric_kind(metric) else name
    is_named = metric_kind(name) is not None or _SCORE_WORD.search(name) is not None
    return is_named and not _NEVER_SCORES.search(bare) and not re.search(r"(^|[\W_])p$", name)


def _asked(export: Export, columns: Sequence[int]) -> list[int]:
    asked = (export.log.options.metric or "").casefold()
    return [column for column in columns if asked and export.headers[column].casefold() == asked]


def _guess_scores(export: Export, columns: Sequence[int]) -> list[int]:
    """The columns that hold scores, where no prefix sets them apart from settings.

    Trackers list settings in alphabetical order and then scores likewise, so a name that says
    nothing is judged by the stretch that it stands in.
    """
    numeric = [column for column in columns if export.is_numeric(column)]
    named = {
        column
        for column in numeric
        if is_score_name(export.headers[column]) and not _is_setting(export, column)
    }
    stretches = _alphabetical_stretches(export, columns)
    among_scores = max(stretches, key=lambda stretch: (len(named & set(stretch)), stretch))
    if not (2 <= len(stretches) <= 3 and among_scores is not stretches[0]):
        among_scores = []
    unnamed = {
        column
        for column in set(among_scores) & set(numeric)
        if _has_fractions(export, column)
        and not _NEVER_SCORES.search(export.headers[column].casefold())
    }
    scores = sorted(named | unnamed | set(_asked(export, columns)))
    if not scores:
        choices = name_some((export.headers[column] for column in numeric), 20) or "none"
        raise InputError(
            f"{export.grid.place()}: no column is named like a score. Name it with --metric. "
            f"Columns of numbers: {choices}.",
            field="metric",
        )
    names = name_some((export.headers[column] for column in scores), 6)
    message = f"The export does not set scores apart from settings. Read as scores: {names}."
    if rest := [export.headers[column] for column in numeric if column not in scores]:
        message += f" Not read as scores: {name_some(rest, 30)}."
    export.log.guess(message, "--metric")
    return scores


def _won_by_incomplete(results: Results) -> list[str]:
    incomplete = {one.name for one in results.candidates if one.status != "complete"}
    signs = {task.key: -1 if task.lower_is_better else 1 for task in results.tasks}
    best: dict[tuple[str, str], tuple[float, bool]] = {}
    for score in results.scores:
        entry = (signs[score.task_key] * score.value, score.candidate not in incomplete)
        best[score.task_key] = max(best.get(score.task_key, entry), entry)
    return [
        task.name
        for task in results.tasks
        if task.lower_is_better is not None and not best[task.key][1]
    ]


def _alphabetical_stretches(export: Export, columns: Sequence[int]) -> list[list[int]]:
    stretches = [list(columns[:1])]
    for before, column in pairwise(columns):
        first, second = export.headers[before], export.headers[column]
        if second < first and second.casefold() < first.casefold():
            stretches.append([])
        stretches[-1].append(column)
    return stretches


def _has_fractions(export: Export, column: int) -> bool:
    cells = map(any_cell, export.texts(column))
    return any(cell is not None and not cell.value.is_integer() for cell in cells)


def _is_setting(export: Export, column: int) -> bool:
    """Whether a column such as `precision` holds only 16s and 32s."""
    values = {cell.value for cell in map(any_cell, export.texts(column)) if cell is not None}
    return "precision" in export.keys[column] and values <= {4, 8, 16, 32, 64}
