"""How large a test's z gets by luck, once the candidate was picked for its score."""

from dataclasses import dataclass

import numpy as np

from bestofk.audits.designs.result import Null
from bestofk.audits.evidence.repeats import Rows
from bestofk.audits.evidence.standard import Evidence
from bestofk.audits.numerics import ALPHA, first_reaching, z_of
from bestofk.audits.selection.maxima import EQUAL_NOISE, max_quantile, max_tail


class RankNull(Null):
    """Is the leader the best? A two-sided test against each rival is valid at any k.

    Hung and Fithian (2019), Rank verification for exponential families.
    """

    two_sided = True

    def tail(self, z: float, k: int) -> float:
        return min(1.0, 2 * max_tail(z, 1))

    def critical(self, k: int, alpha: float = ALPHA) -> float:
        return z_of(alpha / 2)


@dataclass(frozen=True)
class MaxNull(Null):
    """No candidate is better than the reference, and their differences from it have `overlap`.

    Where that was measured on only some rows, the others may be less alike. They are taken as a
    separate group, no more alike than independent candidates are.
    """

    two_sided = False
    overlap: float = EQUAL_NOISE
    measured: int | None = None

    def tail(self, z: float, k: int) -> float:
        if self.measured is None or k <= self.measured:
            return max_tail(z, k, self.overlap)
        seen = max_tail(z, self.measured, self.overlap)
        unseen = max_tail(z, k - self.measured, min(self.overlap, EQUAL_NOISE))
        return seen + unseen - seen * unseen

    def critical(self, k: int, alpha: float = ALPHA) -> float:
        if self.measured is None or k <= self.measured:
            return max_quantile(k, self.overlap, alpha)
        return first_reaching(lambda z: z_of(self.tail(z, k)), z_of(alpha), z_of(alpha), 1.0)


def assumed_overlap(evidence: Evidence, references: Rows, tries: Rows, correlation: float) -> float:
    """The correlation between two tries' differences from a reference, from their noise alone.

    The least is the safe choice for a max test (Slepian's inequality). Tries that are not among
    these may be as noisy as the reference, so with any it is never above that of equal noise.
    """
    item_se, sizes = evidence.item_se, evidence.sizes
    if sizes is not None:
        # Equally good shares differ in noise only by their sizes, whatever they happened to score.
        item_se = item_se[references[0]] * np.sqrt(sizes[references[0]] / sizes)
    own = (1 - correlation) * item_se**2 + evidence.run_sd**2
    shared = own[references].min()
    unequal = correlation * np.ptp(item_se[np.concatenate([references, tries])]) ** 2
    overlap = round(float(shared / (shared + own[tries].max() + unequal)), 9)
    return overlap if len(tries) >= evidence.k else min(overlap, EQUAL_NOISE)
