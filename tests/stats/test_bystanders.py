"""The library sets aside the rows that a file would, and says when it cannot match labels."""

import numpy as np
import pandas as pd
import pytest

from bestofk.audits import audit_items, audit_scores
from tests.claims.builders import audit_of, matrix_csv

pytestmark = pytest.mark.filterwarnings("error")

SCORES = {"heron": 0.81, "finch": 0.70, "wren": 0.62}
ITEMS = np.arange(100) < np.array([[80], [60], [95]])


@pytest.mark.parametrize(
    "extra",
    [
        {"Human": 0.95},
        {"Oracle": 0.99, "Average": 0.71},
        {"Total": 2.13},
        {"mean": 0.71, "std": 0.1},
    ],
)
def test_a_table_gives_the_audit_of_its_candidates_alone(extra):
    with pytest.warns(UserWarning, match=f"Set aside.*{next(iter(extra))}"):
        found = audit_scores(SCORES | extra, n=500)
    assert found == audit_scores(SCORES, n=500)


def test_values_by_row_lose_the_same_rows():
    with pytest.warns(UserWarning, match="'Human'"):
        found = audit_scores(
            {"Human": 0.95} | SCORES, se=[0.5, 0.01, 0.02, 0.03], cost=[9, 3, 2, 1]
        )
    assert found == audit_scores(SCORES, se=[0.01, 0.02, 0.03], cost=[3, 2, 1])


def test_a_frame_of_tasks_loses_its_mean_and_its_people():
    frame = pd.DataFrame({"alder": [70, 74, 61], "birch": [60, 63, 58]}, index=list(SCORES))
    longer = pd.concat([frame, frame.agg(["mean"])])
    longer.loc["Human expert"] = [90, 91]
    with pytest.warns(UserWarning, match="'mean'.*'Human expert'"):
        assert audit_scores(longer, n=500) == audit_scores(frame, n=500)


def test_people_cannot_win_on_items_in_the_library_or_in_a_file():
    names = ["heron", "finch", "Human"]
    with pytest.warns(UserWarning, match="'Human'"):
        assert audit_items(dict(zip(names, ITEMS, strict=True))).winner == "heron"
    assert audit_of(matrix_csv(ITEMS.astype(int), names)).winner == "heron"


def test_rows_that_only_look_like_bystanders_compete():
    assert audit_scores(SCORES | {"Mean": 0.85}, n=500).winner == "Mean"
    assert audit_scores(SCORES | {"max": 0.81}, n=500).verdict == "within_luck"
    assert audit_scores(SCORES | {"majority": 0.9}, n=500).winner == "majority"
    assert audit_scores(SCORES | {"Random forest": 0.85}, n=500).winner == "Random forest"
    assert audit_scores(SCORES | {"Human": 0.9}, n=500, baseline="Human").baseline.name == "Human"
    assert audit_scores(SCORES, n=500, baseline=iter(["wren"])).baseline.name == "wren"
    assert audit_scores({"heron": 0.81, "random": 0.5}, n=500).verdict == "holds"


def test_a_shuffled_series_beside_a_plain_array_warns():
    costs, scores = pd.Series([3, 2, 1]), np.array([0.81, 0.80, 0.62])
    in_order = audit_scores(scores, n=500, cost=costs.set_axis([4, 7, 9]))
    with pytest.warns(UserWarning, match="cost is taken in its order"):
        assert audit_scores(scores, n=500, cost=costs.set_axis([2, 0, 1])) == in_order
    clusters = pd.Series(np.arange(100) // 2)
    audit_items(ITEMS, clusters=clusters)
    with pytest.warns(UserWarning, match="clusters is taken in its order"):
        audit_items(ITEMS, clusters=clusters.sample(frac=1, random_state=0))
