from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest

from bestofk.audits.audit import Audit
from bestofk.audits.claim.assemble import audit_case
from bestofk.audits.heldout.eligibility import require_held_out
from bestofk.audits.heldout.matching import match_names
from bestofk.audits.table.panel import build_panel
from bestofk.data.errors import InputError
from bestofk.data.records import Task
from tests.heldout.cases import case_of, codes, item_results, table_results, with_table

OLD = {"new": [0.90], "rival": [0.86], "third": [0.85], "base": [0.84]}
SHARED_DROP = {"new": [0.80], "rival": [0.76], "third": [0.75], "base": [0.74]}
LUCKY = {"new": [0.835], "rival": [0.855], "third": [0.85], "base": [0.84]}


def audited(rows, n=5000, old=OLD, **claim):
    case = case_of(
        table_results(["old"], old, n=500),
        table_results(["fresh"], rows, n=n),
        **{"baselines": ["base"], **claim},
    )
    return audit_case(case)


def test_a_drop_that_the_field_shares_is_put_down_to_the_harder_set():
    audit = audited(SHARED_DROP)
    heldout = audit.heldout
    assert (heldout.gap, heldout.field_gap, heldout.excess_gap) == pytest.approx((0.1, 0.1, 0))
    assert (heldout.status, heldout.opponent, heldout.margin) == ("replicated", "base", 0.06)
    assert "harder_set" in codes(audit)
    assert not {"no_heldout", "excess_gap", "not_replicated"} & codes(audit)
    assert Audit.from_dict(audit.to_dict()) == audit


def test_a_drop_of_the_winner_alone_is_an_excess_gap():
    audit = audited(LUCKY)
    assert audit.heldout.status == "not_replicated"
    assert (audit.heldout.rank_before, audit.heldout.rank_after) == (1, 4)
    assert {"excess_gap", "not_replicated", "heldout_rank"} <= codes(audit)
    assert "harder_set" not in codes(audit)


@pytest.mark.parametrize("n", [50, None])
def test_too_few_or_uncounted_items_are_inconclusive(n):
    heldout = audited(LUCKY, n=n).heldout
    assert heldout.status == "inconclusive"
    assert (
        (heldout.margin_interval is None)
        == (n is None)
        == ("without the number" in heldout.sentence)
    )


def test_percent_mirroring_and_row_order_change_nothing():
    def figures(heldout):
        return [
            heldout.gap,
            heldout.field_gap,
            *heldout.excess_gap_interval,
            *heldout.margin_interval,
        ]

    def mapped(rows, change):
        return {name: [change(cells[0])] for name, cells in reversed(rows.items())}

    rows = {**SHARED_DROP, "third": [0.70]}
    expected = pytest.approx(figures(audited(rows).heldout))
    assert figures(audited(mapped(rows, lambda score: 100 * score)).heldout) == expected
    errors = [mapped(one, lambda score: 1 - score) for one in (rows, OLD)]
    mirrored = audited(errors[0], old=errors[1], fitness={"lower_is_better": True})
    assert figures(mirrored.heldout) == expected


def test_the_winner_and_a_baseline_suffice_and_the_winner_alone_gives_a_gap():
    pair = audited({"new": [0.80], "base": [0.78]}).heldout
    assert (pair.field_gap, pair.excess_gap) == pytest.approx((0.06, 0.04))
    assert pair.unscored == ("rival", "third")
    alone = audited({"new": [0.80]}).heldout
    assert (alone.gap, alone.field_gap, alone.status) == (pytest.approx(0.1), None, "inconclusive")


def test_without_a_baseline_the_opponent_is_the_runner_up_in_selection():
    heldout = audited({**SHARED_DROP, "third": [0.79]}, baselines=[]).heldout
    assert (heldout.opponent, heldout.margin) == ("rival", 0.04)


def test_per_item_scores_pair_the_margin():
    base = np.arange(400) % 2
    better = np.where(np.arange(400) < 24, 1, base)
    items = item_results("fresh", {"new": better, "base": base})
    case = case_of(table_results(["old"], OLD, n=500), baselines=["base"])
    paired = audit_case(with_table(case, items)).heldout
    unpaired = audit_case(with_table(case, replace(items, items=()))).heldout
    assert (paired.paired, paired.status, unpaired.status) == (True, "replicated", "inconclusive")
    clusters = tuple(str(item // 40) for item in range(400))
    clustered = item_results("fresh", {"new": better, "base": base}, clusters=clusters)
    assert audit_case(with_table(case, clustered)).heldout.status == "inconclusive"


def test_a_loss_against_an_accuracy_has_a_margin_and_no_gap():
    losses = {"new": [1.2], "rival": [1.3], "base": [1.5]}
    old = table_results(["old"], losses, metric="loss", scale="unbounded", lower_is_better=True)
    fresh = table_results(["fresh"], SHARED_DROP, n=5000)
    heldout = audit_case(case_of(old, fresh, baselines=["base"])).heldout
    assert (heldout.gap, heldout.scale, heldout.status) == (None, "fraction", "replicated")
    assert "80.00%" in heldout.sentence


def test_tables_add_tasks_or_candidates():
    case = case_of(table_results(["old"], OLD, n=500), baselines=["base"])
    for label, task, rows in [
        ("a", "first", {"new": [0.8], "base": [0.7]}),
        ("b", "first", {"rival": [0.6]}),
        ("c", "second", {"new": [60], "base": [50], "rival": [40]}),
    ]:
        case = with_table(case, table_results([task], rows, n=100), label=label)
    heldout = audit_case(case).heldout
    assert (heldout.tasks, heldout.n) == (("first", "second"), 200)
    scores = {point.name: point.heldout for point in heldout.points}
    assert scores == pytest.approx({"new": 0.7, "base": 0.6, "rival": 0.5})


def test_names_are_never_matched_silently_or_by_nearness():
    audit = audited({"NEW": [0.8], "base": [0.7], "rivall": [0.7]})
    assert audit.heldout.unmatched == ("rivall",)
    assert {"heldout_respelled", "heldout_unmatched", "heldout_unscored"} <= codes(audit)
    assert match_names(["v1.10", "a-b", "A B", "GPT 2"], ["v11.0", "ab", "gpt-2"]) == {
        "GPT 2": "gpt-2"
    }
    with pytest.raises(InputError, match=r"none for the winner, 'new'.*'newer'"):
        audited({"newer": [0.8], "base": [0.7]})


TASKS = ["blimp_causative", "SST-2", "piqa", "own_a", "own_b"]


@pytest.mark.parametrize(
    ("task", "picked", "refused"),
    [
        ("blimp_causative", False, True),
        ("blimp_wh_island", False, True),
        ("BLiMP", False, True),
        ("sst2", False, True),
        ("own_b", False, True),
        ("piqa", False, False),
        ("piqa", True, True),
        ("zorro_swapped_arguments", True, False),
    ],
)
def test_tasks_and_families_that_chose_the_winner_are_refused(task, picked, refused):
    old = table_results(TASKS, {name: cells * 5 for name, cells in OLD.items()}, n=500)
    case = case_of(
        old,
        fitness={"tasks": ["blimp_causative", "SST-2", "own_a"], "tasks_selected": picked},
        tasks={name: {"family": "own"} for name in ("own_a", "own_b")},
    )
    attempts = (
        lambda: require_held_out(build_panel(old, case.claim), [Task(task)]),
        lambda: audit_case(with_table(case, table_results([task], SHARED_DROP))),
    )
    for attempt in attempts:
        if refused:
            with pytest.raises(InputError, match=f"'{task}' is not held out"):
                attempt()
        else:
            attempt()


def test_the_selections_own_scores_or_items_are_refused_under_any_name():
    with pytest.raises(InputError, match="the ones that chose the winner"):
        audited({name: [100 * cells[0]] for name, cells in OLD.items()})
    values = np.random.default_rng(0).integers(2, size=(3, 200))
    old = item_results("old", dict(zip("abc", values, strict=True)))
    part = item_results("part", dict(zip("abc", values[:, :80], strict=True)))
    renamed = replace(part, items=(replace(part.items[0], items=old.items[0].items[:80]),))
    with pytest.raises(InputError, match="the ones that chose the winner"):
        audit_case(case_of(old, renamed))
    other_items = replace(part, items=(replace(part.items[0], items=old.items[0].items[80:160]),))
    assert audit_case(case_of(old, other_items)).heldout.n == 80


@pytest.mark.parametrize(("metric", "gap"), [("top1", None), ("test top-5", pytest.approx(0.1))])
def test_there_is_no_gap_between_top_5_and_top_1(metric, gap):
    selection = table_results(["old"], OLD, n=500, metric="top5")
    held = table_results(["fresh"], SHARED_DROP, n=500, metric=metric)
    assert audit_case(case_of(selection, held)).heldout.gap == gap


def test_a_segment_of_clustered_items_is_only_as_sure_as_its_clusters():
    # Twenty passages of ten questions, each answered wholly right or wholly wrong.
    right = np.repeat([1] * 8 + [0] * 2 + [1] * 5 + [0] * 5, 10)
    segments = {"segment": ("easy",) * 100 + ("hard",) * 100}
    case = case_of(table_results(["old"], OLD, n=500))

    def audit(clusters):
        items = item_results("fresh", {"new": right}, groups=segments, clusters=clusters)
        return audit_case(with_table(case, items))

    apart, together = audit(None), audit(tuple(str(item // 10) for item in range(200)))
    assert apart.stress[0].rows[0].interval == pytest.approx(binomtest(80, 100).proportion_ci())
    passages = binomtest(8, 10).proportion_ci()
    assert together.stress[0].rows[0].interval == pytest.approx(passages, abs=0.03)
    assert "uneven_segments" in codes(apart) - codes(together)
    # A segment that is one cluster has only its items to go by.
    assert audit(segments["segment"]).stress == apart.stress


def test_a_copy_labelled_unchanged_does_not_take_the_originals_place():
    case = case_of(table_results(["old"], OLD, n=500, proportion=True))
    copy = table_results(["old"], {"new": [0.5]}, n=500, proportion=True)
    audit = audit_case(with_table(case, copy, "perturbed", "unchanged"))
    assert [row.score for row in audit.stress[0].rows] == [0.9, 0.5]
    assert "perturbation_drop" in codes(audit)
