"""Claims about single tasks, in words."""

from bestofk.audits.formatting import WITHHELD_REASONS, p_text
from bestofk.audits.result import Figures
from bestofk.audits.sections import AcrossTasks
from bestofk.audits.wording.phrases import proviso, search_text, tries, winner_name

_NAMED_TASKS = 4
# A clean sweep of fewer has a chance above 5%.
_FEWEST_FAMILIES = 5


def _total(across: AcrossTasks) -> int:
    return across.wins + across.ties + across.losses


def tally_line(audit: Figures) -> str:
    across = audit.across_tasks
    if across is None:
        return ""
    winner, rank = winner_name(audit), f"{round(across.mean_rank, 2):g}"
    count = f"{across.wins} of {_total(across)} tasks"
    count += f", and level on {across.ties}" if across.ties else ""
    clear = sum(task.verdict == "holds" for task in audit.tasks)
    tested = any(task.p_value is not None for task in audit.tasks)
    noise = f" Its lead is clear of luck on {clear or 'none'} of them." if clear or tested else ""
    noise = noise if across.winner_wins else ""
    if across.wins == across.winner_wins:
        return f"Task by task, {winner} is the best on {count}, with a mean rank of {rank}.{noise}"
    usual = "seldom" if across.p_value <= 0.05 else "often"
    return (
        f"Task by task, one of the authors' {across.ours:,} candidates is the best on {count}, "
        f"which a random split of the rows {usual} matches ({p_text(across.p_value)}). By itself "
        f"{winner} is the best on {across.winner_wins}, with a mean rank of {rank}.{noise}"
    )


def task_verdict(audit: Figures, across: AcrossTasks) -> tuple[str, str]:
    """The headline, and the sentence to quote."""
    headline = _headline(audit, across)
    text = f"Against the strongest other row on each task, {headline}"
    if audit.p_value is not None:
        test = "sign test" if audit.claims == "most-tasks" else "on the weakest task"
        text += f" ({test}, {p_text(audit.p_value)})"
    if audit.claims == "most-tasks" and across.family_wins == across.families < _FEWEST_FAMILIES:
        text += "; with so few, no count of wins could show more, though each task's own test can"
    return headline, f"{text}."


def _headline(audit: Figures, across: AcrossTasks) -> str:
    wins = f"{winner_name(audit)} is the best on {across.winner_wins} of {_total(across)} tasks"
    if across.families < _total(across) and audit.claims == "most-tasks":
        wins += f" ({across.family_wins} of {across.families} families)"
    if audit.withheld:
        return f"{wins}, but {WITHHELD_REASONS[audit.withheld]}"
    if audit.claims == "every-task":
        return f"{wins}, {_every(audit)}{proviso(audit)}"
    luck = f"luck from {search_text(audit)}" if tries(audit) > 1 else "luck"
    if audit.verdict == "holds":
        return f"{wins}, which is too many to be {luck}{proviso(audit)}"
    if across.family_wins * 2 <= across.families:
        return f"{wins}, which is no majority"
    return f"{wins}, which could be {luck}"


def _every(audit: Figures) -> str:
    if audit.verdict == "holds":
        return "each time by more than luck"
    open_ones = [task.name for task in audit.tasks if task.verdict != "holds"]
    names = ", ".join(open_ones[:_NAMED_TASKS])
    names += f" and {len(open_ones) - _NAMED_TASKS} more" if open_ones[_NAMED_TASKS:] else ""
    if audit.verdict == "insufficient":
        return f"but a lead cannot be tested without a noise level, which is missing among {names}"
    return f"and no lead that is clear of luck is shown on {names}"
