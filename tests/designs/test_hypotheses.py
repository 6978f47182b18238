"""Claims of parity, of most tasks and of every task."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.weightstats import ttost_ind

from bestofk.audits import audit_items, audit_scores, audit_summary
from bestofk.audits.claim.assemble import audit_case, judge_case
from bestofk.data.errors import InputError
from tests.claims.builders import audit_of, case_of, matrix_csv

MIXED = """model,GSM8K,WikiText perplexity,WMT BLEU,MMLU,Libri WER
Ours,71.2,12.5,30.1,60.0,4.1
Heron,60.3,14.0,29.0,65.5,4.1
Finch,55.0,13.1,28.2,58.0,6.0
"""


def table(leads, names=None):
    names = names or [f"{chr(65 + place)}set" for place in range(len(leads))]
    rows = (
        ["model", *names],
        ["Ours", *(70.0 + one for one in leads)],
        ["Old", *[70.0] * len(leads)],
    )
    return "\n".join(",".join(map(str, row)) for row in rows)


def test_parity_is_a_one_sided_test_against_the_tolerance():
    new, old = np.random.default_rng(0).normal([[498.7], [500]], 1, (2, 8))
    audit = audit_scores({"new": new, "old": old}, baseline="old", claims="parity", within=2.5)
    expected = ttost_ind(new, old, -2.5, 2.5, usevar="unequal")[1][1]
    assert (audit.verdict, audit.p_value) == ("holds", pytest.approx(expected))
    assert audit.budget.margin_needed < audit.margin < 0


def test_failing_to_find_a_difference_is_not_parity():
    def parity(n):
        return audit_of(
            table([-0.1]).replace("Aset", "acc"), noise={"n": n}, claims="parity", within=1
        )

    assert (parity(200).verdict, parity(50_000).verdict) == ("within_luck", "holds")
    assert parity(200).wording.headline.startswith("Not shown")


@pytest.mark.parametrize(("wins", "ties", "losses"), [(9, 0, 1), (6, 0, 3), (7, 2, 0), (12, 1, 3)])
def test_most_tasks_is_a_sign_test(wins, ties, losses):
    leads = [1] * wins + [0] * ties + [-1] * losses
    audit = audit_of(table(leads), claims="most-tasks", search={"k": 1})
    expected = stats.binomtest(wins, wins + losses, alternative="greater").pvalue
    assert audit.p_value == pytest.approx(expected)
    assert (audit.verdict == "holds") == (expected <= 0.05)
    across = audit.across_tasks
    assert (across.wins, across.ties, across.losses) == (wins, ties, losses)


def test_a_search_a_family_or_a_mass_of_ties_makes_no_majority():
    most = {"claims": "most-tasks"}
    swept = audit_of(table([1] * 8), **most)
    assert swept.verdict == "holds"
    edge = swept.budget.break_even_k
    assert audit_of(table([1] * 8), search={"k": edge}, **most).verdict == "holds"
    assert audit_of(table([1] * 8), search={"k": edge + 1}, **most).verdict == "within_luck"
    assert audit_of(table([1] * 6 + [0] * 9), **most).verdict == "within_luck"
    names = [*(f"blimp_part_{letter}" for letter in "abcdefghijkl"), "piqa", "boolq"]
    family = audit_of(table([1] * 12 + [-1] * 2, names), **most)
    assert (family.verdict, family.across_tasks.families) == ("within_luck", 3)


def test_mixed_metrics_are_ranked_each_in_its_own_direction():
    with pytest.raises(InputError):
        audit_of(MIXED)
    audit = audit_of(MIXED, claims="most-tasks")
    across = audit.across_tasks
    assert (across.wins, across.ties, across.losses, across.averaged) == (3, 1, 1, False)
    assert across.mean_rank == audit.reported == (1 + 1 + 1 + 2 + 1.5) / 5
    assert [task.rival for task in audit.tasks] == ["Heron", "Finch", "Heron", "Heron", "Heron"]
    assert [task.lead for task in audit.tasks] == pytest.approx([10.9, 0.6, 1.1, -5.5, 0])
    assert [task.verdict for task in audit.tasks[:2]] == ["holds", "insufficient"]
    assert [task.behind for task in audit.tasks] == [False, False, False, True, False]


@pytest.mark.parametrize(
    ("leads", "noise", "verdict"),
    [
        ([9, 8, 7], {"n": 1000}, "holds"),
        ([20, 20, 1], {"n": 1000}, "within_luck"),
        ([9, 8, 7], {}, "insufficient"),
        ([9, 8, -1], {}, "within_luck"),
    ],
)
def test_every_task_is_as_strong_as_its_weakest(leads, noise, verdict):
    case = case_of(table(leads), claims="every-task", noise=noise, search={"k": 2})
    audit = audit_case(case)
    assert audit.verdict == judge_case(case).verdict == verdict
    weakest = audit_of(table(leads[-1:], ["acc"]), noise=noise, search={"k": 2})
    assert audit.p_value == weakest.p_value


def test_genesys_tests_what_its_authors_claim(cli):
    for flags in ((), ("--claims", "most-tasks")):
        audit = cli("audit", "genesys-350m", *flags, "--json").json
        across = audit["across_tasks"]
        assert (audit["verdict"], across["wins"], across["winner_wins"]) == ("within_luck", 6, 3)
        assert across["p_value"] == pytest.approx(35 / 252)
        assert "best on 6 of 9 tasks" in audit["wording"]["paragraph"]


def test_a_frame_of_tasks_gives_what_its_table_gives():
    leads = [4, 3, 5, -1, 2, 6]
    frame = pd.DataFrame([np.add(leads, 70.0), [70.0] * 6], index=["Ours", "Old"])
    for claims in ("average", "most-tasks", "every-task"):
        library = audit_scores(frame, n=900, k=3, claims=claims)
        printed = audit_of(table(leads), noise={"n": 900}, search={"k": 3}, claims=claims)
        assert (library.verdict, library.across_tasks) == (printed.verdict, printed.across_tasks)
        assert library.p_value == pytest.approx(printed.p_value)


def test_a_frames_columns_run_the_way_that_their_names_say():
    frame = pd.DataFrame({"C4 perplexity": [9.0, 12.0], "WikiText perplexity": [7.0, 8.0]})
    assert audit_scores(frame, se=0.1).winner == "0"


def test_the_library_takes_runs_in_cells_and_a_direction_for_each_task():
    scores = {
        "new": {"reward": [10.0, 10.4, 10.1], "cost": [3.0, 3.1, 2.9]},
        "old": {"reward": [8.0, 8.3, 8.2], "cost": [4.0, 4.2, 4.1]},
    }
    options = {"baseline": "old", "claims": "every-task"}
    audit = audit_scores(scores, lower_is_better={"cost": True, "reward": False}, **options)
    cost = stats.ttest_ind(scores["old"]["cost"], scores["new"]["cost"], equal_var=False)
    assert (audit.verdict, audit.tasks[1].p_value) == ("holds", pytest.approx(cost.pvalue / 2))
    with pytest.raises(TypeError, match="choosen_on"):
        audit_scores(scores, choosen_on="validation")


def test_the_library_and_a_csv_agree_on_the_scale_of_ratings():
    ratings = np.random.default_rng(0).integers(1, 11, (3, 40))
    assert audit_of(matrix_csv(ratings), read_options={"items": True}).scale == "unbounded"
    assert audit_items(ratings).scale == "unbounded"


def test_a_notebook_shows_a_chart_and_tables():
    html = audit_of(MIXED.replace("Heron", "A&B"), claims="most-tasks")._repr_html_()
    assert (html.count("<circle"), html.count("<table>")) == (3, 2)
    assert "<td>WMT BLEU</td><td>A&amp;B</td><td>+1.1</td>" in html


@pytest.mark.parametrize("score", [79.9, 80.05, 81.0])
def test_questions_on_parity_rank_as_those_on_the_same_lead_do(score):
    given = {"k": 5, "se": 0.3, "scale": "unbounded"}
    level = audit_summary(score, baseline=80.0, claims="parity", within=1.5, **given)
    ahead = audit_summary(score, baseline=78.5, **given)
    impacts = [{one.question: one.impact for one in audit.requests} for audit in (level, ahead)]
    assert impacts[0] == pytest.approx(impacts[1])
