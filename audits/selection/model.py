"""A design together with the search: the winner's test, and the candidates' joint noise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bestofk.audits.designs import design_of
from bestofk.audits.designs.design import Design, Differences
from bestofk.audits.designs.result import Null, TestResult
from bestofk.audits.evidence.repeats import Rows
from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.numerics import ALPHA
from bestofk.audits.selection.constants import BOARDS, SEARCHES, TYPICAL_CORRELATION, Calibration
from bestofk.audits.selection.interval import winner_limits
from bestofk.audits.selection.joint import Joint, draw_joint
from bestofk.audits.selection.nulls import MaxNull, RankNull, assumed_overlap

_VARIANCE_UNITS = 8
MAX_CORRELATION = 0.99
# Only the nearest opponents, by score and by evidence, can set the margin needed.
_NEAREST = 10
# An opponent this many more SEs behind than the strongest is out of the running.
_FAR_BEHIND = 5


@dataclass(frozen=True, eq=False)
class Model:
    """Evidence that has a noise level. `seed` and `draws` serve per-item scores."""

    evidence: Evidence
    seed: int = 0
    draws: int = 1000

    @cached_property
    def design(self) -> Design:
        return design_of(self.evidence)

    @property
    def constants(self) -> Calibration:
        return BOARDS if self.evidence.contest.kind == "leaderboard" else SEARCHES

    @cached_property
    def joint(self) -> Joint | None:
        items = self.evidence.items
        return draw_joint(self.evidence, items, self.seed, self.draws) if items else None

    @cached_property
    def measured_correlation(self) -> float | None:
        evidence = self.evidence
        if evidence.folds is None or evidence.contest.correlation is not None:
            return self.joint.correlation() if self.joint else None
        leaders = evidence.folds.leaders(evidence.scores)
        if len(leaders) < 2 or not leaders.any():
            return None
        unshared = leaders.var(axis=0, ddof=1).mean() / np.mean(leaders**2)
        return round(float(np.clip(1 - unshared, 0, MAX_CORRELATION)), 6)

    @property
    def assumed_correlation(self) -> float:
        contest = self.evidence.contest
        stated = contest.correlation
        return TYPICAL_CORRELATION[contest.kind] if stated is None else stated

    @property
    def correlation(self) -> float:
        measured = self.measured_correlation
        return self.assumed_correlation if measured is None else measured

    @cached_property
    def winner_limits(self) -> tuple[float, float]:
        return winner_limits(self.evidence)

    def differences(self, row: int, others: Rows) -> Differences:
        """Paired where the design is; otherwise as if independent, which is the safe side."""
        return self.design.differences(self.evidence, row, others, 0.0)

    def max_null(
        self, references: Rows, tries: Rows, alpha: float, correlation: float | None = None
    ) -> tuple[MaxNull, float]:
        """The null for tries against a reference, and its tail's relative Monte Carlo error."""
        evidence = self.evidence
        if evidence.runs or evidence.folds:
            # A t statistic is large when its own few runs agree, which no other try shares (Šidák).
            return MaxNull(0.0), 0.0
        if correlation is not None or self.joint is None:
            return MaxNull(assumed_overlap(evidence, references, tries, correlation or 0.0)), 0.0
        overlap, error = self.joint.overlap(int(references[0]), tries, alpha)
        # Each statistic has its own estimated variance, which with few units makes them less alike.
        overlap **= 1 + _VARIANCE_UNITS / self.joint.units
        return MaxNull(overlap, len(self.joint.places(tries))), error

    @cached_property
    def contenders(self) -> Rows:
        """The opponents that could be the hardest to beat, strongest first."""
        opponents = self.evidence.opponents
        if len(opponents) < 2:
            return opponents
        gaps = self.differences(self.evidence.winner, opponents)
        leads = gaps.estimate / gaps.se
        places = np.flatnonzero(leads <= leads[0] + _FAR_BEHIND)
        if len(places) > 2 * _NEAREST:
            hardest = places[np.argsort(gaps.ahead()[places], kind="stable")[:_NEAREST]]
            places = np.union1d(places[:_NEAREST], hardest)
        return opponents[places]

    def _near(self, rows: Rows, se: float) -> Rows:
        """Rows far behind the pair say nothing of its noise, nor of the search's."""
        scores = self.evidence.scores
        floor = scores[[self.evidence.winner, self.contenders[0]]].min()
        return rows[np.flatnonzero(scores[rows] >= floor - _FAR_BEHIND * se)]

    @cached_property
    def _measured_null(self) -> tuple[MaxNull, float]:
        se = self.differences(self.evidence.winner, self.contenders[:1]).se[0]
        return self.max_null(self.contenders, self._near(self.evidence.search, se), ALPHA)

    @property
    def p_value_error(self) -> float:
        """The relative Monte Carlo error of the strict test's tail."""
        return self._measured_null[1] if self.joint and len(self.evidence.baselines) else 0.0

    @cached_property
    def strict(self) -> TestResult | None:
        """The test behind `holds`. None with nothing to compare with."""
        return self._test(self.design, None) if len(self.evidence.opponents) else None

    def at_correlation(self, correlation: float) -> TestResult:
        """The strict test as it would be were the candidates' item noise known to correlate so."""
        return self._test(design_of(self.evidence, measuring=False), correlation)

    def margins_needed(
        self, tests: Sequence[TestResult], correlations: Sequence[float], k: int
    ) -> list[float]:
        """For the `tests` that `at_correlation` gave for these, all found at once."""
        evidence, column = self.evidence, np.array(correlations)[:, None]
        gaps = tests[0].design.differences(evidence, evidence.winner, self.contenders, column)
        return replace(tests[0], differences=gaps).margins_at(
            [one.null.critical(k) for one in tests]
        )

    def _test(self, design: Design, correlation: float | None) -> TestResult:
        evidence = self.evidence
        gaps = design.differences(evidence, evidence.winner, self.contenders, correlation or 0.0)
        null: Null = RankNull()
        if len(evidence.baselines) and correlation is None and evidence.items:
            null = self._measured_null[0]
        elif len(evidence.baselines):
            references, tries = (
                self._near(rows, gaps.se[0]) for rows in (evidence.baselines, evidence.search)
            )
            null = self.max_null(references, tries, ALPHA, correlation)[0]
        return TestResult(design, gaps, evidence.units, null, -(evidence.contest.within or 0.0))

    def resolvable_margin(self, leading: int = 5) -> float | None:
        """The median lead over a leading row that one planned two-sided test would detect."""
        evidence = self.evidence
        others = np.flatnonzero(np.arange(len(evidence.scores)) != evidence.winner)[:leading]
        pairs = (self.differences(evidence.winner, row) for row in others[:, None])
        tests = [TestResult(self.design, pair, evidence.units, RankNull()) for pair in pairs]
        return float(np.median([test.margin_needed() for test in tests])) if tests else None
