"""The claims that the winner is better on most tasks, or on every task."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bestofk.audits.designs import task_signs
from bestofk.audits.evidence.contest import Contest
from bestofk.audits.evidence.repeats import Rows
from bestofk.audits.evidence.requirements import require_tasks
from bestofk.audits.hypotheses.lead import Ruling, adaptive_tries, rule_on
from bestofk.audits.numerics import ALPHA, z_of
from bestofk.audits.result import BY_TASK, Judgement, Verdict
from bestofk.audits.sections import AcrossTasks
from bestofk.audits.selection.budget import allowed_search
from bestofk.audits.selection.nulls import MaxNull
from bestofk.audits.table.candidates import find_ours
from bestofk.audits.table.panel import Panel
from bestofk.audits.table.runs_and_folds import panel_runs
from bestofk.audits.table.setup import set_up_contest
from bestofk.data.claims import Search
from bestofk.data.limits import MAX_K
from bestofk.data.records import Floats

# On one task, only the strongest few opponents can be the hardest to beat.
_OPPONENTS = 10
_WEAKEST_FIRST: tuple[Verdict, ...] = ("within_luck", "insufficient", "undecided", "holds")


@dataclass(frozen=True, eq=False)
class TaskRulings:
    """The winner of the `whole` against its opponents, task by task."""

    panel: Panel
    whole: Ruling

    @cached_property
    def winner(self) -> int:
        return int(self.whole.evidence.source[self.whole.evidence.winner])

    @cached_property
    def opponents(self) -> Rows:
        return self.whole.evidence.source[self.whole.evidence.opponents]

    @cached_property
    def each(self) -> tuple[Ruling, ...]:
        """Every task's own test, with the whole search's allowance."""
        panel, claim = self.panel, self.panel.claim
        if len(panel.tasks) == 1:
            return (self.whole,)
        noise = claim.noise
        if claim.claims not in BY_TASK:
            # A stated noise level is the average's, and a tolerance is too.
            noise = noise.model_copy(update={"se": None, "run_sd": None})
        # The tries are set below, since the rows left out still count.
        changes = {"noise": noise, "within": None, "search": Search(k=_OPPONENTS + 1)}
        of_a_task, whole = claim.model_copy(update=changes), self.whole.evidence
        rulings = []
        for place, merits in enumerate(panel.merits[self.opponents].T):
            rows = [self.winner, *self.opponents[np.argsort(-merits, kind="stable")[:_OPPONENTS]]]
            part = panel.only(place, [panel.names[row] for row in rows], of_a_task)
            contest = set_up_contest(replace(part, winner=part.names[0]))
            contest = replace(contest, k=whole.k, adaptive=whole.is_adaptive)
            rulings.append(rule_on(contest, claim.seed))
        return tuple(rulings)

    def _signs(self, rows: list[int], opponents: Rows | None = None) -> Floats:
        """On each task, 1 where the best of `rows` beats every opponent, and -1 where it loses."""
        merits, against = self.panel.merits, self.opponents if opponents is None else opponents
        signs: Floats = np.sign(merits[rows].max(axis=0) - merits[against].max(axis=0))
        return signs

    def _by_family(self, signs: Floats) -> tuple[int, int, int]:
        """Wins, ties and losses, where a family goes the way of most of its tasks."""
        families = [task.family or task.name for task in self.panel.tasks]
        members = np.unique(families, return_inverse=True)[1]
        return _tally(np.bincount(members, signs).astype(np.float64))

    def sign_p_value(self, k: int) -> float:
        """Whichever of k tries it is, the winner could have been picked for its wins."""
        tail = task_signs.sign_tail(*self._by_family(self._signs([self.winner])))
        return 1.0 if tail == 1 else MaxNull(0.0).tail(z_of(tail), k)

    def splits(self, ours: Iterable[int]) -> task_signs.Splits:
        """How often a random split of these rows and the opponents wins as many tasks."""
        panel = self.panel
        rows = sorted([*ours, *self.opponents], key=panel.names.__getitem__)
        is_ours = ~np.isin(rows, self.opponents)
        return task_signs.splits_as_good(panel.merits[rows], is_ours, panel.claim.seed)

    @cached_property
    def across_tasks(self) -> AcrossTasks | None:
        panel = self.panel
        if len(panel.tasks) < 2 or not len(self.opponents):
            return None
        named = find_ours(panel.results, panel.claim) if panel.is_baseline.any() else set()
        ours = [row for row, name in enumerate(panel.names) if name in named]
        ours = [row for row in ours if not panel.is_baseline[row]] or [self.winner]
        own = self._signs([self.winner])
        wins, ties, losses = _tally(self._signs(ours))
        families = self._by_family(own)
        p_value = self.sign_p_value(self.whole.evidence.k)
        if len(ours) > 1:
            p_value = self.splits(ours).p_value
        return AcrossTasks(
            wins=wins,
            ties=ties,
            losses=losses,
            mean_rank=float(panel.ranks[self.winner].mean()),
            winner_wins=_tally(own)[0],
            families=sum(families),
            family_wins=families[0],
            p_value=p_value,
            ours=len(ours),
            averaged=panel.averaged,
        )

    @cached_property
    def judgement(self) -> Judgement:
        whole = self.whole.judgement
        require_tasks(self.panel.claim.claims, len(self.panel.tasks))
        if not len(self.opponents):
            return whole
        ruled = self._every() if self.panel.claim.claims == "every-task" else self._most()
        doubts = self.whole.evidence.contest.doubts.scores
        if ruled.verdict == "holds" and doubts:
            ruled = replace(ruled, verdict="undecided", withheld=doubts[0])
        return replace(ruled, margin=whole.margin, k=whole.k, behind=whole.behind or self._loses())

    @cached_property
    def weakest(self) -> Ruling:
        """The task on which the claim is hardest to make."""

        def strength(ruling: Ruling) -> tuple[int, float]:
            return _WEAKEST_FIRST.index(_verdict_of(ruling)), -(ruling.judgement.p_value or 1.0)

        return min(self.each, key=strength)

    def _every(self) -> Judgement:
        """All must hold, so no allowance for their number is needed (intersection-union)."""
        return replace(self.weakest.judgement, verdict=_verdict_of(self.weakest))

    def _most(self) -> Judgement:
        evidence = self.whole.evidence
        verdict: Verdict = "holds"
        p_value, withheld = self.sign_p_value(evidence.k), None
        if p_value > ALPHA:
            verdict = "within_luck"
        elif runs := self._over_runs:
            p_value = max(p_value, runs.judgement.p_value or 0.0)
            verdict, withheld = runs.judgement.verdict, runs.judgement.withheld
        looks = adaptive_tries(evidence, evidence.k) if evidence.is_adaptive else evidence.k
        if verdict == "holds" and self.sign_p_value(looks) > ALPHA:
            verdict, withheld = "undecided", "adaptive_search"
        return Judgement(
            verdict=verdict,
            p_value=p_value,
            test="sign test over tasks",
            runs=evidence.run_count,
            withheld=withheld,
        )

    @cached_property
    def _over_runs(self) -> Ruling | None:
        """One lucky run wins many tasks at once. Where runs show their spread, the mean lead over
        tasks, each in its own SDs, must also be clear of it."""
        panel = self.panel
        pair = [self.winner, self.opponents[0]]
        sds = np.zeros(len(panel.tasks))
        for place in range(len(sds)):
            part = panel.only(place, [panel.names[row] for row in pair], panel.claim)
            runs = panel_runs(part)
            sds[place] = 0.0 if runs is None else np.hypot(*np.nan_to_num(runs.sd))
        if not sds.any():
            return None
        signs = np.array([-1.0 if task.lower_is_better else 1.0 for task in panel.tasks])
        factors = np.divide(signs, sds, out=np.zeros(len(sds)), where=sds > 0)
        whole = self.whole.evidence
        contest = Contest(
            evidence="table",
            names=panel.names,
            scores=panel.printed @ factors,
            is_baseline=panel.is_baseline,
            compared=panel.compared,
            winner=self.winner,
            k=whole.k,
            runs=panel_runs(panel, factors),
        )
        ruling = rule_on(contest)
        return ruling if ruling.test else None

    def _loses(self) -> bool:
        """Where tasks have no average: whether the strongest opponent clearly wins most."""
        if self.panel.averaged or self.whole.evidence.contest.doubts.scores:
            return False
        wins, ties, losses = self._by_family(self._signs([self.winner], self.opponents[:1]))
        return task_signs.sign_tail(losses, ties, wins) <= ALPHA / 2 / len(self.opponents)

    def break_even_k(self) -> int | None:
        """The largest search after which the claim would hold."""
        if not len(self.opponents):
            return None
        limit, rulings = MAX_K, self.each
        if self.panel.claim.claims == "most-tasks":
            tail = self.sign_p_value(1)
            limit = 0 if tail > ALPHA else min(int(np.log1p(-ALPHA) / np.log1p(-tail)), MAX_K)
            rulings = (self._over_runs,) if self._over_runs else ()
        tests = [one.test for one in rulings]
        if None in tests:
            return None
        limit = min([limit, *(test.break_even_k() for test in tests if test)])
        return allowed_search(self.whole.evidence, limit)


def _verdict_of(ruling: Ruling) -> Verdict:
    """A task that is not even won as printed needs no noise level to fail."""
    judged = ruling.judgement
    return "within_luck" if (judged.margin or 0) <= 0 else judged.verdict


def _tally(signs: Floats) -> tuple[int, int, int]:
    return int((signs > 0).sum()), int((signs == 0).sum()), int((signs < 0).sum())
