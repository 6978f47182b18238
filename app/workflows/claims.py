"""Stored claims: open, audit, change and delete them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count

from bestofk.audits.audit import Audit
from bestofk.audits.claim.assemble import audit_case
from bestofk.audits.result import METHOD_VERSION
from bestofk.data.cases import bundled_claim_files
from bestofk.data.checkpoints import hash_values
from bestofk.data.claims import Case, Claim
from bestofk.data.digest import results_digest
from bestofk.data.errors import InputError
from bestofk.data.progress import Progress, no_progress
from bestofk.data.store import Connection, Workspace
from bestofk.data.store import claims as store
from bestofk.data.store.datasets import load_results
from bestofk.ingest.claim_files import read_claim_file

BUNDLED = "bundled"


@dataclass(frozen=True)
class ClaimEntry:
    """A stored claim with its audit, or with the `problem` that prevents one."""

    claim: Claim
    origin: str
    audit: Audit | None
    problem: str | None
    updated_at: str
    version: str = ""

    @property
    def bundled(self) -> bool:
        return self.origin == BUNDLED


def entry_of(stored: store.StoredClaim) -> ClaimEntry:
    audit = Audit.from_dict(stored.audit) if stored.audit else None
    return ClaimEntry(
        stored.claim,
        stored.origin,
        audit,
        stored.problem,
        stored.updated_at,
        version(stored.claim, stored.datasets),
    )


def bundled_case(claim_id: str) -> Case:
    return read_claim_file(bundled_claim_files()[claim_id], cache=None)


def add_bundled(
    workspace: Workspace, only: Iterable[str] | None = None, progress: Progress = no_progress
) -> None:
    """Load the bundled cases that the workspace lacks, as a user's claim file would be."""
    wanted = [name for name in only or bundled_claim_files() if name in bundled_claim_files()]
    if not wanted or workspace.read_only:
        return
    with workspace.transaction() as db:
        present = store.claim_origins(db)
    absent = [name for name in wanted if name not in present]
    for done, name in enumerate(absent):
        progress("Loading bundled cases", done, len(absent))
        case = bundled_case(name)
        audit = audit_case(case)
        with workspace.transaction() as db:
            if store.find_claim(db, name) is None:
                store.save_claim(db, case, BUNDLED, audit.to_dict())


def is_claim(workspace: Workspace, claim_id: str) -> bool:
    if claim_id in bundled_claim_files():
        return True
    if not workspace.exists:
        return False
    with workspace.transaction() as db:
        return claim_id in store.claim_origins(db)


def get_entry(workspace: Workspace, claim_id: str) -> ClaimEntry:
    """The claim and its stored audit, without its tables."""
    add_bundled(workspace, [claim_id])
    with workspace.transaction() as db:
        return entry_of(store.get_claim(db, claim_id))


def load_case(workspace: Workspace, claim_id: str) -> Case:
    add_bundled(workspace, [claim_id])
    with workspace.transaction() as db:
        return store.load_case(db, store.get_claim(db, claim_id))


def current_audit(workspace: Workspace, claim_id: str) -> Audit:
    """The stored audit, made afresh if it is missing or from an older method."""
    audit = get_entry(workspace, claim_id).audit
    if audit is not None and audit.method == METHOD_VERSION:
        return audit
    if workspace.read_only:
        return audit_case(load_case(workspace, claim_id))
    return update_case(workspace, claim_id, lambda case: case)


def update_case(
    workspace: Workspace,
    claim_id: str,
    change: Callable[[Case], Case],
    *,
    edit_of: str | None = None,
) -> Audit:
    """Change a stored claim and audit it again. If the audit fails, nothing is stored.

    `edit_of` marks a person's edit, with the `version` of the claim that they saw. A new reading
    of the claim's origin no longer replaces it.
    """
    add_bundled(workspace, [claim_id])
    while True:
        with workspace.transaction() as db:
            before = store.get_claim(db, claim_id)
            case = store.load_case(db, before)
        if edit_of not in (None, version(before.claim, before.datasets)):
            raise InputError(
                "The claim was changed elsewhere after this form was opened. Reload the page to "
                "start from that version."
            )
        case = change(case)
        audit = audit_case(case)
        with workspace.transaction() as db:
            # The audit ran unlocked, so start again if another writer got in first.
            latest = store.get_claim(db, claim_id)
            if (latest.claim, latest.datasets) == (before.claim, before.datasets):
                edited_from = edit_of and _own_part(before.claim, before.datasets)
                store.save_claim(db, case, before.origin, audit.to_dict(), None, edited_from)
                return audit


def version(claim: Claim, datasets: Sequence[str]) -> str:
    """Changes whenever the claim or one of its tables does."""
    return hash_values(claim.model_dump_json(exclude={"id"}, exclude_defaults=True), datasets)


def _own_part(claim: Claim, datasets: Sequence[str]) -> str:
    """The `version` of a claim without the tables that were attached to it."""
    own = [pair for pair in zip(claim.tables, datasets, strict=True) if not pair[0].attached]
    bare = claim.model_copy(update={"tables": tuple(table for table, _ in own)})
    return version(bare, [dataset for _, dataset in own])


def open_case(workspace: Workspace, case: Case, origin: str) -> Audit:
    """As `add_case`, but a claim that was edited from this very case is opened as it was left."""
    given = _own_part(case.claim, [results_digest(results) for results in case.results])
    with workspace.transaction() as db:
        edited = [name for name, was in store.edited_claims(db, origin).items() if was == given]
    return current_audit(workspace, edited[0]) if edited else add_case(workspace, case, origin)


def add_case(workspace: Workspace, case: Case, origin: str) -> Audit:
    """Audit a case and store it. If the audit fails, nothing is stored.

    It replaces the claim of that id only if that has the same `origin` and was not edited, and
    then keeps the held-out tables attached to it. Otherwise it takes the next free id, which
    `audit.claim` gives.
    """
    audit = audit_case(case)
    with workspace.transaction() as db:
        case = with_free_id(db, case, origin)
        stored = store.find_claim(db, case.claim.id)
        if stored and (kept := _with_attachments(db, case, stored)) is not case:
            case, audit = kept, audit_case(kept)
        if audit.claim != case.claim.id:
            audit = replace(audit, claim=case.claim.id)
        store.save_claim(db, case, origin, audit.to_dict())
    return audit


def with_free_id(db: Connection, case: Case, origin: str) -> Case:
    """The case under its own id, or `id-2`, `id-3`, ... where another claim has that."""
    taken = {**dict.fromkeys(bundled_claim_files(), BUNDLED), **store.claim_origins(db)}
    wanted, edited = case.claim.id, store.edited_claims(db, origin)
    for number in count(1):
        claim_id = wanted if number == 1 else f"{wanted[:72]}-{number}"
        if taken.get(claim_id, origin) == origin and claim_id not in edited:
            break
    return replace(case, claim=case.claim.model_copy(update={"id": claim_id}))


def _with_attachments(db: Connection, case: Case, stored: store.StoredClaim) -> Case:
    own = {(table.role, table.label) for table in case.claim.tables}
    attached = [
        (table, dataset)
        for table, dataset in zip(stored.claim.tables, stored.datasets, strict=True)
        if table.attached and (table.role, table.label) not in own
    ]
    for table, dataset in attached:
        case = case.attach(table, load_results(db, dataset))
    return case


def delete_claim(workspace: Workspace, claim_id: str) -> None:
    """A bundled case comes back as it was shipped."""
    if not is_claim(workspace, claim_id):
        raise InputError(f"There is no claim {claim_id!r}.", field="claim")
    add_bundled(workspace, [claim_id])
    with workspace.transaction() as db:
        store.delete_claim(db, claim_id)
