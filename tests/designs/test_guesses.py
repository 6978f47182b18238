"""No `holds` on a guess, and what lifts each."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from bestofk.audits import audit_items, audit_summary
from bestofk.data.records import Guess
from tests.claims.builders import audit_of, finding, read

BIG = {"noise": {"n": 10_000}}


def pair(column, ours="63.0", theirs="60.0"):
    return f"model,{column}\nBaseline,{theirs}\nOurs,{ours}"


@pytest.mark.parametrize(
    ("table", "claim", "reason"),
    [
        (pair("F1"), BIG, "stand_in_noise"),
        (pair("AUC", "0.930", "0.900"), BIG, "stand_in_noise"),
        (pair("BLEU"), BIG, "stand_in_noise"),
        (pair("Zorb ↑"), BIG, "stand_in_noise"),
        (pair("Zorb"), {"noise": {"se": 0.1}}, "assumed_direction"),
        (pair("WSC", "75.0", "65.4"), {}, "ambiguous_size"),
        (pair("acc", "0.85", "0.84"), {"noise": {"n": 100_000}}, "rounding"),
        (pair("return", "10.4 ± 0.1", "10.2 ± 0.1"), {"noise": {"runs": 5}}, "rounding"),
        (pair("return", "3200 ± 10", "3000"), {"noise": {"runs": 5}}, "borrowed_spread"),
        (pair("PIQA,BoolQ,Zorb", "79.1,80.2,75.0", "70.0,70.6,66.1"), BIG, "unknown_column"),
    ],
)
def test_a_significant_lead_on_a_guess_is_undecided(table, claim, reason):
    audit = audit_of(table, search={"k": 1}, **claim)
    assert audit.p_value < 0.05
    assert (audit.verdict, audit.withheld) == ("undecided", reason)
    assert audit.requests[0].code == reason
    assert "holds" not in {point.verdict for point in audit.sensitivity.k}
    assert "--" not in " ".join([*audit.wording.details, audit.wording.paragraph])


@pytest.mark.parametrize(
    ("table", "claim"),
    [
        (pair("MRR"), BIG),
        (pair("nDCG@10"), BIG),
        (pair("GSM8K", "70.0"), {}),
        (pair("Zorb ↑"), {"noise": {"n": 10_000, "proportion": True}}),
        (pair("Zorb"), {"noise": {"se": 0.1}, "fitness": {"lower_is_better": False}}),
        (pair("F1", "63.0 ± 0.2", "60.0 ± 0.2"), {"noise": {"n": 10_000, "runs": 5}}),
        (pair("WSC", "75.0", "65.4"), {"noise": {"n": 273}}),
        (pair("WSC", "90.1", "65.4"), {}),
        (pair("acc", "0.850", "0.840"), {"noise": {"n": 100_000}}),
        (pair("acc", "0.83", "0.71"), {"noise": {"n": 100}}),
        (pair("acc", "63.0 ± 0.1"), {"noise": {"n": 10_000, "runs": 5}}),
        (
            pair("PIQA,BoolQ,Zorb", "79.1,80.2,75.0", "70.0,70.6,66.1"),
            BIG | {"fitness": {"tasks": ["PIQA", "BoolQ", "Zorb"]}},
        ),
    ],
)
def test_the_lead_holds_once_nothing_rests_on_the_guess(table, claim):
    assert audit_of(table, search={"k": 1}, **claim).verdict == "holds"


def test_a_stand_in_can_show_luck_and_never_that_a_winner_is_behind():
    assert audit_of(pair("F1", "60.1"), **BIG).verdict == "within_luck"
    assert audit_of(pair("acc", "50.0"), **BIG).behind
    assert not audit_of(pair("F1", "50.0"), **BIG).behind


def test_comet_is_no_percentage():
    audit = audit_of(pair("COMET", "0.951", "0.912") + "\nwren,0.640", noise={"n": 2000})
    assert (audit.verdict, audit.scale, audit.budget.n_needed) == (
        "insufficient",
        "unbounded",
        None,
    )


def test_a_borrowed_sd_is_named():
    audit = audit_of(pair("acc", "63.0 ± 0.1"), noise={"n": 10_000, "runs": 5})
    assert finding(audit, "borrowed_spread").figures["candidate"] == "Baseline"


def test_one_sd_printed_as_zero_costs_little_and_one_sd_among_many_tasks_carries_nothing():
    def audit(spreads):
        cells = (",".join(f"{score}{one}" for one in spreads) for score in ("900.5", "500.5"))
        return audit_of(pair("env0,env1,env2", *cells), noise={"runs": 5})

    assert audit([" ± 9.0", " ± 8.0", " ± 0.0"]).verdict == "holds"
    assert audit([" ± 9.0", "", ""]).withheld == "borrowed_spread"


def test_a_readers_close_call_withholds_until_the_claim_settles_it():
    results = replace(read(pair("acc")), guesses=(Guess("Which?", "--metric", close_call=True),))
    assert audit_of(results, **BIG).withheld == "unknown_column"
    assert audit_of(results, fitness={"metric": "acc"}, **BIG).verdict == "holds"


def test_a_lead_that_skipped_items_would_undo_is_undecided():
    old, new = [0] * 10 + [1] * 90, [1] * 70 + [math.nan] * 30
    audit = audit_items({"old": old, "new": new}, "old")
    assert (audit.verdict, audit.withheld) == ("undecided", "missing_items")


@pytest.mark.parametrize("k", [1, 40])
def test_insufficient_gives_the_least_n_and_the_largest_sd_that_hold(k):
    def verdict(**noise):
        return audit_of(pair("acc", "81.5", "80.0"), search={"k": k}, noise=noise)

    n = verdict().budget.n_needed
    assert verdict(n=n + 30).verdict == "holds" != verdict(n=int(0.97 * n)).verdict
    for runs in (None, 3):
        sd = verdict(runs=runs).budget.sd_needed
        assert verdict(runs=runs, run_sd=0.999 * sd).verdict == "holds"
        assert verdict(runs=runs, run_sd=1.01 * sd).verdict != "holds"


def test_check_takes_the_digits_spreads_and_search_as_typed(cli):
    def check(flags):
        return cli("check", *flags.split(), "--json").json

    assert check("--score 0.85 --baseline 0.84 --n 100000 --k 1")["withheld"] == "rounding"
    typed = check("--score 3230±100 --baseline 3000+-20 --runs 3 --k 1")
    assert round(typed["p_value"], 3) == 0.026
    honest = check("--score 81.5 --baseline 80.0 --n 10000 --k 1000 --chosen-on validation")
    assert (honest["verdict"], honest["inflation"]) == ("holds", 0)
    level = check("--score 79.9 --baseline 80.0 --n 10000 --k 1 --claims parity --within 1.5")
    assert (
        level["p_value"] == audit_summary(79.9, 1, 10_000, 80, claims="parity", within=1.5).p_value
    )
    assert level["verdict"] == "holds"


def test_the_terminal_names_the_option_that_would_settle_it(cli, tmp_path):
    (tmp_path / "t.csv").write_text(pair("Zorb"))
    assert "give --higher-is-better" in cli("audit", tmp_path / "t.csv", "--se", 0.1).out
    settled = ("--se", 0.1, "--higher-is-better", "--require", "holds")
    assert cli("audit", tmp_path / "t.csv", *settled).status == 0


SEEDS = "model,seed,return\nOurs,0,11.0\nOurs,1,12.5\nOurs,2,13.1\nOld,0,5.0\nOld,1,6.0\nOld,7,6.3"


@pytest.mark.parametrize(
    ("table", "flags", "cause"),
    [
        (SEEDS, "--paired", "2 have the same seed"),
        (SEEDS, "--runs 5", "has 3"),
        (SEEDS, "--runs 1", "--runs is 1"),
        (SEEDS.replace("7", "2"), "--paired --noise-sd 1", "one of the two"),
        (pair("acc"), "--paired", "each run's own score"),
        (pair("acc"), "--claims parity", "--within"),
        (pair("acc"), "--within 1", "--claims parity"),
        (pair("acc"), "--claims parity --within 0", "--within is 0"),
        (pair("acc", "0.81", "0.80"), "--claims parity --within 1", "from 0 to 1"),
        ("model,acc\na,81.0\nb,80.0", "--claims parity --within 1", "who is level with whom"),
        (pair("acc"), "--claims most-tasks", "this has one"),
        (pair("acc"), "--ours Heron", "Unknown candidate 'Heron'"),
        (pair("acc"), "--ours s", "no rival"),
        (pair("acc") + "\nOld,50.0", "--ours Ours --winner Old", "not among"),
        (pair("acc"), "--chosen-on validation --protocol single_split", "tuning saw"),
    ],
    ids=lambda value: value if value.startswith("--") else "",
)
def test_contradictory_options_are_refused(cli, tmp_path, table, flags, cause):
    (tmp_path / "t.csv").write_text(table)
    outcome = cli("audit", tmp_path / "t.csv", *flags.split())
    assert outcome.status == 2
    assert cause in outcome.err


def test_a_leader_among_rows_on_different_data_is_undecided():
    table = "model,dataset,acc\nheron,easy,95.1\nfinch,easy,90.2\nwren,hard,60.3\nlark,hard,55.4"
    mixed = audit_of(table, **BIG)
    assert (mixed.verdict, mixed.withheld) == ("undecided", "mixed_boards")
    assert audit_of(table, where={"dataset": "easy"}, **BIG).verdict == "holds"


@pytest.mark.parametrize("twice", ["MMLU 0-shot,MMLU 5-shot", "HumanEval,HumanEval+"])
def test_scoring_the_same_items_twice_does_not_shrink_the_noise(twice):
    once = audit_of(pair(twice.partition(",")[0], "63.11", "62.11"), search={"k": 1})
    again = audit_of(pair(twice, "63.11,63.11", "62.11,62.11"), search={"k": 1})
    assert again.budget.n == once.budget.n
    assert again.budget.se == pytest.approx(once.budget.se)
    assert again.p_value == pytest.approx(once.p_value, rel=0.02)


@pytest.mark.parametrize(
    ("title", "verdict"),
    [
        ("Accuracy on a random subset of 200 examples", "undecided"),
        ("# evaluated with --limit 100", "undecided"),
        ("Accuracy when trained on a subset of 200 examples, token limit 512", "holds"),
        ("Accuracy after tuning on a subset of 200 training examples", "holds"),
    ],
)
def test_a_caption_that_speaks_of_a_sample_puts_the_usual_size_in_doubt(title, verdict):
    assert audit_of(f"{title}\n{pair('HellaSwag')}", search={"k": 1}).verdict == verdict


def test_a_subset_beside_its_benchmark_counts_the_larger_in_either_order():
    audits = [
        audit_of(pair(both, "63.11,63.11", "62.11,62.11"), search={"k": 1})
        for both in ("MBPP,MBPP+", "MBPP+,MBPP")
    ]
    assert [one.budget.n for one in audits] == [500, 500]


def test_the_best_of_a_teams_many_tries_seldom_holds_against_one_equal_try():
    def table(heron, finch, tries=500):
        return f"team,accuracy,submissions\nheron,{heron:.4f},{tries}\nfinch,{finch:.4f},1"

    noise = {"noise": {"se": 1.0}}
    draws = 70 + np.random.default_rng(0).standard_normal((60, 501))
    audits = [audit_of(table(row[1:].max(), row[0]), **noise) for row in draws]
    assert sum(one.p_value < 0.05 for one in audits) > 20
    assert (
        stats.binomtest(sum(one.verdict == "holds" for one in audits), 60, 0.05, "greater").pvalue
        > 0.05
    )
    assert audit_of(table(73.5, 70), **noise).withheld == "unlisted_tries"
    alone = audit_summary(73.5, k=500, se=1.0, scale="percent").inflation
    assert audit_of(table(73.5, 70), **noise).inflation == pytest.approx(alone)
    honest = audit_of(table(73.5, 70), **noise, search={"chosen_on": "validation"})
    assert honest.verdict == "holds"
    assert audit_of(table(73.5, 70, tries=1), **noise).verdict == "holds"
    assert audit_of(table(77, 70), **noise).verdict == "holds"


def test_an_errors_skill_and_a_training_score_are_not_taken_at_face_value():
    noise = {"noise": {"se": 0.1}}
    assert audit_of(pair("RMSE skill vs persistence"), **noise).withheld == "assumed_direction"
    assert finding(audit_of(pair("train/accuracy"), **noise), "biased_protocol")
    assert not finding(audit_of(pair("test/accuracy"), **noise), "biased_protocol")
