"""A ruling in, an audit out: its figures first, then what was noted, then its words."""

from dataclasses import replace
from typing import Any

import numpy as np

from bestofk.audits.audit import Audit
from bestofk.audits.designs.design import Description
from bestofk.audits.evidence.contest import Contest
from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.hypotheses.lead import Ruling, rule_on
from bestofk.audits.result import (
    Baseline,
    Budget,
    Figures,
    Input,
    Judgement,
    NamedTest,
    Sensitivity,
)
from bestofk.audits.selection.budget import selection_budget, sensitivity
from bestofk.audits.selection.inflation import (
    FOLD_DRAWS,
    first_round_inflation,
    inflation_of_best,
    inflation_range,
    winner_inflation,
)
from bestofk.audits.selection.maxima import expected_max
from bestofk.audits.selection.model import Model
from bestofk.audits.selection.ranks import field_figures
from bestofk.audits.wording.inputs import list_inputs
from bestofk.audits.wording.limits import list_limits
from bestofk.audits.wording.questions import list_requests
from bestofk.audits.wording.sentences import put_in_words


def audit_contest(
    contest: Contest, seed: int = 0, draws: int = 1000, inputs: tuple[Input, ...] = ()
) -> Audit:
    """The complete audit of scores that belong to no claim. `inputs` join its own."""
    ruling = rule_on(contest, seed, draws)
    budget = selection_budget(ruling.evidence, ruling.model)
    figures = figures_of(ruling, ruling.judgement, budget, seed=seed)
    findings, inputs = list_limits(ruling, figures), list_inputs(ruling, figures, inputs)
    return conclude(replace(figures, findings=findings, inputs=inputs))


def conclude(figures: Figures) -> Audit:
    """Add the questions to ask and the words to quote."""
    requests = list_requests(figures)
    return Audit(**vars(figures), requests=requests, wording=put_in_words(figures, requests))


def named_test(design: Description, judgement: Judgement, *assumptions: str) -> NamedTest | None:
    if judgement.test is None:
        return None
    return NamedTest(
        judgement.test,
        judgement.df,
        design.code,
        design.null,
        design.citation,
        (*design.assumptions, *assumptions),
    )


def figures_of(
    ruling: Ruling,
    judgement: Judgement,
    budget: Budget,
    *,
    ranks: bool = True,
    curves: bool = True,
    **of_the_claim: Any,
) -> Figures:
    """`judgement` is the ruling's own unless more than this score had a say. `ranks` and the
    what-if `curves` take most of the time. `of_the_claim` are further fields, and prevail."""
    evidence, model, test = ruling.evidence, ruling.model, ruling.test
    contest, k = evidence.contest, evidence.k
    # Parity rules nobody out.
    beats_all = ruling.judgement.verdict == "holds" and not contest.within
    opponent, over_baseline = _opponent(evidence, model), len(evidence.baselines) > 0
    fields: dict[str, Any] = {
        "evidence": contest.evidence,
        "verdict": judgement.verdict,
        "behind": judgement.behind,
        "withheld": judgement.withheld,
        "decided_by_heldout": judgement.decided_by_heldout,
        "winner": evidence.name(evidence.winner) or None,
        "reported": evidence.score(evidence.winner),
        "baseline": opponent if over_baseline else None,
        "rival": None if over_baseline else opponent,
        "margin": judgement.margin,
        "margin_interval": test.interval(k) if test else None,
        "p_value": judgement.p_value,
        "p_value_typical": ruling.typical.p_value(k) if ruling.typical else None,
        "test": named_test(test.design, judgement, *_assumptions(evidence)) if test else None,
        "budget": budget,
        "claims": "parity" if contest.within else "average",
        "within": contest.within,
        "chosen_on": contest.chosen_on,
        "adaptive": contest.adaptive,
        "kind": contest.kind,
        "metric": contest.metric,
        "scale": contest.scale,
        "lower_is_better": contest.lower_is_better,
        "sensitivity": sensitivity(model, budget, lambda *case: ruling.decide(*case)[0])
        if model and curves
        else Sensitivity(),
    }
    fields |= field_figures(evidence, model if ranks else None, beats_all)
    return Figures(**fields | (_estimates(model) if model else {}) | of_the_claim)


def _assumptions(evidence: Evidence) -> list[str]:
    """Beyond the design's own."""
    contest, said = evidence.contest, []
    if contest.chosen_on == "validation":
        said.append("The reported set had no part in the search, beyond the rows listed.")
    elif len(evidence.baselines):
        said.append("No more candidates than k were scored on the reported set.")
    if evidence.item_se.any() and not (evidence.items or evidence.folds):
        said.append("The candidates' errors are taken as independent, which is the safe side.")
    if evidence.runs and evidence.run_count is None:
        said.append("The number of runs is not given, so the fewest that give an SD are taken.")
    if evidence.runs and evidence.runs.independent_sd is not None:
        said.append("The tasks' runs cannot be matched, so they are taken to share all their luck.")
    return said


def _estimates(model: Model) -> dict[str, Any]:
    """The fields about the winner's true score."""
    evidence, units = model.evidence, model.evidence.units
    estimate = winner_inflation(model, model.constants)
    inflation = max(units.points(estimate.value), first_round_inflation(evidence))
    p = model.strict.p_value(evidence.k) if model.strict else 0.0
    errors = {
        "inflation": units.points(estimate.error),
        "p_value": p * (1 - p) * model.p_value_error,
    }
    return {
        "inflation": inflation,
        "inflation_range": inflation_range(model, inflation),
        "adjusted": evidence.score(evidence.winner) + (inflation if units.mirrored else -inflation),
        "interval": units.interval(*model.winner_limits),
        "monte_carlo_error": {name: error for name, error in errors.items() if error},
        "draws": model.draws if model.joint else FOLD_DRAWS if evidence.folds else None,
    }


def _opponent(evidence: Evidence, model: Model | None) -> Baseline | None:
    """The strongest, with its own budget where it was itself a best of several."""
    if not len(evidence.opponents):
        return None
    contest, row, baselines = evidence.contest, evidence.opponents[0], evidence.baselines
    tries = max(contest.baseline_k or 1, len(baselines)) if len(baselines) else 1
    opponent = Baseline(evidence.name(row) or None, evidence.score(row), tries)
    if model is None or tries == 1:
        return opponent
    points = evidence.units.points
    estimate = inflation_of_best(model, np.sort(baselines), tries, model.constants)
    ceiling = expected_max(tries) * evidence.se[baselines.min()]
    return replace(opponent, inflation=points(estimate.value), ceiling=points(ceiling))
