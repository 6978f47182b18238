"""Each design against SciPy or statsmodels, from the command line."""

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import confint_proportions_2indep

from bestofk.audits import audit_items, audit_scores, audit_summary
from bestofk.data.errors import InputError
from tests.claims.builders import audit_of, finding, matrix_csv

WELCH = "model,return,sd,runs\nBaseline,3000,20,3\nOurs,3230,100,3\n"
WEAK = "".join(f"old{row},{1000 + 10 * row},20,3\n" for row in range(6))


@pytest.fixture
def generator():
    return np.random.default_rng(13)


@pytest.fixture
def run(cli, tmp_path):
    def audit(table, *flags, name="t.csv"):
        (tmp_path / name).write_text(table)
        outcome = cli("audit", tmp_path / name, *flags, "--json")
        assert outcome.status == 0, outcome.err
        return outcome.json

    return audit


def long_table(header, **rows):
    """One line a value, after the labels of its place."""
    lines = (
        ",".join(map(str, [name, *place, value]))
        for name, values in rows.items()
        for place, value in np.ndenumerate(np.round(values, 6))
    )
    return "\n".join([header, *lines])


def welch(*figures):
    return stats.ttest_ind_from_stats(*figures, equal_var=False, alternative="greater").pvalue


def test_two_rows_of_three_runs_get_welchs_test(run):
    audit = run(WELCH, "--k", 1)
    assert audit["p_value"] == pytest.approx(welch(3230, 100, 3, 3000, 20, 3))
    assert (audit["verdict"], round(audit["p_value"], 3)) == ("holds", 0.026)
    assert audit["test"]["name"] == "Welch's t test"


def test_weak_rows_lend_no_precision(run):
    alone, among = run(WELCH, "--k", 50), run(WELCH + WEAK, "--ours", "Ours", "--k", 50)
    assert alone["verdict"] == among["verdict"] == "within_luck"
    assert among["p_value"] == pytest.approx(1 - (1 - welch(3230, 100, 3, 3000, 20, 3)) ** 50)


def test_the_number_of_runs_can_be_given_and_is_never_guessed(run):
    table = "| Model | Return |\n|---|---|\n| Baseline | 3000 ± 100 |\n| Ours | 3200 ± 100 |"
    counted = run(table, "--k", 1, "--runs", 5, name="t.md")
    assert counted["p_value"] == pytest.approx(welch(3200, 100, 5, 3000, 100, 5))
    assert (counted["verdict"], counted["test"]["df"]) == ("holds", 8)
    unknown = run(table, "--k", 1, name="t.md")
    assert unknown["p_value"] == pytest.approx(welch(3200, 100, 2, 3000, 100, 2))
    assert (unknown["verdict"], unknown["withheld"]) == ("undecided", "unknown_runs")


@pytest.mark.parametrize("count", [2, 3, 5, 10])
def test_listed_runs_get_welchs_df_and_interval(count, generator):
    new, old = generator.normal([[510], [500]], [[7], [2]], (2, count)).round(6)
    expected = stats.ttest_ind(new, old, equal_var=False)
    table = long_table("model,seed,return", new=new, old=old)
    for audit in (
        audit_of(table, baselines=["old"]),
        audit_scores({"new": list(new), "old": old}, baseline="old"),
    ):
        assert audit.p_value == pytest.approx(stats.t.sf(expected.statistic, expected.df))
        assert audit.test.df == pytest.approx(expected.df)
        assert audit.margin_interval == pytest.approx(tuple(expected.confidence_interval()))


def test_unequal_counts_take_the_smaller_less_one(generator):
    new, old = [520.0, 523.0], generator.normal(500, 9, 10)
    audit = audit_scores({"new": new, "old": old}, baseline="old")
    t = stats.ttest_ind(new, old, equal_var=False).statistic
    assert (audit.test.df, audit.p_value) == (1, pytest.approx(stats.t.sf(t, 1)))


def test_known_and_estimated_noise_together_keep_luck_to_five_percent():
    """Integrates over the SD that three runs a side may show, for each true one."""
    sds = np.geomspace(0.01, 1000, 26)
    audits = (audit_summary(13, 1, baseline=10, se=0.5, noise_sd=sd, runs=3) for sd in sds)
    needed = np.log([audit.budget.margin_needed for audit in audits])
    ratios = stats.chi.ppf((np.arange(2000) + 0.5) / 2000, 4) / 2

    def size(sd):
        margins = np.exp(np.interp(np.log(sd * ratios), np.log(sds), needed))
        return stats.norm.sf(margins, scale=(2 * 0.5**2 + 2 * sd**2 / 3) ** 0.5).mean()

    assert [size(0.02), size(200)] == pytest.approx([0.05, 0.05], abs=0.0005)
    assert all(0.035 < size(sd) < 0.05 for sd in (0.3, 1, 3))


def test_an_error_bar_over_runs_is_no_known_standard_error():
    audit = audit_of("model,return,stderr\nOurs,3200,50\nOld,3000,30", noise={"runs": 4})
    assert audit.p_value == pytest.approx(welch(3200, 100, 4, 3000, 60, 4))
    stated = audit_of("model,return\nOurs,3200\nOld,3000", noise={"runs": 4, "se": 50})
    typed = audit_summary(3200, 1, baseline=3000, se=50, runs=4)
    assert [stated.p_value, typed.p_value] == pytest.approx([welch(3200, 100, 4, 3000, 100, 4)] * 2)


def test_seeds_pair_only_when_the_claim_says_so(run):
    old, new = [2940, 3500, 3368, 2933, 3089], [3033, 3599, 3476, 3020, 3312]
    table = long_table("model,seed,return", Baseline=old, Ours=new)
    paired, apart = run(table, "--k", 1, "--paired"), run(table, "--k", 1)
    expected = stats.ttest_rel(new, old)
    assert paired["p_value"] == pytest.approx(expected.pvalue / 2) == pytest.approx(0.0044, 0.02)
    assert paired["margin_interval"] == pytest.approx(list(expected.confidence_interval()))
    assert apart["p_value"] == pytest.approx(stats.ttest_ind(new, old, equal_var=False).pvalue / 2)


def test_a_run_that_scores_many_tasks_counts_once(run, generator):
    values = (generator.normal(3000, 80, (2, 5, 1)) + generator.normal(0, 50, (2, 5, 10))).round(3)
    header = ",".join(["model,seed", *(f"env{task}" for task in range(10))])
    lines = [
        ",".join(map(str, [name, seed, *values[row, seed]]))
        for row, name in enumerate(["Ours", "Baseline"])
        for seed in range(5)
    ]
    audit, means = run("\n".join([header, *lines]), "--k", 1), values.mean(axis=2)
    assert audit["budget"]["se"] == pytest.approx(stats.sem(means[0]))
    expected = stats.ttest_ind(*means, equal_var=False, alternative="greater")
    assert audit["p_value"] == pytest.approx(expected.pvalue)


def test_printed_sds_of_several_tasks_may_share_their_runs_luck():
    table = "model,env0,env1,env2,env3\nOurs" + ",520.0 ± 20.0" * 4 + "\nOld" + ",500.0 ± 20.0" * 4
    audit = audit_of(table, noise={"runs": 5})
    assert audit.p_value == pytest.approx(welch(520, 20, 5, 500, 20, 5))
    assert audit.p_value_typical == pytest.approx(welch(520, 10, 5, 500, 10, 5))
    assert (audit.verdict, audit.withheld) == ("undecided", "unmatched_runs")


def corrected(new, old, held_out_over_training):
    """From the plain paired t, whose variance is that over splits divided by their number."""
    plain = stats.ttest_rel(np.ravel(new), np.ravel(old))
    wider = (1 + np.size(new) * held_out_over_training) ** 0.5
    return stats.t.sf(plain.statistic / wider, plain.df)


def test_ten_folds_are_paired_and_corrected(run):
    old = [82.87, 78.54, 77.80, 80.02, 75.38, 79.19, 84.18, 84.03, 79.12, 78.71]
    new = [84.05, 80.41, 80.47, 82.07, 77.43, 80.86, 85.71, 87.01, 80.68, 80.56]
    header = ",".join(["model", *(f"fold{fold}" for fold in range(1, 11))])
    rows = (",".join(map(str, row)) for row in (["Baseline", *old], ["Ours", *new]))
    audit = run("\n".join([header, *rows]), "--k", 1)
    assert audit["p_value"] == pytest.approx(corrected(new, old, 1 / 9))
    assert (audit["verdict"], round(audit["p_value"], 6)) == ("holds", 0.000013)


@pytest.mark.parametrize("weak", [[0.61], [0.61, 0.58, 0.6], [0.6, 0.62] * 4])
def test_a_weak_row_with_other_folds_leaves_the_test_alone(run, weak):
    old, new = [0.771, 0.802, 0.765, 0.79, 0.811], [0.795, 0.82, 0.791, 0.809, 0.838]
    for k, flags in ((1, ()), (2, ("--ours", "Ours", "--ours", "Crashed"))):
        audit = run(long_table("model,fold,accuracy", Old=old, Ours=new, Crashed=weak), *flags)
        expected = 1 - (1 - corrected(new, old, 1 / 4)) ** k
        assert (audit["verdict"], audit["p_value"]) == ("holds", pytest.approx(expected))
        assert 0 <= audit["inflation"] < 0.001


def test_a_baseline_with_other_folds_is_not_paired(run):
    table = long_table("model,fold,accuracy", Old=[0.77, 0.8], Ours=[0.795, 0.82, 0.791])
    assert run(table)["verdict"] == "insufficient"
    with pytest.raises(InputError, match="different folds"):
        audit_of(table, noise={"paired": True})


@pytest.mark.parametrize(("repeats", "folds"), [(5, 2), (3, 10)])
def test_repeated_folds_keep_their_layout(run, repeats, folds, generator):
    new, old = generator.normal([[[0.824]], [[0.8]]], 0.01, (2, repeats, folds)).round(6)
    audit = run(long_table("model,repeat,fold,accuracy", Baseline=old, Ours=new))
    assert len(audit["candidates"]) == 2
    assert audit["p_value"] == pytest.approx(corrected(new, old, 1 / (folds - 1)))
    assert audit["test"]["df"] == repeats * folds - 1


def test_samples_of_an_item_are_averaged_and_add_no_noise(run, generator):
    chance = generator.random((300, 1))
    new, old = (generator.random((300, 2)) < 0.8 * chance + gain for gain in (0.1, 0))
    flags = ("--items", "--baseline", "old")
    samples = run(long_table("model,item,epoch,score", old=old * 1, new=new * 1), *flags)
    means = run(long_table("model,item,score", old=old.mean(1), new=new.mean(1)), *flags)
    assert samples["p_value"] == pytest.approx(means["p_value"])
    expected = stats.ttest_rel(new.mean(1), old.mean(1), alternative="greater")
    assert stats.norm.isf(samples["p_value"]) == pytest.approx(
        stats.norm.isf(expected.pvalue), rel=0.04
    )
    library = audit_items(np.array([new, old]).transpose(2, 0, 1), 1, samples=True)
    assert library.p_value == pytest.approx(means["p_value"])


def test_items_on_which_two_agree_count_in_the_t_test(generator):
    differences = np.append(generator.normal(0.4, 1, 40), np.zeros(60))
    old = generator.normal(size=100)
    audit, expected = audit_items([old + differences, old], 1), stats.ttest_1samp(differences, 0)
    assert audit.margin_interval == pytest.approx(tuple(expected.confidence_interval()))
    assert audit.test.df == 99


@pytest.mark.parametrize(("new", "old", "n"), [(815, 800, 1000), (19, 12, 20), (30, 90, 5000)])
def test_the_interval_for_two_shares_is_the_score_interval_and_half_an_item_each(new, old, n):
    low, high = confint_proportions_2indep(new, n, old, n, method="score", correction=False)
    own = audit_summary(new / n, 1, n, old / n).margin_interval
    assert own == pytest.approx((low - 1 / n, high + 1 / n), abs=0.35 / n)


@pytest.mark.parametrize(
    ("cells", "se"),
    [
        ("1470,+5/-5\nfinch,1446,+6/-6", 2.551),
        ('61.4,"(-2.1, 2.3)"\nfinch,44.0,"(-2.2, 2.2)"', 1.122),
    ],
)
def test_a_published_interval_gives_its_half_width(cells, se):
    audit = audit_of(f"model,score,95% CI\nheron,{cells}")
    assert (audit.verdict, audit.budget.se) == ("holds", pytest.approx(se, abs=0.001))


def test_a_tasks_standard_error_respects_clusters(generator):
    right = np.repeat(generator.integers(2, size=(2, 12)), 5, axis=1)
    lines = (f"m{row},q{item},p{item // 5},{one}" for (row, item), one in np.ndenumerate(right))
    table = "\n".join(["model,item,passage,correct", *lines])
    audit = audit_of(table, read_options={"clusters": "passage"}, winner="m0")
    assert audit.tasks[0].se == pytest.approx(stats.sem(right[0, ::5]))
    assert audit.budget.se == pytest.approx(audit.tasks[0].se)


def test_with_missing_items_the_margin_is_the_one_that_was_tested():
    old = np.repeat([1, 0, 0, 0], [300, 12, 88, 100])
    new = np.repeat(["1", "1", "0", ""], [300, 12, 88, 100])
    table = matrix_csv([old.astype(str), new], ["Baseline", "Ours"])
    audit = audit_of(table, read_options={"items": True}, baselines=["Baseline"])
    assert (audit.reported, audit.margin) == (0.78, 0.03)
    assert audit.p_value == pytest.approx(mcnemar([[300, 12], [0, 88]]).pvalue / 2)
    figures = finding(audit, "missing_cells").figures
    assert figures["margin_with_missing_as_wrong"] == pytest.approx(12 / 500)


def test_skipping_hard_items_does_not_make_a_leader():
    full, partial = np.repeat([0.7, 0.3], 20), np.resize([0.6, 0.62, 0.64], 20)
    audit = audit_of(long_table("model,item,score", full=full, partial=partial))
    assert (audit.winner, audit.rival.name, audit.verdict) == ("full", "partial", "holds")
    assert audit.margin == pytest.approx(0.7 - partial.mean())


def test_a_regression_is_called_behind(run):
    main, change = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [650, 92, 6, 252], axis=1)
    audit = run(long_table("model,item,score", main=main, change=change), "--baseline", "main")
    assert (audit["verdict"], audit["behind"], audit["margin"]) == ("within_luck", True, -0.086)
    assert "behind by 8.6 points" in audit["wording"]["headline"]
    assert "luck" not in audit["wording"]["headline"]
    assert not audit_summary(0.79, 1, 1000, 0.8).behind
