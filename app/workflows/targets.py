"""Sources, claim files and stored claims, as the `ingest` and `audit` commands take them."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath
from typing import Any

from bestofk.app.workflows import claims
from bestofk.audits.audit import Audit
from bestofk.audits.claim.assemble import audit_case
from bestofk.data.claims import PASTED, Case, Claim, Table, amend, parse_claim
from bestofk.data.errors import InputError
from bestofk.data.files import without_home
from bestofk.data.names import slug
from bestofk.data.options import ReadOptions
from bestofk.data.progress import Progress, no_progress
from bestofk.data.recipes import recipe_files
from bestofk.data.records import Results
from bestofk.data.store import Workspace
from bestofk.data.store import claims as store
from bestofk.data.store.datasets import save_results
from bestofk.ingest.claim_files import parse_claim_file, read_claim_file, read_table
from bestofk.ingest.reading import read_sources
from bestofk.ingest.sources.loading import is_remote
from bestofk.ingest.sources.local import read_file
from bestofk.ingest.sources.remote import without_credentials
from bestofk.ingest.tables.heldout import with_heldout_columns

# The origin of a claim that was made from sources and flags alone, which flags may change.
FROM_SOURCE = "source:"

# These read options are also part of a claim's fitness, and so can change after the reading.
_FITNESS_OPTIONS = ("metric", "scale", "lower_is_better")


@dataclass(frozen=True)
class Audited:
    """`stored` is False for a what-if on a claim that has an author of its own."""

    audit: Audit
    stored: bool


def case_from_results(
    results: Results, source: str, options: ReadOptions, name: str | None
) -> Case:
    """The plainest claim about some results: that their leader is best."""
    source = without_home(without_credentials(source))
    file_name = PurePosixPath(source).name
    stem = "pasted-table" if source == "-" else file_name.partition(".")[0] or file_name
    values = {
        "id": slug(name or stem),
        "title": name or (PASTED if source == "-" else file_name),
        "tables": [{"source": source, **asdict(options)}],
        "fitness": {"metric": options.metric, "lower_is_better": options.lower_is_better},
    }
    case = with_heldout_columns(Case(parse_claim(values), (results,)))
    for table, lent in _lent_tables(results):
        case = case.attach(table, lent)
    return case


def _lent_tables(results: Results) -> Iterator[tuple[Table, Results]]:
    """The recipes' tables that describe these results, wherever they were read from."""
    for name, path in recipe_files().items():
        document = read_file(path, name)
        # Parsing every recipe would slow each audit down.
        for table in parse_claim_file(document).tables if "lends_to" in document.text else ():
            if table.lends_to and any(
                fnmatch(one.origin, table.lends_to) for one in results.sources
            ):
                yield table, read_table(table, path.parent, cache=None)


def source_origin(case: Case) -> str:
    """The same for the same bytes and the same assertion, whatever n, k or noise is given."""
    claim = case.claim
    hashes = sorted(source.sha256 for results in case.results for source in results.sources)
    tables = [table.table for table in claim.tables]
    asserted = [claim.winner, sorted(claim.baselines), claim.fitness.metric, claim.fitness.tasks]
    if claim.ours or claim.claims != "average":
        asserted.append(repr([sorted(claim.ours), claim.claims]))
    identity = repr([hashes, tables, asserted, sorted(claim.where.items())])
    return FROM_SOURCE + hashlib.sha256(identity.encode()).hexdigest()


def ingest(
    workspace: Workspace, results: Results, source: str, options: ReadOptions, name: str | None
) -> tuple[Claim, bool]:
    """Store results as a claim that awaits its audit. Also says whether anything was new."""
    case = case_from_results(results, source, options, name)
    origin = source_origin(case)
    with workspace.transaction() as db:
        same = [key for key, known in store.claim_origins(db).items() if known == origin]
        case = claims.with_free_id(db, case, origin)
        stored = store.find_claim(db, same[0] if same and name is None else case.claim.id)
        if stored and save_results(db, results) in stored.datasets:
            return stored.claim, False
        problem = f"Not audited yet. Run: bestofk audit {case.claim.id}"
        store.save_claim(db, case, origin, None, problem)
    return case.claim, True


def audit_target(
    workspace: Workspace,
    target: str,
    options: ReadOptions,
    changes: Mapping[str, Any],
    name: str | None = None,
    progress: Progress = no_progress,
) -> Audited:
    """Audit a source, claim file or stored claim, with `changes` as `amend` takes them."""
    path = Path(target)
    if path.suffix.lower() == ".toml" and not is_remote(target):
        case = _with_absolute_checkpoints(read_claim_file(path, workspace.cache, progress), path)
        origin = f"file:{path.resolve()}"
        _require_read_alike(case.claim, options, "Set it under [[tables]] in the claim file.")
    elif not path.is_file() and claims.is_claim(workspace, target):
        advice = "Give it with the source itself, to have that read again."
        _require_read_alike(claims.get_entry(workspace, target).claim, options, advice)
        return _audit_stored(workspace, target, changes, name)
    else:
        results = _read_target(workspace, [target], options, progress)
        case = with_changes(case_from_results(results, target, options, name), changes)
        return Audited(claims.add_case(workspace, case, source_origin(case)), stored=True)
    case = _renamed(with_changes(case, changes), name)
    return Audited(claims.add_case(workspace, case, origin), stored=True)


def _require_read_alike(claim: Claim, options: ReadOptions, advice: str) -> None:
    """A claim says for itself how its tables are read, so a flag that differs would be lost."""
    tables = [table for table in claim.tables if table.role == "results"]
    for name, value in asdict(options).items():
        if name in _FITNESS_OPTIONS or value == getattr(ReadOptions(), name):
            continue
        if not tables or any(getattr(table, name) != value for table in tables):
            raise InputError(
                f"--{name.replace('_', '-')} says how to read a source, and cannot change how the "
                f"claim {claim.id!r} was read. {advice}",
                field=name,
            )


def _with_absolute_checkpoints(case: Case, claim_file: Path) -> Case:
    """A stored claim no longer knows its file's folder."""
    checkpoints = {
        name: where if where.startswith("hf:") else str(claim_file.resolve().parent / where)
        for name, where in case.claim.checkpoints.items()
    }
    return replace(case, claim=amend(case.claim, {"checkpoints": checkpoints}))


def _read_target(
    workspace: Workspace, sources: Sequence[str], options: ReadOptions, progress: Progress
) -> Results:
    target = sources[0]
    if not (target == "-" or is_remote(target) or Path(target).exists()):
        raise InputError(
            f"{target}: no such file, folder or stored claim. `bestofk list` shows the claims.",
            field="source",
        )
    return read_sources(sources, options, cache=workspace.cache, progress=progress)


def _audit_stored(
    workspace: Workspace, claim_id: str, changes: Mapping[str, Any], name: str | None
) -> Audited:
    if not changes and name is None:
        return Audited(claims.current_audit(workspace, claim_id), stored=True)
    if name is None and _follows_flags(workspace, claim_id):
        audit = claims.update_case(workspace, claim_id, lambda case: with_changes(case, changes))
        return Audited(audit, stored=True)
    case = _renamed(with_changes(claims.load_case(workspace, claim_id), changes), name)
    if name is None:
        return Audited(audit_case(case), stored=False)
    return Audited(claims.add_case(workspace, case, source_origin(case)), stored=True)


def _follows_flags(workspace: Workspace, claim_id: str) -> bool:
    return claims.get_entry(workspace, claim_id).origin.startswith(FROM_SOURCE)


def with_changes(case: Case, changes: Mapping[str, Any]) -> Case:
    """A new k or n overrides the stages and task sizes that the claim spelled out."""
    claim, implied = case.claim, dict[str, Any]()
    if "search.k" in changes:
        k = changes["search.k"]
        implied["search.stages"] = [one.model_dump() for one in claim.search.stages if one.k <= k]
    if "noise.n" in changes:
        implied["tasks"] = {
            task: facts.model_dump(exclude={"n", "n_basis"}) for task, facts in claim.tasks.items()
        }
    if changes.get("claims", "parity") != "parity":
        implied["within"] = None
    if "fitness.metric" in changes or "fitness.tasks" in changes:
        implied |= {"fitness.tasks": (), "fitness.weights": ()}
    return replace(case, claim=amend(claim, {**implied, **changes}))


def _renamed(case: Case, name: str | None) -> Case:
    return replace(case, claim=amend(case.claim, {"id": slug(name)})) if name else case
