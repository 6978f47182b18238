"""Which facts a paper's text speaks of at all. Far looser than reading their values, so that no
question is asked that the paper may have answered."""

import re

from bestofk.audits.papers.result import MainClaim
from bestofk.data.papers import FactName, Paper
from bestofk.data.prose import tables_cited

_CHOICE = r"(?:select|cho[os]|(?<!fine-)tun|pick|early.stop|hyper-? ?param|checkpoint|best)"
_OTHER_DATA = r"(?:validat|\bdev\b|development (?:set|data)|held.out|\bval\b)"
_TOPICS: dict[FactName, re.Pattern[str]] = {
    "runs": re.compile(
        r"(?:random|different|\d|two|three|four|five|ten|several|multiple|single|one|fixed|same) "
        r"(?:\w+ )?(?:seeds?|runs?|trials)\b|repeated (?:\w+ ){1,2}times|fold cross"
        r"|significan\w+ (?:test|level)|statistically significan|t-test|\bp ?[<≤] ?0?\.\d"
        r"|bootstrap",
        re.IGNORECASE,
    ),
    "plus_minus": re.compile(r"standard (?:dev|err)|\bstd\b|confidence interval", re.IGNORECASE),
    "k": re.compile(r"(?:grid|random|parameter) search|search space|\bsweep", re.IGNORECASE),
    "chosen_on": re.compile(
        rf"{_CHOICE}[^.]{{0,120}}{_OTHER_DATA}|{_OTHER_DATA}[^.]{{0,120}}{_CHOICE}"
        r"|(?:no|without(?: any)?|not(?: \w+){0,2}) (?:hyper-? ?parameters? |model )?(?:tun"
        r"|select)",
        re.IGNORECASE,
    ),
    "n": re.compile(
        r"\d\d[kK]? (?:[\w-]+ ){0,2}(?:test|evaluation)\b|test(?:ing)? (?:set|split)[^.]{0,40}\d\d"
        r"|statistics|\d ?%[^.]{0,40}\btest",
        re.IGNORECASE,
    ),
}
_CLOSENESS = re.compile(
    r"(?:is|are|remains?|performance|results?) (?:\w+ )?(?:comparable|competitive|on par|close to)"
    r"|(?:comparable|competitive) (?:performance|results?|accuracy)|\bmatch(?:es|ing) (?:the|or)"
)


def claims_closeness(paper: Paper, headline: MainClaim | None) -> bool:
    """In the main claim, or where the text discusses its table."""
    if headline is None:
        return False
    labels = {one.grid.label for one in paper.tables if one.key == headline.table}
    close = (one.text for one in paper.passages if _CLOSENESS.search(one.text))
    return bool(_CLOSENESS.search(headline.quote)) or any(
        labels.intersection(tables_cited(text)) for text in close
    )


def topics_touched(paper: Paper) -> tuple[FactName, ...]:
    texts = [one.text for one in paper.passages if one.kind != "reference"]
    texts += [table.grid.caption for table in paper.tables]
    return tuple(name for name, pattern in _TOPICS.items() if any(map(pattern.search, texts)))
