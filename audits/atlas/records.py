"""The records of a board that dates its entries, each judged as of its date."""

from bestofk.audits.claim.assemble import judge_case
from bestofk.audits.result import Verdict
from bestofk.audits.tracking.dates import ENTERED, with_dates
from bestofk.audits.tracking.history import BoardReplay
from bestofk.audits.tracking.records import lead_case
from bestofk.audits.tracking.standings import read_standings
from bestofk.data.boards import Board
from bestofk.data.claims import Case
from bestofk.data.merge import keep_candidates


def record_verdicts(case: Case, n: int | None) -> list[Verdict]:
    """For each dated entry that beat an earlier one's record, where its noise is known."""
    claim, (results, _) = case.claim, with_dates(case.results[0], {})
    dated = [one.name for one in results.candidates if one.attributes[ENTERED]]
    if not dated:
        return []
    # A board has one size for all tasks, where a claim may state each task's.
    noise = claim.noise.model_copy(update={"n": n}) if claim.tasks else claim.noise
    board = Board(
        name=claim.id, source="", table=claim.tables[0], fitness=claim.fitness, noise=noise
    )
    standings = read_standings(keep_candidates(results, dated), board)
    replay = BoardReplay(board).with_reading(standings, max(standings.dates.values()))
    leads = (one for one in replay.records if one.replaced)
    verdicts = (judge_case(lead_case(board, lead)).verdict for lead in leads)
    return [verdict for verdict in verdicts if verdict != "insufficient"]
