"""A ledger as a stored claim."""

from collections.abc import Sequence

from bestofk.app.workflows.claims import open_case
from bestofk.app.workflows.ledger.entries import open_ledger
from bestofk.audits.audit import Audit
from bestofk.audits.ledger.claim import ledger_case
from bestofk.data.store import Workspace


def open_as_claim(
    workspace: Workspace, name: str, baselines: Sequence[str] = (), se: float | None = None
) -> Audit:
    """Store and audit the ledger as it stands, in place of its earlier, unedited claim."""
    case = ledger_case(open_ledger(workspace, name), baselines, se)
    return open_case(workspace, case, f"ledger:{name}")
