"""Which methods are the authors', what each is compared with, and the paper's main claim."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bestofk.audits.papers.ablations import ablation_sides, is_ablation
from bestofk.audits.papers.blocks import Block, find_blocks, group
from bestofk.audits.papers.clues import CONVINCING
from bestofk.audits.papers.columns import ScoreColumn, leads, score_columns, settle_directions
from bestofk.audits.papers.guessing import guess_sides, widen_sides
from bestofk.audits.papers.headline import find_headline
from bestofk.audits.papers.names import spellings, weigh_names
from bestofk.audits.papers.pairing import SettledTable
from bestofk.audits.papers.result import Interpretation, TableInterpretation
from bestofk.audits.papers.rows import Row, caption_of, corner_of, rows_of, topic_of
from bestofk.audits.papers.sides import (
    RowStanding,
    Standings,
    name_sides,
    rows_on,
    weigh_sides,
)
from bestofk.audits.papers.signs import own_scores
from bestofk.data.pages import Grid
from bestofk.data.papers import Paper, PaperTable, TableCorrections
from bestofk.data.prose import texts_about
from bestofk.data.records import Results
from bestofk.data.vocabulary.benchmarks import find_benchmark
from bestofk.data.vocabulary.cues import says
from bestofk.data.vocabulary.metrics import metric_kind

# A reader's doubt about these leaves the rows and columns as they are.
_NOT_OF_LAYOUT = ("--lower-is-better", "--scale")
# The block of the rivals that are compared with none of ours.
_ELSEWHERE = "other rows"


@dataclass
class _Table:
    """A table with scores, while its sides are being settled."""

    key: str
    grid: Grid
    texts: list[str]
    corrections: TableCorrections
    rows: list[Row]
    columns: list[ScoreColumn]
    is_read_surely: bool
    standings: Standings = field(default_factory=dict)
    ablation: bool = False

    @property
    def ours(self) -> dict[Row, RowStanding]:
        return {row: self.standings[row] for row in rows_on(self.standings, "ours")}


def interpret(paper: Paper) -> Interpretation:
    """The paper's comparisons, before any verdict."""
    tables = [_read(paper, one, one.results) for one in paper.tables if one.results]
    names = weigh_names(paper, (row for table in tables for row in table.rows))
    for table in tables:
        quoted = own_scores(table.texts)
        table.standings = weigh_sides(table.rows, names, leads(table.columns), quoted)
    given = {name: spellings(name, paper) for name in paper.corrections.ours if name.strip()}
    _take_names(tables, given)
    repeats = _repeated_scores(tables)
    is_named = any(one.sure for table in tables for one in table.ours.values())
    columns = [column for table in tables for column in table.columns]
    found = {one.key: TableInterpretation({}, {}, note=one.problem) for one in paper.tables}
    for table in tables:
        _settle(table, repeats, is_named)
        found[table.key] = _compare(table, columns)
    ours = tuple(given) or _own_names([table for table in tables if found[table.key].pairings])
    return Interpretation(ours, found, find_headline(paper, found, ours))


def _read(paper: Paper, table: PaperTable, results: Results) -> _Table:
    grid, corrections = table.grid, paper.corrections.of(table.key)
    rows = rows_of(grid, results)
    # The corner may name the metric of the whole table, and so may every candidate's label.
    is_in_labels = rows and all(row.is_column and metric_kind(row.label) for row in rows)
    about = f"{rows[0].label if is_in_labels else ''} {caption_of(grid)} {corner_of(grid)}".strip()
    columns = score_columns(results.tasks, rows, about, corrections.lower_is_better)
    in_doubt = any(one.close_call and one.flag not in _NOT_OF_LAYOUT for one in results.guesses)
    abstract = [one.text for one in paper.passages if one.kind == "abstract"]
    texts = [*texts_about(grid, paper.passages), *abstract]
    return _Table(table.key, grid, texts, corrections, rows, columns, not in_doubt)


def _take_names(tables: Sequence[_Table], given: Mapping[str, set[str]]) -> None:
    """The user's names settle the tables that print them, and unsettle what they overruled."""
    overruled = set()
    for table in tables:
        if standings := name_sides(table.standings, given):
            overruled |= {v.name for row, v in table.ours.items() if standings[row].side != "ours"}
            table.standings = standings
    for table in tables:
        for row, one in table.ours.items():
            if one.name and one.name in overruled and not one.corrected:
                table.standings[row] = replace(one, sure=False)


def _repeated_scores(tables: Sequence[_Table]) -> dict[Row, str]:
    """The rows whose scores are those of ours in another table, with that table's number."""
    holders: dict[float, set[tuple[Row, str]]] = defaultdict(set)
    for table in tables:
        for row, one in table.ours.items() if rows_on(table.standings, "rival") else ():
            for score in row.scores if one.sure and not row.removes else ():
                holders[score.value].add((row, table.grid.label))
    repeats = {}
    for table in tables:
        for row in table.rows:
            values = {score.value for score in row.scores}
            same = Counter(holder for value in values for holder in holders.get(value, ()))
            for (holder, number), count in same.items():
                if holder not in table.standings and count > min(len(values) / 2, 2):
                    repeats[row] = number
    return repeats


def _settle(table: _Table, repeats: Mapping[Row, str], is_named_elsewhere: bool) -> None:
    """Settle ablations and tables that name no method, then let the user overrule."""
    is_repeated = not table.ours and any(row in repeats for row in table.rows)
    is_contest = table.ours or not is_named_elsewhere or any(row.cited for row in table.rows)
    is_ablated = is_ablation(table.grid, table.standings)
    if (is_repeated or is_ablated) and (
        standings := ablation_sides(table.standings, leads(table.columns), repeats)
    ):
        table.standings, table.ablation = standings, True
    elif is_contest and not any(
        one.sure or one.weight >= CONVINCING for one in table.ours.values()
    ):
        # Where the paper has a name for its method, a table without that name is about another.
        texts = () if is_named_elsewhere else table.texts
        table.standings = guess_sides(table.standings, leads(table.columns), texts)
    if not table.ablation:
        table.standings = widen_sides(table.standings, table.texts)
        if is_ablated and len(table.ours) > 1 and says("caption.ablation", topic_of(table.grid)):
            # With no full method found, any row of an ablation may be the one to compare with.
            for row in rows_on(table.standings, "rival"):
                table.standings[row] = replace(table.standings[row], sure=row.cited)
    for row in table.rows:
        if side := table.corrections.sides.get(row.name):
            table.standings[row] = RowStanding(side, reason="you marked it", corrected=True)


def _compare(table: _Table, elsewhere: Sequence[ScoreColumn]) -> TableInterpretation:
    standings, caption = table.standings, caption_of(table.grid)
    blocks, placed = _blocks(table)
    columns = settle_directions(table.columns, list(table.ours), elsewhere, caption)
    settled = SettledTable(standings, columns, caption, table.ablation)
    note = _why_not(table)
    pairings = [one for block in blocks if not note for one in settled.pairings(block)]
    if table.corrections.confirmed:
        pairings = [replace(one, sure=True, doubt="") for one in pairings]
    elif not table.is_read_surely:
        doubt = "Was the table read as it is printed?"
        pairings = [replace(one, sure=False, doubt=one.doubt or doubt) for one in pairings]
    if not pairings and not note:
        note = "No column has scores for both the authors’ method and a rival."
    sides = {row.name: one.side for row, one in standings.items()}
    return TableInterpretation(sides, placed, tuple(pairings), note)


def _blocks(table: _Table) -> tuple[list[Block], dict[str, str]]:
    """The blocks, and each candidate's by name."""
    methods = rows_on(table.standings, "ours", "rival")
    ours = table.ours
    blocks = find_blocks({row: row in ours for row in methods}, table.ablation)
    placed = dict.fromkeys((row.name for row in table.rows), "")
    placed |= {row.name: row.heading or _ELSEWHERE for row in methods}
    placed |= {row.name: block.name for block in blocks for row in block.rows}
    if given := table.corrections.blocks:
        placed = {name: given.get(name, block) for name, block in placed.items()}
        blocks = group(methods, lambda row: placed[row.name])
    return blocks, placed


def _why_not(table: _Table) -> str:
    """Why a table compares no methods, if it does not."""
    topic = topic_of(table.grid)
    is_scored = 2 * sum(column.sure for column in table.columns) > len(table.columns)
    is_results = is_scored or says("caption.results", topic)
    is_guessed = not any(one.name or one.sure for one in table.ours.values())
    if not table.corrections.sides:
        if says("caption.no_comparison", topic) and not is_results:
            return "The table describes data or settings, and compares no methods."
        if is_guessed and _lists_data(table):
            return "The rows are not methods."
    if not table.columns:
        return "No column holds scores."
    if not table.ours:
        return "No row could be told to be the authors’ own method."
    if not rows_on(table.standings, "rival"):
        return "Every row is the authors’ own, so none is a rival."
    return ""


def _lists_data(table: _Table) -> bool:
    """`Dataset` in the corner heads the rows, unless it titles a row of data sets beside it."""
    tasks = [column.task for column in table.columns]
    return (
        says("label.no_methods", corner_of(table.grid))
        and not any(row.is_column or row.cited for row in table.rows)
        and not any(says("label.method", text) for text in table.grid.rows[0])
        and not any(task.headers[1:] or find_benchmark(task.name) for task in tasks)
    )


def _own_names(tables: Sequence[_Table]) -> tuple[str, ...]:
    """The names of the methods that the authors set against others, the most opposed first."""
    names, labels = Counter[str](), Counter[str]()
    for table in [table for table in tables if not table.ablation] or tables:
        rivals = len({row.label for row in rows_on(table.standings, "rival")})
        sure = {row: one for row, one in table.ours.items() if one.sure}
        names.update({one.name: rivals for one in sure.values() if one.name})
        labels.update({row.label: rivals for row in sure})
    counts = names or labels
    return tuple(name for name, count in counts.most_common(4) if 2 * count > max(counts.values()))
