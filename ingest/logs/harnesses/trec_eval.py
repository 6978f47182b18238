"""What trec_eval prints: a measure, a query or `all`, and a value on each line."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from bestofk.data.records import Results, Scale, Task
from bestofk.ingest.logs.fields import count, number
from bestofk.ingest.logs.grouping import differing_parts, unique_names
from bestofk.ingest.logs.harnesses.assembly import assemble, ranked_by
from bestofk.ingest.logs.harnesses.items import LoggedItems
from bestofk.ingest.logs.harnesses.reports import Report
from bestofk.ingest.logs.log import Log, not_format
from bestofk.ingest.logs.readers import Reader, Signature
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.text import peek

_LINE = (
    r"(?:^|\A\s+)"
    r"(?:num_q|num_ret|map|recip_rank|ndcg|Rprec|bpref|(?:P|recall|ndcg_cut|map_cut|success)_\d+)"
    r"(?: *\t\S+\t| +all +)[\d.]+\s*$"
)
_NOT_SCORES = re.compile(r"runid|relstring|num_.*|unj_.*|rbp_resid.*")
_HEADLINES = ("map", "ndcg_cut_10", "recip_rank")
# Values are printed to four places, so their mean may be this far from the printed mean.
_DECIMALS, _ROUNDING = 4, 1.01e-4

# The printed values by measure, then by query.
_Printed = dict[str, dict[str, str]]


def _has_no_header(document: Document) -> bool:
    """Under a header, such rows are somebody's own table."""
    first = peek(document.content, document.encoding).lstrip().partition("\n")[0].split()
    return len(first) != 3 or first[0] == "runid" or first[2][0].isdigit()


def _read(documents: Sequence[Document], log: Log) -> Results:
    runs = [(document, run) for document in documents for run in _runs(document)]
    names = [run.get("runid", {}).get("all", "") for _, run in runs]
    if not all(names) or len(set(names)) < len(names):
        paths = differing_parts([document.name for document, _ in runs])
        names = [
            path or name or PurePosixPath(document.name).name
            for path, name, (document, _) in zip(paths, names, runs, strict=True)
        ]
    reports = [_report(name, *run) for name, run in zip(unique_names(names), runs, strict=True)]
    results = assemble(log, reports)
    metrics = {task.metric for task in results.tasks}
    headline = next((metric for metric in _HEADLINES if metric in metrics), None)
    return ranked_by(log, results, headline, "the usual summary of a run")


def _runs(document: Document) -> Iterator[_Printed]:
    """One file may hold several runs, one after another."""
    run: _Printed = {}
    for line in document.text.splitlines():
        if len(cells := line.split()) == 3:
            measure, query, value = cells
            if query in run.get(measure, ()) or "all" in run.get(measure, ()):
                yield run
                run = {}
            run.setdefault(measure, {})[query] = value
    if not run:
        raise not_format(document.origin, READER.name, "lines of measure, query and value")
    yield run


def _report(name: str, document: Document, run: _Printed) -> Report:
    report = Report(document.origin, document.name, name)
    n = count(run.get("num_q", {}).get("all"))
    for metric, printed in run.items():
        value = number(printed.get("all"))
        if value is None or _NOT_SCORES.fullmatch(metric):
            continue
        scale: Scale = "fraction" if 0 <= value <= 1 and metric != "utility" else "unbounded"
        task = Task("queries", metric, n=n, lower_is_better=False, scale=scale)
        report.add(task, value, decimals=_DECIMALS)
        items = LoggedItems()
        for query, written in printed.items():
            if query != "all" and (score := number(written)) is not None:
                items.add(query, score)
        if items.averages_to(value, _ROUNDING):
            report.attach(task.key, items)
        elif items.runs and not metric.startswith("gm_"):
            report.warnings.append(
                f"{document.origin}: the listed queries do not average to the summary, as when "
                "unanswered ones count as 0. The summary is used, without them."
            )
    return report


READER = Reader("trec-eval", [Signature(text=(_LINE,), test=_has_no_header)], _read)
