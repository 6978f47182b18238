"""The atlas's boards as material for the back-test."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from bestofk.app.workflows.pull import read_recipe
from bestofk.audits.backtest.boards import ItemBoard, board_settings
from bestofk.audits.backtest.published import hidden_settings, simulated_settings
from bestofk.audits.backtest.trials import TrialGroup
from bestofk.audits.claim.assemble import audit_case
from bestofk.audits.table.panel import build_panel
from bestofk.data.atlas import listings
from bestofk.data.errors import InputError
from bestofk.data.records import FULL_MARKS

# The columns of one file are much alike, so a few of them do.
_MOST_COLUMNS = 6


def recipe_settings(
    recipe: str, downloads: Path | None, splits: int, seed: int
) -> list[Iterator[TrialGroup]]:
    """By the best that a board has: per-item scores, a hidden test set, or only its scores."""
    case = read_recipe(recipe, downloads)
    name, results, audit = case.claim.id, case.results[0], audit_case(case)
    listing, panel, n = listings()[name], build_panel(results, case.claim), audit.budget.n
    full = FULL_MARKS.get(panel.scale)
    if panel.lower_is_better or audit.kind != "leaderboard" or not (full or results.items):
        raise InputError(f"{name} is no board of shares or of per-item scores.", field="recipe")
    if results.items:
        block = results.items[0]
        values = block.values[np.isin(block.candidates, panel.names)] / (full or 1)
        return [
            board_settings(ItemBoard(name, panel.names, values, listing.family), splits, seed, None)
        ]
    if listing.second == "hidden":
        if not (n and audit.heldout and audit.heldout.n):
            raise InputError(f"{name} does not give the sizes of both its sets.", field="recipe")
        scores = np.array([(one.selection, one.heldout) for one in audit.heldout.points]) / full
        return [hidden_settings(name, listing.family, scores, (n, audit.heldout.n), splits, seed)]
    first, settings = panel.tasks[0], []
    tasks = [one for one in results.tasks if one.metric == first.metric and not one.aggregate]
    for task in tasks[:: -(-len(tasks) // _MOST_COLUMNS)]:
        cells = (panel.cells.get((row, task.key)) for row in panel.names)
        shares = np.array([cell.value for cell in cells if cell]) / full
        label = f"{name}: {task.name}" if len(tasks) > 1 else name
        settings.append(simulated_settings(label, listing.family, shares, n, splits, seed))
    return settings
