"""The table that the bayesian-optimization package prints: a row a trial."""

from bestofk.ingest.logs.exports import Columns, Layout
from bestofk.ingest.logs.searches.run_tables import RunTable

# The package only maximises; its users negate a loss.
_PLAN = RunTable(("iter",), "trial {}", scores=("target",), lower_is_better=False, own="iter")

LAYOUT = Layout("bayes-opt", [Columns(("iter", "target"))], _PLAN, "iter and target")
