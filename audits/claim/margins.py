"""Each task's margin and verdict, beside its noise and its spread over the population."""

from collections.abc import Sequence

import numpy as np

from bestofk.audits.hypotheses.tasks import TaskRulings
from bestofk.audits.sections import Population, TaskMargin
from bestofk.audits.selection.maxima import expected_max
from bestofk.audits.table.fitness import find_task
from bestofk.audits.table.noise import ItemNoise
from bestofk.audits.table.panel import MIN_POPULATION, Panel, scale_factor
from bestofk.data.errors import InputError, name_some
from bestofk.data.records import Spread


def task_margins(
    rulings: TaskRulings, noise: ItemNoise, sds: dict[str, float]
) -> tuple[TaskMargin, ...]:
    panel, winner = rulings.panel, rulings.winner
    if panel.claim.summary:
        return ()
    other = int(rulings.opponents[0]) if len(rulings.opponents) else None
    scores = panel.printed * panel.factors
    searched = scores[~panel.is_baseline]
    variances = _variance_parts(panel, sds)
    lift = expected_max(rulings.whole.evidence.k)
    margins = []
    for place, task in enumerate(panel.tasks):
        values, errors = scores[:, place], noise.by_task[:, place]
        known, sign = not np.isnan(errors).any(), -1 if task.lower_is_better else 1
        measured = searched[:, place].std(ddof=1) if len(searched) >= MIN_POPULATION else None
        ruling = None if other is None else rulings.each[place]
        judged = ruling and ruling.judgement
        margins.append(
            TaskMargin(
                name=task.name,
                metric=task.metric,
                family=task.family,
                weight=float(panel.weights[place]),
                n=task.n,
                n_basis=task.n_basis if task.n else None,
                winner=float(values[winner]),
                baseline=None if other is None else float(values[other]),
                margin=None if other is None else sign * float(values[winner] - values[other]),
                se=float(errors[winner]) if known else None,
                margin_se=float(np.hypot(errors[winner], errors[other]))
                if known and other is not None
                else None,
                published_sd=sds.get(task.name),
                measured_sd=None if measured is None else float(measured),
                reach=sds[task.name] * lift if task.name in sds else None,
                variance_share=variances[task.name] / sum(variances.values())
                if any(variances.values())
                else None,
                rival=ruling.evidence.name(ruling.evidence.opponents[0]) if ruling else None,
                lead=float((judged.margin or 0.0) * panel.factors[place]) if judged else None,
                verdict=judged.verdict if judged else None,
                behind=bool(judged and judged.behind),
                p_value=judged.p_value if judged else None,
            )
        )
    return tuple(margins)


def published_sds(panel: Panel, spreads: Sequence[Spread]) -> dict[str, float]:
    """Published population SDs in the panel's units, by the panel's task names."""
    sds = {}
    for spread in spreads:
        task = find_task(panel.tasks, spread.task)
        if task is not None or panel.claim.summary:
            name = task.name if task else spread.task
            sds[name] = spread.sd * scale_factor(spread.scale, panel.scale)
    # A fitness narrowed to other columns of the same table just has no spreads.
    if spreads and not (sds or any(find_task(panel.results.tasks, one.task) for one in spreads)):
        raise InputError(
            f"The spreads are for {name_some(spread.task for spread in spreads)}, and none of "
            "these is a task of the claim."
        )
    return sds


def _variance_parts(panel: Panel, sds: dict[str, float]) -> dict[str, float]:
    """Each task's part in the variance of the average; empty unless every task has a spread."""
    weights = dict(zip((task.name for task in panel.tasks), panel.weights, strict=True))
    if panel.claim.summary and sds:
        fitness = panel.claim.fitness
        names = fitness.tasks or tuple(sds)
        stated = fitness.weights or (1.0,) * len(names)
        weights = {name: one / sum(stated) for name, one in zip(names, stated, strict=False)}
    if not all(name in sds for name in weights):
        return {}
    return {name: float(weight * sds[name]) ** 2 for name, weight in weights.items()}


def population(panel: Panel, sds: dict[str, float], k: int) -> Population | None:
    variances = _variance_parts(panel, sds)
    total = sum(variances.values())
    if total == 0:
        return None
    largest = max(variances, key=variances.__getitem__)
    sd = total**0.5
    return Population(sd, sd * expected_max(k), largest, variances[largest] / total)
