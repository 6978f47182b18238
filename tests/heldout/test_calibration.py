import numpy as np
import pytest
from scipy.special import bdtr

from tests.heldout.simulation import WORLDS, covered, trials

TRIALS = 200


def at_least(count, rate):
    """Whether `count` of the trials is believable at a true rate of `rate` or more."""
    return bdtr(count, TRIALS, rate) > 0.002


@pytest.mark.parametrize("name", WORLDS)
def test_intervals_cover_the_truth_and_equals_are_rarely_replicated(name):
    excess, margin, replicated = covered(WORLDS[name], TRIALS)
    assert at_least(excess, 0.95) and at_least(margin, 0.95)
    assert WORLDS[name].spread or at_least(TRIALS - replicated, 0.95)


def test_the_trend_does_not_swallow_the_winners_luck():
    found = trials(WORLDS["60 equal, correlated"], TRIALS)
    excess = np.mean([heldout.excess_gap for heldout, _, _ in found])
    assert excess == pytest.approx(np.mean([luck for _, luck, _ in found]), rel=0.2)
    assert np.mean([heldout.excess_gap_interval[0] > 0 for heldout, _, _ in found]) > 0.5
