"""Run an experiment and keep what it made; look up the latest results."""

from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from bestofk.app.experiments import EXPERIMENTS, Experiment, find_experiment
from bestofk.app.experiments.outputs import CaseFiles, ExperimentRun
from bestofk.app.experiments.wording import describe_accuracy
from bestofk.app.workflows.targets import audit_target
from bestofk.audits.result import METHOD_VERSION
from bestofk.data.errors import InputError, MissingExtraError
from bestofk.data.experiments import bundled_result
from bestofk.data.experiments.result import ExperimentResult
from bestofk.data.options import ReadOptions
from bestofk.data.progress import Progress, no_progress
from bestofk.data.store import Workspace
from bestofk.data.store import experiments as store
from bestofk.ingest.claim_files import claim_to_toml

MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Latest:
    """An experiment with the workspace's latest run of it, or else the bundled one."""

    experiment: Experiment
    result: ExperimentResult
    bundled: bool


def latest_results(workspace: Workspace) -> list[Latest]:
    own: dict[str, ExperimentResult] = {}
    if workspace.store_file.exists():
        with workspace.transaction() as db:
            own = store.load_results(db)
    return [
        Latest(one, own.get(one.name) or bundled_result(one.name), bundled=one.name not in own)
        for one in EXPERIMENTS
    ]


def run_experiment(
    workspace: Workspace,
    name: str,
    seed: int = 0,
    quick: bool = False,
    progress: Progress = no_progress,
) -> ExperimentResult:
    """Train, then store the result and its claims, whose files stay in the workspace."""
    experiment = _runnable(name, seed)
    # A workspace that cannot be used should say so before the training, not after it.
    latest_results(workspace)
    run: ExperimentRun = import_module(experiment.module).run(seed, quick, progress)
    claim_ids = []
    for case in run.cases:
        # Another seed trains other models, which must not inherit this claim's held-out scores.
        own_id = f"{case.claim.id}-seed{seed}"
        renamed = replace(case, claim=case.claim.model_copy(update={"id": own_id}))
        path = _write_case(renamed, workspace.path / "experiments")
        audit = audit_target(workspace, str(path), ReadOptions(), {}).audit
        claim_ids.append(audit.claim or own_id)
    result = _result(name, seed, quick, run, claim_ids)
    with workspace.transaction() as db:
        store.save_result(db, result)
    return result


def export_experiment(
    folder: Path, name: str, seed: int = 0, quick: bool = False, progress: Progress = no_progress
) -> ExperimentResult:
    """Train, then write `cases/` and `experiments/` under a folder, laid out as those bundled."""
    experiment = _runnable(name, seed)
    (folder / "experiments").mkdir(parents=True, exist_ok=True)
    run: ExperimentRun = import_module(experiment.module).run(seed, quick, progress)
    for case in run.cases:
        _write_case(case, folder / "cases")
    result = _result(name, seed, quick, run, [case.claim.id for case in run.cases])
    (folder / "experiments" / f"{name}.json").write_text(f"{result.model_dump_json()}\n", "utf-8")
    return result


def _runnable(name: str, seed: int) -> Experiment:
    experiment = find_experiment(name)
    if not 0 <= seed <= MAX_SEED:
        raise InputError(
            f"The seed is {seed}; --seed must be from 0 to {MAX_SEED:,}.", field="seed"
        )
    if not all(map(find_spec, experiment.needs)):
        raise MissingExtraError.for_extra("experiments", f"The {name} experiment")
    return experiment


def _write_case(case: CaseFiles, parent: Path) -> Path:
    folder = parent / case.claim.id
    for name, content in {**case.files, "claim.toml": claim_to_toml(case.claim).encode()}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder / "claim.toml"


def _result(
    name: str, seed: int, quick: bool, run: ExperimentRun, claims: list[str]
) -> ExperimentResult:
    return ExperimentResult(
        name=name,
        seed=seed,
        quick=quick,
        method=METHOD_VERSION,
        design=run.design,
        rows=run.rows,
        accuracy=describe_accuracy(run.rows),
        outcomes=run.outcomes,
        curves=run.curves,
        claims=(*run.published_claims, *claims),
    )
