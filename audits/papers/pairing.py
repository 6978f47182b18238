"""In each block and column, the best of ours against the strongest rival."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bestofk.audits.papers.blocks import Block
from bestofk.audits.papers.columns import ScoreColumn
from bestofk.audits.papers.result import Pairing
from bestofk.audits.papers.rows import Row
from bestofk.audits.papers.sides import Standings
from bestofk.data.records import UNNAMED_METRIC
from bestofk.data.vocabulary.cues import says


@dataclass(frozen=True)
class SettledTable:
    """A table whose sides are settled."""

    standings: Standings
    columns: Sequence[ScoreColumn]
    caption: str
    ablation: bool

    def pairings(self, block: Block) -> Iterator[Pairing]:
        for column in self.columns:
            ours, rivals = (self._ranked(side, block.rows, column) for side in ("ours", "rival"))
            if not (ours and rivals) or (block.left_over and not self._leads(ours[0], column)):
                continue
            outside = [*block.outside, *self._for_reference(ours, rivals)]
            rivals = [row for row in rivals if row not in outside] or rivals
            while len(rivals) > 1 and self._may_be_bound(rivals[0], ours[0], column):
                bound = rivals.pop(0)
                is_ruled_off = all(row.band != bound.band for row in (*ours, *rivals))
                outside += [] if is_ruled_off else [bound]
            doubts = (
                *self._of_sides(ours, rivals[0], column),
                *_of_direction(column),
                *self._of_rival(ours[0], rivals, outside, column),
            )
            yield Pairing(
                block=block.name or None,
                task=column.task.name,
                metric=column.task.metric,
                candidate=ours[0].name,
                rival=rivals[0].name,
                lower_is_better=column.lower_is_better,
                sure=not doubts,
                reason=self._reason(block, ours, rivals),
                doubt=doubts[0] if doubts else "",
                variants=tuple(row.name for row in block.rows if row in ours),
                ablation=self.ablation,
            )

    def _ranked(self, side: str, rows: Sequence[Row], column: ScoreColumn) -> list[Row]:
        return column.ranked([row for row in rows if self.standings[row].side == side])

    def _leads(self, row: Row, column: ScoreColumn) -> bool:
        """Whether a row is the best of ours in the whole table."""
        return row is self._ranked("ours", list(self.standings), column)[0]

    def _for_reference(self, ours: Sequence[Row], rivals: Sequence[Row]) -> list[Row]:
        """The rows ruled off below ours, if the caption sets some apart and no mark says which."""
        if not says("caption.incomparable", self.caption) or any(row.marked for row in rivals):
            return []
        last = max(row.band for row in ours)
        return [row for row in rivals if row.band > last and not self.standings[row].corrected]

    def _may_be_bound(self, rival: Row, best: Row, column: ScoreColumn) -> bool:
        """Whether a row such as `fully supervised` is there to show how far a method could get."""
        if self.ablation or self.standings[rival].corrected or not column.beats(rival, best):
            return False
        is_apart = says("caption.incomparable", self.caption)

        def is_favoured(row: Row) -> bool:
            return bool(row.advantage) or (row.marked and is_apart)

        return is_favoured(rival) and not is_favoured(best)

    def _of_sides(self, ours: Sequence[Row], rival: Row, column: ScoreColumn) -> Iterator[str]:
        """A close call counts only where the other reading would change the pair."""
        best = ours[0]
        if not self.standings[best].sure:
            yield f"Is {best.name} the {'full method' if self.ablation else 'authors’ own method'}?"
        is_helped = best.marked and not rival.marked and not all(one.marked for one in ours)
        if is_helped and says("setting.apart", self.caption):
            yield f"Is {rival.name} comparable with {best.name}?"
        close = [row for row in ours[1:] if column.beats(row, rival)]
        for row in (rival, *close):
            if not self.standings[row].sure:
                yield f"Is {row.name} a rival, or one of the authors’ own methods?"

    def _of_rival(
        self, best: Row, rivals: Sequence[Row], outside: Sequence[Row], column: ScoreColumn
    ) -> Iterator[str]:
        rival = rivals[0]
        outside = [row for row in outside if not _differs(row, best, [rival])]
        for other in column.ranked(outside)[:1] if self._leads(best, column) else ():
            # Bold on a score that the other row beats shows that the authors leave that row out.
            is_apart = any(
                column.scores[row].bold and column.beats(other, row) for row in (best, rival)
            )
            if column.beats(other, rival) and not is_apart:
                yield f"Is {other.name} comparable with {best.name}?"
        is_open = len(rivals) > 1 and not self.ablation and not self.standings[rival].corrected
        if is_open and column.beats(rival, best) and self._may_be_unlike(best, rivals, column):
            yield f"Is {rival.name} comparable with {best.name}?"

    def _may_be_unlike(self, best: Row, rivals: Sequence[Row], column: ScoreColumn) -> bool:
        """Whether the rival that ours is behind may have had an advantage."""
        rival, *others = rivals
        if column.scores[rival].bold and not column.scores[best].bold:
            return False
        is_marked = rival.marked and not best.marked and says("setting.apart", self.caption)
        is_set_below = min(one.band for one in others) <= best.band < rival.band
        is_above = self._is_out_of_reach(rival, best, others) or self._is_passed_over(rival, best)
        return is_marked or is_set_below or is_above or _differs(rival, best, others)

    def _is_out_of_reach(self, rival: Row, best: Row, others: Sequence[Row]) -> bool:
        """Whether an uncited first or last row beats the rest throughout, as a bound does."""
        rows = [row for row in self.standings if row in (rival, best) or row in others]
        led = sum(one.ranked(rows)[:1] == [rival] for one in self.columns)
        # A lead in a column or two says little, unless that row alone is nobody's work.
        least = max(0.75 * len(self.columns), 1 if all(row.cited for row in others) else 3)
        return rival in (rows[0], rows[-1]) and not rival.cited and led >= least

    def _is_passed_over(self, rival: Row, best: Row) -> bool:
        """Whether the bold type ignores a row, which once may be a slip."""
        shared = [one for one in self.columns if rival in one.scores and best in one.scores]
        passed = sum(one.scores[best].bold and one.beats(rival, best) for one in shared)
        # Beside a printed difference in how the two were run, once is enough.
        is_alike = all(rival.settings.get(key, text) == text for key, text in best.settings.items())
        return passed > is_alike and not any(score.bold for score in rival.scores)

    def _reason(self, block: Block, ours: Sequence[Row], rivals: Sequence[Row]) -> str:
        whose = "the full method" if self.ablation else "the authors’"
        if len(ours) > 1:
            whose = f"the best of the authors’ {len(ours)} rows"
        kind = "ablated row" if self.ablation else "rival"
        among = f"the strongest of {len(rivals)} {kind}s" if len(rivals) > 1 else f"the only {kind}"
        where = f" in “{block.name}”" if block.name else ""
        why = self.standings[ours[0]].reason
        return f"{ours[0].name} is {whose}: {why}. {rivals[0].name} is {among}{where}."


def _differs(row: Row, best: Row, peers: Sequence[Row]) -> bool:
    """Whether a row lacks a setting, such as the size, that ours shares with one of its peers."""
    return any(
        says("setting.like_for_like", header)
        and row.settings.get(header, value) != value
        and any(one.settings.get(header) == value for one in peers)
        for header, value in best.settings.items()
    )


def _of_direction(column: ScoreColumn) -> Iterator[str]:
    if not column.sure:
        task = column.task
        name = task.name if task.metric == UNNAMED_METRIC else task.metric
        yield f"Is {'lower' if column.lower_is_better else 'higher'} better for {name}?"
