"""The whole audit of a claim: its verdict, then tasks, held-out evidence, checks and words."""

from dataclasses import replace
from typing import Any

from bestofk.audits.audit import Audit
from bestofk.audits.checks import run_checks
from bestofk.audits.checks.grounds import Grounds
from bestofk.audits.claim.margins import population, published_sds, task_margins
from bestofk.audits.designs import task_signs
from bestofk.audits.engine import conclude, figures_of, named_test
from bestofk.audits.evidence.requirements import require_coherent
from bestofk.audits.heldout.assess import assess_heldout
from bestofk.audits.heldout.compare import compare_heldout
from bestofk.audits.hypotheses.fresh_data import weigh_heldout
from bestofk.audits.hypotheses.lead import rule_on
from bestofk.audits.hypotheses.tasks import TaskRulings
from bestofk.audits.result import BY_TASK, Figures, Judgement
from bestofk.audits.sections import Provenance, SourceHash
from bestofk.audits.selection.budget import selection_budget
from bestofk.audits.table.candidates import claimed_results
from bestofk.audits.table.noise import item_noise
from bestofk.audits.table.panel import build_panel
from bestofk.audits.table.setup import set_up_contest, table_inputs
from bestofk.audits.wording.inputs import list_inputs
from bestofk.audits.wording.limits import list_limits
from bestofk.data.claims import Case, Claim
from bestofk.data.errors import InputError


def decide_case(case: Case) -> Grounds:
    """The one way to a claim's verdict."""
    claim = case.claim
    _require_coherent(claim)
    panel = build_panel(claimed_results(case), claim)
    noise = item_noise(panel)
    ruling = rule_on(set_up_contest(panel, noise), claim.seed)
    tasks = TaskRulings(panel, ruling)
    judgement = tasks.judgement if claim.claims in BY_TASK else ruling.judgement
    held = compare_heldout(ruling, panel, case)
    if held is not None:
        judgement = weigh_heldout(
            judgement,
            held.heldout,
            within=(claim.within or 0.0) * held.panel.comparable,
            # A better average on fresh data says nothing of single tasks.
            confirms=held.confirms and claim.claims not in BY_TASK,
            reverses=held.reverses,
        )
    return Grounds(case, panel, noise, ruling, tasks, held, judgement)


def judge_case(case: Case) -> Judgement:
    """The verdict of `audit_case`, without the rest of its work."""
    return decide_case(case).judgement


def audit_case(case: Case, *, brief: bool = False) -> Audit:
    """The same case gives the same audit. A `brief` one has no checks, ranks or sensitivity."""
    grounds = decide_case(case)
    panel, ruling, figures = grounds.panel, grounds.ruling, _figures(grounds, brief)
    held = assess_heldout(figures, panel, grounds.held, case)
    found = (*list_limits(ruling, figures), *held.findings)
    own = table_inputs(panel, grounds.noise, ruling.evidence.contest, grounds.tasks.winner)
    return conclude(
        replace(
            figures,
            heldout=held.heldout,
            replays=held.replays,
            stress=held.stress,
            findings=found if brief else run_checks(grounds, figures, found),
            inputs=list_inputs(ruling, figures, (*own, *held.inputs)),
        )
    )


def _figures(grounds: Grounds, brief: bool) -> Figures:
    case, claim, panel = grounds.case, grounds.case.claim, grounds.panel
    ruling, tasks, judged = grounds.ruling, grounds.tasks, grounds.judgement
    sds = published_sds(panel, [one for results in case.results for one in results.spreads])
    level = ruling.evidence.contest.evidence
    budget = selection_budget(ruling.evidence, ruling.model)
    by_task: dict[str, Any] = {}
    if claim.claims in BY_TASK:
        weakest = claim.claims == "every-task" and tasks.weakest.test
        test = named_test(weakest.design if weakest else task_signs.DESIGN, judged)
        by_task = {"claims": claim.claims, "test": test, "p_value_typical": None}
        # The average's margin is still described, but nothing is needed of it.
        budget = replace(
            budget,
            margin_needed=None,
            break_even_k=tasks.break_even_k(),
            se_needed=None,
            n_needed=judged.n_needed,
            sd_needed=judged.sd_needed,
        )
    return figures_of(
        ruling,
        judged,
        budget,
        ranks=not brief,
        curves=not (brief or by_task),
        claim=claim.id,
        seed=claim.seed,
        evidence="spread" if sds and level == "summary" else level,
        tasks=task_margins(tasks, grounds.noise, sds),
        across_tasks=tasks.across_tasks,
        population=population(panel, sds, ruling.evidence.k),
        provenance=_provenance(case),
        **by_task,
    )


def _require_coherent(claim: Claim) -> None:
    require_coherent(claim.claims, claim.within)
    if claim.search.chosen_on == "validation" and claim.protocol not in (None, "nested"):
        raise InputError(
            f"Under the protocol {claim.protocol!r} the tuning saw the reported data, so the "
            "winner cannot also have been chosen on validation data.",
            field="chosen_on",
        )
    if claim.noise.paired and claim.noise.run_sd:
        raise InputError(
            "Pairing uses each run's own score, which a stated SD between runs would replace. "
            "Give one of the two (--paired, --noise-sd).",
            field="paired",
        )


def _provenance(case: Case) -> Provenance:
    claim = case.claim
    sources = dict.fromkeys(
        SourceHash(one.origin, one.sha256, one.size)
        for results in case.results
        for one in results.sources
    )
    return Provenance(
        claim.title or claim.id,
        claim.quote,
        claim.citation,
        claim.notes,
        claim.caveats,
        (*sources,),
    )
