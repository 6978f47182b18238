"""The figures and tables of one claim."""

from functools import partial

from bestofk.app.views.badges import Badge
from bestofk.app.views.claim_charts import budget_bars, leading
from bestofk.app.views.outline import Figure, TextTable
from bestofk.audits.formatting import (
    BEHIND,
    EVIDENCE_LABELS,
    UNKNOWN,
    VERDICT_LABELS,
    count_text,
    display_value,
    interval_text,
    p_text,
    points_text,
    score_text,
)
from bestofk.audits.result import Audit, Input, Verdict
from bestofk.audits.sections import AcrossTasks, Heldout, HeldoutStatus, Stress
from bestofk.data.records import UNNAMED_METRIC

HELDOUT_LABELS: dict[HeldoutStatus | None, str] = {
    "replicated": "Replicated",
    "not_replicated": "Not replicated",
    "inconclusive": "Inconclusive",
    None: "None reported",
}


def _range(audit: Audit, interval: tuple[float, float] | None) -> str:
    return " to ".join(score_text(audit, end) for end in interval) if interval else ""


def _difference_range(audit: Audit, interval: tuple[float, float] | None) -> str:
    return (
        f"95% interval {' to '.join(bare_points(audit, end) for end in interval)}"
        if interval
        else ""
    )


def bare_points(audit: Audit, difference: float | None, signed: bool = False) -> str:
    """A difference without its unit, for a column or a range."""
    if difference is None:
        return ""
    return points_text(audit, difference, signed).removesuffix(" points")


def known(*figures: Figure | None) -> tuple[Figure, ...]:
    return tuple(filter(None, figures))


def _points(audit: Audit, label: str, value: float | None, meaning: str) -> Figure | None:
    return None if value is None else Figure(label, points_text(audit, value), meaning)


def _score(audit: Audit, label: str, value: float | None, meaning: str) -> Figure | None:
    return None if value is None else Figure(label, score_text(audit, value), meaning)


def _number(label: str, value: float | None, meaning: str, style: str = ",.0f") -> Figure | None:
    return None if value is None else Figure(label, format(value, style), meaning)


def margin_figures(audit: Audit) -> tuple[Figure, ...]:
    """The margin beside its budget."""
    against = audit.baseline or audit.rival
    other = (against and against.name) or "the baseline"
    meanings = (
        f"the winner's lead over {other}{interval_text(audit, audit.margin_interval)}",
        "the lead that this search gets on average when nothing is truly better",
        "the smallest lead that would hold",
    )
    bars = zip(budget_bars(audit).items(), meanings, strict=True)
    return known(*(_points(audit, name, value, why) for (name, value), why in bars))


def likely_score(audit: Audit) -> Figure | None:
    interval = _range(audit, audit.interval) or UNKNOWN
    meaning = f"reported {score_text(audit, audit.reported)}; 95% interval {interval}"
    return _score(audit, "Likely true score", audit.adjusted, meaning)


def heldout_label(audit: Audit) -> str:
    return HELDOUT_LABELS[audit.heldout.status if audit.heldout else None]


def headline_figures(audit: Audit) -> tuple[Figure, ...]:
    """For the first screen: k and n, each with its basis, and what the winner is likely worth."""
    evidence = f"evidence: {EVIDENCE_LABELS[audit.evidence].lower()}"
    return known(
        *_sizes(audit, {one.name: f"{one.basis}; " for one in audit.inputs}),
        _inflation(audit),
        likely_score(audit),
        Figure("Held out", heldout_label(audit), evidence),
    )


def _figures_table(*figures: Figure | None, note: str = "") -> TextTable:
    rows = [(one.label, one.value, one.meaning) for one in known(*figures)]
    return TextTable.of(("Figure", "Value", "Meaning"), rows, ("Figure", "Meaning"), note)


def _sizes(audit: Audit, bases: dict[str, str]) -> tuple[Figure, Figure | None]:
    budget = audit.budget
    k = f"{'at least ' if budget.k_is_lower_bound else ''}{budget.k:,}"
    return (
        Figure("Candidates tried (k)", k, f"{bases.get('k', '')}{budget.k_listed:,} listed"),
        _number("Test items (n)", budget.n, f"{bases.get('n', '')}over all tasks of the score"),
    )


def _inflation(audit: Audit) -> Figure | None:
    meaning = "what selection probably added to the winner's score"
    if audit.inflation_range:
        meaning += (
            f"; likely {' to '.join(bare_points(audit, end) for end in audit.inflation_range)}"
        )
    return _points(audit, "Inflation", audit.inflation, meaning)


def budget_table(audit: Audit) -> TextTable:
    budget, points, (k, n) = audit.budget, partial(_points, audit), _sizes(audit, {})
    figures = [
        k,
        _number(
            "Tries tested",
            None if budget.k_tested == budget.k else budget.k_tested,
            "the tries that the test allows for, given how the winner was chosen",
        ),
        n,
        _number("Runs", budget.runs, "behind each mean"),
        points("Standard error", budget.se, "the noise in one candidate's score"),
        points("Run-to-run noise", budget.run_sd, "the part that comes from training again"),
        _number("Correlation", budget.correlation, "how alike the candidates' errors are", ".2f"),
        _number("Effective k", budget.effective_k, "independent tries with as much luck"),
        _inflation(audit),
        points("Ceiling", budget.ceiling, "inflation if all k were equally good and independent"),
        points(
            "Resolvable margin", budget.resolvable_margin, "the least that these items can show"
        ),
        _number("Break-even k", budget.break_even_k, "the largest k at which it would hold"),
    ]
    if audit.p_value is not None:
        figures.append(Figure("Test", p_text(audit.p_value), "the chance of such a lead by luck"))
    if audit.baseline and audit.baseline.k > 1:
        meaning = f"the baseline was itself the best of {audit.baseline.k:,}"
        figures.append(points("Baseline's inflation", audit.baseline.inflation, meaning))
        figures.append(points("Baseline's ceiling", audit.baseline.ceiling, meaning))
    if audit.population:
        meaning = "the lift that selection can reach; it includes true differences"
        figures.append(points("Reach of the spread", audit.population.reach, meaning))
    errors = ", ".join(
        f"p {error:.1g}" if name == "p_value" else f"{name} {display_value(audit, error):.1g}"
        for name, error in audit.monte_carlo_error.items()
    )
    return _figures_table(*figures, note=f"Monte Carlo error: {errors}." if errors else "")


def stages_table(audit: Audit) -> TextTable:
    rows = [
        (stage.name, f"{stage.k:,}", points_text(audit, stage.ceiling), stage.note)
        for stage in audit.budget.stages
    ]
    return TextTable.of(("Stage", "k", "Ceiling", "Note"), rows, ("Stage", "Note"))


def candidates_table(audit: Audit, limit: int = 25) -> TextTable:
    shown = leading(audit, limit)
    rows = [
        (
            str(one.rank),
            one.name,
            "winner" if one.name == audit.winner else one.role,
            score_text(audit, one.score),
            _range(audit, one.interval),
            "{} to {}".format(*one.rank_interval) if one.rank_interval else "",
            "yes" if one.possible_leader else "",
        )
        for one in shown
    ]
    header = ("Rank", "Candidate", "Role", "Score", "95% interval", "Ranks", "Possible leader")
    note = "These intervals are each candidate's own, with no allowance for selection."
    if sum(one.role == "search" for one in shown) < audit.budget.k_listed:
        note += f" The leading rows of {audit.budget.k_listed:,} are shown."
    return TextTable.of(header, rows, ("Candidate", "Role", "Possible leader"), note)


def tasks_table(audit: Audit) -> TextTable:
    rows = [
        (
            task.name,
            "" if task.n is None else f"{task.n:,}" + _basis_mark(task.n_basis),
            score_text(audit, task.winner),
            "" if task.baseline is None else score_text(audit, task.baseline),
            bare_points(audit, task.margin, signed=True),
            bare_points(audit, task.margin_se),
            bare_points(audit, task.published_sd),
            bare_points(audit, task.measured_sd),
            bare_points(audit, task.reach),
        )
        for task in audit.tasks
    ]
    other = "Baseline" if audit.baseline else "Rival"
    header = ("Task", "Items", "Winner", other, "Margin", "Noise", "Published SD", "Measured SD")
    unit = "the metric's units" if audit.scale == "unbounded" else "percentage points"
    note = f"Differences are in {unit}. Noise is the margin's standard error, unpaired."
    if any(task.reach is not None for task in audit.tasks):
        note += " SDs are over the population; reach is the best of k's lift on that task alone."
    return TextTable.of((*header, "Reach"), rows, ("Task",), note)


def across_tasks_text(across: AcrossTasks) -> str:
    tasks = count_text(across.wins + across.ties + across.losses, "task")
    who, own = "The winner", ""
    if across.ours > 1:
        who = f"One of the authors' {across.ours:,} candidates"
        own = f" The winner alone is the best on {across.winner_wins:,}."
    return (
        f"{who} is the best on {across.wins:,} of {tasks}, level on {across.ties:,} and behind on "
        f"{across.losses:,} ({p_text(across.p_value)}).{own} Its mean rank is "
        f"{across.mean_rank:.1f}."
    )


def verdicts_table(audit: Audit) -> TextTable:
    """The winner against the strongest opponent on each task."""
    averaged = audit.across_tasks is None or audit.across_tasks.averaged
    rows = [
        (
            task.name
            if averaged or task.metric == UNNAMED_METRIC
            else f"{task.name} ({task.metric})",
            task.rival or "",
            bare_points(audit, task.lead, signed=True) if averaged else f"{task.lead:+.4g}",
            p_text(task.p_value) if task.p_value is not None and task.lead > 0 else "",
            _task_label(task.verdict, task.lead, task.behind),
        )
        for task in audit.tasks
        if task.verdict and task.lead is not None
    ]
    header = ("Task", "Strongest opponent", "Winner's lead", "Test", "Verdict")
    note = "" if averaged else "Each lead is in its task's own units."
    return TextTable.of(header, rows, ("Task", "Strongest opponent", "Verdict"), note)


def _task_label(verdict: Verdict, lead: float, behind: bool) -> str:
    if behind:
        return BEHIND
    return "No lead" if lead <= 0 and verdict == "within_luck" else VERDICT_LABELS[verdict]


def _basis_mark(basis: str | None) -> str:
    return "" if basis == "reported" else f" ({basis})"


def heldout_table(audit: Audit, held: Heldout) -> TextTable:
    points, ranks = partial(_points, audit), f"{held.rank_before} to {held.rank_after}"
    test = f", by the {held.test}" if held.test else ""
    excess = _difference_range(audit, held.excess_gap_interval)
    margin = _difference_range(audit, held.margin_interval)
    return _figures_table(
        Figure("Status", HELDOUT_LABELS[held.status], f"from the held-out margin{test}"),
        _score(audit, "Held-out score", held.score, ", ".join(held.tasks[:12])),
        points("Gap", held.gap, "selection score minus held-out score"),
        points("Field's gap", held.field_gap, "expected from the other rows"),
        points("Excess gap", held.excess_gap, excess or "the winner's own drop"),
        points("Held-out margin", held.margin, margin or "the winner's lead"),
        Figure("Rank", ranks, "before and after") if held.rank_after else None,
    )


def replays_table(audit: Audit) -> TextTable:
    rows = [
        (
            replay.label,
            points_text(audit, replay.lead_on_choosing, signed=True),
            points_text(audit, replay.lead_on_others, signed=True),
        )
        for replay in audit.replays
    ]
    note = "A replay estimates the procedure's optimism. It is not a held-out measurement."
    return TextTable.of(("Replay", "Lead where chosen", "Lead elsewhere"), rows, ("Replay",), note)


def stress_table(audit: Audit, stress: Stress) -> TextTable:
    rows = [
        (
            row.label,
            f"{row.n:,}" if row.n else "",
            score_text(audit, row.score),
            _range(audit, row.interval),
        )
        for row in stress.rows
    ]
    first = stress.kind.capitalize()
    return TextTable.of((first, "Items", "Score", "95% interval"), rows, (first,))


def _input_value(audit: Audit, given: Input) -> str:
    if given.value is None or isinstance(given.value, str):
        return given.value or UNKNOWN
    if given.name in ("se", "run_sd", "noise_sd", "item_se"):
        return points_text(audit, given.value)
    if given.name in ("score", "reported", "baseline"):
        return score_text(audit, given.value)
    return f"{given.value:,}" if isinstance(given.value, int) else f"{given.value:.4g}"


def inputs_table(audit: Audit) -> TextTable:
    header = ("Input", "Value", "Basis", "Note")
    shown = {"assumed": Badge("assumed", "tag warning")}
    rows = [
        (one.name, _input_value(audit, one), shown.get(one.basis, one.basis), one.note)
        for one in audit.inputs
    ]
    note = f"Evidence: {EVIDENCE_LABELS[audit.evidence].lower()}. Method {audit.method}, seed "
    return TextTable.of(header, rows, header, f"{note}{audit.seed}.")
