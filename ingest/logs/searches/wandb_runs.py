"""The runs table of Weights & Biases, exported as CSV."""

from bestofk.data.records import Results
from bestofk.ingest.logs.exports import Columns, Export, Layout
from bestofk.ingest.logs.searches.run_tables import RunTable

_COLUMN_CAP = 500
# Columns that were hidden in the browser are not exported, so a few must do.
_HEADERS = (
    Columns(("name",), two_of=("state", "created", "runtime", "sweep")),
    Columns(("name", "_wandb")),
)
_PLAN = RunTable(
    names=("name",),
    own="name|state|notes|user|tags|created|runtime|sweep|id|group|job_type|updated|end_time|"
    "hostname|description|commit|github|agent|gpu_count|gpu_type|_wandb|_step|_runtime|_timestamp",
    labels=("id", "sweep", "group"),
    states={
        "finished": "complete", "failed": "failed", "crashed": "failed", "killed": "failed",
        "running": "unfinished", "pending": "unfinished", "preempting": "unfinished",
        "preempted": "unfinished", "stopping": "unfinished",
    },
    date="created",
    page=1000,
)  # fmt: skip


def _read(export: Export) -> Results:
    export.log.warn("A run's summary is its last logged value unless its author overwrote it.")
    if len(export.keys) == _COLUMN_CAP:
        export.log.warn(f"The export has exactly {_COLUMN_CAP} columns, and may have lost others.")
    return _PLAN(export)


LAYOUT = Layout("wandb", _HEADERS, _read, "Name, State and Created")
