"""What a row's label, the prose and the table's layout say about whose the row is."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bestofk.audits.papers.names import STRONGEST, Name
from bestofk.audits.papers.rows import Row, parent_of
from bestofk.audits.papers.terms import JOINED, Term, key_of, stem_of, terms_of
from bestofk.data.vocabulary.cues import cue, says

# The weight that makes a row the authors', and the weight that leaves no doubt of it.
ENOUGH, CONVINCING = 2.0, 3.7
# The weight of a name that can only be that of the paper's method.
OWN_NAME = 6.0


@dataclass(frozen=True)
class Clue:
    """A reason to take a row for the authors', or with a negative weight for somebody else's."""

    weight: float
    reason: str


def total(clues: Iterable[Clue]) -> float:
    return sum(one.weight for one in clues)


def strength(name: Name | None) -> float:
    return name.weight if name else 0.0


def name_rows(rows: Sequence[Row], names: Mapping[str, Name]) -> dict[Row, Name | None]:
    """In each row, the name that is most the paper's own."""
    shared = set.intersection(*({term.key for term in row.terms} for row in rows))
    # What all rows share tells none apart, unless it is the name of the paper's method.
    mute = {key for key in shared if names[key].weight < OWN_NAME or names[key].data}
    named = {row: _best_name(row, names, mute) for row in rows}
    top = max(rows, key=lambda row: strength(named[row]))
    # Nor do the lesser words of the row with the strongest name, such as its backbone.
    labels = {key_of(row.label) for row in rows if row is not top}
    for term in (term for term in top.terms if not top.label.startswith(term.text)):
        if names[term.key].weight < strength(named[top]) * (1 if term.key in labels else 0.7):
            mute.add(term.key)
    return {row: _best_name(row, names, mute) for row in rows}


def _best_name(row: Row, names: Mapping[str, Name], mute: Collection[str]) -> Name | None:
    printed = terms_of(row.label)
    earlier = [term.key for term in printed if names[term.key].cited]

    def share(term: Term, name: Name) -> float:
        """How much the term says of the whole row."""
        if term not in printed:
            return 0.0 if name.data or not term.whole else 0.8 if name.proper else 0.4
        if row.lacks(term.text) or any(term.key in key and term.key != key for key in earlier):
            return 0.0
        return 1.0 if name.proper or term.whole else 0.7 if " " in term.text else 0.45

    found = [
        replace(name, weight=share(term, name) * name.weight)
        for term in row.terms
        if term.key not in mute and (name := names[term.key]).weight > 0
    ]
    return max((name for name in found if name.weight), key=strength, default=None)


def what_is_said(
    named: Mapping[Row, Name | None], names: Mapping[str, Name]
) -> dict[Row, list[Clue]]:
    """The clues in words. A row such as `+ x` or `w/o x` takes on those of the row above."""
    said: dict[Row, list[Clue]] = {}
    marked = {row for row in named if says("label.ours", f"{row.heading} {row.label}")}
    stems = {stem_of(row.label) for row in marked}
    for row in named:
        found = said[row] = list(_said_of(row, named, names))
        is_apart = stem_of(row.label) not in stems and not row.continues
        if marked and is_apart and 0 < strength(named[row]) < OWN_NAME and row not in marked:
            found.append(Clue(-0.5 * strength(named[row]), "the authors mark other rows"))
        parent = parent_of(row, list(named))
        if parent and total(said[parent]) >= ENOUGH and not row.cited:
            gap = max(total(said[parent]) - total(found), 0)
            found.append(Clue(gap, f"it is a variant of {parent.label}"))
        elif parent and row.adds:
            found.append(Clue(0.8, f"it adds to {parent.label}"))
    return said


def _said_of(
    row: Row, named: Mapping[Row, Name | None], names: Mapping[str, Name]
) -> Iterator[Clue]:
    if name := named[row]:
        yield Clue(name.weight, name.reason)
    if said := _said_by_label(row, named, names):
        yield said
    if any(other.heading != row.heading for other in named):
        is_named = strength(name) >= CONVINCING and _may_be_past_heading(row, list(named))
        is_named |= says("label.ours", row.label)
        if says("label.ours", row.heading) and not says("label.rerun", row.heading):
            yield Clue(_under_ours(row, named), f"it stands under “{row.heading}”")
        elif says("label.baseline", row.heading) and not is_named:
            yield Clue(-3, "it is among the baselines")
    if _is_left_out_elsewhere(row, named):
        yield Clue(1.5, "the first row is the method without it")
    if any(cue("label.ours", r"(?: \w+)?").fullmatch(text) for text in row.settings.values()):
        yield Clue(5, "its row says so")


def _is_left_out_elsewhere(row: Row, rows: Iterable[Row]) -> bool:
    """Whether the table starts from `without X`, and this row is X or a kind of X."""
    first, name = next(iter(rows)), re.split(r"[_(]", row.label)[0].strip()
    return bool(name) and row is not first and first.continues and first.lacks(name)


def _may_be_past_heading(row: Row, rows: Sequence[Row]) -> bool:
    """A heading's rows may run on into the authors' own, which have no heading."""
    first = next(one for one in rows if one.heading == row.heading)
    return row.band != first.band or row.heading == rows[-1].heading


def _under_ours(row: Row, named: Mapping[Row, Name | None]) -> float:
    """Under their own heading, authors also print the baselines that they ran."""
    beside = [one for one in named if one.heading == row.heading]
    if strength(named[row]) >= ENOUGH or row.continues:
        return 5
    if len(beside) > 1 and any(one.label == row.label and one.cited for one in named):
        return -1
    return 2.5 if any(strength(named[one]) >= CONVINCING for one in beside) else 5


def _said_by_label(
    row: Row, named: Mapping[Row, Name | None], names: Mapping[str, Name]
) -> Clue | None:
    name = named[row]
    whole = [names[term.key] for term in terms_of(row.label) if term.whole]
    is_own = strength(name) >= CONVINCING
    # In `X [3] + Y`, what is said of X is not said of the row.
    is_added = is_own and all(name and name.text != one.text for one in whole)
    is_joined = JOINED.search(row.label) and not row.label.endswith(")")
    is_rerun = says("label.rerun", row.label) and not (is_added and is_joined)
    if is_rerun or _is_their_copy(row, named, names):
        return Clue(-STRONGEST - 5, "it is the authors’ run of another’s method")
    if says("label.ours", row.label):
        return Clue(7, "its label says so")
    if says("label.baseline", row.label) and not is_joined and (is_added or not is_own):
        return Clue(-7, "its label calls it a baseline")
    if row.cited and not is_added:
        return Clue(-6, "it is cited")
    if not is_own and (against := min(whole, key=strength, default=None)) and against.weight < 0:
        return Clue(against.weight, against.reason)
    if not name and says("label.plain", row.label):
        return Clue(-0.7, "it is a usual baseline")
    return None


def _is_their_copy(row: Row, named: Mapping[Row, Name | None], names: Mapping[str, Name]) -> bool:
    """Whether `our X` or `X (ours)` is a known method, beside a row that is more their own."""
    rest = cue("label.ours").sub("", row.label).strip(" ()[],")
    if rest == row.label or re.match(r"(?i)ours\b|proposed\b", row.label) or JOINED.search(rest):
        return False
    is_known = any(other.label == rest for other in named) or any(
        names[term.key].cited for term in terms_of(rest) if term.whole and term.key in names
    )
    is_built_on = any(one.parts[1:] and says("label.ours", one.label) for one in named)
    has_other = is_built_on or max(map(strength, named.values())) > CONVINCING
    return is_known and has_other and strength(named[row]) < CONVINCING


def what_is_shown(
    rows: Sequence[Row], leads: Mapping[Row, float], quoted: Collection[float]
) -> dict[Row, list[Clue]]:
    """The clues in the layout and the scores. The text gives the `quoted` scores as theirs."""
    shown = {row: [Clue(1.2 * leads.get(row, 0), "it has the best scores")] for row in rows}
    whole = [row for row in rows if not row.removes] or rows
    shown[whole[-1]].append(Clue(1.2, "it comes last"))
    if len(rows) > 1 and rows[-1].parts[1:] and rows[-1].parts[:-1] == rows[-2].parts:
        shown[rows[-1]].append(Clue(1.0, f"it adds to {rows[-2].label}"))
    shaded = [row for row in rows if row.shaded]
    is_striped = len(rows) > 4 and all(a.shaded != b.shaded for a, b in pairwise(rows))
    for row in shaded if 2 * len(shaded) <= len(rows) + 1 and not is_striped else ():
        shown[row].append(Clue(2, "its row is shaded"))
    cited = [index for index, row in enumerate(rows) if row.cited]
    bare = {stem_of(row.label) for row in rows} - {stem_of(rows[index].label) for index in cited}
    is_rule = bool(cited) and 3 * len(cited) >= 2 * (cited[-1] + 1)
    after = rows[cited[-1] + 1 :] if is_rule or len(cited) > len(bare) else ()
    is_one_method = len(cited) > 1 and len({stem_of(r.label) for r in after if r in whole}) <= 2
    for row in after:
        weight = 1.5 if is_one_method else 0.7
        shown[row].append(Clue(weight, "it follows the cited rows, and cites nothing"))
    for row in rows:
        if any(score.value in quoted for score in row.scores):
            weight = 1.5 if row in leads else 0.7
            shown[row].append(Clue(weight, "the text gives its score as theirs"))
    return shown
