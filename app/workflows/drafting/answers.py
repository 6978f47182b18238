"""The typed answers of a claim's form, to and from the claim."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any

from bestofk.app.workflows import claims
from bestofk.app.workflows.drafting.candidates import apply_candidates
from bestofk.app.workflows.drafting.rows import CandidateRow, TaskRow, lay_out
from bestofk.app.workflows.drafting.tasks import apply_tasks
from bestofk.app.workflows.quick_check import printed_decimals, read_scores
from bestofk.app.workflows.targets import FROM_SOURCE
from bestofk.app.workflows.typed import read_count, read_list, read_number
from bestofk.audits.audit import Audit
from bestofk.data.checkpoints import hash_values
from bestofk.data.claims import Case, Claim, Summary, amend, parse_claim
from bestofk.data.digest import results_digest
from bestofk.data.errors import InputError
from bestofk.data.names import slug
from bestofk.data.store import Workspace

# A field's text, or for a check box any true value. A field that the form lacks is left out.
Answers = Mapping[str, Any]

DIRECTIONS = {"listed": None, "higher": False, "lower": True}


def _text(typed: Any, _: str) -> str:
    return str(typed or "").strip()


def _choice(typed: Any, _: str) -> object:
    return typed or None


def _tick(typed: Any, _: str) -> bool:
    return bool(typed)


def _count(typed: Any, field: str) -> int | None:
    return read_count(typed, field, field.replace("_", " "))


def _noise(typed: Any, field: str) -> float | None:
    number = read_number(typed, field, "This")
    if number is not None and number <= 0:
        raise InputError("This must be above 0. Leave it blank if it is unknown.", field=field)
    return number


def _correlation(typed: Any, field: str) -> float | None:
    number = read_number(typed, field, "The correlation")
    if number is not None and not 0 <= number < 1:
        raise InputError("The correlation must be at least 0 and below 1.", field=field)
    return number


# Each field's place in a claim, and what reads its answer.
_FIELDS: dict[str, tuple[str, Callable[[Any, str], object]]] = {
    "title": ("title", _text),
    "quote": ("quote", _text),
    "citation": ("citation", _text),
    "kind": ("kind", _choice),
    "protocol": ("protocol", _choice),
    "chosen_on": ("search.chosen_on", _choice),
    "scale": ("fitness.scale", _choice),
    "claims": ("claims", lambda typed, _: typed or "average"),
    "cost": ("cost", _choice),
    "k": ("search.k", _count),
    "baseline_k": ("search.baseline_k", _count),
    "runs": ("noise.runs", _count),
    "se": ("noise.se", _noise),
    "run_sd": ("noise.run_sd", _noise),
    "correlation": ("noise.correlation", _correlation),
    "within": ("within", _noise),
    "at_least": ("search.k_is_lower_bound", _tick),
    "tasks_selected": ("fitness.tasks_selected", _tick),
    "adaptive": ("search.adaptive", _tick),
    "paired": ("noise.paired", _tick),
    "proportion": ("noise.proportion", _tick),
    "ours": ("ours", lambda typed, _: read_list(typed)),
    "direction": ("fitness.lower_is_better", lambda typed, _: DIRECTIONS[typed]),
}
_NEED_A_TABLE = ("cost", "ours", "paired", "scale")


def answers_of(claim: Claim) -> dict[str, Any]:
    """What a form about this claim begins with."""
    answers = {field: attrgetter(path)(claim) for field, (path, _) in _FIELDS.items()}
    answers["ours"] = ", ".join(claim.ours)
    lower = claim.fitness.lower_is_better
    answers["direction"] = next(name for name, value in DIRECTIONS.items() if value is lower)
    if claim.summary:
        mark = "%" if claim.fitness.scale == "percent" else ""
        for field, value in claim.summary.model_dump().items():
            answers[field] = None if value is None else f"{value:.12g}{mark}"
        answers["n"] = claim.noise.n
    return answers


def apply_form(
    case: Case,
    answers: Answers,
    candidates: Sequence[CandidateRow] = (),
    tasks: Sequence[TaskRow] = (),
) -> Case:
    """The case as the form now describes it. A claim with no table has no rows."""
    if case.claim.summary:
        answers = {field: one for field, one in answers.items() if field not in _NEED_A_TABLE}
    claim = _with_answers(case.claim, answers)
    n = read_count(answers.get("n"), "n")
    if claim.summary:
        return replace(case, claim=_with_summary(claim, answers, n))
    laid_out = lay_out(case)
    case = replace(case, claim=apply_tasks(claim, laid_out, tasks, n))
    return apply_candidates(case, laid_out, candidates)


def quick_case(answers: Answers) -> Case:
    """The claim that `bestofk check` audits."""
    blank = parse_claim({"id": "quick-check", "kind": "leaderboard", "summary": {"score": 0}})
    case = apply_form(Case(blank), answers)
    noise = case.claim.noise
    if noise.n is None and noise.se is None and noise.run_sd is None:
        raise InputError("Give the number of test items, or a standard error.", field="n")
    return case


def keep_new(workspace: Workspace, case: Case, sent_as: str | None = None) -> Audit:
    """Audit and store a claim under its title. It never replaces another.

    The same case `sent_as` the same form is stored once, however often that is sent.
    """
    claim = amend(case.claim, {"id": slug(case.claim.title or case.claim.id)})
    version = claims.version(claim, [results_digest(results) for results in case.results])
    origin = FROM_SOURCE + hash_values(sent_as or uuid.uuid4().hex, version)
    return claims.add_case(workspace, replace(case, claim=claim), origin)


def _with_answers(claim: Claim, answers: Answers) -> Claim:
    changes = changes_of(answers)
    # A name may hold a comma, so a list that was left alone is not taken apart again.
    if changes.get("ours") == read_list(", ".join(claim.ours)):
        del changes["ours"]
    if (k := changes.get("search.k", claim.search.k)) != claim.search.k:
        changes["search.stages"] = [one for one in claim.search.stages if one.k <= (k or 0)]
    return amend(claim, changes)


def changes_of(answers: Answers) -> dict[str, Any]:
    """What the answers say, by each one's place in a claim."""
    if answers.get("claims", "parity") != "parity":
        answers = {**answers, "within": None}
    known = ((field, *_FIELDS[field]) for field in answers if field in _FIELDS)
    return {path: read(answers[field], field) for field, path, read in known}


def _with_summary(claim: Claim, answers: Answers, n: int | None) -> Claim:
    score, baseline = ((answers.get(field) or "").strip() for field in ("score", "baseline"))
    if not score:
        raise InputError("Give the winner's score: 95.6, 95.6% or 0.956.", field="score")
    typed = read_scores(score, baseline, counted=n is not None and claim.noise.se is None)
    summary = claim.summary
    if not summary or (summary.score, summary.baseline) != (typed.score, typed.baseline):
        summary = Summary(score=typed.score, baseline=typed.baseline)
        summary = summary.model_copy(update={"decimals": printed_decimals(score, baseline)})
    # Bare figures say nothing of their scale: unchanged ones keep theirs, and new ones have none.
    scale = typed.scale or (claim.fitness.scale if summary == claim.summary else "unbounded")
    return amend(claim, {"summary": summary, "fitness.scale": scale, "noise.n": n})
