"""How a notebook shows an audit: its words, a chart and a table, as HTML with no script."""

from collections.abc import Iterable, Sequence
from html import escape

from bestofk.audits.formatting import (
    VERDICT_LABELS,
    display_value,
    p_text,
    points_text,
    score_text,
    unit_label,
)
from bestofk.audits.result import Figures, Standing, Wording

_SHOWN_ROWS = 12
_WIDTH, _LABELS, _ROW, _AXIS = 560, 170, 22, 36
_LONGEST_NAME = 24
_WINNER_COLOUR = "#2a6fdb"


def notebook_html(audit: Figures, wording: Wording) -> str:
    lines = (*wording.details, *(finding.message for finding in audit.findings))
    bullets = "".join(f"<li>{escape(line)}</li>" for line in lines)
    rows = _shown(audit)
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><strong>{escape(wording.headline)}'
        f"</strong></p>{_chart(audit, rows)}{_candidates(audit, rows)}{_tasks(audit)}"
        f"<ul>{bullets}</ul><blockquote>{escape(wording.sentence)}</blockquote></div>"
    )


def _shown(audit: Figures) -> list[Standing]:
    """The leading rows, and the two that were compared."""
    opponent = audit.baseline or audit.rival
    pair = (audit.winner, opponent and opponent.name)
    rows = enumerate(audit.candidates)
    return [row for place, row in rows if place < _SHOWN_ROWS or row.name in pair]


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"


def _candidates(audit: Figures, rows: Sequence[Standing]) -> str:
    def cells(row: Standing) -> list[str]:
        ends = " to ".join(score_text(audit, end) for end in row.interval or ())
        leads = "" if row.se is None else "yes" if row.possible_leader else "no"
        return [str(row.rank), row.name, row.role, score_text(audit, row.score), ends, leads]

    header = ("Rank", "Candidate", "Role", "Score", "95% interval", "May be the best")
    return _table(header, map(cells, rows))


def _tasks(audit: Figures) -> str:
    if audit.across_tasks is None:
        return ""
    averaged = audit.across_tasks.averaged
    rows = (
        [
            task.name,
            task.rival or "",
            points_text(audit, task.lead, signed=True) if averaged else f"{task.lead or 0:+.4g}",
            "Behind" if task.behind else VERDICT_LABELS[task.verdict or "insufficient"],
            "" if task.p_value is None else p_text(task.p_value),
        ]
        for task in audit.tasks
    )
    return _table(("Task", "Strongest other", "Lead", "Verdict", "p"), rows)


def _chart(audit: Figures, rows: Sequence[Standing]) -> str:
    """Each score with its interval, and a dashed line at the score that would hold."""
    opponent, needed = audit.baseline or audit.rival, audit.budget.margin_needed
    bar = None
    if opponent and needed is not None:
        bar = opponent.score + (-needed if audit.lower_is_better else needed)
    values = [end for row in rows for end in row.interval or (row.score,)]
    values += [] if bar is None else [bar]
    low, span = min(values), max(values) - min(values) or 1.0
    bottom = _ROW * (len(rows) + 1)

    def x(value: float) -> float:
        return round(_LABELS + 20 + (value - low) / span * (_WIDTH - _LABELS - 60), 1)

    def text(at: float, y: float, words: str, anchor: str = "middle") -> str:
        return f'<text x="{at}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    def line(start: float, y1: float, end: float, y2: float, style: str) -> str:
        return f'<line x1="{x(start)}" y1="{y1}" x2="{x(end)}" y2="{y2}" {style}/>'

    ink = 'stroke="currentColor"'
    marks = [line(low, bottom, low + span, bottom, ink)]
    for tick in (low, low + span / 2, low + span):
        marks.append(text(x(tick), bottom + 14, f"{display_value(audit, tick):.4g}"))
    marks.append(text(x(low + span / 2), bottom + 30, unit_label(audit)))
    if bar is not None:
        marks += [line(bar, 14, bar, bottom, f'{ink} stroke-dasharray="4"')]
        marks += [text(x(bar), 10, "needed to hold")]
    for place, row in enumerate(rows, 1):
        y, (start, end) = _ROW * place + 6, row.interval or (row.score, row.score)
        colour = _WINNER_COLOUR if row.name == (audit.winner or "winner") else "gray"
        name = row.name if len(row.name) <= _LONGEST_NAME else f"{row.name[: _LONGEST_NAME - 1]}…"
        marks += [
            text(_LABELS, y + 4, name, "end"),
            line(start, y, end, y, f'stroke="{colour}" stroke-width="2"'),
            f'<circle cx="{x(row.score)}" cy="{y}" r="4" fill="{colour}"/>',
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{bottom + _AXIS}" '
        'role="img" aria-label="Scores with their 95% intervals" font-size="12" '
        f'font-family="sans-serif" fill="currentColor">{"".join(marks)}</svg>'
    )
