"""What every search is expected to show, judged from its tally."""

from collections.abc import Sequence
from itertools import pairwise

from bestofk.app.experiments.tally import SearchFigures, SearchSetting, mean_of, sign_of
from bestofk.app.experiments.wording import agreement, figure, points
from bestofk.audits.selection.maxima import ALPHA
from bestofk.data.experiments.result import Expectation


def smaller_sets_inflate(
    tally: SearchFigures, series: str, sizes: Sequence[int], k: int
) -> Expectation:
    realised = {n: tally.get(SearchSetting(series, n, k), "realised") for n in sorted(sizes)}
    means = {n: mean_of(values) for n, values in realised.items()}
    listed = ", ".join(f"{points(mean)} on {n:,} rows" for n, mean in means.items())
    return Expectation(
        code="smaller_sets_inflate",
        expected="Inflation grows as the selection set shrinks.",
        agreement=agreement(
            *(sign_of(small - large) for small, large in pairwise(realised.values()))
        ),
        sentence=f"At k = {k:,}, realised inflation is {listed}.",
        figures={f"n={n}": mean for n, mean in means.items()},
    )


def false_holds(tally: SearchFigures) -> Expectation:
    wrong = tally.everywhere("wrongly_holds")
    rates = wrong.mean(axis=1)
    return Expectation(
        code="false_holds",
        expected=f"At most {ALPHA:.0%} of audits say holds of a winner that is not truly better.",
        agreement="agrees" if rates.mean() <= ALPHA else agreement(sign_of(ALPHA - rates)),
        sentence=(
            f"The verdict is holds in {tally.everywhere('holds').sum():,.0f} of {wrong.size:,} "
            f"audits, and in {wrong.sum():,.0f} of those the winner's honest score is no higher "
            "than the baseline's."
        ),
        figures={"rate": mean_of(rates)},
    )


def saturates(tally: SearchFigures, series: str, n: int, counts: Sequence[int]) -> Expectation:
    """Whether each further candidate adds less, between the first, middle and last of `counts`."""
    first, middle, last = counts[0], counts[len(counts) // 2], counts[-1]
    realised = {
        k: tally.get(SearchSetting(series, n, k), "realised") for k in (first, middle, last)
    }
    early, late = realised[middle] - realised[first], realised[last] - realised[middle]
    return Expectation(
        code="saturates",
        expected="Inflation saturates in k: each further candidate adds less.",
        agreement=agreement(sign_of(early / (middle - first) - late / (last - middle))),
        sentence=(
            f"On {n:,} rows, the {middle - first:,} candidates from k = {first:,} to {middle:,} "
            f"add {points(mean_of(early))} of inflation, and the next {last - middle:,} add "
            f"{figure(mean_of(late))}."
        ),
        figures={"early": mean_of(early), "late": mean_of(late)},
    )
