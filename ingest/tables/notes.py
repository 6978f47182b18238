"""What a reader has to tell the user, gathered as it works."""

from dataclasses import dataclass, field, replace

from bestofk.data.errors import InputError
from bestofk.data.records import Guess, Results


@dataclass
class Notes:
    guesses: list[Guess] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def guess(self, message: str, flag: str | None = None, *, close_call: bool = False) -> None:
        if (guess := Guess(message, flag, close_call)) not in self.guesses[-3:]:
            self.guesses.append(guess)

    def fault(self, message: str, *, costs_a_cell: bool, field: str | None = None) -> None:
        """In a file that its owner can mend a fault is an error, and in print a warning."""
        if not costs_a_cell:
            raise InputError(message, field=field)
        self.warn(f"{message} It was left out.")

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def added_to(self, results: Results) -> Results:
        return replace(
            results,
            guesses=tuple(dict.fromkeys(self.guesses)),
            warnings=tuple(dict.fromkeys([*self.warnings, *results.warnings])),
        )
