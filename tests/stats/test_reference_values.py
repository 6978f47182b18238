"""Figures known from theory, or computed independently."""

import math

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.special import log_ndtr

from bestofk.audits import audit_items, audit_scores, audit_summary
from bestofk.audits.numerics import binomial_se, each_reaching
from bestofk.audits.selection import maxima
from bestofk.audits.selection.interval import zoom_tails


@pytest.mark.parametrize(
    ("k", "expected"),
    [(1, 0), (2, 0.564190), (5, 1.162964), (10, 1.538753), (60, 2.319278), (100, 2.507594),
     (1062, 3.258668), (10**6, 4.862897)],
)  # fmt: skip
def test_the_ceiling_is_the_expected_maximum(k, expected):
    assert maxima.expected_max(k) == pytest.approx(expected, abs=1e-6)
    assert audit_summary(0, k=k, se=2).budget.ceiling == pytest.approx(2 * expected, abs=2e-6)
    assert maxima.independent_tries(maxima.expected_max(k)) == pytest.approx(k, rel=1e-6)


@pytest.mark.parametrize(
    ("k", "n", "accuracy", "expected"),
    [(100, 400, 0.95, 0.975065), (1000, 3000, 0.90, 0.917313), (1062, 71, 0.5, 0.691053)],
)
def test_expected_maximum_of_binomial_accuracies(k, n, accuracy, expected):
    assert maxima.expected_max_binomial(k, n, accuracy) == pytest.approx(expected, abs=1e-6)


def test_expected_lead_of_two_is_their_mean_distance():
    assert maxima.expected_lead(2) == pytest.approx(2 / math.sqrt(math.pi))


@pytest.mark.parametrize(
    ("margin", "k", "independent", "correlated", "verdict"),
    [
        (2, 1, 0.07865, 0.02275, "undecided"),
        (3, 10, 0.10442, 0.01099, "undecided"),
        (3.5, 10, 0.04686, 0.00207, "holds"),
        (5, 1000, 0.04932, 0.00020, "holds"),
    ],
)
def test_max_test(margin, k, independent, correlated, verdict):
    summary = audit_summary(margin, k=k, se=1, baseline=0)
    table = audit_scores({"new": margin, "old": 0}, k=k, se=1, baseline="old")
    for audit in (summary, table):
        assert audit.p_value == pytest.approx(independent, abs=6e-6)
        assert audit.p_value_typical == pytest.approx(correlated, abs=6e-6)
        assert audit.verdict == verdict
    critical = audit_summary(maxima.max_test_critical(k), k=k, se=1, baseline=0)
    assert critical.p_value == pytest.approx(0.05)


@pytest.mark.parametrize("overlap", [0.1, 0.5, 0.51, 0.9, 0.999])
@pytest.mark.parametrize("k", [2, 1000, 10**9])
def test_max_tail_matches_adaptive_integration(overlap, k):
    def integrand(shared):
        own = (3.5 - math.sqrt(overlap) * shared) / math.sqrt(1 - overlap)
        return stats.norm.pdf(shared) * -math.expm1(k * log_ndtr(own))

    expected, _ = integrate.quad(integrand, -12, 12, points=[0, 3, 3.5])
    assert maxima.max_tail(3.5, k, overlap) == pytest.approx(expected, rel=1e-5)


def test_far_tails_keep_their_precision():
    """Ratios of tails are where truncated-normal code has returned 0, or more than 1."""

    def tail(z):
        return audit_scores([z * math.sqrt(2), 0], se=1, baseline=1).p_value

    assert 1 - tail(8.3) / tail(8) == pytest.approx(0.91632, abs=1e-5)
    assert maxima.max_tail(10, 1000) == pytest.approx(1000 * stats.norm.sf(10), rel=1e-3)
    assert 0 < tail(14) <= tail(13) < 1e-29


@pytest.mark.parametrize(
    ("scores", "interval"),
    [([0, 1, 2, 3, 4], (1.424, 6.576)), ([-12, -9, 0, 0.5, 1, 6], (3.502, 8.620))],
)
def test_zoom_interval(scores, interval):
    assert audit_scores(scores, se=1).interval == pytest.approx(interval, abs=6e-4)


@pytest.mark.parametrize("seed", range(10))
def test_zoom_steps_down_as_the_plain_loop_does(seed):
    gaps = np.append(np.random.default_rng(seed).uniform(5, 30, 40), 0)
    budget = 0.05
    for dropped, gap in enumerate(sorted(gaps, reverse=True)):
        tail = budget / 2 / (len(gaps) - dropped)
        if gap <= 4 * stats.norm.isf(tail):
            break
        budget -= 2 * stats.norm.sf((gap - stats.norm.isf(tail)) / 3)
    assert zoom_tails(gaps)[0] == pytest.approx(max(tail, 0.025 / len(gaps)))


def test_a_single_share_gets_the_clopper_pearson_interval():
    expected = stats.binomtest(27, 30).proportion_ci()
    assert audit_summary(0.9, k=1, n=30).interval == pytest.approx(tuple(expected))


def test_searches_side_by_side_each_find_their_own_root():
    roots = each_reaching(lambda xs: [x**3 for x in xs], [(8, 0, 1), (-27, 5, 0.1), (0, 0, 1)])
    assert roots == pytest.approx([2, -3, 0], abs=1e-3)


def test_binomial_se_is_above_zero_at_the_ends():
    low, middle, high = binomial_se([0, 0.5, 1], 100)
    assert middle == 0.05
    assert 0 < low == pytest.approx(high)


def test_one_pair_of_zero_one_rows_gets_mcnemars_exact_test():
    new, old = [1] * 12 + [0] * 3 + [1] * 50, [0] * 12 + [1] * 3 + [1] * 50
    expected = stats.binomtest(12, 15, alternative="greater").pvalue
    assert audit_items([new, old], baseline=1).p_value == pytest.approx(expected)
    assert audit_items([new, old]).p_value == pytest.approx(2 * expected)


def test_one_pair_of_continuous_rows_gets_the_paired_t_test():
    rows = np.random.default_rng(0).normal([[0.4], [0]], 1, (2, 60))
    expected = stats.ttest_rel(*rows, alternative="greater").pvalue
    assert audit_items(rows, baseline=1).p_value == pytest.approx(expected)


def test_the_paired_max_test_agrees_with_flipping_signs():
    generator = np.random.default_rng(1)
    families = np.repeat(generator.normal(size=(3, 800)), 10, axis=0)
    rows = np.vstack([families + 0.3 * generator.normal(size=(30, 800)), np.zeros(800)])
    rows[:30] -= rows[:30].mean(axis=1, keepdims=True)
    flips = (
        generator.choice([-1, 1], (10_000, 800)) @ rows[:30].T / np.linalg.norm(rows[:30], axis=1)
    )
    rows[0] += np.quantile(flips.max(axis=1), 0.95) * rows[0].std() / math.sqrt(800)
    audit = audit_items(rows, baseline=30)
    assert audit.p_value == pytest.approx(0.05, abs=0.01)
    assert audit.monte_carlo_error["p_value"] < 0.003
    assert 3 < audit.budget.effective_k < 10


@pytest.mark.parametrize(("k", "expected"), [(10, 1.54), (1000, 3.24)])
def test_equal_candidates_under_pure_noise(k, expected):
    """The ceiling is exact here. The estimate, which is not told that all are equal, comes near."""
    generator = np.random.default_rng(0)
    audits = [audit_scores(generator.normal(size=k), noise_sd=1) for _ in range(60)]
    assert audits[0].budget.ceiling == pytest.approx(expected, abs=0.005)
    assert 0.65 * expected < np.mean([audit.inflation for audit in audits]) <= expected
