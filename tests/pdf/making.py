"""Small PDFs for tests: typeset from Typst, or drawn operator by operator."""

from functools import cache

import typst

from bestofk.ingest.papers.loading import load_page, read_page
from tests.support import shared
from tests.tables.reading import document

PROSE = "We train each model for many epochs at a low rate, and report the best of three runs. " * 5
_PREAMBLE = """
#set page(height: 20cm, numbering: "1")
#set text(size: 9pt)
#set par(justify: true)
#set table(stroke: none, inset: (x: 5pt, y: 3pt))
#let rule = table.hline(stroke: 0.5pt)
#let cell = table.cell
"""


def typeset(source):
    return typst.compile(f"{_PREAMBLE}\n{source}".encode())


def page_of(content):
    return read_page(document(content, "paper.pdf"))


@cache
def paper(name):
    """A published paper, read once for all the tests."""
    return load_page(str(shared(f"papers/{name}")))[0]


def figure(cells, columns, caption="Results.", options=""):
    """A table between a top and a bottom rule."""
    return (
        f"#figure(table(columns: {columns}, {options} rule, {cells}, rule), caption: [{caption}])"
    )


def grid_of(cells, columns, options=""):
    (grid,) = page_of(
        typeset(f"{PROSE}\n\n{figure(cells, columns, options=options)}\n\n{PROSE}")
    ).grids
    return grid


def drawn(operators, *, page="", trailer=""):
    """One page. Its fonts are /R, Times, and /D, Zapf Dingbats."""
    named = {"R": "Times-Roman", "D": "ZapfDingbats"}
    fonts = " ".join(f"/{key} << /Subtype /Type1 /BaseFont /{named[key]} >>" for key in named)
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] {page} /Contents 4 0 R "
        f"/Resources << /Font << {fonts} >> >> >>",
        f"<< /Length {len(operators)} >>\nstream\n{operators}\nendstream",
    ]
    text, offsets = "%PDF-1.4\n", []
    for number, body in enumerate(objects, 1):
        offsets.append(f"{len(text):010} 00000 n \n")
        text += f"{number} 0 obj\n{body}\nendobj\n"
    table = f"xref\n0 5\n0000000000 65535 f \n{''.join(offsets)}"
    ending = f"trailer\n<< /Size 5 /Root 1 0 R {trailer} >>\nstartxref\n{len(text)}\n%%EOF"
    return (text + table + ending).encode("latin-1")


def shown(text, x, y, style=""):
    return f"q BT /R 10 Tf {style} {x} {y} Td ({text}) Tj ET Q\n"


def small_table(last_cell, caption="Table 1: Accuracy of each model."):
    """The operators of a table whose last cell, at (300, 420), is drawn by the caller."""
    rules = "".join(f"0.5 w 185 {y} m 345 {y} l S\n" for y in (460, 444, 414))
    cells = [("Model", 190, 449), ("PIQA", 300, 449), ("heron", 190, 432), ("71.2", 300, 432)]
    words = "".join(shown(*cell) for cell in [(caption, 185, 470), *cells, ("wren", 190, 420)])
    return rules + words + last_cell
