"""`bestofk audit`."""

from typing import Annotated, Any, Literal

import typer

from bestofk.app.cli.common import JsonFlag, open_workspace, print_audit, progress_bar, warn
from bestofk.app.cli.reading import with_read_flags
from bestofk.data.errors import ClaimKeyError, InputError
from bestofk.data.options import ReadOptions
from bestofk.data.records import ChosenOn, ClaimKind, Hypothesis

ItemsOption = Annotated[int | None, typer.Option("--n", help="Test items in each task.")]
PairedFlag = Annotated[
    bool, typer.Option("--paired", help="Runs of the same label shared their seed.")
]
ProportionFlag = Annotated[
    bool, typer.Option("--proportion", help="The metric is a mean of 0-to-1 item scores.")
]
TaskOption = Annotated[list[str] | None, typer.Option(help="A task to average. Repeatable.")]
SeOption = Annotated[float | None, typer.Option(help="The standard error of each score.")]
NoiseSdOption = Annotated[float | None, typer.Option(help="SD between training runs.")]
RunsOption = Annotated[int | None, typer.Option(help="Runs behind each mean and SD.")]
ChosenOnOption = Annotated[ChosenOn | None, typer.Option(help="The data that picked the winner.")]
AdaptiveFlag = Annotated[
    bool, typer.Option("--adaptive", help="Each try built on the earlier tries' scores.")
]
WithinOption = Annotated[
    float | None, typer.Option(help="The tolerance of parity, in the scores' units.")
]

_FLAGS = {
    "seed": "--seed",
    "search.k": "--k",
    "noise.n": "--n",
    "noise.se": "--se",
    "noise.run_sd": "--noise-sd",
    "noise.correlation": "--correlation",
    "noise.runs": "--runs",
    "within": "--within",
}


def register(app: typer.Typer) -> None:
    app.command()(with_read_flags(audit))


def _conditions(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f"--where takes ATTRIBUTE=VALUE, not {pair!r}.", field="where")
    return dict(pair.split("=", 1) for pair in pairs)


def naming_the_flag(error: InputError) -> InputError:
    """A figure given as a flag is checked as part of the claim, and refused under its key."""
    if isinstance(error, ClaimKeyError) and error.key in _FLAGS and not error.place:
        return InputError(f"{_FLAGS[error.key]} {error.cause}.", field=error.field)
    return error


def audit(
    target: Annotated[
        str, typer.Argument(help="A file, folder, address, - , claim file or stored claim's id.")
    ],
    n: ItemsOption = None,
    k: Annotated[
        int | None, typer.Option("--k", help="Candidates tried, baselines excluded.")
    ] = None,
    winner: Annotated[str | None, typer.Option(help="The claimed winner. Else the best.")] = None,
    baseline: Annotated[
        list[str] | None, typer.Option(help="A baseline's name. Repeatable.")
    ] = None,
    reference: Annotated[
        list[str] | None, typer.Option(help="A row that takes no part. Repeatable.")
    ] = None,
    ours: Annotated[
        list[str] | None, typer.Option(help="Part of the authors' rows' names. Repeatable.")
    ] = None,
    runs: RunsOption = None,
    paired: PairedFlag = False,
    chosen_on: ChosenOnOption = None,
    adaptive: AdaptiveFlag = False,
    claims: Annotated[
        Hypothesis | None,
        typer.Option(help="What is claimed. Else a better average."),
    ] = None,
    within: WithinOption = None,
    cost: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="A column of prices, sizes or times.")
    ] = None,
    proportion: ProportionFlag = False,
    task: TaskOption = None,
    where: Annotated[
        list[str] | None, typer.Option(help="Keep candidates with ATTRIBUTE=VALUE. Repeatable.")
    ] = None,
    se: SeOption = None,
    noise_sd: NoiseSdOption = None,
    correlation: Annotated[
        float | None, typer.Option(help="Between candidates' errors. Else the kind's default.")
    ] = None,
    kind: Annotated[ClaimKind | None, typer.Option(help="What the candidates are.")] = None,
    protocol: Annotated[
        Literal["nested", "tuned_on_all_data", "tuned_once_reused", "single_split"] | None,
        typer.Option(help="How tuning and evaluation shared the data."),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The seed of any simulation. Else 0.")] = None,
    name: Annotated[str | None, typer.Option(help="Store the claim under this id.")] = None,
    require: Annotated[
        Literal["holds"] | None, typer.Option(help="Exit with 1 on any other verdict.")
    ] = None,
    as_json: JsonFlag = False,
    *,
    options: ReadOptions,
) -> None:
    """Compare a claim's margin with what selection alone would buy, and store the audit."""
    from bestofk.app.workflows.targets import audit_target

    flags: dict[str, Any] = {
        "winner": winner,
        "baselines": baseline,
        "references": reference,
        "where": _conditions(where) if where else None,
        "kind": kind,
        "protocol": protocol,
        "seed": seed,
        "ours": ours,
        "claims": claims,
        "within": within,
        "cost": cost,
        "search.k": k,
        "search.chosen_on": chosen_on,
        "search.adaptive": adaptive or None,
        "noise.runs": runs,
        "noise.proportion": proportion or None,
        "noise.paired": paired or None,
        "noise.n": n,
        "noise.se": se,
        "noise.run_sd": noise_sd,
        "noise.correlation": correlation,
        "fitness.metric": options.metric,
        "fitness.tasks": task,
        "fitness.lower_is_better": options.lower_is_better,
        "fitness.scale": options.scale,
    }
    changes = {path: value for path, value in flags.items() if value not in (None, [])}
    with progress_bar() as progress:
        try:
            outcome = audit_target(open_workspace(), target, options, changes, name, progress)
        except InputError as error:
            raise naming_the_flag(error) from None
    if not outcome.stored:
        warn("The stored claim is unchanged. Add --name to keep this variant.", prefix="Note")
    elif not as_json and (changes or outcome.audit.claim != target):
        warn(f"Stored as {outcome.audit.claim}", prefix="Note")
    print_audit(outcome.audit, as_json)
    if require and outcome.audit.verdict != require:
        raise typer.Exit(1)
