"""The rows of a table that may fairly be compared: those with the same data, size or setting."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from bestofk.audits.papers.rows import YES_OR_NO, Row, parent_of, setting_name
from bestofk.audits.papers.terms import SIZE, key_of, stem_of, terms_of
from bestofk.data.vocabulary.cues import cue, says

Rows = tuple[Row, ...]

_MARK = re.compile(rf"{SIZE.pattern}|(?<=[(\[])[^()\[\]]+(?=[)\]])|(?<=[ _-])[^\W_]+\.?$")


@dataclass(frozen=True)
class Block:
    """`outside` are rivals that another reader might count in, so that the block is a close call
    wherever one of them is stronger than its own. Rows that are `left_over` fit no other block."""

    name: str
    rows: Rows
    outside: Rows = ()
    left_over: bool = False


def find_blocks(is_ours: Mapping[Row, bool], ablation: bool) -> list[Block]:
    """Each way of dividing a table is tried within the blocks that the one before it left."""
    ways = _Divisions(is_ours)
    headers = dict.fromkeys(header for row in is_ours for header in row.settings)
    divisions: list[Callable[[Rows], list[Block]]] = [
        ways.by_heading,
        *(partial(ways.by_setting, header) for header in headers),
        ways.by_rules,
        ways.by_advantage,
        ways.by_repetition,
        ways.by_bracket,
        ways.by_base,
        ways.by_opening,
        ways.by_turns,
    ]
    blocks = [Block("", tuple(is_ours))]
    for divide in divisions:
        blocks = [part for one in blocks for part in _within(one, divide(one.rows), ablation)]
    blocks += ways.left_over(blocks) if not ablation else []
    names = [block.name for block in blocks]
    return [
        block if len(blocks) == 1 or (block.name and names.count(block.name) == 1) else _span(block)
        for block in blocks
    ]


def group(rows: Iterable[Row], value: Callable[[Row], str]) -> list[Block]:
    """The rows with each value, under its name."""
    groups = defaultdict(list)
    for row in rows:
        groups[value(row)].append(row)
    return [Block(name, tuple(found)) for name, found in groups.items()]


def _within(block: Block, parts: Sequence[Block], ablation: bool) -> list[Block]:
    # The one full method of an ablation stands against all of its variants.
    if not parts or (ablation and len(parts) == 1):
        return [block]
    return [Block(_join(block.name, p.name), p.rows, block.outside + p.outside) for p in parts]


def _span(block: Block) -> Block:
    """A block with no name of its own goes by its first and last rows."""
    return replace(block, name=_join(block.name, f"{block.rows[0].name} to {block.rows[-1].name}"))


def _join(*names: str) -> str:
    return ", ".join(filter(None, names))


def _runs(rows: Rows, key: Callable[[Row], object]) -> list[Rows]:
    return [tuple(run) for _, run in groupby(rows, key)]


def _bands(rows: Rows) -> list[Rows]:
    return _runs(rows, lambda row: row.band)


def _marks(rows: Rows) -> set[str]:
    labels = (cue("label.ours").sub("", row.label).removesuffix("()").strip() for row in rows)
    return {mark for label in labels for mark in _MARK.findall(label)}


def _condition(row: Row) -> str:
    """A row's heading, without the parts that only say whose the row is."""
    parts = row.heading.split(", ")
    return _join(*(p for p in parts if not says("label.ours", p) and not says("label.baseline", p)))


@dataclass(frozen=True)
class _Divisions:
    """The ways that tables are divided. Each gives no blocks where it does not apply."""

    is_ours: Mapping[Row, bool]

    def by_heading(self, rows: Rows) -> list[Block]:
        if len({row.heading for row in rows}) < 2:
            return []
        kept = tuple(r for r in rows if self.is_ours[r] or not says("setting.apart", r.heading))
        mixed = self._mixed(group(rows, _condition))
        if len(mixed) > 1 or (mixed and self._is_condition(mixed[0], rows)):
            outside = self._left_out(kept, mixed)
            # Authors who compare within a condition print its rows together.
            is_grouped = len(_runs(rows, _condition)) == len(set(map(_condition, rows)))
            kinds = cue("label.kinds")
            firm = [one for one in mixed if says("setting.like_for_like", kinds.sub("", one.name))]
            return [b if is_grouped and b in firm else replace(b, outside=outside) for b in mixed]
        # The headings part baselines from ours, sort methods by kind, or are the methods' names.
        by_label = self._by_value(rows, lambda row: row.label)
        outside = self._left_out(rows, by_label)
        if len(by_label) > 1 and 2 * len(outside) < len(self._rivals(rows)):
            return [replace(one, outside=outside) for one in by_label]
        return self._mixed([Block("", kept)]) if kept != rows else []

    def _is_condition(self, block: Block, rows: Rows) -> bool:
        """Whether the only heading over both ours and rivals sets them apart from the rest."""
        if not block.name or says("setting.kind", block.name):
            return False
        if any(_condition(row) != row.heading for row in rows):
            return False
        # Below a rule, the authors' rows may stand under no heading at all.
        is_among = any(map(self._is_mixed, _bands(block.rows)))
        return is_among or says("setting.like_for_like", block.name)

    def by_setting(self, header: str, rows: Rows) -> list[Block]:
        """A column such as the backbone or the training data."""

        def value(row: Row) -> str:
            return row.settings.get(header, "")

        parts = self._by_value(rows, value)
        is_condition = says("setting.like_for_like", header)
        if len(parts) == 1:
            # Ours has one value. The authors compare within it if they rule those rows off.
            is_block = is_condition and parts[0].rows in _bands(rows)
            is_block = is_block and not YES_OR_NO.fullmatch(parts[0].name)
        else:
            is_grouped = len(_runs(rows, value)) == len(set(map(value, rows)))
            is_block = (is_condition or is_grouped) and all(part.name for part in parts)
        outside = () if len(parts) > 1 and is_condition else self._left_out(rows, parts)
        return [Block(setting_name(header, p.name), p.rows, outside) for p in parts if is_block]

    def by_rules(self, rows: Rows) -> list[Block]:
        bands = _bands(rows)
        # A rule under every row says nothing.
        if not 1 < len(bands) < len(rows):
            return []
        blocks = self._gathered(bands)
        outside = self._left_out(rows, blocks)
        if len(blocks) == 1:
            own, rivals = blocks[0].rows, self._rivals(blocks[0].rows)
            bases = {stem_of(row.label) for row in self._ours(own)}
            is_one_base = all(stem_of(row.label) in bases for row in rivals)
            # Rivals that come after the authors' own are there for reference.
            is_first = own[0] is rows[0] and len(rivals) > 1
            if not (outside and any(map(self._is_mixed, bands)) and (is_one_base or is_first)):
                return []
        return [replace(one, outside=outside) for one in blocks]

    def by_advantage(self, rows: Rows) -> list[Block]:
        """Ensembles and the like stand against each other, and not against single models."""

        def advantage(row: Row) -> str:
            printed = (row, parent_of(row, rows) or row)
            return next((one.advantage for one in printed if one.advantage), "")

        groups = group(rows, lambda row: "with an advantage" if advantage(row) else "")
        # A single model of ours may well be held against the ensembles of others.
        return self._mixed(groups) if sum(bool(self._ours(one.rows)) for one in groups) > 1 else []

    def by_repetition(self, rows: Rows) -> list[Block]:
        """The same methods once more, under a condition that the reader did not find."""
        rounds: list[Rows] = [()]
        for row in rows:
            is_again = any(row.label == other.label for other in rounds[-1][:-1])
            if is_again and not row.continues and self._is_mixed(rounds[-1]):
                rounds.append(())
            rounds[-1] += (row,)
        blocks = self._mixed(Block("", found) for found in rounds)
        return blocks if len(blocks) > 1 else []

    def by_bracket(self, rows: Rows) -> list[Block]:
        """Labels such as `X (5-shot)`, where ours and rivals both come with and without it."""

        def bracket(row: Row) -> str:
            return "".join(re.findall(r"\((.+)\)$", row.label))

        shared = {one.name for one in self._mixed(group(rows, bracket))}
        if not all(bracket(row) in shared - {""} for row in rows):
            # Beside rows that have none, a bracket that one rival shares may do so by chance.
            among = [bracket(row) for row in self._rivals(rows)]
            shared = {one for one in shared if among.count(one) > 1 and not SIZE.fullmatch(one)}
        blocks = self._by_value(rows, lambda row: bracket(row) if bracket(row) in shared else "")
        return blocks if len(blocks) > 1 and not self._left_out(rows, blocks) else []

    def by_base(self, rows: Rows) -> list[Block]:
        """Several base models, each printed without and with the authors' addition."""
        ours = self._ours(rows)
        bases = [base for row in ours if (base := self._base_of(row, rows, self._rivals(rows)))]
        if len(set(bases)) < 2 or 2 * len(bases) <= len(ours):
            return []
        base_of = {row: row if row in bases else self._base_of(row, rows, bases) for row in rows}
        blocks = [
            Block(base.label, tuple(row for row in rows if base_of[row] is base))
            for base in dict.fromkeys(bases)
        ]
        outside = self._left_out(rows, blocks)
        # Among many other rivals, a name that is made from another's is a method of its own.
        if len(outside) > len(blocks) and not any(row.continues or row.parts[1:] for row in ours):
            return []
        return [replace(one, outside=outside) for one in blocks]

    def _base_of(self, row: Row, rows: Rows, bases: Sequence[Row]) -> Row | None:
        """The one of `bases` that a row continues, or whose whole label it holds."""
        if row.continues:
            return parent if (parent := parent_of(row, rows)) in bases else None
        keys = {term.key for term in terms_of(row.label)}
        held = [
            one
            for one in reversed(rows[: rows.index(row)])
            if one in bases and (key_of(one.label) in keys or f"{one.label} " in row.label)
        ]
        return max(held, key=lambda one: len(one.label), default=None)

    def by_opening(self, rows: Rows) -> list[Block]:
        """Every label opens with a backbone, and each backbone has both ours and rivals."""
        blocks = group(rows, lambda row: row.label.partition(" ")[0])
        return blocks if blocks[1:] and self._mixed(blocks) == blocks else []

    def by_turns(self, rows: Rows) -> list[Block]:
        """Rivals and ours in turn, as where each size of a model stands beside its peers."""
        turns = _runs(rows, self.is_ours.__getitem__)
        pairs = [a + b for a, b in zip(turns[::2], turns[1::2], strict=False)]
        # In a table that is sorted by its scores, turns come by chance.
        values = [row.scores[0].value for row in rows]
        is_sorted = values in (sorted(values), sorted(values, reverse=True))
        marks = [self._common_mark(pair) for pair in pairs]
        # The first pair may be the plain methods, and each later one those with the same extra.
        is_plain_first = not _marks(self._ours(pairs[0])) if pairs else False
        if len(set(marks)) == len(marks) > 1 and all(marks[is_plain_first:]):
            # A rival without its pair's mark may only happen to stand there.
            blocks = list(map(Block, marks, pairs))
            stray = [r for b in blocks for r in self._rivals(b.rows) if b.name not in r.label]
            return [replace(b, outside=tuple(r for r in stray if r not in b.rows)) for b in blocks]
        is_one_family = len({stem_of(row.label) for row in self._ours(rows)}) == 1
        sizes = [size for pair in pairs for size in _marks(self._ours(pair))]
        is_by_size = is_one_family and len(pairs) <= len(sizes) == len(set(sizes))
        if len(pairs) < 2 or len(turns) % 2 or is_sorted or not is_by_size:
            return []
        return [
            Block("", pair, tuple(r for r in self._rivals(rows) if r not in pair)) for pair in pairs
        ]

    def left_over(self, blocks: Sequence[Block]) -> list[Block]:
        """The largest of ours may have no rival of its own size, and is held against the rest."""
        placed = tuple(row for block in blocks for row in block.rows)
        rest = (row for row in self.is_ours if row not in placed)
        rows = tuple(r for r in rest if self.is_ours[r] or not says("setting.apart", r.heading))
        return self._mixed([Block("", rows, self._rivals(placed), left_over=True)])

    def _common_mark(self, rows: Rows) -> str:
        """A size, bracket or last word that one of ours shares with a rival."""
        return min(_marks(self._ours(rows)) & _marks(self._rivals(rows)), default="")

    def _gathered(self, bands: Sequence[Rows]) -> list[Block]:
        """Bands with both sides, and bands of only ours joined to the bands of rivals above."""
        found: list[Rows] = []
        waiting: Rows = ()
        for band in bands:
            if not self._ours(band):
                waiting += band
                continue
            if self._is_mixed(band) or waiting:
                found.append(band if self._is_mixed(band) else waiting + band)
            elif found:
                found[-1] += band
            waiting = ()
        return [Block("", rows) for rows in found]

    def _by_value(self, rows: Rows, value: Callable[[Row], str]) -> list[Block]:
        """Rows with equal values, if that leaves most of ours with a rival."""
        groups = group(rows, value)
        blocks = self._mixed(groups)
        matched = sum(len(self._ours(block.rows)) for block in blocks)
        return blocks if len(groups) > 1 and 2 * matched > len(self._ours(rows)) else []

    def _ours(self, rows: Rows) -> Rows:
        return tuple(row for row in rows if self.is_ours[row])

    def _rivals(self, rows: Rows) -> Rows:
        return tuple(row for row in rows if not self.is_ours[row])

    def _is_mixed(self, rows: Rows) -> bool:
        return 0 < len(self._ours(rows)) < len(rows)

    def _mixed(self, blocks: Iterable[Block]) -> list[Block]:
        return [block for block in blocks if self._is_mixed(block.rows)]

    def _left_out(self, rows: Rows, blocks: Sequence[Block]) -> Rows:
        placed = {row for block in blocks for row in block.rows}
        return tuple(row for row in self._rivals(rows) if row not in placed)
