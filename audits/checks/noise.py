"""What the noise level leaves out or takes for granted."""

from collections.abc import Iterator

from bestofk.audits.checks.grounds import Grounds
from bestofk.audits.formatting import and_list, count_text, points_text
from bestofk.audits.numerics import binomial_se
from bestofk.audits.result import BY_TASK, Figures, Finding
from bestofk.audits.table.doubts import is_stand_in
from bestofk.data.records import FULL_MARKS

# A published SE this many times below the binomial one measures something other than the items.
_FAR_BELOW = 1.5
# Two runs of the same thing differ by up to this many SDs nineteen times in twenty.
USUAL_DIFFERENCE = 1.96 * 2**0.5


def n_unknown(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """Tasks whose noise is unknown, in an average whose other tasks' noise is known."""
    noise = grounds.noise
    settled = audit.evidence == "items" or grounds.case.claim.noise.se
    if settled or noise.se is None or not noise.unknown or audit.claims in BY_TASK:
        return
    if audit.budget.run_sd and audit.verdict != "within_luck":
        effect = "The audit has their noise between runs, and leaves out that from their items."
    elif audit.margin is None:
        effect = "That leaves the noise of the average unknown."
    elif audit.verdict == "insufficient":
        effect = "The other tasks' noise alone does not settle the verdict."
    else:
        effect = (
            "The audit leaves their noise out. The verdict stands, since more noise would only "
            "raise the margin needed, but the budget and interval shown are lower bounds."
        )
    yield Finding(
        "n_unknown",
        "warning",
        f"The number of items is unknown for {and_list(noise.unknown)}. {effect}",
        {"tasks": list(noise.unknown)},
    )


def noise_basis(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """A noise level that rests on an assumption, and stated figures that it does not rest on."""
    if audit.evidence == "items":
        yield from _beside_items(grounds, audit)
    elif audit.budget.item_se and not grounds.case.claim.noise.se:
        yield from _assumed(grounds, audit)
        yield from _below_binomial(grounds, audit)


def _beside_items(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    stated, model = grounds.case.claim.noise, grounds.ruling.model
    total = stated.n and stated.n * len(grounds.panel.tasks)
    measured = model is not None and model.measured_correlation is not None
    given = {
        "n": None if total == audit.budget.n else stated.n,
        "standard error": stated.se,
        "correlation": stated.correlation if measured else None,
    }
    unused = [f"{name} ({value:,})" for name, value in given.items() if value is not None]
    if unused:
        yield Finding(
            "unused_input",
            "warning",
            f"The audit does not use the stated {and_list(unused)}: it measures the noise from "
            f"the per-item scores on {count_text(audit.budget.n or 0, 'item')}.",
        )


def _assumed(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    counted = grounds.noise.counted
    stand_ins = [one.task.name for one in counted if is_stand_in(grounds.panel, one)]
    usual = [
        f"{one.task.name} ({one.task.n:,} items)"
        for one in counted
        if one.task.n and one.task.n_basis == "assumed"
    ]
    parts = [f"the usual size of {and_list(usual)}"] if usual else []
    if stand_ins:
        parts.append(f"that an accuracy's noise can stand in for that of {and_list(stand_ins)}")
    if parts:
        yield Finding(
            "assumed_noise",
            "warning" if audit.verdict != "within_luck" and stand_ins else "note",
            f"The standard error assumes {', and '.join(parts)}.",
        )


def _below_binomial(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    panel, row = grounds.panel, grounds.tasks.winner
    full = FULL_MARKS.get(panel.scale)
    for column, task in enumerate(panel.tasks):
        if not (full and task.n and task.proportion and not grounds.noise.binomial[row, column]):
            continue
        used = float(grounds.noise.by_task[row, column])
        implied = full * float(binomial_se(panel.values[row, column] / full, task.n))
        if task.n_basis == "reported" and implied > _FAR_BELOW * used:
            yield Finding(
                "small_stderr",
                "warning",
                f"The audit uses the published standard error of {points_text(audit, used)} on "
                f"{task.name}, though right-or-wrong answers to {count_text(task.n, 'item')} would "
                f"give {points_text(audit, implied)}. If it is over runs and not items, the noise "
                "is understated.",
                {"task": task.name, "published": used, "binomial": implied},
            )
            return


def seed_noise(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """A margin within the run-to-run spread, or no repeated runs."""
    run_sd, margin = audit.budget.run_sd, audit.margin
    if grounds.ruling.evidence.folds or not grounds.panel.averaged:
        return
    # A paired test has measured how much of that noise the two share.
    paired = grounds.case.claim.noise.paired
    if not run_sd:
        yield Finding(
            "seed_noise",
            "note",
            "No spread over runs is reported, so the audit leaves out the noise between one "
            "training run and the next. With it, the margin needed would be larger.",
        )
    elif (
        not paired
        and audit.verdict != "holds"
        and margin is not None
        and abs(margin) < USUAL_DIFFERENCE * run_sd
    ):
        usual = USUAL_DIFFERENCE * run_sd
        yield Finding(
            "seed_noise",
            "warning",
            f"The margin of {points_text(audit, margin)} is within run-to-run noise: repeating "
            f"one candidate could move its score by up to {points_text(audit, usual)}.",
            {"margin": margin, "run_sd": run_sd},
        )
