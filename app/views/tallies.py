"""A paper's comparisons, counted and named."""

import re
from typing import Literal

from bestofk.app.views.badges import Badge, verdict_badge
from bestofk.audits.formatting import BEHIND, count_text
from bestofk.audits.papers.audited import paper_verdict
from bestofk.audits.papers.result import Comparison, PaperAudit, TableAudit, Tally
from bestofk.audits.papers.sentences import bare

Standing = Literal["clear", "open", "unknown", "level", "behind", "unsure"]

STANDINGS: dict[Standing, Badge] = {
    "clear": Badge("Ahead, clear of noise", "standing clear", "✓"),
    "open": Badge("Ahead, not settled", "standing open", "≈"),
    "unknown": Badge("Ahead, no noise level", "standing unknown", "↑"),
    "level": Badge("Level", "standing level", "="),
    "behind": Badge("Behind", "standing behind", "↓"),
    "unsure": Badge("To confirm", "standing unsure", "?"),
}


def standing(one: Comparison) -> Standing:
    if not one.sure:
        return "unsure"
    if one.outcome == "ahead":
        return "open" if one.has_noise_level else "unknown"
    return one.outcome


def counts(tally: Tally) -> dict[Standing, int]:
    """How many comparisons have each standing, for those that any has."""
    every: dict[Standing, int] = {
        "clear": tally.clear,
        "open": tally.ahead - tally.clear - tally.no_noise_level,
        "unknown": tally.no_noise_level,
        "level": tally.level,
        "behind": tally.behind,
        "unsure": tally.unsure,
    }
    return {name: count for name, count in every.items() if count}


def tally_text(tally: Tally) -> str:
    """`9 comparisons: 6 ahead (2 clear of noise), 3 behind; 4 more to confirm`."""
    if not tally.sure:
        unsure = f"{count_text(tally.unsure, 'comparison')} to confirm"
        return unsure if tally.unsure else "No comparison"
    noise = {"clear of noise": tally.clear, "with no noise level": tally.no_noise_level}
    of_leads = f" ({_counted(noise)})" if any(noise.values()) else ""
    outcomes = {f"ahead{of_leads}": tally.ahead, "level": tally.level, "behind": tally.behind}
    more = f"; {tally.unsure:,} more to confirm" if tally.unsure else ""
    return f"{count_text(tally.sure, 'comparison')}: {_counted(outcomes)}{more}"


def _counted(parts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {words}" for words, count in parts.items() if count)


def main_table(audit: PaperAudit) -> TableAudit | None:
    """The table behind the main claim, else the first that compares anything."""
    compared = [table for table in audit.tables if table.comparisons]
    claimed = [one for one in compared if audit.headline and one.number == audit.headline.table]
    return next(iter(claimed or compared or audit.tables), None)


def table_name(table: TableAudit) -> str:
    """`Table 2`, or `Table 2, part 1` where several share a caption."""
    count = table.key.rpartition("-")[2]
    if not table.number:
        return f"Unnumbered table {count}"
    return f"Table {table.number}" + ("" if table.key == table.number else f", part {count}")


def caption_text(table: TableAudit) -> str:
    """The caption as plain words, without the number that opens it."""
    opening = rf"^Tab(?:le|\.)? ?{re.escape(table.number)}\b\W*"
    return re.sub(opening, "", bare(table.caption), flags=re.IGNORECASE)


def doubts(table: TableAudit) -> list[str]:
    """The questions that the table's unsure comparisons put to the user, each once."""
    return list(dict.fromkeys(one.doubt or one.reason for one in table.comparisons if not one.sure))


def paper_badge(audit: PaperAudit) -> Badge:
    """Where most of the main table is no lead at all, luck is not the point."""
    verdict, table = paper_verdict(audit), main_table(audit)
    sure = [one for one in table.comparisons if one.sure] if table else []
    if verdict != "within_luck" or 2 * sum(one.margin >= 0 for one in sure) >= len(sure):
        return verdict_badge(verdict)
    behind = 2 * sum(one.behind for one in sure) > len(sure)
    return verdict_badge(verdict, BEHIND if behind else "Not shown", behind=behind)


def headline_text(audit: PaperAudit) -> str:
    return f"{paper_badge(audit)}. {headline_sentence(audit)}"


def headline_sentence(audit: PaperAudit) -> str:
    """What the table behind the paper's main claim shows."""
    if audit.headline is None:
        return "The paper’s main claim was not found."
    if audit.headline.table is None:
        return "The table behind the paper’s main claim was not found."
    return audit.headline.sentence or "No comparison behind the main claim is confirmed yet."
