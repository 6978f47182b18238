"""The tables of one claim."""

from bestofk.app.views.badges import Badge
from bestofk.app.views.claim_charts import leading
from bestofk.app.views.claim_figures import bare_points, score_range
from bestofk.app.views.outline import TextTable
from bestofk.audits.audit import Audit
from bestofk.audits.formatting import (
    BEHIND,
    EVIDENCE_LABELS,
    UNKNOWN,
    VERDICT_LABELS,
    count_text,
    p_text,
    points_text,
    score_text,
)
from bestofk.audits.result import Input, Verdict
from bestofk.audits.sections import AcrossTasks, Stress
from bestofk.data.records import UNNAMED_METRIC

_LISTED_ROWS = 25


def stages_table(audit: Audit) -> TextTable:
    rows = [
        (stage.name, f"{stage.k:,}", points_text(audit, stage.ceiling), stage.note)
        for stage in audit.budget.stages
    ]
    return TextTable.of(("Stage", "k", "Ceiling", "Note"), rows, ("Stage", "Note"))


def candidates_table(audit: Audit) -> TextTable:
    shown = leading(audit, _LISTED_ROWS)
    rows = [
        (
            str(one.rank),
            one.name,
            "winner" if one.name == audit.winner else one.role,
            score_text(audit, one.score),
            score_range(audit, one.interval),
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
            score_range(audit, row.interval),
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
