"""How much of the winner's score is luck.

By Stein's identity, inflation is the noise's variance times how densely the field is packed at the
top. That density is measured by adding a little more noise, `_BLUR` times as much, and seeing how
much of it the new winner carries. An ordinary bootstrap adds a full dose, and blurs more.
"""

import math

import numpy as np
from scipy.special import log_ndtr, ndtri, owens_t

from bestofk.audits.evidence.contest import Contest
from bestofk.audits.evidence.repeats import Folds, Rows
from bestofk.audits.evidence.standard import Evidence, standardise
from bestofk.audits.numerics import binomial_se
from bestofk.audits.selection.constants import Calibration
from bestofk.audits.selection.joint import Simulated
from bestofk.audits.selection.maxima import expected_max
from bestofk.audits.selection.model import MAX_CORRELATION, Model
from bestofk.data.records import Floats

# Less blur means less bias and a noisier estimate.
_BLUR = 0.7
# The usual spread of a field counts for as much as this many listed gaps.
_PRIOR_GAPS = 4
_USUAL_N = 500
_USUAL_ROOM = 0.25

FOLD_DRAWS = 2000
# Rows further down than this never win a resample of folds, and would only cost memory.
_CONTENDERS = 1000
_TIE = 1e-12

# Rows are binned by depth below the top, in widths of the blur, so that the cost is linear in their
# number. A row deeper than the last bin cannot win. `_HEIGHTS` is winning score x bin.
_BIN = 0.125
_DEPTHS = np.arange(97) * _BIN
_HEIGHTS = np.arange(-48, 73)[:, None] * _BIN + _DEPTHS
_LOG_CDF = log_ndtr(_HEIGHTS)
_PULL = _HEIGHTS * np.exp(-(_HEIGHTS**2) / 2 - _LOG_CDF) * _BIN / math.sqrt(2 * math.pi)


def winner_inflation(model: Model, constants: Calibration) -> Simulated:
    """A claimed winner that is not the best is taken as the best of the rows that it did beat."""
    evidence = model.evidence
    beaten = evidence.search[evidence.scores[evidence.search] <= evidence.scores[evidence.winner]]
    rows = np.append(evidence.winner, beaten[beaten != evidence.winner])
    estimate = inflation_of_best(model, rows, len(rows) + evidence.hidden, constants)
    if evidence.is_adaptive:
        # Tries that build on lucky ones pile their luck up, and their gaps do not show it.
        estimate = Simulated(expected_max(evidence.k) * float(evidence.se[evidence.winner]))
    most = float(evidence.scores[evidence.winner]) - model.winner_limits[0]
    return Simulated(min(estimate.value, most), estimate.error)


def first_round_inflation(evidence: Evidence) -> float:
    """In points, where the rows are finalists, or each the best of its own tries; otherwise 0.

    Gaps between such rows say nothing of how crowded the first round's top was. The items
    were the same, so their luck stayed: estimate it from the winner's score and k alone.
    """
    contest, winner = evidence.contest, evidence.winner
    finalists = contest.stages and len(evidence.search) <= contest.stages[-1].k < evidence.k
    k = evidence.k if finalists else evidence.own_tries
    if k == 1 or not evidence.item_se[winner]:
        return 0.0
    alone = Contest(
        evidence="summary",
        names=("",),
        scores=contest.scores[evidence.source[[winner]]],
        is_baseline=np.array([False]),
        k=k,
        n=evidence.n,
        proportion=contest.proportion,
        item_se=np.array([evidence.units.points(evidence.item_se[winner])]),
        correlation=contest.correlation,
        kind=contest.kind,
        scale=contest.scale,
        lower_is_better=contest.lower_is_better,
    )
    model = Model(standardise(alone))
    return model.evidence.units.points(winner_inflation(model, model.constants).value)


def inflation_range(model: Model, estimate: float) -> tuple[float, float]:
    """In points, like `estimate`: as far each way as the back-test's estimates miss."""
    evidence, reaches = model.evidence, model.constants.reach
    se = evidence.units.points(evidence.se[evidence.winner])
    if len(evidence.search) == 1:
        reach = reaches.summary
    elif evidence.hidden:
        reach = reaches.top5
    else:
        reach = reaches.items if model.joint else reaches.table
    # An adaptive search is given its ceiling for want of an estimate, and may have bought nothing.
    low = 0.0 if evidence.is_adaptive else max(estimate - reach * se, 0.0)
    return low, max(min(estimate + reach * se, expected_max(evidence.k) * se), estimate)


def inflation_of_best(model: Model, rows: Rows, k: int, constants: Calibration) -> Simulated:
    """For the first of `rows`, which are the top of k candidates."""
    evidence, joint = model.evidence, model.joint
    ceiling = expected_max(k) * float(evidence.se[rows[0]])
    if evidence.folds and len(rows) > 1:
        dropped = _over_folds(evidence.folds, evidence.scores, rows, k, model.seed)
        return Simulated(min(dropped.value, ceiling), dropped.error)
    scores, own = evidence.scores[rows], _own_sd(model, rows, constants.likeness)
    # Where the correlation is assumed, a gap is judged against the whole noise, since all of that
    # might be the candidate's own.
    assumed = model.measured_correlation is None
    width = _BLUR * (max(evidence.se[rows[0]], own[0]) if assumed else own[0])
    # The more blur, the more there is to make up for.
    unblur = constants.unblur ** (math.log1p((width / own[0]) ** 2) / math.log1p(_BLUR**2))
    spread = _usual_spread(evidence, constants)
    if len(rows) == 1:
        spread *= _standing_apart(evidence, int(rows[0]), constants)
    value = unblur * _from_scores(scores, own, k, width, spread)
    error = 0.0
    if joint and (drawn := len(joint.places(rows))) > 1:
        # Measured noise replaces the model for the rows drawn; the model adds the rest.
        measured = joint.selected_noise(rows, evidence.scores, _BLUR)
        value -= unblur * _from_scores(scores[:drawn], own[:drawn], drawn, width, 0)
        value += constants.unblur * measured.value / _BLUR
        error = constants.unblur * measured.error / _BLUR
    return Simulated(min(max(value, 0.0), ceiling), error)


def _over_folds(folds: Folds, scores: Floats, rows: Rows, k: int, seed: int) -> Simulated:
    """The best of `rows`, which are in order, less each resample's pick on the folds left out.

    The bootstrap bias correction of Tsamardinos, Greasidou and Borboudakis (2018), over folds
    instead of rows. The corrected standard error errs on the large side, and would give too much.
    """
    leading, count = rows[:_CONTENDERS], folds.count
    # What all candidates gain or lose on a fold changes no choice, and only adds Monte Carlo error.
    values = np.nan_to_num(folds.values[leading] - np.median(folds.leaders(scores), axis=0))
    values += (scores[leading] - values.mean(axis=1))[:, None]
    drawn = np.random.default_rng(seed).multinomial(count, np.full(count, 1 / count), FOLD_DRAWS)
    drawn = drawn[(drawn == 0).any(axis=1)]
    chosen_on, left_out = drawn @ values.T / count, drawn == 0
    picked = chosen_on >= chosen_on.max(axis=1, keepdims=True) - _TIE * np.abs(values[0]).max()
    later = ((picked @ values) * left_out).sum(axis=1) / picked.sum(axis=1) / left_out.sum(axis=1)
    # Unlisted candidates add luck as further equally good ones would.
    drops = expected_max(k) / expected_max(len(rows)) * (scores[rows[0]] - later)
    return Simulated(max(float(drops.mean()), 0.0), float(drops.std() / len(drops) ** 0.5))


def _own_sd(model: Model, rows: Rows, likeness: float) -> Floats:
    """The noise that each row does not share with the others."""
    evidence, n = model.evidence, model.evidence.binomial_n
    correlation = min(max(model.correlation, 0.0), MAX_CORRELATION)
    if model.measured_correlation is not None:
        return evidence.own_sd(correlation)[rows]
    if n is None:
        return evidence.own_sd(correlation**likeness)[rows]
    # A leader at 100% is probably lucky, and so noisier than its score says (Laplace's rule).
    shares = (evidence.scores[rows] * n + 1) / (n + 2)
    # Right and wrong answers correlate less near 0 or 100% than at 50%. In a probit model of item
    # difficulty, the chance that just one given candidate of a pair is right is twice Owen's T.
    slope = math.tan(math.pi / 4 * (1 - correlation**likeness))
    return np.sqrt(2 * owens_t(ndtri(shares), slope) / n + evidence.run_sd[rows] ** 2)


def _usual_spread(evidence: Evidence, constants: Calibration) -> float:
    """More items separate a field better. An average is worth fewer than its tasks hold in all."""
    n: float = evidence.n or _USUAL_N
    if evidence.n and evidence.units.bounded and not evidence.binomial_n:
        worth = (
            binomial_se(evidence.scores[evidence.winner], n) / evidence.se[evidence.winner]
        ) ** 2
        n *= min(float(worth), 1.0)
    return float(constants.spread * (n / _USUAL_N) ** constants.spread_growth)


def _standing_apart(evidence: Evidence, row: int, constants: Calibration) -> float:
    if not evidence.units.bounded:
        return constants.apart
    # A leader at 100% still has about one SE of room.
    room = max(1 - evidence.scores[row], evidence.se[row])
    return float(constants.apart * (room / _USUAL_ROOM) ** constants.apart_growth)


def _from_scores(scores: Floats, own: Floats, k: int, width: float, usual_spread: float) -> float:
    """By integration, for rows whose `own` noise is independent."""
    if k == 1:
        return 0.0
    depths, counts, variances = scores[0] - scores, np.ones(len(scores)), own**2
    if k > len(scores):
        more_depths, more = _unlisted(depths, k, usual_spread * own[0])
        depths, counts = np.append(depths, more_depths), np.append(counts, more)
        variances = np.append(variances, more * variances[-1])
    none_higher = np.exp(_LOG_CDF @ _binned(depths / width, counts))
    return max(0.0, float(none_higher @ _PULL @ _binned(depths / width, variances)) / width)


def _unlisted(depths: Floats, k: int, usual_spread: float) -> tuple[Floats, Floats]:
    """Depths and counts of unlisted rows: a normal field that continues the listed gaps."""
    listed = len(depths)
    edges = np.geomspace(listed + 0.5, k + 0.5, 200)
    ranks = np.concatenate([[1, listed], np.sqrt(edges[1:] * edges[:-1])])
    first, last, *rest = ndtri((ranks - 0.375) / (k + 0.25))  # Blom's normal scores
    seen = depths[-1] / (last - first) if listed > 1 else 0.0
    spread = ((listed - 1) * seen + _PRIOR_GAPS * usual_spread) / (listed - 1 + _PRIOR_GAPS)
    return depths[-1] + spread * (np.array(rest) - last), np.diff(edges)


def _binned(depths: Floats, weights: Floats) -> Floats:
    """Each weight is shared between its two nearest bins, so the result is continuous."""
    near = depths < _DEPTHS[-1]
    bins, part = np.divmod(depths[near] / _BIN, 1)
    index, size = bins.astype(np.intp), len(_DEPTHS)
    deeper = np.bincount(index + 1, weights[near] * part, size)
    return np.asarray(deeper + np.bincount(index, weights[near] * (1 - part), size), dtype=float)
