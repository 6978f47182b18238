import duckdb
import numpy as np
import pytest

from bestofk.data import limits
from bestofk.data.plans import TablePlan
from bestofk.ingest.tables import items
from tests.tables.reading import guessed, read, refusal

LONG = "model,item,score\na,x__1,1\na,x__2,0\na,y__1,1\nb,x__1,0\nb,y__1,1\n"
MATRIX = [[1, 0, 1], [0, np.nan, 1]]
LAYOUTS = [
    LONG,
    "labels,,results\n" + LONG,
    LONG.replace(",1\n", ",true\n").replace(",0\n", ",False\n"),
    LONG.replace(",", ";").replace(";1\n", ";1,0\n"),
    "model,x__1,x__2,y__1,mean\na,1,0,1,0.67\nb,0,,1,0.5\n",
    "item\ta\tb\nx__1\t1\t0\nx__2\t0\tNA\ny__1\t1\t1\n",
    '{"id": "a", "r": {"x__1": 1, "x__2": 0, "y__1": 1}}\n'
    '{"id": "b", "r": {"x__1": 0, "y__1": true}}\n',
    "|model|x__1|x__2|y__1|\n|-|-|-|-|\n|a|✓|✗|✓|\n|b|✗|-|✓|\n",
]  # fmt: skip


@pytest.mark.parametrize("content", LAYOUTS)
def test_layouts(content):
    results = read(content, items=True, clusters="prefix:__")
    (matrix,), (task,) = results.items, results.tasks
    assert (matrix.candidates, matrix.items) == (("a", "b"), ("x__1", "x__2", "y__1"))
    assert matrix.clusters == ("x", "x", "y")
    np.testing.assert_array_equal(matrix.values, MATRIX)
    assert [(one.value, one.n) for one in results.scores] == [(2 / 3, 3), (0.5, 2)]
    assert (task.n, task.scale, task.proportion) == (3, "fraction", True)
    assert "missing for 'b'" in results.warnings[0]


@pytest.mark.parametrize("writer", ["csv", "json", "parquet"])
@pytest.mark.parametrize("cast", ["INTEGER", "BOOLEAN"])
def test_large_files_never_go_row_by_row(writer, cast, tmp_path, monkeypatch):
    path = tmp_path / "scores"
    duckdb.sql(
        "COPY (SELECT 'model ' || i % 3 AS model, 'question ' || i // 3 AS item, "
        f"(i % 5 = 0)::{cast} AS correct FROM range(60000) AS r(i)) TO '{path}' (FORMAT {writer})"
    )
    monkeypatch.setattr(items, "load_rows", None)
    (matrix,) = read(path.read_bytes(), items=True).items
    assert (matrix.candidates[2], matrix.items[-1]) == ("model 2", "question 19999")
    np.testing.assert_array_equal(matrix.values, (np.arange(60000) % 5 == 0).reshape(-1, 3).T)


def test_a_large_file_with_items_as_rows_and_clusters(monkeypatch):
    lines = "".join(f"{'question ' * 6}{i},c{i % 7},{i % 2},{i / 20000}\n" for i in range(20000))
    monkeypatch.setattr(items, "load_rows", None)
    (matrix,) = read(f"item,cluster,a,b\n{lines}", items=True).items
    assert matrix.clusters == tuple(f"c{i % 7}" for i in range(20000))
    np.testing.assert_array_equal(matrix.values, [np.arange(20000) % 2, np.arange(20000) / 20000])


def test_a_fault_late_in_a_large_file_is_named():
    lines = "".join(f"{'a long name ' * 5}{i % 2},{i // 2},1\n" for i in range(20000))
    message = str(refusal(f"model,item,score\n{lines}z,1,oops\n", items=True))
    assert "line 20002, column 'score': 'oops'" in message


def test_runs_are_averaged_within_items():
    text = "model,item,seed,score\na,1,1,1\na,2,1,1\na,1,2,1\na,2,2,0\n"
    results = read(text, items=True)
    (found,) = results.scores
    assert (found.value, found.n, found.stderr, found.runs) == (0.75, 2, 0.25, (1, 0.5))
    assert [matrix.run for matrix in results.items] == ["1", "2"]


def test_a_seed_in_the_first_column_is_no_item():
    (found,) = read("seed,model,q1,q2\n7,a,1,1\n8,a,1,0\n", items=True).scores
    assert (found.value, found.n, found.runs) == (0.75, 2, (1, 0.5))


@pytest.mark.parametrize("header", ["sample_id,epoch", "item,epoch"])
def test_epochs_are_samples_whatever_the_items_are_called(header):
    text = f"model,{header},score\na,p,1,1\na,p,2,1\na,q,1,1\na,q,2,0\n"
    (found,) = read(text, items=True).scores
    assert (found.value, found.n, found.runs) == (0.75, 2, ())


def test_the_user_outvotes_the_rules():
    text = "model,q1,q2,q3,hard\na,1,0,1,1\nb,0,0,1,1\n"
    (matrix,) = read(text, items=True, plan=TablePlan(columns={"hard": "setting"})).items
    assert matrix.items == ("q1", "q2", "q3")
    text = "model,item,take,score\na,p,1,1\na,q,1,1\na,p,2,1\na,q,2,0\n"
    (found,) = read(text, items=True, plan=TablePlan(columns={"take": "run"})).scores
    assert found.runs == (1, 0.5)


def test_task_and_cluster_columns():
    text = "task,model,item,repo,loss\nt,a,1,p,2.5\nt,a,2,q,3.5\nu,a,1,r,1.5\n"
    results = read(text, items=True, clusters="repo")
    assert [(one.task, one.clusters) for one in results.items] == [("t", ("p", "q")), ("u", ("r",))]
    task = results.tasks[0]
    assert (task.lower_is_better, task.scale, task.proportion) == (True, "unbounded", False)


def test_plainly_per_item_without_the_flag():
    results = read(LONG)
    assert len(results.items) == 1
    assert "per-item" in guessed(results)


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (LONG + "a,x__1,0\n", {}, "'a' has more than one score on the item 'x__1'"),
        ("model,q,q\na,1,0\n", {}, "'q' is listed more than once"),
        ("model,p,q\na,1,0\nb,1\n", {}, "line 3: 2 cells"),
        (LONG, {"clusters": "repo"}, "Unknown column 'repo'"),
        (LONG, {"clusters": "prefix:/"}, "no item's name holds '/'"),
    ],
)
def test_refusals(content, flags, message):
    assert message in str(refusal(content, items=True, **flags))


def test_a_sparse_file_cannot_ask_for_a_huge_matrix(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ITEM_CELLS", 50)
    text = "model,item,score\n" + "".join(f"m{i},q{i},1\n" for i in range(10))
    assert "100 cells is over the limit" in str(refusal(text, items=True))
