"""Which facts a paper's text speaks of at all. Far looser than reading their values, so that no
question is asked that the paper may have answered."""

from bestofk.audits.papers.result import MainClaim
from bestofk.data.papers import FactName, Paper
from bestofk.data.prose import tables_cited
from bestofk.data.vocabulary.cues import cue, says

_TOPICS: tuple[FactName, ...] = ("runs", "plus_minus", "k", "chosen_on", "n")


def claims_closeness(paper: Paper, headline: MainClaim | None) -> bool:
    """In the main claim, or where the text discusses its table."""
    if headline is None:
        return False
    labels = {one.grid.label for one in paper.tables if one.key == headline.table}
    close = (one.text for one in paper.passages if says("sentence.closeness", one.text))
    return says("sentence.closeness", headline.quote) or any(
        labels.intersection(tables_cited(text)) for text in close
    )


def topics_touched(paper: Paper) -> tuple[FactName, ...]:
    texts = [one.text for one in paper.passages if one.kind != "reference"]
    texts += [table.grid.caption for table in paper.tables]
    return tuple(name for name in _TOPICS if any(_touches(name, text) for text in texts))


def _touches(name: FactName, text: str) -> bool:
    if name != "chosen_on":
        return says(f"topic.{name}", text)
    pairs = (("topic.choice", "topic.other_data"), ("topic.other_data", "topic.choice"))
    near = (cue(first, f"[^.]{{0,120}}{cue(second).pattern}") for first, second in pairs)
    return says("topic.no_choice", text) or any(one.search(text) for one in near)
