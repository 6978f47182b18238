"""The audit of a paper, and the interpretation of its prose that the audit rests on."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

from bestofk.audits.result import METHOD_VERSION, Verdict, Withheld
from bestofk.data.papers import Fact, FactName, Side
from bestofk.data.records import Basis, CellPlace
from bestofk.data.serial import Serial

# clear: ahead, and it holds. ahead: ahead as printed, with no such verdict. level: equal as
# printed. behind: behind as printed.
Outcome = Literal["clear", "ahead", "level", "behind"]


@dataclass(frozen=True, kw_only=True)
class Pairing(Serial):
    """In one block and column, the best of ours and the strongest rival, by their names.

    `variants` are all of ours that have a score there. `doubt` is the question to put to the user
    where the pairing is not `sure`.
    """

    block: str | None
    task: str
    metric: str
    candidate: str
    rival: str
    lower_is_better: bool
    sure: bool
    reason: str
    doubt: str = ""
    variants: tuple[str, ...] = ()
    ablation: bool = False


@dataclass(frozen=True)
class TableInterpretation(Serial):
    """Each candidate's side and block. `note` says why a table has no pairings."""

    sides: dict[str, Side]
    blocks: dict[str, str]
    pairings: tuple[Pairing, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class MainClaim(Serial):
    """A sentence of the paper, and the key of the table that backs it."""

    quote: str
    where: str
    table: str | None


@dataclass(frozen=True)
class Discrepancy(Serial):
    """A place where the text or the bold type says one thing and a table another."""

    code: str
    table: str
    question: str
    quote: str = ""
    where: str = ""


@dataclass(frozen=True)
class Interpretation(Serial):
    """All that is taken from the prose besides its facts, so that a bundle needs no prose.

    `touched_on` are the facts that the text speaks of, whether or not a value could be read.
    `claims_closeness` is true where the authors call their main results competitive or comparable.
    """

    ours: tuple[str, ...]
    tables: dict[str, TableInterpretation]
    headline: MainClaim | None = None
    discrepancies: tuple[Discrepancy, ...] = ()
    touched_on: tuple[FactName, ...] = ()
    claims_closeness: bool = False


@dataclass(frozen=True, kw_only=True)
class Comparison(Pairing):
    """A pairing with its verdict. Scores are as printed; `margin` is positive where ours leads.

    `behind` is true where ours is worse beyond noise. With no noise level, `n_needed` and
    `sd_needed` say what the lead would need. `sentence` puts all of it in words, in which the
    column is called `column` and the two candidates `labels`. `stand_in` is true where the
    verdict rests on an accuracy's noise, for a score that may be no accuracy.
    """

    column: str
    labels: tuple[str, str]
    reported: float
    rival_score: float
    decimals: tuple[int | None, int | None] = (None, None)
    margin: float
    outcome: Outcome
    verdict: Verdict
    behind: bool = False
    withheld: Withheld | None = None
    p_value: float | None = None
    test: str | None = None
    n: int | None = None
    n_basis: Basis | None = None
    runs: int | None = None
    has_spread: bool = False
    stand_in: bool = False
    k: int = 1
    n_needed: int | None = None
    sd_needed: float | None = None
    cell: CellPlace | None = None
    rival_cell: CellPlace | None = None
    sentence: str = ""

    @property
    def has_noise_level(self) -> bool:
        is_guessed = self.stand_in or self.withheld == "ambiguous_size"
        return self.verdict != "insufficient" and not is_guessed


@dataclass(frozen=True)
class Tally(Serial):
    """Sure comparisons by outcome; `ahead` includes those that are `clear` of noise, and
    those with `no_noise_level`.
    """

    ahead: int = 0
    clear: int = 0
    level: int = 0
    behind: int = 0
    no_noise_level: int = 0
    unsure: int = 0

    @classmethod
    def of(cls, comparisons: Iterable[Comparison]) -> Self:
        listed = list(comparisons)
        sure = [one for one in listed if one.sure]
        count = Counter(one.outcome for one in sure)
        return cls(
            ahead=count["ahead"] + count["clear"],
            clear=count["clear"],
            level=count["level"],
            behind=count["behind"],
            no_noise_level=sum(one.margin > 0 and not one.has_noise_level for one in sure),
            unsure=len(listed) - len(sure),
        )

    @property
    def sure(self) -> int:
        return self.ahead + self.level + self.behind


@dataclass(frozen=True, kw_only=True)
class TableAudit(Serial):
    """`number` is the printed number, and `notes` what the reader left out or guessed."""

    key: str
    number: str
    caption: str
    where: str
    comparisons: tuple[Comparison, ...] = ()
    tally: Tally = Tally()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Headline(Serial):
    """The paper's main claim, the printed number of its table, and what that table shows."""

    table: str | None
    quote: str
    verdict: Verdict
    where: str = ""
    sentence: str = ""


@dataclass(frozen=True, kw_only=True)
class PaperAudit(Serial):
    """`paragraph` and `questions` are fit to paste into a review."""

    schema: int = 1
    title: str
    ours: tuple[str, ...]
    headline: Headline | None
    facts: tuple[Fact, ...]
    tables: tuple[TableAudit, ...]
    discrepancies: tuple[Discrepancy, ...] = ()
    tally: Tally = Tally()
    paragraph: str = ""
    questions: tuple[str, ...] = ()
    method: int = METHOD_VERSION
