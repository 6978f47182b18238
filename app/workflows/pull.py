"""Recipes: download a public board from its pinned origin, and audit the claim about it."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from bestofk.app.workflows import claims
from bestofk.audits.audit import Audit
from bestofk.data.claims import Case, Claim
from bestofk.data.merge import keep_candidates
from bestofk.data.names import find_name
from bestofk.data.progress import Progress, no_progress
from bestofk.data.recipes import recipe_files
from bestofk.data.records import Guess, Results, Score
from bestofk.data.store import Workspace
from bestofk.data.store.claims import claim_origins
from bestofk.ingest.claim_files import parse_claim_file, read_tables
from bestofk.ingest.sources.local import read_file

FROM_RECIPE = "recipe:"


def list_recipes() -> list[Claim]:
    return [parse_claim_file(read_file(path, name)) for name, path in recipe_files().items()]


def pull(workspace: Workspace, recipe: str, progress: Progress = no_progress) -> Audit:
    """Store the recipe's claim. Once pulled, it needs no network and changes nothing."""
    case = read_recipe(recipe, workspace.cache, progress)
    return claims.add_case(workspace, case, FROM_RECIPE + case.claim.id)


def pulled_as(workspace: Workspace) -> dict[str, str]:
    """The id under which each pulled recipe is stored."""
    with workspace.transaction() as db:
        origins = claim_origins(db).items()
    pulled = ((origin, name) for name, origin in origins if origin.startswith(FROM_RECIPE))
    return {origin.removeprefix(FROM_RECIPE): name for origin, name in pulled}


def read_recipe(
    recipe: str, cache: Path | None, progress: Progress = no_progress, second: str | None = None
) -> Case:
    """`second` names a column to set beside the claim's, as if it were held out."""
    files = recipe_files()
    name = find_name(recipe, list(files), "recipe", field="recipe")
    claim = parse_claim_file(read_file(files[name], name))
    if second:
        table = claim.tables[0].model_copy(update={"heldout_column": second})
        claim = claim.model_copy(update={"tables": (table,)})
    case = read_tables(claim, files[name].parent, cache, progress)
    return with_both_scores(replace(case, results=tuple(map(without_copied_runs, case.results))))


def with_both_scores(case: Case) -> Case:
    """On a board with a held-out column, only the rows that have it compete."""
    held = [results for table, results in case.tables("heldout") if table.heldout_column]
    if not held:
        return case
    board, *others = case.results
    names = {one.candidate for one in held[0].scores} & {one.candidate for one in board.scores}
    if len(names) == len(board.candidates):
        return case
    note = Guess(
        f"Only the {len(names):,} of {len(board.candidates):,} rows with both scores count."
    )
    board = replace(board, guesses=(*board.guesses, note))
    return replace(case, results=tuple(keep_candidates(one, names) for one in (board, *others)))


def without_copied_runs(results: Results) -> Results:
    """One row for those that list the very same training runs, as encodings of one network do."""
    scores: dict[str, list[Score]] = defaultdict(list)
    for score in results.scores:
        scores[score.candidate].append(score)
    kept: dict[object, str] = {}
    for candidate in sorted(results.candidates, key=lambda one: one.name):
        runs = tuple((one.task_key, one.runs) for one in scores[candidate.name] if one.runs)
        settings = tuple(sorted(candidate.attributes.items()))
        kept[(runs, settings) if runs else candidate.name] = candidate.name
    if len(kept) == len(results.candidates):
        return results
    note = Guess(
        f"{len(results.candidates):,} rows hold {len(kept):,} distinct sets of training runs. "
        "Copies count once."
    )
    distinct = keep_candidates(results, kept.values())
    return replace(distinct, logged_k=len(kept), guesses=(*results.guesses, note))
