"""Tables that were read with the paper's methods among their headers or settings."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from bestofk.data.markup import plain
from bestofk.data.pages import Grid, Page
from bestofk.data.prose import sentences, texts_about
from bestofk.data.records import Results
from bestofk.data.vocabulary.benchmarks import find_benchmark
from bestofk.data.vocabulary.cues import cue, says
from bestofk.data.vocabulary.metrics import metric_kind

_TITLE_NAME = re.compile(r"([\w+-]+(?: [\w+-]+)?):")
_COINED = r"([^\W_][\w-]*[A-Z][\w+-]*)"
_NAMING = f"(?i:{cue('before.naming').pattern})"
_PROPOSING = f"(?i:{cue('sentence.proposing').pattern})"
_INTRODUCED = re.compile(rf"(?:{_PROPOSING} |{_NAMING} |\(){_COINED}")
_APPOSED = re.compile(rf"{_PROPOSING} ([\w-]+), an? ")
_METHOD_CALLED = re.compile(
    rf"\b(?:model|method|framework|system|approach|algorithm),? {_NAMING} {_COINED}"
)
_NAME = r"[A-Z][\w-]*[A-Z][\w+-]*"
_PRAISED = re.compile(
    rf"\b{_NAME}(?= (?:\w+ly )?(?:outperforms|improves|surpasses))"
    rf"|(?<=\b[Oo]ur ){_NAME}(?= (?:model|method)\b)"
)
_TEST_SET = re.compile(r"(?i)bench|data ?set|corpus")
# The word before the verb, and what follows it until the text turns to where or by how much.
_CONTEST = re.compile(
    r"(\S+) (?:\w+ly )?(?:outperform|surpass|beat)s? (.*?)"
    r"(?= (?:on|in|for|by|at|across|when|which)\b|[.;] |$)"
)


def method_names(page: Page) -> list[str]:
    """The name that the title, the abstract or else the text gives, unless it is of a test set."""
    abstract = [one.text for one in page.passages if one.kind == "abstract"]
    said = (one for text in abstract for one in sentences(text))
    proposals = [one for one in said if says("sentence.proposing", one)][:1]
    called = _METHOD_CALLED.findall(" ".join(abstract))[:1]
    if any(_TEST_SET.search(text) for text in (page.title, *proposals)):
        return called
    titled = _TITLE_NAME.match(page.title)
    names = [titled[1]] if titled else _INTRODUCED.findall(" ".join(proposals))[-1:]
    names = names or _APPOSED.findall(" ".join(proposals))
    return names or called or _most_praised(page)


def _most_praised(page: Page) -> list[str]:
    """The coined name that the text most often calls its own or says does better."""
    praised = Counter(name for one in page.passages for name in _PRAISED.findall(one.text))
    return [name for name, _ in praised.most_common(1)]


def contested_headers(page: Page, grid: Grid, results: Results) -> list[str]:
    """The headers that the text about a table says win or lose, if it says so of no row."""
    texts = texts_about(grid, page.passages)
    said = " ".join(" ".join(found) for text in texts for found in _CONTEST.findall(text))

    def contested(labels: Iterable[str]) -> list[str]:
        return [one for one in dict.fromkeys(labels) if one[2:] and _holds(said, one)]

    if not said or contested(one.label or one.name for one in results.candidates):
        return []
    headers = contested(text for task in results.tasks for text in task.headers or (task.name,))
    methods = [one for one in headers if not (find_benchmark(one) or metric_kind(one))]
    return methods if len(methods) > 1 else []


def marked_headers(results: Results) -> list[str]:
    """What only a method is called: the baseline, or an addition to it such as `+RL`."""
    headers = [task.headers or (task.name,) for task in results.tasks]
    added = [text for texts in headers for text in texts if re.match(r"\+ ?[^\W\d]", text)]
    # Beside a metric, `+x` is another way of scoring.
    is_beside_metric = any(len(texts) == 1 and metric_kind(texts[0]) for texts in headers)
    return ["baseline"] if is_beside_metric else ["baseline", *added]


def is_candidate(name: str, results: Results) -> bool:
    texts = (text for one in results.candidates for text in (one.name, one.block))
    return any(_holds(text, name) or _holds(text, "ours") for text in texts)


def column_of_methods(results: Results, names: Sequence[str]) -> str | None:
    """The column with the paper's method, where each name comes both with it and without."""

    def is_ours(text: str) -> bool:
        return any(_holds(text, name) for name in (*names, "ours"))

    rows, plan = results.candidates, results.plan
    labels = {one.label for one in rows}
    if not plan or plan.candidates_in != "rows" or any(map(is_ours, labels)):
        return None
    for header in plan.columns:
        sides = {(one.label, is_ours(one.attributes.get(header, ""))) for one in rows}
        if len(sides) == 2 * len(labels):
            return header
    return None


def heads_some_columns(name: str, results: Results) -> bool:
    """A name over every column says whose the table is, and not what is compared."""
    headers = (" ".join((*task.key, *task.headers)) for task in results.tasks)
    return 0 < sum(_holds(header, name) for header in headers) < len(results.tasks)


def has_metrics_as_candidates(results: Results) -> bool:
    """`Baseline accuracy` and `Foo accuracy` are two methods under one metric."""
    kinds = [metric_kind(one.label) for one in results.candidates]
    return len(set(kinds)) > 1 and 2 * sum(map(bool, kinds)) > len(kinds)


def has_metrics_as_rows(grid: Grid) -> bool:
    return any(metric_kind(plain(row[0])) for row in grid.rows[1:] if row)


def _holds(text: str, name: str) -> bool:
    # A subscript may have run into an acronym.
    ending = "" if name[2:] and name.isupper() and name in text else "(?![a-z])"
    return re.search(rf"(?i)(?<![^\W_]){re.escape(name)}{ending}", text) is not None
