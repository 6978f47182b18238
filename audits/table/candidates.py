"""Which candidates a claim is about."""

from collections import defaultdict

from bestofk.audits.evidence.requirements import require_one_unit
from bestofk.audits.evidence.sides import is_marked_ours, our_rows, require_sides
from bestofk.data.claims import Case, Claim
from bestofk.data.errors import InputError, name_some
from bestofk.data.merge import keep_candidates, merge_results, rename_candidates
from bestofk.data.names import find_name
from bestofk.data.records import UNNAMED_METRIC, Candidate, Results, Role, Score, Task

# A candidate with both attributes is one design's report at one scale.
DESIGN, SCALE = "design", "scale"


def claimed_results(case: Case) -> Results:
    """All the results that the claim rests on, as one."""
    tables = [results for _, results in case.tables("results")]
    if tables and case.claim.summary:
        raise InputError("A claim has either a summary or a table of results, not both.")
    return merge_results(tables) if tables else _summary_results(case.claim)


def _summary_results(claim: Claim) -> Results:
    if claim.summary is None:
        raise InputError(f"The claim {claim.id!r} has neither a table of results nor a summary.")
    task = Task(claim.fitness.metric or UNNAMED_METRIC, claim.fitness.metric or UNNAMED_METRIC)
    rows = [(Candidate(claim.winner or "the winner"), claim.summary.score)]
    if claim.summary.baseline is not None:
        if claim.noise.n and not (claim.noise.se or claim.fitness.scale):
            require_one_unit(claim.summary.score, claim.summary.baseline)
        name = claim.baselines[0] if claim.baselines else "the baseline"
        rows.append((Candidate(name, role="baseline"), claim.summary.baseline))
    digits = claim.summary.decimals
    return Results(
        "summary",
        candidates=tuple(candidate for candidate, _ in rows),
        tasks=(task,),
        scores=tuple(Score(one.name, *task.key, value, decimals=digits) for one, value in rows),
    )


def split_scales(results: Results) -> dict[str, Results]:
    """Reports grouped by scale and named by design, most populated first; empty without scales."""
    groups: dict[str, dict[str, str]] = defaultdict(dict)
    for candidate in results.candidates:
        if DESIGN not in candidate.attributes or SCALE not in candidate.attributes:
            return {}
        groups[candidate.attributes[SCALE]][candidate.name] = candidate.attributes[DESIGN]
    scales = {}
    for scale, designs in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        kept = keep_candidates(results, designs)
        distinct = len(set(designs.values())) == len(designs)
        scales[scale] = rename_candidates(kept, designs) if distinct else kept
    return scales


def choose_field(results: Results, claim: Claim) -> tuple[Results, str | None, dict[str, Results]]:
    """The competing candidates, their scale if they have one, and the other scales' reports."""
    scales = split_scales(results)
    conditions = dict(claim.where)
    scale = None
    if scales:
        wanted = conditions.pop(SCALE, next(iter(scales)))
        scale = find_name(wanted, list(scales), "scale", field="where")
        results = scales.pop(scale)
    for attribute, value in conditions.items():
        results = _keep_where(results, attribute, value)
    return results, scale, scales


def _keep_where(results: Results, attribute: str, value: str) -> Results:
    known = dict.fromkeys(name for one in results.candidates for name in one.attributes)
    attribute = find_name(attribute, list(known), "attribute", field="where")
    values = dict.fromkeys(one.attributes.get(attribute, "") for one in results.candidates)
    value = find_name(value, list(values), attribute, field="where")
    return keep_candidates(
        results,
        (one.name for one in results.candidates if one.attributes.get(attribute, "") == value),
    )


def assign_roles(results: Results, claim: Claim) -> dict[str, Role]:
    """Each candidate's role. What the claim says overrides what the table suggests."""
    roles = {candidate.name: candidate.role for candidate in results.candidates}
    names, (winner, baselines) = list(roles), named_rows(results, claim)
    if winner in baselines:
        raise InputError(f"{winner!r} cannot be both winner and baseline.", field="winner")
    ours = find_ours(results, claim)
    has_sides = ours or baselines or "baseline" in roles.values()
    if winner and claim.claims == "parity" and not has_sides:
        ours = {winner}
    if ours:
        taking_part = (name for name in names if roles[name] != "reference" or name in ours)
        roles.update({name: "search" if name in ours else "baseline" for name in taking_part})
    for name in claim.references:
        roles[find_name(name, names, "reference", field="reference")] = "reference"
    roles.update(dict.fromkeys(baselines, "baseline"))
    if claim.ours:
        require_sides(ours, [name for name in names if roles[name] == "baseline"], winner)
    if winner:
        roles[winner] = "search"
    if "search" not in roles.values():
        raise InputError(
            f"Every row is a baseline or a reference ({name_some(names)}), so none can be the "
            "winner. Name one with --winner.",
            field="winner",
        )
    return roles


def named_rows(results: Results, claim: Claim) -> tuple[str | None, list[str]]:
    """The claim's winner and baselines, as the table spells them."""
    names = [candidate.name for candidate in results.candidates]
    baselines = [find_name(name, names, "baseline", field="baseline") for name in claim.baselines]
    winner = find_name(claim.winner, names, "winner", field="winner") if claim.winner else None
    return winner, baselines


def find_ours(results: Results, claim: Claim) -> set[str]:
    """As the claim names them, else as the table marks them. A search's own log marks none."""
    winner, baselines = named_rows(results, claim)
    marked = {
        one.name
        for one in (results.candidates if results.logged_k is None else ())
        if one.role == "search" and is_marked_ours(f"{one.name} {one.block}")
    }
    names = [candidate.name for candidate in results.candidates]
    return our_rows(names, claim.ours, marked - set(baselines), winner)
