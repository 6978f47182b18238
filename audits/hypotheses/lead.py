"""The claim that the winner is better on one score, or no more than a tolerance behind.

`holds` takes everything unknown at its worst. A lead that passes only with the unknown at its usual
value, or only on a guess, is `undecided`.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bestofk.audits.designs.result import TestResult
from bestofk.audits.evidence.contest import Contest
from bestofk.audits.evidence.requirements import require_matched_runs, require_valid
from bestofk.audits.evidence.standard import Evidence, standardise
from bestofk.audits.numerics import ALPHA
from bestofk.audits.result import Judgement, Verdict, Withheld
from bestofk.audits.selection.budget import selection_budget
from bestofk.audits.selection.model import Model
from bestofk.audits.selection.nulls import MaxNull
from bestofk.data.limits import MAX_K

# Two to this power is past the largest k.
_MOST_STEPS = 40


@dataclass(frozen=True, eq=False)
class Ruling:
    """`model` is None where there is no noise level."""

    evidence: Evidence
    model: Model | None

    @property
    def test(self) -> TestResult | None:
        return self.model.strict if self.model else None

    @cached_property
    def typical(self) -> TestResult | None:
        """The test behind `undecided`; None where nothing is unknown."""
        model, runs = self.model, self.evidence.runs
        if model is None or model.strict is None:
            return None
        if usual := runs and runs.as_usual():
            model = replace(model, evidence=replace(self.evidence, runs=usual))
        if model.design.measures_correlation:
            return model.strict if usual else None
        return model.at_correlation(model.assumed_correlation)

    @cached_property
    def judgement(self) -> Judgement:
        evidence, test, k = self.evidence, self.test, self.evidence.k
        verdict, withheld = self.decide(k)
        needs = None if self.model else selection_budget(evidence, None)
        margin = evidence.margin
        return Judgement(
            verdict=verdict,
            behind=verdict != "insufficient" and self._is_behind(),
            margin=None if margin is None else float(f"{evidence.units.points(margin):.12g}"),
            p_value=test.p_value(k) if test else None,
            test=test.name if test else None,
            df=test.df if test else None,
            k=k,
            n=evidence.n,
            n_basis=evidence.contest.n_basis if evidence.n else None,
            runs=evidence.run_count,
            n_needed=needs.n_needed if needs else None,
            sd_needed=needs.sd_needed if needs else None,
            withheld=withheld,
        )

    def decide(self, k: int, assumed: TestResult | None = None) -> tuple[Verdict, Withheld | None]:
        """After k tries. `assumed` is the test at a correlation other than the audit's own."""
        if self.model is None or self.test is None:
            return "insufficient", None
        measured = self.model.design.measures_correlation
        if (assumed if assumed and measured else self.test).holds(k):
            doubt = self.doubt(lambda test, slack: _shifted(test, slack).holds(k))
            doubt = doubt or self._doubt_of_a_lead(k)
            return "undecided" if doubt else "holds", doubt
        typical = self.typical if assumed is None else None if measured else assumed
        if typical and typical.holds(k):
            return "undecided", self._unknown_that_matters(k)
        return "within_luck", None

    def doubt(self, shows: Callable[[TestResult, float], bool]) -> Withheld | None:
        """The first guess on which a finding rests. `shows` says whether a test makes that finding
        with the margin off by some points in the less favourable direction."""
        assert self.model is not None and self.test is not None
        evidence, doubts = self.evidence, self.evidence.contest.doubts
        opponent = self.model.contenders[self.test.hardest]
        if guesses := (*doubts.scores, *self._guessed_noise(opponent)):
            return guesses[0]
        if self._on_fewest_items and not shows(self._on_fewest_items, 0.0):
            return "ambiguous_size"
        slack = evidence.rounding_slack(opponent)
        if (slack or self._as_rounded is not self.test) and not shows(self._as_rounded, slack):
            return "rounding"
        return None

    def _guessed_noise(self, opponent: int) -> Iterator[Withheld]:
        """A guess that only adds to noise that the pair's own runs show does no harm."""
        evidence, runs = self.evidence, self.evidence.runs
        pair = [evidence.winner, opponent]
        borrowed = runs is not None and runs.borrowed is not None and runs.borrowed[pair].any()
        if evidence.folds and np.isnan(evidence.folds.values[opponent]).any():
            yield "borrowed_spread"
        if evidence.folds or (evidence.run_sd[pair].all() and not borrowed):
            return
        doubts = evidence.contest.doubts
        guessed = [code for code, rows in doubts.noise.items() if rows[evidence.source[pair]].any()]
        if borrowed and (guessed or doubts.partial_noise or not evidence.item_se[pair].all()):
            yield "borrowed_spread"
        yield from guessed

    @cached_property
    def _on_fewest_items(self) -> TestResult | None:
        contest = self.evidence.contest
        share = contest.doubts.fewest_items
        return Model(standardise(contest.resized(share))).strict if share < 1 else None

    @cached_property
    def _as_rounded(self) -> TestResult:
        """The test with printed SDs as large as their digits allow."""
        model, runs, test = self.model, self.evidence.runs, self.test
        if model and runs and runs.rounding is not None:
            widest = replace(runs, sd=runs.sd + runs.rounding)
            test = replace(model, evidence=replace(self.evidence, runs=widest)).strict
        assert test is not None
        return test

    def _doubt_of_a_lead(self, k: int) -> Withheld | None:
        evidence, test = self.evidence, self.test
        assert test is not None
        if evidence.is_adaptive and not test.holds(adaptive_tries(evidence, k)):
            return "adaptive_search"
        # Testing the leader against listed rivals is valid only if no unlisted try lies between.
        own = evidence.own_tries
        if own > 1 and test.null.two_sided and not replace(test, null=MaxNull()).holds(own):
            return "unlisted_tries"
        as_wrong = lead_with_missing_as_wrong(evidence)
        return "missing_items" if as_wrong is not None and as_wrong <= test.margin else None

    def _unknown_that_matters(self, k: int) -> Withheld | None:
        """None where it is the correlation."""
        model, runs = self.model, self.evidence.runs
        if model is None or runs is None or runs.as_usual() is None:
            return None
        correlated = model.at_correlation(model.assumed_correlation)
        if not model.design.measures_correlation and correlated.holds(k):
            return None
        return (
            "unknown_runs" if np.isnan(runs.count[self.evidence.pair]).any() else "unmatched_runs"
        )

    def _is_behind(self) -> bool:
        """At 2.5%, shared among the opponents: the strongest of many is lucky too."""
        model, test, evidence = self.model, self.test, self.evidence
        if model is None or test is None or test.estimate >= 0:
            return False
        level = ALPHA / 2 / len(model.contenders)

        def shows(one: TestResult, slack: float) -> bool:
            return replace(one, margin=-slack).p_below() <= level

        partial = evidence.contest.doubts.partial_noise and not evidence.run_sd.any()
        return not partial and shows(test, 0.0) and self.doubt(shows) is None


def adaptive_tries(evidence: Evidence, k: int) -> int:
    """Each of k adaptive tries is kept or dropped, so 2^k winners could have come of them."""
    return 1 << k if evidence.contest.k is not None and k < _MOST_STEPS else MAX_K


def _shifted(test: TestResult, slack: float) -> TestResult:
    return replace(test, margin=test.margin + slack) if slack else test


def lead_with_missing_as_wrong(evidence: Evidence) -> float | None:
    """In points, with the worst score for each unanswered item. None where none is missing."""
    items = evidence.items
    if not (items and items.missing and len(evidence.opponents)):
        return None
    worst = 0.0 if evidence.units.bounded else items.low
    own, theirs = np.nan_to_num(items.values[evidence.pair], nan=worst)
    return evidence.units.points(round(float((own - theirs) @ items.weights), 13))


def rule_on(contest: Contest, seed: int = 0, draws: int = 1000) -> Ruling:
    """Only per-item scores are simulated, and use `seed` and `draws`."""
    require_valid(contest, seed, draws)
    evidence = standardise(contest)
    require_matched_runs(evidence)
    ruling = Ruling(evidence, Model(evidence, seed, draws) if evidence.has_noise else None)
    only_part = contest.doubts.partial_noise and not (evidence.run_sd.any() or evidence.folds)
    if only_part and ruling.decide(evidence.k)[0] != "within_luck":
        # Part of the noise can show that luck would do, and nothing else.
        return Ruling(standardise(replace(contest, item_se=None)), None)
    return ruling
