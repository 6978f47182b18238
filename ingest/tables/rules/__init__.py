"""Small rules, each of which votes for a column's role with a weight and a reason."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bestofk.data.names import find_name
from bestofk.ingest.tables.table import Column, Table

# The weights of votes. The heaviest vote for a column gives its role.
DEFAULT, HINT, NUMBERS, HEADER, EXCEPTION, LABEL, USER = range(7)

# Roles that only one column can have.
_SINGLE = frozenset(
    ["name", "task", "metric", "split", "run", "fold", "repeat", "role", "family", "rank", "item"]
)


@dataclass(frozen=True, slots=True)
class Vote:
    """A role for a column. One that is `announced` becomes a guess."""

    column: Column
    role: str
    weight: float
    reason: str
    announced: bool = False


Rule = Callable[[Table], Iterable[Vote]]


def give_roles(table: Table, rules: Sequence[Rule]) -> list[Vote]:
    """Give each column the role of its heaviest vote, or the first of equal ones.

    A rule sees the roles that lead so far, and a later one may overturn them. Returns the votes
    that won.
    """
    votes: list[Vote] = []
    won: dict[Column, Vote] = {}
    for rule in rules:
        if cast := list(rule(table)):
            votes = sorted(votes + cast, key=lambda vote: -vote.weight)
            won, taken = {}, set()
            for vote in votes:
                if vote.column not in won and vote.role not in taken:
                    won[vote.column], vote.column.role = vote, vote.role
                    taken |= {vote.role} & _SINGLE
    return list(won.values())


def column_named(table: Table, name: str, field: str) -> Column:
    """The column that the option `field` names."""
    return table.columns[table.labels.index(find_name(name, table.labels, "column", field=field))]


def name_as_given(table: Table) -> Iterable[Vote]:
    if (name := table.options.name_column) is not None:
        yield Vote(column_named(table, name, "name_column"), "name", USER, "as given")


def roles_as_given(table: Table) -> Iterable[Vote]:
    for name, role in table.options.plan.columns.items() if table.options.plan else ():
        yield Vote(column_named(table, name, "column"), role, USER, "as given")
