"""An audit rendered for people: PDF, self-contained HTML, Markdown or JSON."""

import json

from bestofk.app.views.claim import claim_outline
from bestofk.app.views.outline import Outline
from bestofk.app.views.paper import paper_outline
from bestofk.audits.audit import Audit
from bestofk.audits.papers.audited import AuditedPaper
from bestofk.audits.papers.result import PaperAudit
from bestofk.data.errors import unknown_name
from bestofk.data.filings import Filing

REPORT_KINDS = ("pdf", "html", "md", "json")

# What a report is about: one claim, or a whole paper.
Audited = Audit | AuditedPaper


def audit_of(audited: Audited) -> Audit | PaperAudit:
    return audited if isinstance(audited, Audit) else audited.audit


def outline_of(audited: Audited, filing: Filing | None = None) -> Outline:
    if isinstance(audited, Audit):
        return claim_outline(audited, filing)
    return paper_outline(audited, filing)


def render(audited: Audited, kind: str, filing: Filing | None = None) -> bytes:
    """All kinds hold the same figures and sentences. `filing` adds the number and the note."""
    if kind not in REPORT_KINDS:
        raise unknown_name("kind of report", kind, REPORT_KINDS, field="output")
    if kind == "json":
        return (json.dumps(audit_of(audited).to_dict(), indent=2, allow_nan=False) + "\n").encode()
    from bestofk.app.reports.writers import WRITERS

    return WRITERS[kind](outline_of(audited, filing))
