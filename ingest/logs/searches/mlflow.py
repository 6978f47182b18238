"""MLflow's runs: the download of its UI, or `search_runs()` with or without its prefixes."""

from bestofk.data.errors import name_some
from bestofk.data.records import Results
from bestofk.ingest.logs.exports import Columns, Export, Layout
from bestofk.ingest.logs.searches.run_tables import RunTable
from bestofk.ingest.logs.searches.trials import Trial

_RUN = r"run_id|tags\.mlflow\.runname"
_HEADERS = (
    Columns((_RUN, r"metrics\..*")),
    Columns((_RUN, "status"), ("experiment_id", "artifact_uri", "source_type", "start_time")),
)
_PLAN = RunTable(
    names=("tags.mlflow.runname", "mlflow.runname", "name", "run_name"),
    prefix="metrics.",
    own="|run_id|experiment_id|status|artifact_uri|start_time|end_time|duration|name|source_type|"
    r"source_name|user|(tags\.)?mlflow\..*",
    state="status",
    states={
        "finished": "complete", "failed": "failed", "killed": "failed", "running": "unfinished",
        "unfinished": "unfinished", "scheduled": "unfinished",
    },
    date="start_time",
    # The UI loads 100 runs at a time, and the API's pages are multiples of that.
    page=100,
)  # fmt: skip


def _tag(export: Export, name: str) -> list[str]:
    return export.texts(export.find(f"tags.mlflow.{name}", f"mlflow.{name}"))


def _read(export: Export) -> Results:
    trials = _PLAN.trials(export)
    for trial, run_id in zip(trials, export.texts(export.find("run_id")), strict=True):
        trial.name = trial.name or run_id
        trial.attributes = {"run_id": run_id, **trial.attributes}
    no_tries = _no_tries(export, trials)
    return _PLAN.results(export, [one for row, one in enumerate(trials) if row not in no_tries])


def _no_tries(export: Export, trials: list[Trial]) -> set[int]:
    """The rows of runs that are another step of a pipeline, or only the parent of a sweep."""
    entry_points = _tag(export, "project.entrypoint")
    scoring = {
        entry_point
        for entry_point, trial in zip(entry_points, trials, strict=True)
        if any(value is not None for value in trial.values.values())
    }
    parents = set(_tag(export, "parentrunid")) - {""}
    kinds = {
        "other steps of a pipeline": [
            row for row, step in enumerate(entry_points) if step and step not in scoring
        ],
        "parents of nested runs": [
            row for row, trial in enumerate(trials) if trial.attributes["run_id"] in parents
        ],
    }
    for kind, rows in kinds.items():
        if rows:
            names = name_some((trials[row].name or "unnamed run" for row in rows), 3)
            message = f"{len(rows):,} of {len(trials):,} runs are {kind}, and no tries: {names}."
            export.log.guess(message, "--k")
    return {row for rows in kinds.values() for row in rows}


LAYOUT = Layout("mlflow", _HEADERS, _read, "run_id, status and start_time")
