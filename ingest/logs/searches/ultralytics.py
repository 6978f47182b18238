"""The results.csv of Ultralytics and YOLOv5: a row an epoch."""

from bestofk.ingest.logs.exports import Columns, Layout
from bestofk.ingest.logs.searches.histories import StepTable

LAYOUT = Layout(
    "ultralytics",
    [Columns(("epoch", "train/.*", "metrics/.*"))],
    StepTable("epoch"),
    "epoch, train/... and metrics/...",
)
