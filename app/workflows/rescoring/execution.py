"""Running the jobs that have not been run, and storing each as it finishes."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from bestofk.app.runners.jobs import RunOptions, plan_job, run_job
from bestofk.app.workflows.rescoring.checkpoints import path_to_load
from bestofk.app.workflows.rescoring.cluster import on_cluster
from bestofk.app.workflows.rescoring.request import Listener, ScoringRequest
from bestofk.app.workflows.rescoring.results import Finished
from bestofk.data.checkpoints import Checkpoint, Job, Outcome, TaskData
from bestofk.data.errors import InputError, MissingExtraError
from bestofk.data.progress import Progress, no_progress
from bestofk.data.store import Workspace
from bestofk.data.store import checkpoints as store

_FAILURES_SHOWN = 5


def attempt(
    job: Job, options: RunOptions, cache: Path, progress: Progress = no_progress
) -> Outcome | InputError:
    """One job, here or on a cluster's worker. Its failure is a value, so that the others go on."""
    try:
        path = path_to_load(job.checkpoint, cache) if job.checkpoint else None
        return run_job(job, path, options, progress)
    except MissingExtraError:
        raise
    except InputError as error:
        return error


def score_all(
    workspace: Workspace,
    checkpoints: Mapping[str, Checkpoint | None],
    tasks: Sequence[TaskData],
    request: ScoringRequest,
    listener: Listener,
) -> list[Finished]:
    """Every candidate on each task in turn. Raises, at the end, if any job failed."""
    jobs = {
        name: [plan_job(name, checkpoint, task, request.options) for task in tasks]
        for name, checkpoint in checkpoints.items()
    }
    owners = {job.id: (name, job) for name, its_jobs in jobs.items() for job in its_jobs}
    with workspace.transaction() as db:
        outcomes = store.load_outcomes(db, owners)
    pending = [job for _, job in owners.values() if job.id not in outcomes]
    listener.note(f"Jobs: {len(pending):,} to run, {len(outcomes):,} already finished.")
    failures: dict[str, str] = {}
    listener.progress("Jobs", len(outcomes), len(owners))
    options, cache = request.options, workspace.cache
    attempts = (
        on_cluster(request.scheduler, attempt, pending, options, cache)
        if request.scheduler and pending
        else ((job, attempt(job, options, cache, listener.progress)) for job in pending)
    )
    with closing(attempts):
        for job, outcome in attempts:
            if isinstance(outcome, InputError):
                name = owners[job.id][0]
                failures.setdefault(name, f"{name!r} on {job.task.name!r}: {outcome}")
                continue
            with workspace.transaction() as db:
                store.save_outcome(db, job, outcome)
            outcomes[job.id] = outcome
            listener.progress("Jobs", len(outcomes), len(owners))
    if failures:
        raise _unfinished(list(failures.values()), len(outcomes), len(owners))
    return [
        {name: (job, outcomes[job.id]) for name, job in zip(jobs, column, strict=True)}
        for column in zip(*jobs.values(), strict=True)
    ]


def _unfinished(failures: list[str], finished: int, total: int) -> InputError:
    lines = failures[:_FAILURES_SHOWN]
    if len(failures) > len(lines):
        lines.append(f"{len(failures) - len(lines):,} more candidates failed.")
    lines.append(f"No claim was changed. {finished:,} of {total:,} jobs finished, and are kept.")
    return InputError("\n".join(lines))
