"""Seeded histories whose truth is known, judged by the code that judges real boards."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from scipy.special import ndtri

from bestofk.audits.claim.assemble import judge_case
from bestofk.audits.tracking.dates import ENTERED
from bestofk.audits.tracking.history import BoardReplay
from bestofk.audits.tracking.records import lead_case
from bestofk.audits.tracking.standings import read_standings
from bestofk.data.boards import Board
from bestofk.data.claims import Table
from bestofk.data.records import Candidate, ItemScores, Results, Score, Task

BOARD = Board(name="simulated", source="simulated", table=Table(source="simulated"))


@dataclass(frozen=True)
class Setting:
    """`arrivals` has the number of entries on each date. Items are shared with `correlation`."""

    arrivals: tuple[int, ...]
    items: bool
    n: int = 500
    correlation: float = 0.0

    def __str__(self):
        evidence = "per-item" if self.items else "table"
        return f"{sum(self.arrivals)} entries on {len(self.arrivals)} dates, {evidence}"


def replay_of(setting, accuracies, generator):
    days = np.repeat(np.arange(len(setting.arrivals)), setting.arrivals)
    shared = np.sqrt(setting.correlation) * generator.standard_normal(setting.n)
    own = np.sqrt(1 - setting.correlation) * generator.standard_normal((len(days), setting.n))
    answers = (shared + own < ndtri(accuracies)[:, None]).astype(float)
    names = tuple(f"entry-{row}" for row in range(len(days)))
    items = tuple(map(str, range(setting.n)))
    results = Results(
        "simulated",
        candidates=tuple(
            Candidate(name, attributes={ENTERED: str(date(2020, 1, 1) + timedelta(int(day)))})
            for name, day in zip(names, days, strict=True)
        ),
        tasks=(Task("task", "accuracy", n=setting.n, scale="fraction", proportion=True),),
        scores=tuple(
            Score(name, "task", "accuracy", float(row.mean()))
            for name, row in zip(names, answers, strict=True)
        ),
        items=(ItemScores("task", "accuracy", names, items, answers),) * setting.items,
    )
    return BoardReplay(BOARD).with_reading(
        read_standings(results, BOARD), "2030-01-01T00:00:00+00:00"
    )


def holds(lead):
    return judge_case(lead_case(BOARD, lead)).verdict == "holds"


def false_records(setting, wanted, seed):
    """How many of at least `wanted` records hold among equally good entries, and of how many.

    Only records that replaced another count: the first has nothing to beat.
    """
    generator, verdicts = np.random.default_rng(seed), []
    while len(verdicts) < wanted:
        replay = replay_of(setting, np.full(sum(setting.arrivals), 0.6), generator)
        verdicts += [holds(lead) for lead in replay.records if lead.replaced]
    return sum(verdicts), len(verdicts)


def real_jumps(setting, histories, seed):
    """In how many histories a last entry that is truly 8 SE better sets a record that holds."""
    generator, found = np.random.default_rng(seed), 0
    accuracies = np.full(sum(setting.arrivals), 0.6)
    accuracies[-1] += 8 * np.sqrt(0.6 * 0.4 / setting.n)
    for _ in range(histories):
        last = replay_of(setting, accuracies, generator).records[-1]
        found += last.leader.name == f"entry-{len(accuracies) - 1}" and holds(last)
    return found
