"""How each set was used, found by following a ledger's events in order."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Literal

from bestofk.data.ledger import (
    Correction,
    Decision,
    Declare,
    Event,
    Final,
    Import,
    LedgerEntry,
    Look,
    Rule,
    Scope,
    SetRole,
    SplitCheck,
)

Cause = Literal["opened_early", "second_candidate", "prompted_change"]
CountsAs = Literal["train", "selection", "audit", "regression_fixture"]

CAUSES: dict[Cause, str] = {
    "opened_early": "it was opened before the final candidate was named",
    "second_candidate": "it scored a candidate other than the final one",
    "prompted_change": "it prompted a change",
}


@dataclass
class SetUse:
    """`causes` holds each way in which an audit set was spent, with the entry that did it."""

    name: str
    role: SetRole
    n: int | None = None
    looks: list[Look] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    causes: dict[Cause, int] = field(default_factory=dict)

    @property
    def counts_as(self) -> CountsAs:
        """The first cause decides: cases that were repaired against no longer rank anything."""
        if not self.causes:
            return self.role
        first = next(iter(self.causes))
        return "regression_fixture" if first == "prompted_change" else "selection"

    @property
    def informed_choice(self) -> bool:
        return self.role == "selection" or bool(self.causes)

    def spend(self, cause: Cause, number: int) -> None:
        if self.role == "audit":
            self.causes.setdefault(cause, number)

    def best_scores(self, lower_is_better: bool) -> dict[str, float]:
        """Each candidate's best look, in the order of first looks."""
        better = min if lower_is_better else max
        best: dict[str, float] = {}
        for look in self.looks:
            if look.score is not None and look.status == "complete":
                best[look.candidate] = better(best.get(look.candidate, look.score), look.score)
        return best


@dataclass(frozen=True)
class Leak:
    """A crossing that `check` found. It stands until a later check looks for it again."""

    message: str
    scope: Scope | None
    check: SplitCheck

    def is_checked_by(self, later: SplitCheck) -> bool:
        if self.scope is not None:
            return any(scope.covers(self.scope) for scope in later.checked)
        # An entry of format 1 does not say which of its checks found what.
        return {*self.check.sets} <= {*later.sets} and self.check.by_column <= later.by_column


@dataclass(frozen=True)
class Corrected:
    """Entry `number` said `before`, until entry `by` made it `after`."""

    number: int
    by: int
    before: Look | Final
    after: Look | Final


@dataclass
class Usage:
    """`rules` holds each rule with the number of looks that came before it.

    `events` holds the entries by number, as corrected.
    """

    sets: dict[str, SetUse] = field(default_factory=dict)
    rules: list[tuple[Rule, int]] = field(default_factory=list)
    final: str | None = None
    leaks: list[Leak] = field(default_factory=list)
    events: dict[int, Event] = field(default_factory=dict)
    corrections: list[Corrected] = field(default_factory=list)

    @property
    def rule(self) -> Rule | None:
        return self.rules[-1][0] if self.rules else None

    @property
    def rule_is_late(self) -> bool:
        return bool(self.rules and self.rules[-1][1])

    @property
    def lower_is_better(self) -> bool:
        return self.rule is not None and self.rule.lower_is_better

    @property
    def looks(self) -> int:
        return sum(len(use.looks) for use in self.sets.values())

    @property
    def k(self) -> int:
        """The tries that were scored on data which informed the choice.

        A name that scored differently at two looks on one set, or in two sweeps, stood for two
        tries. One that was unfinished at first and then finished stood for one.
        """
        tries: dict[str, int] = defaultdict(int)
        chosen_on = [use for use in self.sets.values() if use.informed_choice]
        for use in chosen_on:
            ended = {(one.candidate, one.sweep) for one in use.looks if one.status != "unfinished"}
            distinct = {
                (look.candidate, look.sweep, look.score)
                for look in use.looks
                if look.status != "unfinished" or (look.candidate, look.sweep) not in ended
            }
            for name, count in Counter(name for name, *_ in distinct).items():
                tries[name] = max(tries[name], count)
        return sum(tries.values()) + sum(log.unlisted for use in chosen_on for log in use.imports)

    @property
    def k_is_lower_bound(self) -> bool:
        return any(log.k_is_lower_bound for use in self.sets.values() for log in use.imports)

    def selection_set(self) -> SetUse | None:
        """The set that chose: the rule's, else the one that compared most, among the final's."""
        scored = {
            use.name: scores
            for use in self.sets.values()
            if use.informed_choice and (scores := use.best_scores(self.lower_is_better))
        }
        ruled = self.rule and self.rule.set

        def preference(name: str) -> tuple[bool, bool, int]:
            return (self.final in scored[name], name == ruled, len(scored[name]))

        return self.sets[max(scored, key=preference)] if scored else None

    def fresh_sets(self) -> list[SetUse]:
        """The unspent audit sets that were opened; each has scored the final candidate alone."""
        audits = (use for use in self.sets.values() if use.counts_as == "audit")
        return [use for use in audits if use.looks and use.looks[0].score is not None]

    def add(self, event: Event, number: int) -> None:
        if isinstance(event, Correction):
            self._correct(event, number)
            return
        self.events[number] = event
        match event:
            case Declare():
                use = self.sets.setdefault(event.set, SetUse(event.set, event.role))
                use.n = event.n or use.n
            case Rule():
                self.rules.append((event, self.looks))
            case Look():
                self._look(event, number)
            case Decision():
                self._use(event.set).spend("prompted_change", number)
            case Final():
                self._final(event.candidate, number)
            case Import():
                self._use(event.set).imports.append(event)
            case SplitCheck():
                found = zip_longest(event.crossings, event.found_by[: len(event.crossings)])
                self.leaks = [leak for leak in self.leaks if not leak.is_checked_by(event)]
                self.leaks += (Leak(message, scope, event) for message, scope in found)

    def _correct(self, correction: Correction, number: int) -> None:
        """Everything since is followed again, as if the entry had been right."""
        before = self.events.get(correction.entry)
        if not isinstance(before, Look | Final):
            return
        after = self.events[correction.entry] = correction.applied_to(before)
        self.corrections.append(Corrected(correction.entry, number, before, after))
        self.sets, self.rules, self.final, self.leaks = {}, [], None, []
        for earlier, event in self.events.items():
            self.add(event, earlier)

    def _use(self, name: str) -> SetUse:
        # Only a damaged ledger lacks the declaration. Such a set cannot pass as fresh.
        return self.sets.setdefault(name, SetUse(name, "selection"))

    def _look(self, look: Look, number: int) -> None:
        use = self._use(look.set)
        if self.final is None:
            use.spend("opened_early", number)
        elif look.candidate != self.final:
            use.spend("second_candidate", number)
        if use.looks and look.candidate != use.looks[0].candidate:
            use.spend("second_candidate", number)
        if look.decision:
            use.spend("prompted_change", number)
        use.looks.append(look)

    def _final(self, candidate: str, number: int) -> None:
        if candidate != self.final:
            for use in self.sets.values():
                if use.looks and not use.causes:
                    use.spend("opened_early", number)
        self.final = candidate


def follow(entries: Iterable[LedgerEntry]) -> Usage:
    usage = Usage()
    for entry in entries:
        if event := entry.read():
            usage.add(event, entry.number)
    return usage
