"""What was sampled, and so which test applies. A new design is one module and one line here."""

from pkgutil import resolve_name

from bestofk.audits.designs.design import Description, Design
from bestofk.audits.designs.task_signs import DESIGN as TASK_SIGNS
from bestofk.audits.evidence.standard import Evidence

# Each is a module with a `DESIGN`. The first that applies is used.
DESIGNS: tuple[Design, ...] = tuple(
    resolve_name(f"{__name__}.{module}:DESIGN")
    for module in (
        "paired_items",
        "folds",
        "paired_runs",
        "few_runs",
        "shares",
        "standard_errors",
    )
)
DESCRIPTIONS: tuple[Description, ...] = (*DESIGNS, TASK_SIGNS)


def design_of(evidence: Evidence, *, measuring: bool = True) -> Design:
    """Without `measuring`, the best of those that can take an assumed correlation."""
    usable = (one for one in DESIGNS if measuring or not one.measures_correlation)
    return next(design for design in usable if design.applies(evidence))
