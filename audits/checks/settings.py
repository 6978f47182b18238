"""A winner that was prompted in another way than the row it is compared with."""

import re
from collections.abc import Collection, Iterator

from bestofk.audits.checks.grounds import Grounds
from bestofk.audits.result import Figures, Finding
from bestofk.data.names import fold
from bestofk.data.prose import NUMBER_WORDS
from bestofk.data.records import Candidate
from bestofk.data.vocabulary import words

_SHOTS = re.compile(rf"(?<![^\W_]|[./]){words.expression('some_shots')}(?![a-z])", re.I)
_STYLE = re.compile(
    rf"(?<![^\W_])(?:(?P<direct>{words.expression('direct')})"
    rf"|{words.expression('chain_of_thought')})(?![^\W_])",
    re.I,
)
_REASONED, _DIRECT = "with chain-of-thought", "with direct prompting"
_SWITCH = dict.fromkeys([*words.listed("right"), "1"], _REASONED)
_SWITCH |= dict.fromkeys([*words.listed("wrong"), "0"], _DIRECT)
_COUNTS = {"zero": 0, **NUMBER_WORDS}


def unlike_settings(grounds: Grounds, audit: Figures) -> Iterator[Finding]:
    """Between two rows of one model, the prompt is the very thing compared."""
    panel, evidence = grounds.panel, grounds.ruling.evidence
    rows = {one.name: one for one in panel.results.candidates}
    winner = rows[panel.names[grounds.tasks.winner]]
    others = (rows[evidence.name(row)] for row in evidence.opponents)
    if not (rival := next((one for one in others if _model(one) != _model(winner)), None)):
        return
    tasks = {words.words(task.name) for task in panel.results.tasks}
    styles = [_style(winner), _style(rival)]
    for task in panel.tasks:
        given = [_shots(row, words.words(task.name), tasks) for row in (winner, rival)]
        # A row that says nothing most likely had none, and "few" may be any other number.
        counts = {one or "0" for one in given}
        if len(counts) > 1 and ("few" not in counts or "0" in counts):
            said = [f"as {one}-shot" if one else "without its shots" for one in given]
        elif styles.count(_REASONED) == 1:
            given, said = styles, [one or "without its way of prompting" for one in styles]
        else:
            continue
        yield Finding(
            "unlike_settings",
            "warning" if all(given) else "note",
            f"On {task.name}, {winner.name} is listed {said[0]} and {rival.name} {said[1]}. "
            "The verdict takes the scores as listed, with whatever that setting adds.",
            {"candidates": [winner.name, rival.name], "task": task.name},
        )
        return


def _model(row: Candidate) -> str:
    """Empty where rows are named only for their prompts."""
    return fold(_STYLE.sub("", _SHOTS.sub("", row.label or row.name)))


def _style(row: Candidate) -> str:
    for label, value in row.attributes.items():
        if words.says("chain_of_thought", label) and value.casefold() in _SWITCH:
            return _SWITCH[value.casefold()]
    found = next(
        filter(None, map(_STYLE.search, [row.name, row.block, *row.attributes.values()])), None
    )
    return "" if not found else _DIRECT if found["direct"] else _REASONED


def _shots(row: Candidate, task: str, tasks: Collection[str]) -> str:
    """What the row says of its shots on a task. `MMLU shots` speaks for that task alone."""
    texts = [row.name, row.block]
    for label, value in row.attributes.items():
        owner, is_shots = words.pattern("shots").subn("", words.words(label))
        text = f"{value.removesuffix('.0')} shot" if is_shots else value
        if is_shots and owner.strip() == task:
            texts.insert(0, text)
        elif not (is_shots and owner.strip() in tasks):
            texts.append(text)
    found = next(filter(None, map(_SHOTS.search, texts)), None)
    count = fold(found[0]).partition("shot")[0] if found else ""
    return str(_COUNTS.get(count, count))
