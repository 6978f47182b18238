"""Which columns say what a row is: its candidate, block, task, metric and run."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bestofk.data.vocabulary import words
from bestofk.data.vocabulary.benchmarks import find_benchmark
from bestofk.data.vocabulary.cues import says
from bestofk.ingest.cells import parse_rank
from bestofk.ingest.tables.headings import read_heading
from bestofk.ingest.tables.rules import EXCEPTION, HEADER, LABEL, Vote
from bestofk.ingest.tables.rules.runs import are_adapter_ranks
from bestofk.ingest.tables.table import Column, Key, Table, filled_down, is_cited

_NUMBERING = re.compile(r"\W*(?:\d+|[a-zA-Z]|[ivxIVX]+)\W*")
_BY_HEADER = ("task", "metric", "role", "run", "fold", "repeat")


def _some(labels: Sequence[Key]) -> list[Key]:
    distinct = list(dict.fromkeys(labels))
    return distinct[:: 1 + len(distinct) // 12]


def share_of_tasks(paths: Sequence[tuple[str, ...]], context: str) -> float:
    """How many of some labels name a metric, a split or a benchmark."""
    sample = _some(paths)
    short = (path for path in sample if sum(map(len, path)) < 80)
    return sum(read_heading(path, context).is_known for path in short) / max(len(sample), 1)


def share_of_models(labels: Sequence[str]) -> float:
    """How many of some labels name a model, cite a paper or add to the row above."""
    sample = _some(labels)
    found = (words.mentions("model", one) or is_cited(one) or one[:1] == "+" for one in sample)
    return sum(found) / max(len(sample), 1)


def by_header(table: Table) -> Iterator[Vote]:
    """One metric for every row only remarks on columns such as `score_val` and `score_test`."""
    has_splits = sum(bool(one.heading.split) for one in table.having("score")[:9]) > 1
    for column in table.columns:
        if column.sample and not column.has_fractions:
            for role in _roles_by_header(table, column, has_splits):
                yield Vote(column, role, LABEL, "its header says so")


def benchmarks_alone(table: Table) -> Iterator[Vote]:
    """Beside one metric and no names, a list of benchmarks is one candidate's tasks."""
    labels = [one for one in table.columns if one.sample and not one.is_numeric]
    scores = [one.heading.is_metric for one in table.having("score")]
    for column in labels if table.is_board and len(labels) == 1 and scores == [True] else ():
        are_benchmarks = 2 * sum(map(bool, map(find_benchmark, column.sample))) > len(column.sample)
        if are_benchmarks and (column.says("maybe_task") or not column.path):
            yield Vote(column, "task", LABEL, "it lists benchmarks")


def _roles_by_header(table: Table, column: Column, has_splits: bool) -> Iterator[str]:
    is_count = column.is_numeric and (
        column.variety > table.height / 2 or column.leaf.lower().endswith("s")
    )
    is_remark = column.variety == 1 < table.height and has_splits
    # A field inside one task's record is a remark too.
    if not (len(column.path) > 1 and column.variety == 1 and not table.grid.typeset):
        excepted = {"task": is_count, "metric": is_remark}
        yield from (role for role in _BY_HEADER if column.says(role) and not excepted.get(role))
    if column.says("split_column"):
        yield _role_of_splits(table, column)
    if column.says("family") and table.headed("task"):
        yield "family"
    is_rank = column.says("rank") or "🥇" in column.sample[0][:2]
    is_rank |= column.says("row_number") and table.is_board and column.index < 2
    is_rank |= table.is_board and table.grid.format == "html" and not (column.index or column.path)
    places = list(filter(None, map(parse_rank, column.sample))) if is_rank else []
    if len(places) > len(column.sample) / 2 and not are_adapter_ranks(column.texts):
        yield "rank"


def _role_of_splits(table: Table, column: Column) -> str:
    """Numbered splits are drawn at random. `easy` and `hard` are different tests."""
    if any(words.mentions("split", text) for text in column.sample):
        return "split"
    if table.headed("repeat"):
        return "fold"
    are_named = column.variety > 1 and not any(re.search(r"\d|^.$", one) for one in column.sample)
    if not are_named:
        return "run"
    return "split" if table.headed("task", "data") else "task"


def names(table: Table) -> Iterator[Vote]:
    """The one column that names the candidates best."""
    scores, corner = table.having("score", "one_run", "one_fold"), table.columns[0]
    # `Task` over the first column also heads the row of tasks beside it.
    is_corner = (
        (table.grid.typeset or len(corner.path) > 1)
        and corner.role in ("task", "metric")
        and len(scores) > 1
        and not any(
            one.variety > 1 for one in table.having("setting") if one.index < scores[0].index
        )
    )
    fits = {
        one: fit
        for one in table.columns
        if (fit := 1.0 if is_corner and one is corner else _fit_as_name(table, one, scores))
    }
    if fits:
        best = _across_tasks(table, _entrant(table, max(fits, key=fits.__getitem__), fits), fits)
        is_said = best.says("candidate") or (best is corner and not corner.path)
        yield Vote(best, "name", LABEL + 0.5, "it names the rows best", announced=not is_said)


def _entrant(table: Table, best: Column, others: Iterable[Column]) -> Column:
    """Where ranked teams or tools share a few models, `Model` only describes them."""
    own = (
        one
        for one in others
        if (one.index < best.index or not best.says("candidate"))
        and one.variety == table.height
        and not (one.is_numeric or one.is_dates or one.says("measured"))
    )
    is_shared = table.is_board and table.having("rank") and best.variety <= table.height / 2
    return next(own, best) if is_shared else best


def _across_tasks(table: Table, best: Column, others: Iterable[Column]) -> Column:
    """`cassava_resnet` names one run, and the `backbone` that comes under each data set a model."""
    for task in table.headed("task", "data") if table.is_board else ():
        pairs = zip(task.texts, best.texts, strict=True)
        if task.variety > 1 and all(own and own in name != own for own, name in pairs):
            for column in others:
                is_key = len(set(zip(column.texts, task.texts, strict=True))) == table.height
                if is_key and not column.is_numeric and is_crossed_with(column, task):
                    return column
    return best


def _fit_as_name(table: Table, column: Column, scores: list[Column]) -> float:
    index, role = column.index, column.role
    if role not in ("setting", "score", "run") or column.is_ticks or not column.sample:
        return 0
    # Links that all read `config` under Config name nothing.
    if all(words.words(text) in ("", words.words(column.leaf)) for text in column.sample):
        return 0
    variety = column.variety / table.height
    # In print, a header also stands over the unheaded columns after it.
    reach = table.columns[: index + 1] if table.grid.typeset else [column]
    header = next((one.leaf for one in reversed(reach) if one.path), "")
    rank = words.candidate_rank(header)
    is_numbered = all(map(_NUMBERING.fullmatch, column.sample))
    if is_numbered and rank is None and sum(one.is_ticks for one in table.columns) > 1:
        return 0  # An ablation's ticks say more.
    if column.is_numeric:
        if rank is not None and column.path and not (column.has_fractions and scores == [column]):
            return 3.5 - rank / 8 if index == 0 or rank != 2 else 0
        could_be_scores = column.path and column.has_fractions and not column.says("setting")
        counts = (index == 0 or role == "run") and variety == 1 and not could_be_scores
        is_named = column.heading.is_known or column.says("value") or scores == [column]
        return 1.5 * (column.says("step") or (counts and not is_named))
    if role == "score":
        return 0
    leads = not scores or index < scores[0].index
    fit = (2 if column.variety > 1 else 1) if leads else 0.2 * (variety == 1 or _owns_runs(column))
    if rank is not None:
        fit = 8 - rank
    if fit and table.grid.typeset:
        paths = [(text,) for text in column.sample]
        fit += share_of_models(column.sample) - share_of_tasks(paths, table.context)
        fit += any(words.mentions("ours", text) for text in column.sample) * variety
        fit -= 2 * (column.variety == 1 < table.height) + column.says("maybe_task", "setting") / 2
        fit -= 2 * (variety <= 0.6 and _lists_sections(column))
        fit -= 0.3 * (rank is None and _groups_rows(column))
        fit -= 2 * (variety <= 0.6 and _is_backbone(column))
    return max(fit + variety, 0.1) if fit else 0


def _is_backbone(column: Column) -> bool:
    """`Model` before `Method` is what the methods are applied to."""
    later = (one for one in column.table.columns[column.index + 1 :] if one.variety > 1)
    is_followed = any(says("label.technique", one.leaf) and not one.is_numeric for one in later)
    return is_followed and says("label.backbone", column.leaf)


def _owns_runs(column: Column) -> bool:
    return any(is_crossed_with(column, one) for one in column.table.having("run", "fold"))


def tasks_down_the_side(table: Table) -> Iterator[Vote]:
    """Whether `dataset` is what was scored on, and not what a candidate was trained on."""
    named = table.having("name")
    printed = filled_down(named[0].texts) if named else [""] * table.height
    headings = [one.heading for one in table.having("score")]
    is_wide = any(find_benchmark(heading.name) for heading in headings)
    is_open = any(one.metric or words.says("value", one.name) for one in headings)
    for column in table.having("setting"):
        is_label = column.sample and not column.has_fractions
        is_stratum = table.is_board and named and column.says("stratum")
        is_listed = column.says("maybe_task") or (is_stratum and is_crossed_with(named[0], column))
        are_splits = words.are_all("split", column.sample)
        is_source = words.mentions("trained_on", column.leaf) or words.are_all(
            "access", column.sample
        )
        if not (is_label and (is_listed or (are_splits and not is_source) or table.grid.typeset)):
            continue
        repeats = len(set(zip(printed, column.filled, strict=True))) > len(set(printed))
        are_benchmarks = all(map(find_benchmark, column.sample))
        if column.says("data") and named:
            lists_tasks = repeats or (is_open and (column.variety == 1 or are_benchmarks))
        elif is_listed:
            lists_tasks = column.variety > 1 and len(set(printed)) <= table.height / 2
        else:
            lists_tasks = repeats and are_benchmarks and not column.path
        if lists_tasks and not is_wide:
            reason = "the same candidates come under each"
            # A `target` or a `label` may also be a setting.
            yield Vote(column, "task", HEADER + 0.5, reason, announced=bool(is_stratum))
        elif repeats and are_splits:
            yield Vote(column, "split", HEADER + 0.5, "it lists splits")
        elif repeats and all(_is_a_metric(one, table.context) for one in column.sample):
            yield Vote(column, "metric", HEADER + 0.5, "it lists metrics")


def _is_a_metric(label: str, context: str) -> bool:
    """An arrow marks a metric that goes by the authors' own abbreviation."""
    heading = read_heading((label,), context)
    return heading.is_metric or heading.lower_is_better is not None


def counted_runs(table: Table) -> Iterator[Vote]:
    """An `iteration` that counts a few times from 0 or 1 is a run, and no step of training."""
    for column in table.having("setting") if table.having("name") else ():
        is_few = column.says("maybe_run") and 1 < column.variety <= min(30, table.height / 2)
        if is_few and column.cells and max(column.values) <= column.variety:
            yield Vote(column, "run", EXCEPTION, "it counts the rows of each name", announced=True)


def _beside_the_name(table: Table) -> Iterator[tuple[Column, Column]]:
    """In print, each column of labels before the scores, with the names' column."""
    first = min((one.index for one in table.having("score")), default=0)
    for name in table.having("name") if table.grid.typeset else ():
        for column in table.having("setting"):
            is_said = words.are_all("label", column.sample)
            if column.index < first and not (column.is_ticks or column.is_dates or is_said):
                yield column, name


def blocks(table: Table) -> Iterator[Vote]:
    for column, name in _beside_the_name(table):
        shares_header = column.path in ((), name.path)
        is_size = column.is_numeric and (not all(column.texts) or column.says("cost", "letter"))
        is_size |= column.says("setting") and not column.says("shots") and column.variety > 3
        is_before = column.index < name.index
        if is_before and not (column.is_numeric and column.path) and _groups_rows(column):
            yield Vote(column, "block", EXCEPTION, "it spans several rows")
        elif not (shares_header or is_size) and is_crossed_with(name, column):
            yield Vote(column, "block", EXCEPTION, "the same names come under each of its values")


def rest_of_the_name(table: Table) -> Iterator[Vote]:
    for column, name in _beside_the_name(table):
        is_numbering = column.index < name.index and all(map(_NUMBERING.fullmatch, column.sample))
        if abs(column.index - name.index) > 1 or column.has_fractions or is_numbering:
            continue
        is_variant = column.says("candidate") and table.in_paper and name.variety < table.height
        if column.path in ((), name.path) or (is_variant and not column.is_numeric):
            yield Vote(column, "label", EXCEPTION, "it stands under the names' header")


def _groups_rows(column: Column) -> bool:
    texts = column.filled
    starts = sum(index == 0 or text != texts[index - 1] for index, text in enumerate(texts))
    return 1 < starts <= 0.6 * len(texts) or _lists_sections(column)


def _lists_sections(column: Column) -> bool:
    """Labels such as `Baselines` and `Ours`, as opposed to names of which some are those."""
    labels = set(column.sample)
    return 2 * sum(words.says("section", text) for text in labels) >= len(labels) and all(
        words.says("section", text)
        or not words.mentions("model", text)
        or words.mentions("ours", text)
        for text in labels
    )


def is_crossed_with(name: Column, column: Column) -> bool:
    """Whether at least two names each come with several of a column's values."""
    values: dict[str, set[str]] = defaultdict(set)
    for own, text in zip(filled_down(name.texts), column.filled, strict=True):
        values[words.words(re.sub(r"(?<=.)\(.*", "", own))].add(text)
    varied = [texts for texts in values.values() if len(texts - {""}) > 1]
    return any(len(one & other) > 1 for i, one in enumerate(varied[:30]) for other in varied[:i])
