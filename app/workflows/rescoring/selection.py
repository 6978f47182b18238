"""A new claim from scoring checkpoints on the tasks that choose among them."""

from collections.abc import Mapping
from typing import Any

from bestofk.app.workflows import claims
from bestofk.app.workflows.rescoring.checkpoints import open_checkpoints
from bestofk.app.workflows.rescoring.execution import score_all
from bestofk.app.workflows.rescoring.request import Listener, ScoringRequest
from bestofk.app.workflows.rescoring.results import FORMAT, results_of
from bestofk.app.workflows.rescoring.tasks import open_tasks
from bestofk.app.workflows.targets import source_origin
from bestofk.audits.audit import Audit
from bestofk.data.claims import Case, amend, parse_claim
from bestofk.data.names import find_name, slug
from bestofk.data.store import Workspace


def score_checkpoints(
    workspace: Workspace,
    name: str,
    request: ScoringRequest,
    changes: Mapping[str, Any],
    listener: Listener,
) -> Audit:
    """Store the claim that the leader is best, with `changes` as `amend` takes them."""
    values = {"id": slug(name), "title": name, "tables": [{"source": FORMAT}]}
    claim = amend(parse_claim(values), changes)
    for baseline in claim.baselines:
        find_name(baseline, list(request.checkpoints), "baseline", field="baseline")
    tasks, options = open_tasks(request), request.options
    checkpoints = open_checkpoints(
        workspace, dict(request.checkpoints), options.command is not None, listener
    )
    columns = score_all(workspace, checkpoints, tasks, request, listener)
    results = results_of(columns, request.metric)
    pinned = {candidate: checkpoint.origin for candidate, checkpoint in checkpoints.items()}
    facts: dict[str, Any] = {"checkpoints": pinned}
    if len({task.metric for task in results.tasks}) > 1:
        # Different metrics are averaged only where the claim names its tasks.
        facts["fitness.tasks"] = [task.name for task in results.tasks]
    case = Case(amend(claim, facts), (results,))
    return claims.add_case(workspace, case, source_origin(case))
