"""What an audit rests on, each marked reported, derived or assumed."""

from collections.abc import Iterator

from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.hypotheses.lead import Ruling
from bestofk.audits.result import Budget, Figures, Input
from bestofk.audits.selection.inflation import first_round_inflation
from bestofk.audits.selection.model import Model

_K_NOTES = {
    "derived": "Counted from the search's own log.",
    "assumed": "The candidates listed; more may have been tried.",
}


def list_inputs(ruling: Ruling, figures: Figures, own: tuple[Input, ...]) -> tuple[Input, ...]:
    """The caller's `own` entries replace those of the same name, and the rest follow."""
    evidence, budget = ruling.evidence, figures.budget
    found = [*_scores(evidence), *_counts(evidence, budget), *_item_noise(evidence, budget)]
    found += _run_noise(evidence, budget)
    if ruling.model:
        found.append(_correlation(ruling.model))
    if (first_round := first_round_inflation(evidence)) and first_round == figures.inflation:
        rows = (
            "each the best of its tries" if evidence.own_tries > 1 else "a later stage's finalists"
        )
        note = f"The rows are {rows}, so inflation rests on k and not their gaps."
        found.append(Input("unlisted rows", "the usual spread", "assumed", note))
    own = own if ruling.model else tuple(one for one in own if one.name != "se")
    return tuple({entry.name: entry for entry in (*found, *own)}.values())


def _scores(evidence: Evidence) -> Iterator[Input]:
    contest, rows = evidence.contest, (evidence.winner, *evidence.baselines[:1])
    for name, row in zip(("score", "baseline"), rows, strict=False):
        if contest.items is None:
            yield Input(name, evidence.score(row), "reported")
        else:
            yield Input(name, evidence.score(row), "derived", "The mean of its per-item scores.")
    if contest.within:
        yield Input("tolerance", contest.within, "reported")


def _counts(evidence: Evidence, budget: Budget) -> Iterator[Input]:
    contest = evidence.contest
    basis = "assumed" if contest.k is None else contest.k_basis
    stated = "A lower bound." if budget.k_is_lower_bound else ""
    yield Input("k", budget.k, basis, _K_NOTES.get(basis, stated))
    if contest.chosen_on:
        yield Input("chosen on", contest.chosen_on, "reported")
    if contest.items is not None:
        yield Input("n", budget.n, "derived", "The items in the per-item scores.")
    elif budget.n is not None:
        yield Input("n", budget.n, contest.n_basis)


def _item_noise(evidence: Evidence, budget: Budget) -> Iterator[Input]:
    contest, items, folds, se = evidence.contest, evidence.items, evidence.folds, budget.item_se
    if se is None:
        return
    if items:
        units = "items" if items.starts is None else f"{items.unit_count:,} clusters"
        yield Input("se", se, "derived", f"From the spread over {units}.")
    elif folds:
        wider = (folds.variance_factor * folds.count) ** 0.5
        note = f"From the spread over {folds.count} folds, times {wider:.2f} because they share"
        yield Input("se", se, "derived", f"{note} training rows (Nadeau and Bengio).")
        yield Input("folds", folds.count, "reported")
        plain = folds.parts == folds.count
        layout = "one partition" if plain else f"repeats of {folds.parts}-fold cross-validation"
        yield Input("fold layout", layout, "reported" if folds.layout_is_stated else "assumed")
    elif contest.proportion:
        yield Input("se", se, "derived", "Binomial, from the score and n.")
    elif contest.item_se is not None and contest.item_se[evidence.source[evidence.winner]] > 0:
        yield Input("se", se, "reported")
    else:
        yield Input("se", se, "assumed", "The largest that any row reports.")


def _run_noise(evidence: Evidence, budget: Budget) -> Iterator[Input]:
    runs = evidence.runs
    if budget.run_sd is None:
        return
    if runs is None:
        yield Input("run_sd", budget.run_sd, "reported", "Independent between candidates.")
    elif runs.borrowed is not None and runs.borrowed[evidence.winner]:
        yield Input("run_sd", budget.run_sd, "assumed", "Its opponent's SD, as for a single run.")
    else:
        yield Input("run_sd", budget.run_sd, "derived", "The noise of its mean over runs.")
    if runs and budget.runs:
        yield Input("runs", budget.runs, "reported", "Paired by seed." if runs.paired else "")
    elif runs:
        yield Input("runs", int(runs.df.min()) + 1, "assumed", "The fewest that give an SD.")


def _correlation(model: Model) -> Input:
    contest = model.evidence.contest
    if model.measured_correlation is not None:
        return Input("correlation", model.correlation, "derived", "Measured among the leaders.")
    note = f"Typical of the kind '{contest.kind}'." if contest.correlation is None else "As given."
    note += " A verdict of holds never rests on it."
    return Input("correlation", model.correlation, "assumed", note)
