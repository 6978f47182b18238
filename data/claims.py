"""A claim: what was asserted, about which tables, after how large a search."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from bestofk.data import options
from bestofk.data.errors import ClaimKeyError, InputError
from bestofk.data.limits import MAX_K
from bestofk.data.options import ReadOptions
from bestofk.data.plans import TablePlan
from bestofk.data.records import Basis, ClaimKind, Hypothesis, Results, Scale
from bestofk.data.records import ChosenOn as ChosenOn

CLAIM_FORMAT = 1
# What a table is called that came from the clipboard or standard input.
PASTED = "Pasted table"

Protocol = Literal["nested", "tuned_on_all_data", "tuned_once_reused", "single_split"]

# results: the scores that the claim rests on. spreads: population SDs by task. heldout: scores on
# data that took no part in the choice. rerun: the same tasks at another scale or seed.
# perturbed: held-out scores on a changed copy of the data.
TableRole = Literal["results", "spreads", "heldout", "rerun", "perturbed"]

Count = Annotated[int, Field(ge=1, le=MAX_K, strict=True)]
Positive = Annotated[float, Field(gt=0)]


class Section(BaseModel):
    """A part of a claim. Unknown keys are refused, so that a typing slip is never ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class _Source(Section):
    source: str
    role: TableRole = "results"
    label: str = ""
    attached: bool = False
    lends_to: str | None = None
    n: Count | None = None


if TYPE_CHECKING:
    _Reading = ReadOptions
else:
    _HINTS = get_type_hints(ReadOptions, {**vars(options), "TablePlan": TablePlan})
    _Reading = create_model(
        "Reading", **{one.name: (_HINTS[one.name], one.default) for one in fields(ReadOptions)}
    )


class Table(_Reading, _Source):  # type: ignore[misc]
    """Where a table comes from, and every field of `ReadOptions` to say how it is read.

    Paths are relative to the claim file. `n` is the items behind each score of a held-out table.
    `attached` marks a table that was added to the stored claim later, and so outlives a new reading
    of the claim's own sources. In a recipe, `lends_to` is a pattern of paths: the table also joins
    any audit of files that match it.
    """

    table: Count | None = None

    def read_options(self) -> ReadOptions:
        return ReadOptions(**{one.name: getattr(self, one.name) for one in fields(ReadOptions)})


class Summary(Section):
    """The published figures of a claim that has no table, rounded to `decimals` if given."""

    score: float
    baseline: float | None = None
    decimals: Annotated[int, Field(ge=0, le=15)] | None = None


class Fitness(Section):
    """The score that chose the winner: a weighted mean of tasks under one metric."""

    metric: str | None = None
    tasks: tuple[str, ...] = ()
    weights: tuple[Positive, ...] = ()
    lower_is_better: bool | None = None
    scale: Scale | None = None
    tasks_selected: bool = False
    tasks_considered: Count | None = None


class Stage(Section):
    """One round of selection: `k` candidates entered it."""

    name: str
    k: Count
    note: str = ""


class Search(Section):
    """How many candidates were tried, baselines excluded, and how the winner was picked.

    `adaptive` says that each try was designed after seeing the earlier ones' scores.
    """

    k: Count | None = None
    k_is_lower_bound: bool = False
    baseline_k: Count | None = None
    stages: tuple[Stage, ...] = ()
    chosen_on: ChosenOn | None = None
    adaptive: bool = False


class Noise(Section):
    """`n` is the items of each task that has no size of its own; `se` is that of the fitness.

    `runs` is the training runs behind each mean and SD. `paired` says that runs of the same label
    shared their seed, and with it their luck. `proportion` vouches that a metric that is not known
    is a mean of per-item scores between 0 and 1.
    """

    n: Count | None = None
    se: Positive | None = None
    run_sd: Positive | None = None
    correlation: Annotated[float, Field(ge=0, lt=1)] | None = None
    runs: Annotated[int, Field(ge=2, le=MAX_K, strict=True)] | None = None
    paired: bool = False
    proportion: bool = False


class TaskFacts(Section):
    """What the claim knows of a task that its table does not say."""

    n: Count | None = None
    n_basis: Basis = "reported"
    family: str | None = None
    lower_is_better: bool | None = None
    proportion: bool | None = None
    chance: float | None = None
    constant_scores: tuple[float, ...] = ()


class HeldoutFacts(Section):
    """What the authors say was held out. The scores are tables with the role `heldout`."""

    note: str = ""
    tasks: tuple[str, ...] = ()


class Claim(Section):
    """A claim is data: nothing in it is ever run.

    `ours` are the authors' rows, matched by any part of the name; the others are then rivals and
    no tries. `within` is the tolerance of a claim of parity, in the scores' units.
    `cost` is the column of each candidate's price, size or time.
    `references` are rows that take no part, such as a random guesser, and `where` keeps only the
    candidates with these attributes. `caveats` limit how far single cells can be trusted.
    `checkpoints` maps candidates to a folder, a file or
    `hf:owner/name@revision`.
    """

    format: int = CLAIM_FORMAT
    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", max_length=80)]
    title: str = ""
    quote: str = ""
    citation: str = ""
    notes: tuple[str, ...] = ()
    caveats: tuple[str, ...] = ()
    kind: ClaimKind | None = None
    protocol: Protocol | None = None
    winner: str | None = None
    baselines: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    ours: tuple[str, ...] = ()
    claims: Hypothesis = "average"
    within: Positive | None = None
    where: dict[str, str] = {}
    cost: str | None = None
    seed: Annotated[int, Field(ge=0)] = 0
    tables: tuple[Table, ...] = ()
    summary: Summary | None = None
    fitness: Fitness = Fitness()
    search: Search = Search()
    noise: Noise = Noise()
    tasks: dict[str, TaskFacts] = {}
    heldout: HeldoutFacts = HeldoutFacts()
    checkpoints: dict[str, str] = {}


@dataclass(frozen=True)
class Case:
    """A claim with its tables read: `results[i]` is what `claim.tables[i]` holds."""

    claim: Claim
    results: tuple[Results, ...] = ()

    def tables(self, role: TableRole) -> list[tuple[Table, Results]]:
        pairs = zip(self.claim.tables, self.results, strict=True)
        return [(table, results) for table, results in pairs if table.role == role]

    def attach(self, table: Table, results: Results) -> "Case":
        """This case with one more table, which replaces any of the same role and label."""
        kept = [
            (old, old_results)
            for old, old_results in zip(self.claim.tables, self.results, strict=True)
            if (old.role, old.label) != (table.role, table.label)
        ]
        claim = self.claim.model_copy(update={"tables": (*(old for old, _ in kept), table)})
        return Case(claim, (*(old_results for _, old_results in kept), results))


def parse_claim(values: Mapping[str, Any], place: str = "") -> Claim:
    """Validate plain values as a claim; `place` names their file in an error."""
    prefix = f"{place}: " if place else ""
    version = values.get("format", CLAIM_FORMAT)
    if isinstance(version, int) and version > CLAIM_FORMAT:
        raise InputError(
            f"{prefix}the claim has format {version}, and this bestofk reads up to "
            f"{CLAIM_FORMAT}. Upgrade bestofk."
        )
    try:
        return Claim.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        path = [str(part) for part in problem["loc"]]
        if problem["type"] == "extra_forbidden":
            cause = "is not a key of a claim"
        elif problem["type"] == "missing":
            cause = "is missing"
        else:
            cause = f"is {problem['input']!r}: {problem['msg'].lower()}"
        raise ClaimKeyError(path, cause, place) from None


def amend(claim: Claim, changes: Mapping[str, Any]) -> Claim:
    """A validated copy with the values at dotted paths, such as `search.k`, replaced."""
    values = claim.model_dump()
    for path, value in changes.items():
        section, _, key = path.rpartition(".")
        (values[section] if section else values)[key] = value
    return parse_claim(values)
