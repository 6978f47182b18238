"""Simulated contests whose truth is known, and how often audits of them keep each promise."""

import math
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np
from scipy.special import bdtrc, ndtr, ndtri

from bestofk.audits import audit_items, audit_scores, audit_summary
from bestofk.audits.engine import figures_of
from bestofk.audits.hypotheses.lead import rule_on
from bestofk.audits.selection.budget import selection_budget

# How unlikely a count of failures must be, were the promise kept, to call it broken.
SURPRISE = 0.001


@dataclass(frozen=True)
class World:
    """k candidates and, unless `baseline` is false, a baseline; all equally good but for `leads`.

    `noise` is `binary`, `normal` or `skewed` per item, or `stated` for scores given with their SEs.
    `leads` are the first candidates' true leads, in SEs. `listed` hides all but the top rows.
    """

    evidence: str
    k: int
    n: int = 200
    accuracy: float = 0.7
    correlation: float = 0.0
    noise: str = "binary"
    baseline: bool = True
    listed: int | None = None
    leads: tuple[float, ...] = ()
    se_range: float = 1.0
    run_sd: float = 0.0
    cluster_size: int = 1
    missing: float = 0.0

    def __str__(self):
        usual = World(self.evidence, self.k)
        changed = {key: value for key, value in vars(self).items() if value != vars(usual)[key]}
        return " ".join([self.evidence, f"k={self.k}", *(f"{a}={b}" for a, b in changed.items())])

    def truth(self):
        """True scores; a baseline is the last."""
        leads = np.zeros(self.k + self.baseline)
        leads[: len(self.leads)] = self.leads
        if self.noise == "binary":
            # Steps of one SE at whatever score has been reached.
            angle = math.asin(math.sqrt(self.accuracy)) + leads / (2 * math.sqrt(self.n))
            return np.sin(np.minimum(angle, math.pi / 2)) ** 2
        return leads if self.noise == "stated" else leads / math.sqrt(self.n)

    def _latent(self, generator, rows, columns):
        shared = generator.standard_normal(columns)
        own = generator.standard_normal((rows, columns))
        return math.sqrt(self.correlation) * shared + math.sqrt(1 - self.correlation) * own

    def _items(self, generator, truth):
        latent = self._latent(generator, len(truth), self.n)
        if self.cluster_size > 1:
            common = self._latent(generator, len(truth), self.n // self.cluster_size)
            latent = (latent + np.repeat(common, self.cluster_size, axis=1)) / math.sqrt(2)
        if self.noise == "binary":
            values = (latent < ndtri(truth)[:, None]).astype(float)
        else:
            skewed = self.noise == "skewed"
            values = truth[:, None] + (1 + np.log(ndtr(latent)) if skewed else latent)
        if self.missing:
            values[generator.random(values.shape) < self.missing] = np.nan
        return values

    def draw(self, generator):
        """An audit, the rows that it was shown, and their names in it."""
        truth = self.truth()
        se, values = None, None
        if self.noise == "stated":
            se = self.se_range ** generator.uniform(-0.5, 0.5, len(truth))
            scores = truth + se * self._latent(generator, len(truth), 1)[:, 0]
        elif self.evidence != "items" and not self.correlation:
            scores = generator.binomial(self.n, truth) / self.n
        else:
            values = self._items(generator, truth)
            scores = np.nanmean(values, axis=1)
        shifts = self.run_sd * generator.standard_normal(len(truth))
        scores = scores + shifts
        listed = 1 if self.evidence == "summary" else self.listed or self.k
        rows = np.argsort(-scores[: self.k], kind="stable")[:listed]
        rows = np.append(rows, self.k) if self.baseline else rows
        options = {"k": self.k, "noise_sd": self.run_sd or None}
        baseline = listed if self.baseline else None
        size = {"n": self.n} if se is None else {"se": se[rows]}
        if self.evidence == "summary":
            score = scores[-1] if self.baseline else None
            size = {"n": self.n} if se is None else {"se": se[rows[0]]}
            audit = audit_summary(scores[rows[0]], baseline=score, **size, **options)
            return audit, list(rows), ["winner", "baseline"]
        if self.evidence == "table":
            audit = audit_scores(scores[rows], baseline=baseline, **size, **options)
        else:
            clusters = np.arange(self.n) // self.cluster_size
            items = (values + shifts[:, None])[rows]
            audit = audit_items(items, baseline, draws=200, clusters=clusters, **options)
        return audit, list(rows), [str(place) for place in range(len(rows))]


@dataclass(frozen=True)
class Tally:
    runs: int
    holds: int
    falsely_holds: int
    interval_misses: int
    leader_misses: int


def promised_figures(contest, seed, draws, inputs):
    """The budget, what-if curves and words take most of the time, and promise nothing."""
    ruling = rule_on(contest, seed, draws)
    budget = selection_budget(ruling.evidence, None)
    return figures_of(ruling, ruling.judgement, budget, curves=False)


only_promises = patch("bestofk.audits.library.options.audit_contest", promised_figures)


@only_promises
def simulate(world, runs, seed=0):
    """Where several are truly best, the leaders must hold one named in advance: the first."""
    generator, truth = np.random.default_rng(seed), world.truth()
    best = int(np.argmax(truth))
    counts = np.zeros(4, dtype=int)
    for _ in range(runs):
        audit, rows, names = world.draw(generator)
        winner = rows[names.index(audit.winner or "winner")]
        holds = audit.verdict == "holds"
        if world.baseline:
            deserved = truth[: world.k].max() > truth[-1]
        else:
            deserved = truth[winner] > np.delete(truth, winner).max(initial=-np.inf)
        covered = audit.interval[0] - 1e-9 <= truth[winner] <= audit.interval[1] + 1e-9
        listed = best in rows
        led = (
            names[rows.index(best)] in audit.possible_leaders if listed else audit.unlisted_may_lead
        )
        counts += (holds, holds and not deserved, not covered, not led)
    return Tally(runs, *map(int, counts))


def too_many(failures, runs, rate=0.05):
    """Whether so many failures rule out a true rate of `rate` or less."""
    return failures > 0 and bdtrc(failures - 1, runs, rate) < SURPRISE


EQUAL = (
    World("summary", 1, n=30, accuracy=0.5),
    World("summary", 60, n=400, accuracy=0.95),
    World("summary", 10_000, n=30, accuracy=0.7),
    World("summary", 10_000, n=100, accuracy=0.02),
    World("summary", 1000, noise="stated"),
    World("table", 2, noise="stated", baseline=False),
    World("table", 3, n=30, accuracy=0.5, baseline=False),
    World("table", 20, n=30, accuracy=0.97),
    World("table", 20, n=2000, correlation=0.95),
    World("table", 20, noise="stated", se_range=10),
    World("table", 5, noise="stated", se_range=10, correlation=0.5, baseline=False),
    World("table", 10_000, n=1000, listed=5),
    World("table", 30, noise="stated", run_sd=2.0, correlation=0.7),
    World("items", 1, n=30, accuracy=0.5),
    World("items", 1, n=30, noise="skewed"),
    World("items", 2, n=30, noise="normal", baseline=False),
    World("items", 20, n=30, accuracy=0.97, correlation=0.5),
    World("items", 20, n=100, accuracy=0.03),
    World("items", 20, n=1000, correlation=0.95),
    World("items", 50, n=30, noise="normal", correlation=0.5),
    World("items", 50, n=30, noise="skewed"),
    World("items", 1000, n=60, noise="normal", listed=5),
    World("items", 10, n=300, cluster_size=10),
    World("items", 10, n=100, noise="normal", cluster_size=10),
    World("items", 10, n=100, noise="normal", missing=0.2),
    World("items", 10, n=100, noise="normal", run_sd=0.2),
)

# Some candidates truly differ, by about as much as is hardest to tell.
UNEQUAL = (
    World("table", 3, noise="stated", leads=(0.2, 0.1), baseline=False),
    World("table", 50, noise="stated", leads=(3, 2.9, 2), se_range=4, baseline=False),
    World("table", 1000, n=100, accuracy=0.9, leads=(1,), listed=5),
    World("table", 10, n=30, accuracy=0.05, leads=(6,)),
    World("items", 3, n=200, leads=(0.2, 0.1), correlation=0.8, baseline=False),
    World("items", 10, n=30, noise="skewed", leads=(12,)),
)

# One candidate 8 SEs ahead of its baseline and of 99 others.
CLEAR = (
    World("summary", 100, n=400, leads=(8,)),
    World("summary", 100, n=100, accuracy=0.1, leads=(8,)),
    World("table", 100, noise="stated", leads=(8,)),
    World("table", 100, n=400, leads=(8,), baseline=False),
    World("table", 100, n=5000, accuracy=0.95, leads=(8,), listed=5),
    World("items", 100, n=400, leads=(8,)),
    World("items", 100, n=100, accuracy=0.3, leads=(8,), correlation=0.5),
    World("items", 100, n=100, accuracy=0.3, leads=(8,)),
    World("items", 100, n=30, noise="normal", leads=(8,)),
    World("items", 100, n=400, leads=(8,), baseline=False),
)
