"""Re-scoring a stored claim's candidates on held-out tasks."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from bestofk.app.workflows import claims
from bestofk.app.workflows.rescoring import candidates
from bestofk.app.workflows.rescoring.attaching import with_scores
from bestofk.app.workflows.rescoring.checkpoints import open_checkpoints
from bestofk.app.workflows.rescoring.execution import score_all
from bestofk.app.workflows.rescoring.request import Listener, Probes, ScoringRequest
from bestofk.app.workflows.rescoring.results import CHECKPOINT_HASH, results_of
from bestofk.app.workflows.rescoring.tasks import changed_copies, open_tasks, with_overlap
from bestofk.audits.audit import Audit
from bestofk.audits.heldout.eligibility import require_held_out
from bestofk.audits.heldout.evidence import winner_of
from bestofk.audits.table.candidates import claimed_results
from bestofk.audits.table.panel import Panel, build_panel
from bestofk.data.cases import bundled_claim_files
from bestofk.data.checkpoints import Checkpoint, TaskData
from bestofk.data.claims import Case
from bestofk.data.errors import InputError, name_some
from bestofk.data.records import Task
from bestofk.data.store import Workspace


def rescore_claim(
    workspace: Workspace,
    claim_id: str,
    request: ScoringRequest,
    probes: Probes,
    listener: Listener,
    *,
    everyone: bool = False,
    skip: Sequence[str] = (),
) -> Audit:
    """Run what has not been run, then attach all the scores to the claim in one step."""
    audit = claims.current_audit(workspace, claim_id)
    case = claims.load_case(workspace, claim_id)
    panel = build_panel(claimed_results(case), case.claim)
    is_bundled = claims.get_entry(workspace, claim_id).bundled
    shipped = bundled_claim_files()[claim_id].parent if is_bundled else None
    given = candidates.by_candidate(panel, request.checkpoints)
    wanted = candidates.choose_candidates(panel, winner_of(audit, panel), [*given], everyone, skip)
    labelled = _labelled_tasks(panel, request, probes, shipped)
    checkpoints: Mapping[str, Checkpoint | None] = dict.fromkeys(wanted)
    if request.options.needs_checkpoints:
        known = candidates.known_places(panel, shipped) | given
        places = candidates.with_places(wanted, known, listener.note)
        for_command = request.options.command is not None
        checkpoints = open_checkpoints(workspace, places, for_command, listener)
        _note_changed(panel, checkpoints, listener)
    labels, tasks = zip(*labelled, strict=True)
    columns = score_all(workspace, checkpoints, tasks, request, listener)

    def attach(case: Case) -> Case:
        for label, column in zip(labels, columns, strict=True):
            fresh = results_of([column], request.metric, panel.metric)
            case = with_scores(case, label, fresh, listener.note)
        return case

    return claims.update_case(workspace, claim_id, attach)


def _labelled_tasks(
    panel: Panel, request: ScoringRequest, probes: Probes, shipped: Path | None
) -> list[tuple[str | None, TaskData]]:
    """The held-out tasks with no label, then their changed copies with the change's."""
    tasks = open_tasks(request, shipped)
    require_held_out(panel, [Task(task.name) for task in tasks])
    selection = {source.sha256 for source in panel.results.sources}
    if used := [task.source.origin for task in tasks if task.source.sha256 in selection]:
        raise InputError(
            f"{name_some(used)} is not held out: under another name, it chose the winner.",
            field="tasks",
        )
    copies = changed_copies(tasks, request, probes, shipped)
    if probes.train is not None:
        tasks = with_overlap(tasks, probes.train, shipped)
    return [
        *((None, task) for task in tasks),
        *((label, copy) for label, its_copies in copies.items() for copy in its_copies),
    ]


def _note_changed(
    panel: Panel, checkpoints: Mapping[str, Checkpoint | None], listener: Listener
) -> None:
    for candidate in panel.results.candidates:
        before, now = candidate.attributes.get(CHECKPOINT_HASH), checkpoints.get(candidate.name)
        if before and now and now.sha256 != before:
            listener.note(
                f"The files of {candidate.name!r} differ from those behind its selection score."
            )
