"""A contest in standard form: higher is better, best first, scores of size 1 or less.

Row order, units and direction are removed here, once, so no statistic can depend on them.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bestofk.audits.evidence.contest import Contest
from bestofk.audits.evidence.items import Items, standard_items
from bestofk.audits.evidence.repeats import Folds, Mask, Rows, Runs, spread
from bestofk.audits.numerics import binomial_se
from bestofk.data.records import FULL_MARKS, Floats

# Scores that agree to this many decimals are tied; the rest is floating-point error.
_DECIMALS = 13
# Noise cannot be told from less than the precision of the scores.
LEAST_NOISE = 1e-14


@dataclass(frozen=True)
class Units:
    """The way between the input's units and the standard form."""

    size: float
    bounded: bool
    mirrored: bool

    def standard(self, scores: Floats) -> Floats:
        scaled = scores / self.size
        return np.subtract(float(self.bounded), scaled, out=scaled) if self.mirrored else scaled

    def points(self, difference: float) -> float:
        return float(difference * self.size)

    def score(self, value: float) -> float:
        return self.points(self.bounded - value if self.mirrored else value)

    def interval(self, low: float, high: float) -> tuple[float, float]:
        first, second = self.score(low), self.score(high)
        return (second, first) if self.mirrored else (first, second)


@dataclass(frozen=True, eq=False, kw_only=True)
class Evidence:
    """`source` gives each row's place in the `contest`. Unknown parts of the noise are zero.

    `opponents` are whom the winner must beat, strongest first: the baselines that it is compared
    with, or else every other row. `k` is the tries that had a chance on this data.

    `binomial_n` is set where each score is a plain count out of that many items. `sizes` is set
    for those and for other shares: the number of 0/1 items that would be as noisy as each row.
    """

    contest: Contest
    units: Units
    source: Rows
    scores: Floats
    is_baseline: Mask
    winner: int
    opponents: Rows
    k: int
    n: int | None
    item_se: Floats
    run_sd: Floats
    binomial_n: int | None
    sizes: Floats | None
    items: Items | None
    runs: Runs | None
    folds: Folds | None

    @cached_property
    def se(self) -> Floats:
        return np.hypot(self.item_se, self.run_sd)

    @property
    def has_noise(self) -> bool:
        return bool(self.se[self.winner] > 0)

    @cached_property
    def search(self) -> Rows:
        return np.flatnonzero(~self.is_baseline)

    @cached_property
    def baselines(self) -> Rows:
        return self.opponents[self.is_baseline[self.opponents]]

    @property
    def pair(self) -> list[int]:
        """The winner and, if it has any, its strongest opponent."""
        return [self.winner, *self.opponents[:1]]

    @property
    def hidden(self) -> int:
        return self.k - len(self.search)

    @cached_property
    def margin(self) -> float | None:
        """Over the strongest opponent; with missing items, on those that both answered."""
        if not len(self.opponents):
            return None
        lead = self.scores[self.winner] - self.scores[self.opponents[0]]
        if self.items and self.items.missing:
            lead = self.items.lead_on_common(self.winner, self.opponents[0])
        return round(float(lead), _DECIMALS) + 0.0

    @property
    def run_count(self) -> int | None:
        """The runs behind the tested pair's scores, the fewer of the two; None if not known."""
        if self.runs is None:
            return self.contest.run_count
        fewer = self.runs.count[self.pair].min()
        return None if np.isnan(fewer) else int(fewer)

    @property
    def own_tries(self) -> int:
        """The tries on these items that the winner's row is the best of."""
        tries = () if self.contest.chosen_on == "validation" else self.contest.doubts.tries
        return tries[self.source[self.winner]] if tries else 1

    @property
    def is_adaptive(self) -> bool:
        return self.contest.adaptive and self.contest.chosen_on != "validation"

    def tries(self, k: int) -> int:
        """Of a search of k, those that could have been lucky on this data."""
        return self.k if self.contest.chosen_on == "validation" else k

    def name(self, row: int | np.integer) -> str:
        return self.contest.names[int(self.source[row])]

    def score(self, row: int | np.integer) -> float:
        """As given."""
        return float(self.contest.scores[self.source[row]])

    def rounding_slack(self, opponent: int) -> float:
        """By how many points the printed lead over a row may be off."""
        rounding = self.contest.doubts.rounding
        return (
            0.0 if rounding is None else float(rounding[self.source[[self.winner, opponent]]].sum())
        )

    def own_sd(self, correlation: float) -> Floats:
        """The noise that a candidate does not share with the others: all that selection sees."""
        return np.hypot(self.item_se * math.sqrt(1 - correlation), self.run_sd)


def standardise(contest: Contest) -> Evidence:
    units = _units(contest)
    scores = units.standard(contest.scores).round(_DECIMALS)
    items = None
    if contest.items is not None:
        items = standard_items(contest.items, units.standard(contest.items.values))
    item_se, sizes, binomial_n = _item_noise(contest, units, scores, items)
    folds = contest.folds
    if folds is not None and (spread(folds.values) > 0).any():
        folds = replace(folds, values=units.standard(folds.values))
        item_se, sizes, binomial_n = folds.standard_errors(scores, item_se), None, None
    else:
        folds = None
    run_sd, given = _known(contest.run_sd, units, len(scores)), contest.runs
    if contest.run_sd is not None and contest.run_count:
        # An SD that comes with its number of runs was estimated from them.
        counts = np.full(len(scores), float(contest.run_count))
        sd = np.where(contest.run_sd > 0, contest.run_sd, np.nan)
        run_sd, given = np.zeros(len(scores)), Runs(sd=sd, count=counts)
    own_runs = 0.0 if given is None else np.nan_to_num(given.sd) / units.size
    order = _best_first(contest, scores, np.hypot(item_se, run_sd + own_runs), items)
    n = items.count if items else contest.n
    items = replace(items, values=items.values[order]) if items and items.measurable else None
    winner, opponents = _sides(contest, order, items)
    runs, run_sd = None, run_sd[order]
    if given is not None:
        pair = [winner, *opponents[:1]]
        runs = given.take(order, (-1 if units.mirrored else 1) / units.size).lent(pair)
        if runs is not None:
            # Runs that agree exactly are tested as they are; estimates need some noise.
            run_sd = np.sqrt(np.where(runs.sd > 0, runs.variance, runs.variance[pair].max()))
    listed = int(np.count_nonzero(~contest.is_baseline))
    return Evidence(
        contest=contest,
        units=units,
        source=order,
        scores=scores[order],
        is_baseline=contest.is_baseline[order],
        winner=winner,
        opponents=opponents,
        k=listed if contest.chosen_on == "validation" else contest.k or listed,
        n=n,
        item_se=item_se[order],
        run_sd=run_sd,
        binomial_n=binomial_n,
        sizes=None if sizes is None else sizes[order],
        items=items,
        runs=runs,
        folds=folds and replace(folds, values=folds.values[order]),
    )


def tested_pair(contest: Contest) -> Rows:
    """The contest's rows of the winner and its strongest opponent, going by their scores."""
    order = np.argsort(contest.scores if contest.lower_is_better else -contest.scores)
    winner, opponents = _sides(contest, order, None)
    return order[[winner, *opponents[:1]]]


def _sides(contest: Contest, order: Rows, items: Items | None) -> tuple[int, Rows]:
    """The winner and its opponents. Skipping hard items raises a mean, and makes nobody better."""
    by_merit = items.by_merit() if items and items.missing else np.arange(len(order))
    source = order[by_merit]
    claimed = ~contest.is_baseline[source] if contest.winner is None else source == contest.winner
    winner = int(by_merit[claimed.argmax()])
    compared = contest.is_baseline if contest.compared is None else contest.compared
    return winner, by_merit[compared[source] if compared.any() else by_merit != winner]


def _units(contest: Contest) -> Units:
    full = FULL_MARKS.get(contest.scale)
    # A correlation or a normalised score may be in percent and still fall below zero.
    if full and (abs(contest.scores / full - 0.5) <= 0.5 + 1e-9).all():
        return Units(full, True, contest.lower_is_better)
    runs = None if contest.runs is None else np.nan_to_num(contest.runs.sd)
    parts = (contest.scores, contest.item_se, contest.run_sd, runs)
    largest = max(float(abs(part).max()) for part in parts if part is not None)
    if contest.items is not None:
        values = contest.items.values
        largest = max(largest, float(np.nanmax(values)), -float(np.nanmin(values)))
    # A power of two rescales without rounding.
    return Units(math.ldexp(0.5, math.frexp(largest)[1]), False, contest.lower_is_better)


def _known(noise: Floats | None, units: Units, rows: int) -> Floats:
    """A published error of 0 means unknown, and takes the largest that is known."""
    if noise is None or not noise.any():
        return np.zeros(rows)
    return np.maximum(np.where(noise > 0, noise, noise.max()) / units.size, LEAST_NOISE)


def _item_noise(
    contest: Contest, units: Units, scores: Floats, items: Items | None
) -> tuple[Floats, Floats | None, int | None]:
    """Each row's standard error over items, with `Evidence.sizes` and `binomial_n`."""
    if items and items.measurable:
        se = items.standard_errors(units.bounded)
        if items.plain_binary and units.bounded and items.span in (0, 1):
            return se, np.full(len(se), float(items.count)), items.count
        return se, None, None
    if contest.proportion and contest.n and not items:
        return binomial_se(scores, contest.n), np.full(len(scores), float(contest.n)), contest.n
    se = _known(contest.item_se, units, len(scores))
    of_shares = contest.of_shares and units.bounded and se.all() and not items
    return se, _effective_sizes(scores, se) if of_shares else None, None


def _effective_sizes(scores: Floats, se: Floats) -> Floats:
    """Korn and Graubard (1998). A score at an end of the scale counts as one SE from it."""
    edge = np.minimum(se, 0.5)
    share = np.clip(scores, edge, 1 - edge)
    sizes: Floats = np.maximum(share * (1 - share) / se**2, 1.0)
    return sizes


def _best_first(contest: Contest, scores: Floats, se: Floats, items: Items | None) -> Rows:
    """Ties go by the rows' contents, and by name only where those are the same."""
    order = np.argsort(-scores, kind="stable")
    if np.diff(scores[order]).all():
        return order
    content = items.fingerprints() if items else np.zeros(len(scores))
    keys = (content, -np.round(se / (se.max() or 1), 9), ~contest.is_baseline, -scores)
    by_name = np.array(sorted(range(len(scores)), key=contest.names.__getitem__))
    return by_name[np.lexsort([key[by_name] for key in keys])]
