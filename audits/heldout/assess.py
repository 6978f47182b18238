"""Everything that held-out data, or its absence, adds to an audit beside the verdict."""

from dataclasses import dataclass, replace

from bestofk.audits.heldout import sentences
from bestofk.audits.heldout.compare import HeldoutComparison
from bestofk.audits.heldout.replay import replay_findings, replays
from bestofk.audits.heldout.stress import stress_tests
from bestofk.audits.result import Figures, Finding, Input
from bestofk.audits.sections import Heldout, Replay, Stress
from bestofk.audits.table.panel import Panel
from bestofk.data.claims import Case


@dataclass(frozen=True)
class HeldoutEvidence:
    replays: tuple[Replay, ...]
    stress: tuple[Stress, ...]
    findings: tuple[Finding, ...]
    heldout: Heldout | None = None
    inputs: tuple[Input, ...] = ()


def assess_heldout(
    audit: Figures, panel: Panel, comparison: HeldoutComparison | None, case: Case
) -> HeldoutEvidence:
    held = comparison.panel if comparison else None
    replayed = replays(audit, panel, case) if panel.averaged else ()
    stress, stressed = stress_tests(audit, panel, held, case)
    found = (*replay_findings(replayed), *stressed)
    if comparison is None or held is None:
        return HeldoutEvidence(replayed, stress, found)
    heldout = comparison.heldout
    assumed = any(task.n_basis == "assumed" for task in held.panel.tasks)
    size = Input("held-out n", heldout.n, "assumed" if assumed else "reported")
    return HeldoutEvidence(
        replayed,
        stress,
        (*sentences.findings(audit, heldout, panel, held), *found),
        replace(heldout, sentence=sentences.describe(audit, heldout, held.winner)),
        (size,) if heldout.n else (),
    )
