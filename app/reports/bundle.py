"""A filed report as a zip that someone else can re-run.

It holds the tables as they were read, with their sources' hashes, and not the source files: a
paper under review is confidential, and the tables are all that the audit needs.
"""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from bestofk import audits, data
from bestofk.app import remedies, reports, views
from bestofk.app.reports import REPORT_KINDS, Audited, audit_of, render
from bestofk.audits.audit import Audit
from bestofk.audits.papers.audited import AuditedPaper
from bestofk.audits.papers.result import PaperAudit
from bestofk.data import limits
from bestofk.data.claims import Case
from bestofk.data.errors import InputError
from bestofk.data.filings import Filing
from bestofk.data.records import ItemScores, Results
from bestofk.data.serial import Record, plain, restore, to_json
from bestofk.ingest.claim_files import claim_to_toml, parse_claim_file
from bestofk.ingest.sources import archives
from bestofk.ingest.sources.document import Document

BUNDLE_FORMAT = 2
MANIFEST, CLAIM, PAPER, RESULT = "manifest.json", "claim.toml", "paper.json", "report.json"

_REPORTS = tuple(f"report.{kind}" for kind in REPORT_KINDS)
_INPUTS = re.compile(r"claim\.toml|paper\.json|tables/\d+(\.json|-items-\d+\.f64)")
_FINGERPRINT_DIGITS = 32


class Manifest(BaseModel):
    """`files` gives the SHA-256 of every other member, and `writer` is what `writer()` gave."""

    format: int
    bestofk: str
    method: int
    seed: int
    filing: Filing
    files: dict[str, str]
    writer: str = ""


@cache
def writer() -> str:
    """A hash of the code that words and draws reports. The same writer gives the same reports."""
    digest = hashlib.sha256(f"{version('matplotlib')} {version('typst')}".encode())
    paths = [Path(remedies.__file__)]
    for package in (audits, data, reports, views):
        paths += sorted(Path(package.__path__[0]).rglob("*"))
    for path in paths:
        if path.suffix in (".py", ".j2", ".typ", ".css", ".csv", ".toml"):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


@dataclass(frozen=True)
class Bundle:
    origin: str
    manifest: Manifest
    members: Mapping[str, Document]

    def member(self, name: str) -> Document:
        if name not in self.members:
            raise InputError(f"{self.origin}: the bundle lacks {name}.")
        return self.members[name]

    @property
    def fingerprint(self) -> str:
        """The start of the manifest's SHA-256, which stands for every member."""
        return self.members[MANIFEST].source.sha256[:_FINGERPRINT_DIGITS]

    @property
    def is_of_paper(self) -> bool:
        return PAPER in self.members

    def report(self, kind: str) -> Document | None:
        return self.members.get(f"report.{kind}")

    def record(self, name: str, kind: type[Record], **more: Any) -> Record:
        values = self.member(name).json
        try:
            return restore(kind, {**values, **more})
        except (ValueError, TypeError):
            raise InputError(f"{name} does not hold what a bundle keeps there.") from None

    def paper(self, audit: PaperAudit) -> AuditedPaper:
        return self.record(PAPER, AuditedPaper, audit=audit)

    def altered_files(self) -> list[str]:
        """A sentence for each member that is not as the manifest lists it."""
        listed, found = self.manifest.files, {*self.members} - {MANIFEST}
        return [
            *(f"{name} is missing." for name in sorted({*listed, *_REPORTS} - found)),
            *(
                f"{name} is no part of a bundle."
                for name in listed
                if name not in _REPORTS and not _INPUTS.fullmatch(name)
            ),
            *(f"{name} is not in the manifest." for name in sorted(found - {*listed})),
            *(
                f"{name} does not have the SHA-256 in the manifest."
                for name, sha256 in listed.items()
                if name in found and self.members[name].source.sha256 != sha256
            ),
        ]

    def case(self) -> Case:
        claim = parse_claim_file(self.member(CLAIM))
        return Case(claim, tuple(self._results(n) for n in range(1, len(claim.tables) + 1)))

    def _results(self, number: int) -> Results:
        document = self.member(f"tables/{number}.json")
        try:
            values = dict(document.json)
            values["items"] = [
                {**block, "values": self._matrix(block)} for block in values.get("items", [])
            ]
            results = restore(Results, values)
        except (ValueError, TypeError, KeyError) as error:
            raise InputError(f"{document.origin}: not a table of results ({error}).") from None
        names, keys = {one.name for one in results.candidates}, {one.key for one in results.tasks}
        if any(one.candidate not in names or one.task_key not in keys for one in results.scores):
            raise InputError(f"{document.origin}: a score names no listed candidate or task.")
        return results

    def _matrix(self, block: Mapping[str, Any]) -> Any:
        shape = len(block["candidates"]), len(block["items"])
        limits.require_within(shape[0] * shape[1], limits.MAX_ITEM_CELLS, "cells", self.origin)
        return np.frombuffer(self.member(block["values"]).content, dtype="<f8").reshape(shape)


def open_bundle(document: Document) -> Bundle:
    if not archives.is_zip(document):
        raise InputError(f"{document.origin}: not a zip file, so not a bundle.")
    members = archives.zip_members(document)
    if MANIFEST not in members:
        raise InputError(f"{document.origin}: there is no {MANIFEST}, so this is not a bundle.")
    values = members[MANIFEST].json
    stated = values.get("format") if isinstance(values, dict) else None
    if isinstance(stated, int) and stated > BUNDLE_FORMAT:
        raise InputError(
            f"{document.origin} has bundle format {stated}, and this bestofk reads up to "
            f"{BUNDLE_FORMAT}. Upgrade bestofk."
        )
    try:
        return Bundle(document.origin, Manifest.model_validate(values), members)
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(f"{members[MANIFEST].origin}: {place} is missing or wrong.") from None


def case_files(case: Case) -> dict[str, bytes]:
    # Where the filer keeps weights is no input of the audit, and could identify a reviewer.
    files = {CLAIM: claim_to_toml(case.claim.model_copy(update={"checkpoints": {}})).encode()}
    for number, results in enumerate(case.results, 1):
        files |= _table_files(f"tables/{number}", results)
    return files


def paper_files(audited: AuditedPaper) -> dict[str, bytes]:
    """The tables, and of the prose only the sentences that the audit quotes."""
    inputs = {name: value for name, value in vars(audited).items() if name != "audit"}
    return {PAPER: to_json(inputs).encode()}


def write_bundle(audited: Audited, inputs: Mapping[str, bytes], filing: Filing) -> bytes:
    files = {f"report.{kind}": render(audited, kind, filing) for kind in REPORT_KINDS} | {**inputs}
    manifest = Manifest(
        format=BUNDLE_FORMAT,
        bestofk=version("bestofk"),
        writer=writer(),
        method=audit_of(audited).method,
        seed=audited.seed if isinstance(audited, Audit) else 0,
        filing=filing,
        files={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
    )
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def _table_files(stem: str, results: Results) -> dict[str, bytes]:
    """The records as JSON; each matrix of items beside it as little-endian doubles, row by row."""
    matrices: dict[str, ItemScores] = {
        f"{stem}-items-{number}.f64": block for number, block in enumerate(results.items, 1)
    }
    values = plain(replace(results, items=()))
    values["items"] = [
        plain(replace(block, values=np.empty(0))) | {"values": name}
        for name, block in matrices.items()
    ]
    files = {name: block.values.astype("<f8").tobytes() for name, block in matrices.items()}
    return {f"{stem}.json": json.dumps(values, allow_nan=False).encode(), **files}
