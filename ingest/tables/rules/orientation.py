"""Whether candidates are the rows or the columns. Here the weights of the votes add up."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import find_benchmark, unexplained
from bestofk.data.vocabulary.metrics import metric_kind
from bestofk.ingest.cells import any_cell
from bestofk.ingest.tables.headings import read_heading
from bestofk.ingest.tables.rules.labels import share_of_models, share_of_tasks
from bestofk.ingest.tables.table import Column, Table

_Votes = Iterable[tuple[str, float, str]]


def sides(table: Table) -> tuple[list[Column], list[Column]]:
    """The columns of labels, and those of numbers."""
    corner = table.columns[0].path
    kept = [one for one in table.columns if one.sample and not (one.index and one.says("shots"))]
    numeric = dict.fromkeys(
        one for one in kept if one.index and one.is_numeric and not (corner and one.path == corner)
    )
    return [one for one in kept if one not in numeric], list(numeric)


def orientation_votes(table: Table) -> dict[str, list[tuple[float, str]]]:
    """The weights and reasons for `rows`, and those for `columns`."""
    side, across = sides(table)
    labels = [one for one in side if across and one.index < across[0].index][:4]
    votes = {"rows": [(1.0 if labels else 100, "candidates usually are")], "columns": []}
    for rule in (_corner, _names, _numbers, _reports) if labels else ():
        for role, weight, reason in rule(table, labels, across):
            votes[role].append((float(weight), reason))
    return votes


def _titles_header_rows(table: Table, labels: Sequence[Column], across: Sequence[Column]) -> bool:
    """`Models` over `Metric` in the corner titles the header's rows, not the column."""
    return len(labels[0].path) > 1 and labels[0].says("metric") and _ends_in_metrics(table, across)


def _ends_in_metrics(table: Table, across: Sequence[Column]) -> bool:
    leaves = {one.leaf for one in across}
    return (
        len(leaves) < len(across)
        and all(len(one.path) > 1 for one in across)
        and all(read_heading((leaf,), table.context).is_metric for leaf in leaves)
    )


def _lists_metrics(table: Table, labels: Sequence[Column], across: Sequence[Column]) -> bool:
    """Beside data sets, several metrics may themselves be what is compared."""
    scores = [one for one in across if not one.says("size", "sd", "stderr")]
    is_plain = len(scores) == 1 or (len(scores) > 1 and any(one.says("task") for one in labels))
    return is_plain and all(one.heading.is_metric and len(one.path) == 1 for one in scores)


def _corner(table: Table, labels: Sequence[Column], across: Sequence[Column]) -> _Votes:
    if _titles_header_rows(table, labels, across):
        heads_models = words.says("candidate", labels[0].path[0])
        yield "columns" if heads_models else "rows", 5, "the corner titles the header's rows"
    elif any(one.says("candidate") for one in table.columns if not one.has_fractions):
        # `Model` alone in the corner can also label the header's row.
        is_corner = len({one.path for one in labels} - {()}) == 1
        yield "rows", 2 if is_corner else 6, "a header names the candidates' column"
    elif any(one.says("task", "maybe_task", "metric") for one in labels):
        yield "columns", 2.5, "the first columns are headed as tasks or metrics"
    elif table.columns[0].path and table.columns[0].leaf.lower().endswith(" id"):
        yield "columns", 1.5 * (table.height > len(across) > 20), "many ids run down the side"
    spreads = sum(one.says("sd") for one in across)
    if (
        labels[0].says("run", "fold", "step")
        or (table.is_board and any(one.says("run", "fold") for one in across))
        or spreads == 1
        or any(words.says("value", one.title) for one in across)
    ):
        yield "rows", 10, "the columns are one score and its noise"
    if table.is_board and _lists_metrics(table, labels, across):
        yield "rows", 10, "the columns are one candidate's metrics"
    if len(across) > 1 and all(
        len(one.path) > 1 and words.says("candidate", one.path[0]) for one in across
    ):
        yield "columns", 2, "the columns are headed as candidates"


def _reports(table: Table, labels: Sequence[Column], across: Sequence[Column]) -> _Votes:
    """The rows of `describe()` and of a classification report are no rivals of each other."""
    (side, *others), headings = labels, [one.heading for one in across]
    has_classes = sum(words.says("over_classes", text) for text in set(side.sample)) > 1
    is_described = side.is_statistics and (not side.path or "count" in side.sample)
    is_alone = not others and side.variety == table.height
    if not (table.is_board and is_alone and (has_classes or is_described)):
        return
    kinds = {metric_kind(one.metric) for one in headings if one.metric}
    # `rf_acc` and `xgb_acc` are candidates, unlike `acc` and `f1`.
    if kinds and (len(kinds) > 1 or not all(unexplained(one.name) for one in headings)):
        raise table.refusal(
            "the rows describe one model's scores, so there is nothing to compare. List each "
            "model's under a 'model' column, or give --candidates-in rows.",
            field="candidates_in",
        )
    if not any(find_benchmark(one.name) for one in headings):
        yield "columns", 10, "the rows are classes or statistics"


def _names(table: Table, labels: Sequence[Column], across: Sequence[Column]) -> _Votes:
    paths = [one.path for one in across if not one.says("sd", "stderr")]
    is_listed = _titles_header_rows(table, labels, across) or (
        not any(one.says("candidate") for one in labels)
        and any(one.says("task", "maybe_task") for one in labels)
    )
    down = max(share_of_tasks([(text,) for text in one.sample], table.context) for one in labels)
    if (is_listed or down > 0.5) and _ends_in_metrics(table, across):
        paths = [path[:-1] for path in paths]
    titles = [" ".join(path) for path in paths]
    rows = [text for one in labels for text in one.sample] + list(set(table.sections))
    leaves = [path[-1] for path in paths if len(path) > 1]
    is_a_row, is_a_column = (
        any(words.mentions("ours", text) for text in one) for one in (rows, titles)
    )
    is_in_each = sum(words.mentions("ours", leaf) for leaf in leaves) > 1 and not is_a_row
    ends_in_a_mean = any(
        words.says("mean_row", text) for text in rows[-3:] + labels[-1].sample[-1:]
    )
    return [
        ("rows", 4 * share_of_tasks(paths, table.context), "the headers are tasks or metrics"),
        ("columns", 4 * down, "the rows are tasks or metrics"),
        ("rows", 3 * max(share_of_models(one.sample) for one in labels), "the rows are models"),
        ("columns", 3 * share_of_models(titles), "the headers are models"),
        ("rows", 3 * is_a_row, "a row is the authors'"),
        ("columns", 3 * is_a_column, "a column is the authors'"),
        ("columns", 9 * is_in_each, "each group of columns has one of the authors'"),
        ("columns", ends_in_a_mean and table.in_paper, "the last row is an average"),
        ("rows", any(words.says("average", title) for title in titles), "a column is an average"),
    ]


def _numbers(table: Table, _: Sequence[Column], across: Sequence[Column]) -> _Votes:
    """Bold marks the best of each task, and tasks differ more than candidates do."""
    if not table.in_paper or min(table.height, len(across)) < 2:
        return
    cells = [[any_cell(text) for text in one.texts[:40]] for one in across[:40]]
    values = np.array([[abs(cell.value) if cell else np.nan for cell in one] for one in cells])
    bold = np.array([[bool(cell and cell.bold) for cell in one] for one in cells])
    if bold.sum() > 1:
        lead = float(bold.any(axis=0).mean() - bold.any(axis=1).mean())
        yield "columns" if lead > 0 else "rows", 4 * abs(lead), "where the bold scores stand"
    yield "columns", 8 * _is_bold_along_rows(values, bold), "each row has its best score in bold"
    logs = np.log(values[:, ~np.isnan(values).any(axis=0)] + 1e-3)
    if logs.shape[1] > 2:
        by_row, by_column = logs.mean(axis=0).std(), logs.mean(axis=1).std()
        yield "rows", 1.0 * (by_column > 2 * by_row), "the columns differ more than the rows"
        yield "columns", 0.9 * (by_row > 2 * by_column), "the rows differ more than the columns"


def _is_bold_along_rows(values: NDArray[np.float64], bold: NDArray[np.bool_]) -> bool:
    """Whether each row's highest score alone is bold, in several columns and not as their best."""
    if values.shape[1] < 4 or np.isnan(values).any() or bold.any(axis=1).sum() < 2:
        return False
    is_best_of_row = (bold == (values == values.max(axis=0))).all()
    return bool(is_best_of_row and (bold & (values < values.max(axis=1, keepdims=True))).any())
