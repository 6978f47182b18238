"""Small results and cases, built in memory."""

from statistics import fmean

import numpy as np

from bestofk.data.claims import Case, Table, parse_claim
from bestofk.data.records import Candidate, ItemScores, Results, Score, Task


def table_results(tasks, rows, n=None, metric="accuracy", **facts):
    """`rows` maps each candidate to its scores; a tuple of scores is one cell's runs."""
    scores = [
        Score(name, task, metric, fmean(cell), runs=cell)
        if isinstance(cell, tuple)
        else Score(name, task, metric, float(cell))
        for name, cells in rows.items()
        for task, cell in zip(tasks, cells, strict=True)
        if cell is not None
    ]
    columns = tuple(Task(task, metric, n=n, **facts) for task in tasks)
    return Results("test", tuple(map(Candidate, rows)), columns, tuple(scores))


def item_results(task, rows, **labels):
    values = np.array(list(rows.values()), dtype=float)
    count = values.shape[1]
    means = {name: [np.nanmean(row)] for name, row in zip(rows, values, strict=True)}
    table = table_results([task], means, n=count, scale="fraction", proportion=True)
    items = tuple(f"{task}-{number}" for number in range(count))
    block = ItemScores(task, "accuracy", tuple(rows), items, values, **labels)
    return Results("test", table.candidates, table.tasks, table.scores, (block,))


def case_of(results, heldout=None, **claim):
    case = Case(
        parse_claim({"id": "claim", "tables": [{"source": "old.csv"}], **claim}), (results,)
    )
    return with_table(case, heldout) if heldout else case


def with_table(case, results, role="heldout", label="", **table):
    return case.attach(Table(source="new.csv", role=role, label=label, **table), results)


def codes(audit):
    return {finding.code for finding in audit.findings}
