"""The audit: the complete, immutable result for one claim."""

from dataclasses import dataclass, field

from bestofk.audits.result import Figures, Request, Wording
from bestofk.audits.wording.notebook import notebook_html


@dataclass(frozen=True, kw_only=True)
class Audit(Figures):
    """Everything that is known of one claim, with the questions to ask and the words to quote."""

    requests: tuple[Request, ...] = ()
    wording: Wording = field(default_factory=Wording)

    def __str__(self) -> str:
        return "\n".join((self.wording.headline, *self.wording.details, self.wording.sentence))

    def _repr_html_(self) -> str:
        return notebook_html(self, self.wording)
