"""The promises, by seeded simulation. tests/benchmarks/bench_promises.py runs them for longer."""

import numpy as np
import pytest
from scipy import stats

from bestofk.audits import audit_summary
from bestofk.audits.designs.shares import ShareDifferences
from bestofk.audits.selection.maxima import max_quantile
from tests.stats.worlds import CLEAR, EQUAL, UNEQUAL, Tally, only_promises, simulate, too_many

RUNS = 30


def total(worlds, runs):
    tallies = [vars(simulate(world, runs, seed)).values() for seed, world in enumerate(worlds)]
    return [Tally(*counts) for counts in tallies], Tally(*map(sum, zip(*tallies, strict=True)))


@pytest.mark.parametrize("evidence", ["summary", "table", "items"])
def test_luck_rarely_holds_and_the_truth_is_covered(evidence):
    worlds = [world for world in (*EQUAL, *UNEQUAL) if world.evidence == evidence]
    tallies, pooled = total(worlds, RUNS)
    for world, tally in (*zip(worlds, tallies, strict=True), ("all", pooled)):
        assert not too_many(tally.falsely_holds, tally.runs), world
        assert not too_many(tally.interval_misses, tally.runs), world
        assert not too_many(tally.leader_misses, tally.runs), world


def test_a_clear_lead_holds():
    tallies, pooled = total(CLEAR, RUNS // 2)
    for world, tally in (*zip(CLEAR, tallies, strict=True), ("all", pooled)):
        assert not too_many(tally.runs - tally.holds, tally.runs), world


@pytest.mark.parametrize("world", [*EQUAL, *UNEQUAL, *CLEAR], ids=str)
def test_the_simulations_see_what_a_whole_audit_says(world):
    def promised():
        audit, _, _ = world.draw(np.random.default_rng(0))
        names = ("winner", "verdict", "interval", "possible_leaders", "unlisted_may_lead")
        return [getattr(audit, name) for name in names]

    assert only_promises(promised)() == promised()


def test_the_judge_of_rates_can_fail():
    assert too_many(75, 1000)
    assert not too_many(60, 1000)


@pytest.mark.parametrize("n", [30, 100, 400, 1000])
@pytest.mark.parametrize("k", [1, 2, 10, 1000, 10_000])
def test_exact_size_of_the_test_on_shares(n, k):
    """Sums over every pair of counts, so there is no simulation error to allow for."""
    counts = np.arange(n + 1)
    alike = {"test": "", "known": None, "n": n, "others_n": n, "correlation": 0, "run_variance": 0}
    scores = counts[:, None] / n
    z = ShareDifferences(score=scores, estimate=scores - scores.T, **alike).ahead()
    holds = z >= max_quantile(k)
    # The table is the audits' own: they change their verdict where it does.
    least = holds[:, n // 10].argmax()
    below, at = (audit_summary(count / n, k, n, 0.1).verdict for count in (least - 1, least))
    assert below != "holds" == at
    for accuracy in (0.01, 0.05, 0.2, 0.35, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99):
        best = np.diff(stats.binom.cdf(counts, n, accuracy) ** k, prepend=0)
        assert best @ holds @ stats.binom.pmf(counts, n, accuracy) <= 0.05, accuracy
