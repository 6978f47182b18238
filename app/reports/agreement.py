"""Whether a bundle's Markdown, HTML and PDF say what its audit says.

Where the same code wrote them, they are written again and must come out the same. Another version
had other sentences, so its reports are held to their title, number, filer, finding and figures.
"""

import base64
import re
from collections.abc import Iterator, Mapping

import lxml.etree
import lxml.html
from markdown_it import MarkdownIt

from bestofk.app.reports import Audited, audit_of, outline_of, render
from bestofk.app.reports.writers import WRITERS
from bestofk.app.views.outline import Outline
from bestofk.audits.formatting import VERDICT_LABELS
from bestofk.data.filings import Filing
from bestofk.data.serial import plain
from bestofk.ingest.formats.pdf.opening import read_sheets

_CHART = re.compile(rb'data:image/svg\+xml;base64,([^"]*)')
_NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?!\w)")
_FOOTER = re.compile(r"bestofk \d+ of \d+")
_NOTE = "Filer's note."


def disagreements(
    reports: Mapping[str, bytes], filed: Audited, checked: Audited, filing: Filing, exact: bool
) -> Iterator[str]:
    """A sentence for each. `filed` is the bundle's own audit, and `checked` the one to believe."""
    outline = outline_of(filed, filing)
    fresh = _text("md", WRITERS["md"](outline))
    trusted = fresh if checked is filed else _text("md", render(checked, "md", filing))
    figures = set(_NUMBER.findall(f"{fresh} {plain(audit_of(filed))}"))
    texts: dict[str, str] = {}
    for kind, content in reports.items():
        try:
            texts[kind] = text = _text(kind, content)
            faults = [*_unstated(text, outline, filed), *_other_verdicts(text, trusted)]
            faults += _other_figures(kind, text, figures, texts.get("md", ""))
            if exact and not faults and not _comes_out_again(kind, content, text, outline):
                faults = ["is not what its audit gives"]
        except (ValueError, lxml.etree.LxmlError):
            faults = ["cannot be read"]
        yield from (f"report.{kind} {fault}." for fault in faults)


def _text(kind: str, content: bytes) -> str:
    """What a reader sees, with a space between all its pieces."""
    if kind == "pdf":
        words = (word.text for sheet in read_sheets(content, "report.pdf") for word in sheet.words)
        return _FOOTER.sub(" ", " ".join(words))
    page = content.decode()
    if kind == "md":
        page = MarkdownIt("commonmark").enable("table").render(page)
    root = lxml.html.document_fromstring(page)
    lxml.etree.strip_elements(root, "head")
    lxml.etree.strip_tags(root, "span", "b", "sup", "sub")
    return " ".join(" ".join(map(str, root.itertext())).split())


def _squeezed(text: str) -> str:
    """Only what every font and every kind of report keeps."""
    return re.sub(r"[^A-Za-z0-9.,;%]", "", text)


def _unstated(text: str, outline: Outline, filed: Audited) -> Iterator[str]:
    squeezed, audit = _squeezed(text), audit_of(filed)
    label, title = _squeezed(outline.label), _squeezed(outline.title)
    if not squeezed.startswith((label + title, title + label)) or _says_more(squeezed, outline):
        yield "does not have the title, number, date and filer of the manifest"
    wording = getattr(audit, "wording", None)
    # A report of the first release has its audit's sentences just as they are, flags and all.
    for name, sentences in {
        "verdict": (outline.headline, wording and wording.headline),
        "paragraph": (outline.paragraph, wording and wording.paragraph),
    }.items():
        if not any(_squeezed(one) in squeezed for one in sentences if one is not None):
            yield f"does not state the audit's {name}"
    note = _squeezed(_NOTE + outline.filer_note)
    if (note in squeezed) != bool(outline.filer_note):
        yield "does not have the filer's note of the manifest"


def _says_more(squeezed: str, outline: Outline) -> bool:
    """Whether a filer or an earlier report follows the label, which the manifest leaves out."""
    after = squeezed.partition(_squeezed(outline.title) + _squeezed(outline.label))[2]
    said = after.startswith(("by", ";supersedes"))
    return said and not (outline.citation and after.startswith(_squeezed(outline.citation)))


def _other_verdicts(text: str, trusted: str) -> Iterator[str]:
    for label in VERDICT_LABELS.values():
        named = re.compile(rf"\b(?:{label}|{label.upper()})\b")
        if len(named.findall(text)) > len(named.findall(trusted)):
            yield f"says “{label}” where the audit does not"


def _other_figures(kind: str, text: str, figures: set[str], markdown: str) -> Iterator[str]:
    """A PDF's charts have numbers of their own, so it is asked to have the Markdown's."""
    if kind == "pdf":
        squeezed = _squeezed(text)
        stated = dict.fromkeys(one for one in _NUMBER.findall(markdown) if one in figures)
        if lacking := [one for one in stated if one not in squeezed]:
            yield f"lacks figures of the audit: {', '.join(lacking[:5])}"
    elif foreign := [one for one in dict.fromkeys(_NUMBER.findall(text)) if one not in figures]:
        yield f"has figures that the audit does not: {', '.join(foreign[:5])}"


def _comes_out_again(kind: str, content: bytes, text: str, outline: Outline) -> bool:
    from bestofk.app.reports.glyphs import beyond_own_fonts  # matplotlib is slow to import.

    if kind == "pdf":
        # Fonts from elsewhere on a machine move the lines of a PDF.
        return bool(beyond_own_fonts(outline)) or text == _text(kind, WRITERS[kind](outline))
    return _CHART.sub(_chart_words, content) == _CHART.sub(_chart_words, WRITERS[kind](outline))


def _chart_words(chart: re.Match[bytes]) -> bytes:
    """A chart's last digits of position differ between machines, and its words do not."""
    return b" ".join(re.findall(rb">([^<]+)</text>", base64.b64decode(chart[1])))
