"""A pairing as a claim of its own, and that claim's verdict."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bestofk.audits.claim.assemble import decide_case
from bestofk.audits.evidence.contest import Doubts
from bestofk.audits.papers.result import Comparison, Outcome, Pairing
from bestofk.audits.papers.sentences import column_name, comparison_sentence, name_text, table_place
from bestofk.audits.papers.setting import Setting, setting_of
from bestofk.audits.papers.spreads import SpreadsElsewhere
from bestofk.audits.result import Judgement
from bestofk.data.claims import Case, Claim, Fitness, Noise, Search, Table
from bestofk.data.errors import InputError, unknown_name
from bestofk.data.folds import WIDENED, widened
from bestofk.data.names import slug
from bestofk.data.papers import Paper, PaperTable
from bestofk.data.records import Candidate, Results, Score, Task, TaskKey

_NORMAL_975 = 1.959964
_OVER_FOLDS = "The printed spreads are over folds, and are widened because folds share rows."


@dataclass(frozen=True)
class ReadTable:
    """One table of a paper whose scores were read."""

    paper: Paper
    table: PaperTable
    results: Results
    spreads: SpreadsElsewhere

    @cached_property
    def scores(self) -> Mapping[tuple[str, TaskKey], Score]:
        return {(one.candidate, one.task_key): one for one in self.results.scores}

    @cached_property
    def tasks(self) -> Mapping[TaskKey, Task]:
        return {task.key: task for task in self.results.tasks}

    @cached_property
    def settings(self) -> Mapping[TaskKey, Setting]:
        return {key: setting_of(self.paper, self.table, task) for key, task in self.tasks.items()}

    @cached_property
    def labels(self) -> Mapping[str, str]:
        return {one.name: name_text(one.label or one.name) for one in self.results.candidates}

    def case(self, pairing: Pairing) -> Case:
        """Our variants are the tries, and the rival is the baseline."""
        task = self.tasks[pairing.task, pairing.metric]
        setting = self.settings[task.key]
        ours = tuple(dict.fromkeys((pairing.candidate, *pairing.variants)))
        names = (*(name for name in ours if name != pairing.rival), pairing.rival)
        keys = [one.key for one in (task, *self._parts(task, names))]
        tasks = [self.settings[key].task for key in keys]
        tasks[0] = replace(tasks[0], lower_is_better=pairing.lower_is_better)
        pending = replace(setting, folds=None) if WIDENED in self.results.guesses else setting
        scores = tuple(
            _over_runs(replace(self._score(name, key), task=one.name), pending)
            for name in names
            for key, one in zip(keys, tasks, strict=True)
        )
        results = Results(
            self.results.format,
            tuple(map(Candidate, names)),
            tuple(tasks),
            scores,
            sources=self.results.sources,
            caption=self.results.caption,
        )
        place = table_place(self.table.grid)
        claim = Claim(
            id=slug(f"table {self.table.key} {pairing.task} {pairing.candidate}"),
            title=f"{pairing.candidate} against {pairing.rival} on {pairing.task}",
            citation=f"{self.paper.title}, {place}" if self.paper.title else place,
            notes=(pairing.reason, *([_OVER_FOLDS] if setting.folds else [])),
            winner=pairing.candidate,
            ours=ours,
            baselines=(pairing.rival,),
            tables=(Table(source=self.table.grid.origin),),
            fitness=Fitness(metric=task.metric, tasks=(tasks[0].name,)),
            search=Search(
                k=setting.k and max(setting.k, len(names) - 1),
                chosen_on=setting.chosen_on,
                adaptive=setting.adaptive,
            ),
            noise=Noise(runs=None if any(score.run_count for score in scores) else setting.runs),
        )
        return Case(claim, (results,))

    def compare(self, pairing: Pairing) -> Comparison:
        key = (pairing.task, pairing.metric)
        ours, theirs = self._score(pairing.candidate, key), self._score(pairing.rival, key)
        has_spread = any(one.sd or one.stderr or one.interval for one in (ours, theirs))
        try:
            decision = decide_case(self.case(pairing))
            judged, doubts = decision.judgement, decision.ruling.evidence.contest.doubts
        except InputError:
            # Scores that their metric cannot take still say who leads as printed.
            judged, doubts = Judgement(verdict="insufficient"), Doubts()
        margin = round((ours.value - theirs.value) * (-1 if pairing.lower_is_better else 1), 12)
        comparison = Comparison(
            **vars(pairing),
            column=self._column(key),
            labels=(self.labels[pairing.candidate], self._rival_label(pairing)),
            reported=ours.value,
            rival_score=theirs.value,
            decimals=(ours.decimals, theirs.decimals),
            margin=margin + 0.0,
            outcome=_outcome(margin, judged),
            verdict=judged.verdict,
            behind=judged.behind,
            withheld=judged.withheld,
            p_value=judged.p_value,
            test=judged.test,
            n=judged.n,
            n_basis=judged.n_basis,
            runs=judged.runs,
            has_spread=has_spread,
            stand_in=not has_spread and bool(np.any(doubts.noise.get("stand_in_noise", False))),
            k=judged.k,
            n_needed=judged.n_needed,
            sd_needed=judged.sd_needed,
            cell=ours.cell,
            rival_cell=theirs.cell,
        )
        return replace(comparison, sentence=comparison_sentence(comparison))

    def _score(self, name: str, key: TaskKey) -> Score:
        return self.spreads.added_to(self.scores[name, key], self.labels[name])

    def _rival_label(self, pairing: Pairing) -> str:
        """A label that recurs under other headings is told apart by its own."""
        label = self.labels[pairing.rival]
        blocks = {one.name: one.block for one in self.results.candidates}
        recurs = list(self.labels.values()).count(label) > 1
        is_apart = blocks[pairing.rival] not in ("", blocks[pairing.candidate])
        return f"{label} in “{name_text(blocks[pairing.rival])}”" if recurs and is_apart else label

    def _column(self, key: TaskKey) -> str:
        """A bare metric goes by the test set that the caption gives it."""
        task, name = self.tasks[key], column_name(self.tasks[key], self.results.tasks)
        headers = self.settings[key].task.headers
        return name if headers == task.headers else f"{headers[0]} {name}"

    def _parts(self, task: Task, names: tuple[str, ...]) -> list[Task]:
        """The columns from which a printed average takes its noise."""
        return [
            one
            for one in self.results.tasks
            if one.name in task.parts
            and one is not task
            and all((name, one.key) in self.scores for name in names)
        ]


def comparison_case(paper: Paper, table_key: str, pairing: Pairing) -> Case:
    for table in paper.tables:
        if table.key == table_key and table.results:
            return ReadTable(paper, table, table.results, SpreadsElsewhere(paper)).case(pairing)
    raise unknown_name("table", table_key, (one.key for one in paper.tables), field="table")


def _over_runs(score: Score, setting: Setting) -> Score:
    """An error bar over a few runs is tested as the SD that it implies, since it is as unsure."""
    runs = score.run_count or setting.runs
    if not runs or score.runs:
        return score
    error = score.stderr
    if score.sd and setting.plus_minus in ("se", "ci95"):
        error = score.sd / (_NORMAL_975 if setting.plus_minus == "ci95" else 1)
    if error:
        score = replace(score, sd=error * runs**0.5, stderr=None, interval=None)
    if score.sd and setting.folds:
        score = widened(score, runs, setting.folds)
    return replace(score, run_count=runs) if score.sd else score


def _outcome(margin: float, judged: Judgement) -> Outcome:
    if margin > 0:
        return "clear" if judged.verdict == "holds" else "ahead"
    return "behind" if margin < 0 else "level"
