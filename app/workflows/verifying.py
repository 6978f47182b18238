"""Verifying someone's bundle: its audit is computed again, and all that it shows must agree."""

from collections.abc import Iterator
from dataclasses import dataclass

from bestofk.app.reports import Audited, audit_of, outline_of
from bestofk.app.reports.agreement import disagreements
from bestofk.app.reports.bundle import RESULT, Bundle, open_bundle, writer
from bestofk.app.reports.differences import differences
from bestofk.audits.audit import Audit
from bestofk.audits.claim.assemble import audit_case
from bestofk.audits.papers.result import PaperAudit
from bestofk.audits.result import METHOD_VERSION
from bestofk.audits.wording.changes import why_changed
from bestofk.data.errors import InputError
from bestofk.data.filings import Filing
from bestofk.data.serial import Serial
from bestofk.ingest.sources.document import Document

_DOCUMENTS = ("md", "html", "pdf")


@dataclass(frozen=True)
class MethodChange(Serial):
    """What an older method found, what this one finds from the same inputs, and why."""

    filed: str
    recomputed: str
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class Verification(Serial):
    """`verified` says that the figures come out again, and that all the bundle shows agrees.

    It does not say who made the bundle, or that its tables are true to their sources.
    """

    verified: bool
    filing: Filing
    method: int
    differences: tuple[str, ...]
    notes: tuple[str, ...]
    sentence: str
    fingerprint: str = ""
    correction: MethodChange | None = None

    @property
    def remarks(self) -> tuple[str, ...]:
        """What to read before the differences."""
        if (change := self.correction) is None:
            return self.notes
        both = f"As filed: {change.filed}", f"Now: {change.recomputed}"
        return (*self.notes, *both, *change.reasons)


def verify_bundle(document: Document, fingerprint: str = "") -> Verification:
    """Name whatever differs. `fingerprint` is the one that the bundle is said to have."""
    bundle = open_bundle(document)
    manifest, exact = bundle.manifest, bundle.manifest.writer == writer()
    faults, changed, notes, correction = bundle.altered_files(), [], list[str](), None
    if fingerprint and "".join(fingerprint.split()).lower() != bundle.fingerprint:
        faults.append(f"Its fingerprint is not {fingerprint}, so it is not the bundle quoted.")
    try:
        filed, now = _filed_and_recomputed(bundle)
    except InputError as error:
        faults.append(f"The audit cannot be recomputed: {error}")
    else:
        changed = differences(bundle.member(RESULT).json, audit_of(now).to_dict(), exact=exact)
        reports = {kind: one.content for kind in _DOCUMENTS if (one := bundle.report(kind))}
        faults += _manifest_faults(bundle, filed)
        faults += disagreements(reports, filed, filed if changed else now, manifest.filing, exact)
        if changed and not faults and audit_of(filed).method < METHOD_VERSION:
            correction = _correction(filed, now)
        elif not exact and not changed:
            notes += _other_version(filed, now)
    if manifest.method != METHOD_VERSION:
        age = "an older" if manifest.method < METHOD_VERSION else "a newer"
        notes.append(
            f"The bundle was filed with {age} method (version {manifest.method}; this is version "
            f"{METHOD_VERSION})."
        )
    found = (*faults, *changed)
    return Verification(
        not found,
        manifest.filing,
        manifest.method,
        found,
        tuple(notes),
        _sentence(manifest.filing, bool(found), correction),
        bundle.fingerprint,
        correction,
    )


def as_filed(bundle: Bundle) -> Audited:
    if bundle.is_of_paper:
        return bundle.paper(bundle.record(RESULT, PaperAudit))
    return bundle.record(RESULT, Audit)


def _filed_and_recomputed(bundle: Bundle) -> tuple[Audited, Audited]:
    filed = as_filed(bundle)
    if isinstance(filed, Audit):
        return filed, audit_case(bundle.case())
    try:
        return filed, filed.again()
    except LookupError as error:
        raise InputError(f"a comparison names {error}, which its table lacks.") from None


def _manifest_faults(bundle: Bundle, filed: Audited) -> Iterator[str]:
    filing, outline = bundle.manifest.filing, outline_of(filed)
    pairs: dict[str, tuple[object, object]] = {
        "title": (filing.title or outline.title, outline.title),
        "verdict": (filing.verdict, outline.verdict),
        "verdict_label": (filing.verdict_label or outline.verdict_label, outline.verdict_label),
        "superseded_by": (filing.superseded_by, None),
    }
    if isinstance(filed, Audit):
        pairs |= {"claim": (filing.claim, filed.claim), "seed": (bundle.manifest.seed, filed.seed)}
    for name, (stated, own) in pairs.items():
        if stated != own:
            yield f"The manifest's {name} is {stated!r}, and the audit's is {own!r}."


def _correction(filed: Audited, now: Audited) -> MethodChange:
    reasons = why_changed(filed, now) if isinstance(filed, Audit) and isinstance(now, Audit) else []
    return MethodChange(_finding(filed), _finding(now), tuple(reasons))


def _finding(audited: Audited) -> str:
    outline = outline_of(audited)
    said = audited.wording.sentence if isinstance(audited, Audit) else outline.paragraph
    return f"{outline.verdict_label}. {said}"


def _other_version(filed: Audited, now: Audited) -> Iterator[str]:
    yield (
        "Another version of bestofk wrote its reports, so they were checked for their title, "
        "number, filer, verdict and figures, and not word for word."
    )
    then, today = outline_of(filed), outline_of(now)
    if (then.headline, then.paragraph) != (today.headline, today.paragraph):
        yield f"This version words it differently: {today.headline} {today.paragraph}"


def _sentence(filing: Filing, differs: bool, correction: MethodChange | None) -> str:
    report = f"Report {filing.number} on {filing.title or filing.claim}"
    if correction:
        return f"{report} does not come out again: the method has been corrected since its filing."
    if differs:
        return f"{report} does not verify."
    return f"{report} verifies: its figures come out again, and its files agree with them."
