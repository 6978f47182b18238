"""The samples of an Inspect log: their scores, and those that are unscored or invalidated."""

import hashlib
from dataclasses import replace
from typing import Any

from bestofk.data.errors import name_some
from bestofk.ingest.logs.fields import Fields, count, mapping, objects, outcome, text
from bestofk.ingest.logs.harnesses.items import LoggedItems, cluster_of
from bestofk.ingest.logs.harnesses.reports import Report

_GRADES = {"C": 1.0, "I": 0.0, "P": 0.5, "N": 0.0}
_WORDS = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_REDUCED = "reduced"
# Summaries cut long inputs short, a little after this.
_KEPT_INPUT = 4000


def _value(written: Any) -> float | None:
    word = text(written)
    return _GRADES.get(word, _WORDS.get(word.lower(), outcome(written)))


def _by_name(scorer: str, written: Any) -> dict[tuple[str, str], Any]:
    """A scorer's value, or each of its values where it gives several by name."""
    values = mapping(written) or {scorer: written}
    return {(scorer, text(name)): value for name, value in values.items()}


def _latest(record: Fields) -> dict[tuple[str, str], Fields]:
    """Samples by id and epoch. One that was run again is logged again, and the last counts."""
    return {
        (text(sample.get("id")), text(sample.get("epoch", 1))): sample
        for sample in objects(record.get("samples"))
    }


def _fingerprint(sample: Fields) -> str:
    """A mark of the question, for ids that may be mere positions in a shuffled dataset."""
    asked = sample.get("input")
    parts = [asked]
    for message in objects(asked):
        content = message.get("content")
        if message.get("role") != "system":
            parts += [content, *(part.get("text") for part in objects(content))]
    question = "".join(text(part)[:_KEPT_INPUT] for part in parts)
    is_position = text(sample.get("id")).isdigit()
    return hashlib.sha256(question.encode()).hexdigest() if question and is_position else ""


def sample_scores(
    record: Fields, cluster_key: str, report: Report
) -> dict[tuple[str, str], LoggedItems]:
    """Per-item scores by scorer and the name of its score."""
    samples = _latest(record)
    logged: dict[tuple[str, str], LoggedItems] = {}
    unknown: dict[str, None] = {}
    for (item, epoch), sample in sorted(samples.items(), key=lambda pair: pair[0][1].zfill(9)):
        fingerprint, place = _fingerprint(sample), f"{report.origin}: sample {item}"
        scores = mapping(sample, "scores") or {"score": sample.get("score")}
        for scorer, score in scores.items():
            for key, written in _by_name(text(scorer), mapping(score).get("value")).items():
                value = _value(written)
                if value is None:
                    unknown |= {text(written): None} if isinstance(written, str) else {}
                    continue
                cluster = cluster_of(sample, "metadata", cluster_key, place)
                items = logged.setdefault(key, LoggedItems())
                items.add(item, value, f"epoch {epoch}", cluster, fingerprint)
    if unknown:
        report.warnings.append(
            f"{report.origin}: scores of {name_some(unknown, 4)} are no known grade or number. "
            "Those samples are left unscored, not counted as 0."
        )
    return logged


def reduced_scores(
    record: Fields, key: tuple[str, str], reducer: str, epochs: LoggedItems | None
) -> LoggedItems:
    """Each item's score after the log's own reducer (max, pass_at_k, ...) joined its epochs."""
    items = replace(epochs or LoggedItems(), runs={})
    for reduction in objects(record.get("reductions")):
        if (text(reduction.get("scorer")), text(reduction.get("reducer"))) == (key[0], reducer):
            for sample in objects(reduction.get("samples")):
                value = _value(_by_name(key[0], sample.get("value")).get(key))
                if value is not None:
                    items.add(text(sample.get("sample_id")), value, _REDUCED)
    return items


def warn_of_unscored(record: Fields, report: Report) -> None:
    results = mapping(record, "results")
    total = count(results.get("total_samples")) or len(objects(record.get("samples")))
    task = next((task for task in report.tasks.values() if task.n), None)
    if task is None:
        return
    unscored = sum(
        bool(sample.get("error")) and not sample.get("scores")
        for sample in objects(record.get("samples"))
    )
    epochs = count(mapping(record, "eval", "config").get("epochs")) or 1
    scored = min(
        count(results.get("completed_samples")) or total,
        total - unscored,
        (task.n or 0) * epochs,
    )
    if 0 < scored < total:
        value = report.scores[task.key].value
        right = value * scored
        report.warnings.append(
            f"{report.origin}: {total - scored:,} of {total:,} samples have no score. The result "
            f"is {right:.6g}/{scored} ({value:.3f}); with those counted as 0 it is "
            f"{right:.6g}/{total} ({right / total:.3f}). Candidates can be paired only on the "
            "items that they have in common."
        )


def leave_out_invalidated(record: Fields, report: Report) -> None:
    """Inspect marks such samples for a retry, and leaves their scores in the log's results."""
    invalid = {key: one for key, one in _latest(record).items() if one.get("invalidation")}
    if not invalid:
        if record.get("invalidated"):
            report.status = "failed"
            report.warnings.append(
                f"{report.origin}: the log is marked as invalidated and does not say for which "
                "samples, so it counts as tried and cannot win."
            )
        return
    reasons = {text(mapping(one, "invalidation").get("reason")) for one in invalid.values()} - {""}
    why = f" ({name_some(sorted(reasons), 2)})" if reasons else ""
    report.warnings.append(
        f"{report.origin}: {len(invalid):,} invalidated samples were left out{why}. Means were "
        "worked out again from the rest, and other metrics were not read."
    )
    left_out = {(item, run) for item, epoch in invalid for run in (f"epoch {epoch}", _REDUCED)}
    tasks, behind = report.tasks, report.items
    report.tasks, report.scores, report.items = {}, {}, {}
    for key, logged in behind.items():
        items = replace(logged, runs={})
        for run, scores in logged.runs.items():
            for item, value in scores.items():
                if (item, run) not in left_out:
                    items.add(item, value, run)
        if items.runs:
            task = replace(tasks[key], n=items.size)
            report.add(task, items.mean(), items, stderr=items.stderr())
    if not report.scores:
        report.status = "failed"
