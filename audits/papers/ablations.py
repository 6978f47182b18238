"""Tables that set the full method against variants of itself."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bestofk.audits.papers.clues import Clue, total
from bestofk.audits.papers.rows import Row, caption_of, topic_of
from bestofk.audits.papers.sides import RowStanding, Standings, rows_on
from bestofk.audits.papers.terms import SIZE, key_of
from bestofk.data.pages import Grid
from bestofk.data.vocabulary.cues import cue, says

_TICK = re.compile(r"[✓✔√☑]|yes", re.IGNORECASE)


def is_ablation(grid: Grid, standings: Standings) -> bool:
    """A table that also has the work of others is a comparison with that work."""
    ours, rivals = rows_on(standings, "ours"), rows_on(standings, "rival")
    topic = topic_of(grid)
    if sum(row.cited or standings[row].weight < -3 for row in rivals) > 1:
        return False
    if says("caption.ablation", topic):
        is_also_compared = ours and len(rivals) > 3 and says("caption.comparison", topic)
        return not is_also_compared or says("section.ablation", grid.section)
    if rivals and any(standings[row].sure for row in ours):
        is_one_baseline = len(rivals) == 1 and not rivals[0].cited
        is_reduced = all(row.removes for row in rivals) and any(row.continues for row in rivals)
        return is_reduced or (is_one_baseline and sum(row.removes for row in ours) > 1)
    # Beside cited work, a word further down the caption is about one row only.
    aside = "" if any(row.cited for row in rivals) else caption_of(grid)
    if says("caption.ablation", f"{aside} {grid.section}"):
        return True
    if rivals:
        return 2 * sum(bool(row.removes or _ticks(row)) for row in standings) >= len(standings)
    is_varied = any(row.removes or row.adds or _ticks(row) for row in ours)
    return is_varied or says("caption.variation", topic)


def ablation_sides(
    standings: Standings, leads: Mapping[Row, float], repeats: Mapping[Row, str]
) -> Standings | None:
    """The full method as ours and its variants as rivals, or None if no row stands out as full.

    `repeats` has the rows whose scores another table prints for the authors' method.
    """
    rows = rows_on(standings, "ours", "rival")
    if any(says("label.single", row.label) for row in rows):
        # An ensemble beside the single model is neither the full method nor a part of it.
        apart = [row for row in rows if row.advantage and not standings[row].corrected]
        standings = standings | dict.fromkeys(apart, RowStanding("neither"))
        rows = rows_on(standings, "ours", "rival")
    found = {row: [*_by_label(row, rows, standings), *_by_layout(row, rows)] for row in rows}
    for row in repeats.keys() & rows:
        reason = f"Table {repeats[row]} gives the same scores for their method"
        found[row].append(Clue(2, reason))
    if rows and leads.get(rows[0], 0) > 0.5:
        found[rows[0]].append(Clue(1, "it comes first and has the best scores"))
    weights = {row: total(found[row]) + leads.get(row, 0) for row in rows}
    given = [row for row in rows if standings[row].corrected]
    top = max(given or rows, key=weights.__getitem__, default=None)
    if top is None or total(found[top]) < 1:
        return None
    # The full method comes again for each data set or size.
    full = [row for row in rows if _identity(row) == _identity(top)]
    full = full if 2 * len(full) <= len(rows) else [top]
    if not (variants := [row for row in rows if row not in full]):
        return None
    sure = total(found[top]) >= 2.5 and all(weights[top] - weights[row] >= 2 for row in variants)
    sure |= given == full and says("label.ours", top.label)
    if not sure and 0 < len(given) < len(rows):
        # The user has said which rows to set against the rest.
        return None
    reason = max(found[top], key=lambda one: one.weight).reason
    return (
        standings
        | dict.fromkeys(variants, RowStanding("rival"))
        | {row: replace(standings[row], side="ours", sure=sure, reason=reason) for row in full}
    )


def _ticks(row: Row) -> int:
    return sum(bool(_TICK.fullmatch(text)) for text in (*row.settings.values(), *row.label.split()))


def _identity(row: Row) -> tuple[str, int]:
    return key_of(SIZE.sub("", row.label)), _ticks(row)


def _by_label(row: Row, rows: Sequence[Row], standings: Standings) -> Iterator[Clue]:
    standing = standings[row]
    is_marked = says("label.ours", row.label)
    rest = key_of(cue("label.ours").sub("", SIZE.sub("", row.label)))
    plain_names = ("", "model", "method", "approach", key_of(standing.name))
    below = rows[rows.index(row) + 1 :]
    if (is_marked or standing.name) and rest in plain_names:
        yield Clue(3, "it has the method’s name and nothing more")
    elif row.removes:
        yield Clue(-4, "it leaves something out")
    elif says("label.full", row.label):
        # Beside the row that is marked as theirs, `all` or `combined` may be just another variant.
        is_other = any(says("label.ours", one.label) and not one.removes for one in rows)
        yield Clue(1 if is_other and not is_marked else 3.5, "its label says so")
    elif below and below[0].removes and not row.continues:
        yield Clue(2.5 if below[0].continues else 1, "the rows below take parts from it")
    if is_marked and not all(says("label.ours", other.label) for other in rows):
        yield Clue(2, "its label says so")
    if standing.side == "ours" and 2 * len(rows_on(standings, "ours")) <= len(rows):
        yield Clue(2.5 if standing.sure else 1, standing.reason)
    # Where the other rows take parts away, the baseline is the full method.
    is_start = "+" not in row.label and not any(one.removes for one in rows)
    if is_start and says("label.baseline", row.label):
        yield Clue(-2, "it is the baseline")


def _by_layout(row: Row, rows: Sequence[Row]) -> Iterator[Clue]:
    if row.shaded and not all(other.shaded for other in rows):
        yield Clue(2.5, "its row is shaded")
    if _ticks(row) and _ticks(row) == max(map(_ticks, rows)) > min(map(_ticks, rows)):
        yield Clue(3, "it has every component")
    is_sum = row.adds or len(row.parts) > len(rows[0].parts)
    if row is rows[-1] and (is_sum or all(one.removes for one in rows[:-1])):
        yield Clue(1.5, "it is the last step")
