"""A board: who may lead, and what each cost buys."""

from collections.abc import Iterable

from bestofk.app.views.charts import ACCENT, FAINT, GOOD, LUCK, Chart, Mark, Series
from bestofk.app.views.outline import Section, Text, TextTable, group, section
from bestofk.audits.audit import Audit
from bestofk.audits.formatting import display_value, score_text, unit_label
from bestofk.audits.result import Standing
from bestofk.audits.sections import Priced
from bestofk.audits.wording.costs import cheapest_line, unpriced_line

_CHARTED_ROWS = 40
_NEXT_ROWS = 3
# Costs that differ by more than this factor are drawn on a log scale.
_WIDE = 30


def is_board(audit: Audit) -> bool:
    """Whether several listed entries are ranked, with no baseline to beat or with costs."""
    ranked = bool(audit.possible_leaders) and len(audit.candidates) > 2
    return ranked and bool(audit.costs or (audit.rival and audit.kind == "leaderboard"))


def _contenders(audit: Audit) -> list[Standing]:
    """Every possible leader, and the first few that are ruled out."""
    out = [one.name for one in audit.candidates if not one.possible_leader][:_NEXT_ROWS]
    return [one for one in audit.candidates if one.possible_leader or one.name in out]


def leaders_table(audit: Audit) -> TextTable:
    costs = {one.name: one.printed for one in audit.costs.entries} if audit.costs else {}
    shown = _contenders(audit)
    rows = [
        (
            str(one.rank),
            one.name,
            score_text(audit, one.score),
            "{} to {}".format(*one.rank_interval) if one.rank_interval else "",
            "yes" if one.possible_leader else "no",
            costs.get(one.name, ""),
        )
        for one in shown
    ]
    note = "Possible leaders, and the next few. Each range of ranks is a 95% interval."
    if any(one.name == "se" and one.basis == "assumed" for one in audit.inputs):
        note += " The noise behind it is assumed."
    if rest := len(audit.possible_leaders) - sum(one.possible_leader for one in shown):
        note += f" The JSON names {rest:,} more possible leaders."
    header = ("Rank", "Entry", "Score", "Could rank", "May lead", "Cost")
    return TextTable.of(header, rows, ("Entry", "May lead"), note)


def ranks_chart(audit: Audit) -> Chart:
    shown = _contenders(audit)[:_CHARTED_ROWS]

    def marks(leading: bool) -> tuple[Mark, ...]:
        return tuple(
            Mark(one.rank, row, "{}: rank {} to {}".format(one.name, *span), span)
            for row, one in enumerate(shown)
            if one.possible_leader == leading and (span := one.rank_interval)
        )

    return Chart(
        description="Each leading entry's rank, and the ranks that it could truly have.",
        x_title="Rank, with 95% intervals",
        rows=tuple(one.name for one in shown),
        series=(
            Series("Possible leader", "circle", ACCENT, marks(True)),
            Series("Ruled out", "square", FAINT, marks(False), 8),
        ),
        line_at=1,
    )


def leaders_section(audit: Audit) -> Section | None:
    lead = (
        "The entries that this benchmark cannot rule out as the best. An entry "
        "may lead if no other is clearly better."
    )
    if not is_board(audit):
        return None
    return section("Possible leaders", group(ranks_chart(audit), leaders_table(audit)), lead=lead)


def frontier_table(audit: Audit) -> TextTable:
    entries = {one.name: one for one in audit.costs.entries} if audit.costs else {}
    rows = [
        (
            name,
            entries[name].printed,
            score_text(audit, entries[name].score),
            ("yes" if name in audit.possible_leaders else "no") if audit.possible_leaders else "",
        )
        for name in audit.frontier
    ]
    note = "The cost frontier, cheapest first: no other entry scores more for the same or less."
    return TextTable.of(("Entry", "Cost", "Score", "May lead"), rows, ("Entry", "May lead"), note)


def cost_chart(audit: Audit) -> Chart:
    assert audit.costs is not None
    entries = audit.costs.entries

    def marks(kept: Iterable[Priced]) -> tuple[Mark, ...]:
        return tuple(Mark(one.cost, display_value(audit, one.score), one.name) for one in kept)

    def named(*names: str | None) -> tuple[Mark, ...]:
        return marks(one for one in entries if one.name in names)

    rest = (one for one in entries if one.name not in (*audit.frontier, *audit.possible_leaders))
    costs = [one.cost for one in entries]
    return Chart(
        description="Each entry's score against its cost.",
        x_title=audit.costs.column,
        y_title=unit_label(audit),
        series=(
            Series("Other entry", "circle", FAINT, marks(rest), 7),
            Series("Frontier", "square", LUCK, named(*audit.frontier), 11),
            Series("Possible leader", "circle", ACCENT, named(*audit.possible_leaders), 7),
            Series("Cheapest tied", "star", GOOD, named(audit.cheapest_tied), 20),
        ),
        log_x=max(costs) > _WIDE * min(costs),
    )


def cost_section(audit: Audit) -> Section | None:
    if audit.costs is None:
        return None
    unpriced = unpriced_line(audit)
    blocks = Text(cheapest_line(audit)), cost_chart(audit), frontier_table(audit)
    return section("Cost", group(*blocks, Text(unpriced, "note") if unpriced else None))
