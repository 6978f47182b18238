"""The metrics.csv of Lightning's CSVLogger: a row each time that something is logged."""

from bestofk.data.vocabulary.words import candidate_rank
from bestofk.ingest.logs.exports import Columns, Export, Layout
from bestofk.ingest.logs.searches.histories import StepTable


def _is_sparse(export: Export) -> bool:
    """Other tables have these columns too. Here no row is full, as each logs only some scores."""
    logged = [export.texts(i) for i in range(len(export.keys)) if export.is_numeric(i)]
    return (
        bool(logged)
        and not any(map(all, zip(*logged, strict=True)))
        and export.find("seed", "run", "fold") is None
        and all(candidate_rank(header) is None for header in export.headers)
    )


LAYOUT = Layout(
    "lightning", [Columns(("epoch", "step"))], StepTable("step"), "epoch and step", _is_sparse
)
