"""The winner's selection score against its held-out score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bestofk.audits.designs.result import TestResult
from bestofk.audits.estimates import Estimate
from bestofk.audits.evidence.contest import Contest
from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.heldout.evidence import HeldoutPanel, best_first, heldout_panel
from bestofk.audits.heldout.excess_gap import FieldFit, Noises, fit_field, nearest
from bestofk.audits.hypotheses.lead import Ruling, rule_on
from bestofk.audits.numerics import ALPHA
from bestofk.audits.sections import Heldout, HeldoutPoint, HeldoutStatus
from bestofk.audits.table.panel import Panel
from bestofk.audits.table.setup import set_up_contest
from bestofk.data.claims import Case
from bestofk.data.records import FULL_MARKS, Floats

MAX_POINTS = 2000
MAX_UNSCORED = 50
# Noise is measured against this many of the winner's nearest candidates.
_NOISE_PARTNERS = 10


@dataclass(frozen=True, eq=False)
class HeldoutComparison:
    """`heldout` lacks its sentence. A lead `confirms` the claim only if it is over all the claim's
    opponents that were scored again, the strongest among them. Neither it nor a loss that
    `reverses` the claim may rest on a guess."""

    panel: HeldoutPanel
    heldout: Heldout
    confirms: bool
    reverses: bool


def compare_heldout(selection: Ruling, panel: Panel, case: Case) -> HeldoutComparison | None:
    evidence = selection.evidence
    if not case.tables("heldout"):
        return None
    opponents = [evidence.name(row) for row in evidence.opponents]
    held = heldout_panel(evidence.name(evidence.winner), opponents, panel, case)
    contest = _heldout_contest(evidence, panel, held)
    ruling = rule_on(_against(contest, held, [held.opponent] if held.opponent else []))
    heldout = _compare(selection, ruling, panel, held)
    confirms = held.opponent is not None and held.opponent == opponents[0]
    if confirms and heldout.margin_interval:
        others = [name for name in opponents if name in held.panel.row_of]
        within = (panel.claim.within or 0.0) * held.comparable / held.factor
        confirms = _beats(rule_on(_against(contest, held, others)), within)
    reverses = not contest.doubts.scores if ruling.test is None else ruling.judgement.behind
    return HeldoutComparison(held, heldout, confirms, reverses)


def _heldout_contest(selection: Evidence, panel: Panel, held: HeldoutPanel) -> Contest:
    """Run-to-run noise carries over: a design's next training run is as lucky as its first."""
    contest, before = set_up_contest(held.panel), selection.contest
    # What the held-out scores are, and which way they run, is as sure as for the claim's own.
    unsure = any(one.resolution.noise == "other" for one in held.panel.columns)
    unsure |= "stand_in_noise" in before.doubts.noise and held.comparable
    noise = dict(contest.doubts.noise)
    if not unsure:
        noise.pop("stand_in_noise", None)
    doubts = replace(contest.doubts, scores=before.doubts.scores, noise=noise)
    partial = doubts.partial_noise
    contest = replace(contest, doubts=doubts, item_se=None if partial else contest.item_se)
    has_items = contest.items or contest.proportion or contest.item_se is not None
    # Runs alone are no noise level for fresh items, unless they were for the claim's.
    if contest.runs or not held.comparable or (selection.item_se.any() and not has_items):
        return contest
    rows = np.array([panel.row_of[name] for name in held.panel.names])
    return replace(
        contest,
        run_sd=None if before.run_sd is None else before.run_sd[rows] / held.factor,
        run_count=before.run_count,
        runs=before.runs and before.runs.take(rows, 1 / held.factor),
    )


def _against(contest: Contest, held: HeldoutPanel, opponents: Sequence[str]) -> Contest:
    """One planned comparison: held-out data had no say in who meets whom."""
    names, named = contest.names, set(opponents)
    return replace(
        contest,
        is_baseline=np.array([name != held.winner for name in names]),
        compared=np.array([name in named for name in names]) if named else None,
        k=1,
    )


def _beats(ruling: Ruling, within: float) -> bool:
    """At the interval's own level. Where the field's scatter gave the noise, as scored."""
    if ruling.test is None:
        return (
            ruling.judgement.margin or 0
        ) > -within and not ruling.evidence.contest.doubts.scores

    def shows(test: TestResult, slack: float) -> bool:
        return replace(test, margin=slack - within).p_value() <= ALPHA / 2

    return shows(ruling.test, 0.0) and ruling.doubt(shows) is None


def _compare(selection: Ruling, ruling: Ruling, panel: Panel, held: HeldoutPanel) -> Heldout:
    names, winner = held.panel.names, held.panel.row_of[held.winner]
    chosen_on = panel.fitness[[panel.row_of[name] for name in names]]
    before, after = panel.sign * chosen_on, held.panel.sign * held.scores
    fit = None
    if held.comparable and len(names) > 1:
        partners = [names[row] for row in nearest(before, winner, _NOISE_PARTNERS)]
        noises = Noises(_own_noise(selection, partners), _own_noise(ruling, partners, held.factor))
        full = FULL_MARKS.get(panel.scale)
        fit = fit_field(before, after, winner, noises, full and panel.sign * full)
    margin = interval = None
    status: HeldoutStatus = "inconclusive"
    if held.opponent is not None:
        margin = float(f"{(ruling.judgement.margin or 0.0) * held.factor:.12g}") + 0.0
        interval = _interval(ruling, margin, held, fit)
        claimed = before[winner] - before[held.panel.row_of[held.opponent]]
        status = decide(interval, float(claimed) if held.comparable else None)
    sizes = [task.n for task in held.panel.tasks if task.n]
    unscored = [name for name in best_first(panel) if name not in held.panel.row_of]
    return Heldout(
        status=status,
        gap=float(before[winner] - after[winner]) if held.comparable else None,
        field_gap=fit.field_gap if fit else None,
        excess_gap=fit.excess.value if fit else None,
        excess_gap_interval=fit.excess.interval if fit else None,
        score=float(held.scores[winner]),
        margin=margin,
        margin_interval=interval,
        rank_before=_rank(before, winner),
        rank_after=_rank(after, winner),
        tasks=tuple(task.name for task in held.panel.tasks),
        unmatched=tuple(dict.fromkeys(name for one in held.tables for name in one.unmatched)),
        points=_points(panel, held, chosen_on),
        opponent=held.opponent,
        paired=ruling.evidence.items is not None,
        n=sum(sizes) if len(sizes) == len(held.panel.tasks) else None,
        compared=len(names),
        unscored=tuple(unscored[:MAX_UNSCORED]),
        scale=None if held.comparable else held.scale,
        test=ruling.judgement.test if held.opponent else None,
    )


def decide(interval: tuple[float, float] | None, claimed: float | None) -> HeldoutStatus:
    """`not_replicated` needs an interval that rules out the claimed margin, not just a wide one."""
    if interval is None:
        return "inconclusive"
    low, high = interval
    if low > 0:
        return "replicated"
    return "not_replicated" if high < max(claimed or 0.0, 0.0) else "inconclusive"


def _own_noise(ruling: Ruling, partners: Sequence[str], factor: float = 1.0) -> float | None:
    """The variance of one score that its neighbours do not share."""
    evidence = ruling.evidence
    if ruling.model is None or evidence.contest.doubts.partial_noise:
        return None
    rows = np.flatnonzero([evidence.name(row) in partners for row in range(len(evidence.scores))])
    se = ruling.model.differences(evidence.winner, rows).se
    return float(np.mean(se**2)) / 2 * (evidence.units.size * factor) ** 2


def _interval(
    ruling: Ruling, margin: float, held: HeldoutPanel, fit: FieldFit | None
) -> tuple[float, float] | None:
    if ruling.test is not None:
        low, high = ruling.test.interval()
        return low * held.factor, high * held.factor
    if fit and fit.scatter and fit.scatter.variance:
        # With n unknown, the scatter of the field's gaps bounds the noise of a held-out score.
        return Estimate(margin, 2 * fit.scatter.variance, fit.scatter.freedom).interval
    return None


def _rank(scores: Floats, row: int) -> int:
    return 1 + int((scores > scores[row]).sum())


def _points(panel: Panel, held: HeldoutPanel, selection: Floats) -> tuple[HeldoutPoint, ...]:
    row_of, scores = held.panel.row_of, held.scores
    names = dict.fromkeys([held.winner, *(name for name in best_first(panel) if name in row_of)])
    return tuple(
        HeldoutPoint(name, float(selection[row_of[name]]), float(scores[row_of[name]]))
        for name in list(names)[:MAX_POINTS]
    )
