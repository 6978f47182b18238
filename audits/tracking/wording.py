"""A board's history in words, with the digits of its standing audit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bestofk.audits.formatting import VERDICT_LABELS, and_list, count_text, points_text, score_text
from bestofk.audits.tracking.result import History, Record, Update
from bestofk.data.boards import Change

RECORD_HEADER = (
    "Date", "Record", "Score", "k", "Margin", "Needed", "Ceiling", "Verdict", "Clearly beats",
)  # fmt: skip

_NAMED = 3


def put_in_words(history: History) -> History:
    return replace(history, headline=_headline(history), details=tuple(_details(history)))


def _headline(history: History) -> str:
    score = score_text(history.standing, history.standing.reported)
    if len(history.leaders) > 1:
        return f"{and_list(history.leaders, _NAMED)} are tied at {score}."
    return f"{history.leaders[0]} leads with {score}. {history.standing.wording.headline}"


def _details(history: History) -> Iterator[str]:
    standing, records = history.standing, history.records
    listed = {one.candidate for one in history.entries if one.state == "listed"}
    gone = len({one.candidate for one in history.entries} - listed)
    held = [record for record in records if record.verdict == "holds"]
    entries = "1 entry" if history.k == 1 else f"{history.k:,} entries"
    text = f"{entries}{f' ({gone:,} withdrawn)' if gone else ''} set "
    text += count_text(len(records), "record")
    if history.k > 1 and len(history.snapshots) == len({one.date for one in history.entries}) == 1:
        yield "All entries have one date, so earlier records are not known. Give theirs (--dates)."
    if len(history.tasks) > 1:
        yield f"The score is the mean of {and_list(history.tasks, _NAMED)}."
    if standing.budget.se is None:
        yield (
            f"{text}. None can be tested without the number of items (--n), a standard error "
            "(--se) or per-item scores."
        )
        return
    yield f"{text}, of which {len(held) or 'none'} {'hold' if held[1:] else 'holds'}."
    if history.unresolved_since and held:
        yield (
            f"The benchmark has not resolved its leaders since {history.unresolved_since}. The "
            f"last record that holds is {held[-1].candidate}, of {held[-1].date}."
        )
    elif history.unresolved_since:
        yield "No record of this board has been clear of its rivals."
    if len(standing.possible_leaders) > 1:
        yield f"{len(standing.possible_leaders):,} entries are possible leaders."
    if records and records[-1].verdict != "holds" and (beaten := records[-1].beats):
        yield (
            f"The latest record does clearly beat {beaten.candidate} "
            f"({score_text(standing, beaten.score)}, {beaten.date})."
        )


def verdict_text(record: Record) -> str:
    return VERDICT_LABELS[record.verdict] if record.against else "Nothing to beat"


def record_remarks(record: Record) -> list[str]:
    remarks = [f"tied with {and_list(record.tied_with, _NAMED)}"] if record.tied_with else []
    if record.against and (not record.replaced or record.against != record.replaced.candidate):
        remarks.append(f"margin over {record.against}")
    if gone := record.inherited_from:
        fate = "withdrawn" if gone.state == "withdrawn" else "corrected"
        remarks.append(f"leads since {gone.candidate} was {fate}")
    return remarks + ([] if record.state == "listed" else [f"since {record.state}"])


def record_cells(history: History, record: Record) -> list[str]:
    """The record as a row under `RECORD_HEADER`."""
    audit, beaten = history.standing, record.beats
    figures = (record.margin, record.margin_needed, record.ceiling)
    return [
        record.date,
        record.candidate,
        score_text(audit, record.score),
        f"{record.k:,}",
        *(
            "-" if one is None else points_text(audit, one).removesuffix(" points")
            for one in figures
        ),
        verdict_text(record),
        f"{beaten.candidate} ({score_text(audit, beaten.score)})" if beaten else "-",
    ]


def update_summary(update: Update) -> str:
    counts = (
        f"{len(update.new):,} new, {len(update.changed):,} changed, "
        f"{len(update.withdrawn):,} withdrawn"
    )
    return counts + (f", {len(update.redated):,} redated" if update.redated else "")


def change_lines(history: History, update: Update) -> list[str]:
    def shown(score: float | None) -> str:
        return "no score" if score is None else score_text(history.standing, score)

    def line(change: Change) -> str:
        scores = {
            "changed": f"{shown(change.previous_score)} to {shown(change.score)}",
            "withdrawn": f"was {shown(change.previous_score)}; still counts toward k",
        }
        return f"{change.kind}: {change.candidate} ({scores.get(change.kind, shown(change.score))})"

    changes = (*update.changed, *update.withdrawn, *update.new, *update.redated)
    return list(map(line, changes))


def update_lines(history: History, update: Update, records: Sequence[Record]) -> list[str]:
    """What a snapshot changed, and the `records` that it added. The first changes everything."""
    summary = f"{history.board}: snapshot {update.snapshot}, {update_summary(update)}."
    if update.snapshot == 1:
        return [summary, history.headline, *history.details]
    added = (f"record ({verdict_text(one).lower()}): {one.sentence}" for one in records)
    return [summary, *change_lines(history, update), *added]
