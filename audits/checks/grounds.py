"""All that a claim's verdict rests on, which every check is given beside the figures."""

from dataclasses import dataclass

from bestofk.audits.heldout.compare import HeldoutComparison
from bestofk.audits.hypotheses.lead import Ruling
from bestofk.audits.hypotheses.tasks import TaskRulings
from bestofk.audits.result import Judgement
from bestofk.audits.table.noise import ItemNoise
from bestofk.audits.table.panel import Panel
from bestofk.data.claims import Case


@dataclass(frozen=True, eq=False)
class Grounds:
    """`ruling` is on the average alone; the `judgement` also weighs tasks and held-out data."""

    case: Case
    panel: Panel
    noise: ItemNoise
    ruling: Ruling
    tasks: TaskRulings
    held: HeldoutComparison | None
    judgement: Judgement
