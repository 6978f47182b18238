"""Invented papers with the rules, headings and shading that printed tables have."""

from bestofk.audits.papers.interpretation import interpret
from bestofk.data.pages import Grid, Page, Passage, Span
from bestofk.data.papers import Corrections
from bestofk.ingest.papers.understanding import understand_paper

TITLE = "Heron: Learning to Wade"


def grid(text, caption="Results.", label="1", header_rows=1, **more):
    """Rows part at `;` or a new line. `---` is a rule, a lone cell a heading, `>` shades a row."""
    lines = [line.strip() for line in text.replace(";", "\n").strip().splitlines()]
    width = lines[0].count("|") + 1
    rows, rules, spans, shaded = [], [header_rows or 1], [], []
    for line in lines:
        if line == "---":
            rules.append(len(rows))
            continue
        cells = [cell.strip() for cell in line.removeprefix(">").split("|")]
        if len(cells) == 1:
            spans.append(Span(len(rows), 0, columns=width))
        if line.startswith(">"):
            shaded += [(len(rows), column) for column in range(width)]
        rows.append(cells * width if len(cells) == 1 else cells)
    marks = {"rules": tuple(rules), "spans": tuple(spans), "shaded": tuple(shaded)}
    caption = f"Table {label}: {caption}"
    return Grid(
        "latex",
        "a.tex",
        rows,
        caption=caption,
        label=label,
        header_rows=header_rows,
        **marks,
        **more,
    )


def paper(*grids, title=TITLE, abstract="", prose="", **corrections):
    passages = (Passage(abstract, "abstract"), Passage(prose, section="Experiments"))
    page = Page("latex", "a.tex", title, tuple(one for one in passages if one.text), grids)
    return understand_paper(page, Corrections(**corrections))


def pairings(text, caption="Results.", **parts):
    return interpret(paper(grid(text, caption), **parts)).tables["1"].pairings


def pairs(text, caption="Results.", header_rows=1, **parts):
    """The scores that are compared, as `ours:rival`, with `?` after one that is not sure."""
    read = paper(grid(text, caption, header_rows=header_rows), **parts)
    values = {(s.candidate, *s.task_key): s.value for s in read.tables[0].results.scores}

    def score(name, one):
        return f"{values[name, one.task, one.metric]:g}"

    found = interpret(read).tables["1"].pairings
    return " ".join(
        f"{score(one.candidate, one)}:{score(one.rival, one)}{'?' * (not one.sure)}"
        for one in found
    )
