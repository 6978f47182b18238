"""One digits search as a claim with every level of evidence, its checkpoints and its task file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from bestofk.app.experiments.digit_models import Model, to_onnx
from bestofk.app.experiments.networks import Singles
from bestofk.app.experiments.outputs import CaseFiles, compressed, csv_bytes, item_table
from bestofk.data.claims import Claim, HeldoutFacts, Search, Table, TableRole

BASELINE = "default-svm"
SHIFTS = (1, 2)
_SIDE = 8
_RUNNERS_UP = 2
_SMALL_BYTES = 250_000
_CREDIT = (
    "Images: Optical Recognition of Handwritten Digits, by E. Alpaydin and C. Kaynak, UCI Machine "
    "Learning Repository, CC BY 4.0, through scikit-learn."
)


@dataclass(frozen=True, eq=False)
class Images:
    """`ids` are rows of the whole data set."""

    ids: NDArray[np.intp]
    pixels: Singles
    labels: NDArray[np.intp]

    @property
    def names(self) -> list[str]:
        return [f"image-{row}" for row in self.ids]

    def take(self, rows: NDArray[np.intp]) -> "Images":
        return Images(self.ids[rows], self.pixels[rows], self.labels[rows])

    def without(self, others: "Images") -> "Images":
        return self.take(np.flatnonzero(~np.isin(self.ids, others.ids)))

    def shifted(self, by: int) -> "Images":
        """Moved to the right, with zeros coming in."""
        padded = np.pad(self.pixels.reshape(-1, _SIDE), ((0, 0), (by, 0)))
        return replace(self, pixels=padded[:, :_SIDE].reshape(self.pixels.shape))

    def correct(self, model: Model) -> NDArray[np.bool_]:
        return np.asarray(model.predict(self.pixels) == self.labels)


def digits_case(
    models: Mapping[str, Model], selection: Images, heldout: Images, seed: int
) -> CaseFiles:
    scores = {name: selection.correct(model).mean() for name, model in models.items()}
    ranked = sorted((name for name in models if name != BASELINE), key=lambda name: -scores[name])
    kept = _checkpoints(models, ranked)
    checkpoints = {name: f"checkpoints/{name}.onnx" for name in kept}
    files = {checkpoints[name]: content for name, content in kept.items()}
    spread = np.std([scores[name] for name in ranked], ddof=1)
    files["spreads.csv"] = csv_bytes(
        ["Statistic", "selection"], [["Population spread", f"{spread:.4f}"]]
    )
    files["heldout.csv.gz"] = _task_file(heldout)
    tables = [Table(source="spreads.csv", role="spreads", label="Spread", scale="fraction")]
    scored: list[tuple[TableRole, str, Images]] = [
        ("results", "selection", selection),
        ("heldout", "heldout", heldout),
        *(("perturbed", f"shift {by} px", heldout.shifted(by)) for by in SHIFTS),
    ]
    for role, label, images in scored:
        source = f"scores/{label.replace(' ', '-')}.csv.gz"
        marks = {
            name: images.correct(models[name]) for name in (kept if role == "perturbed" else models)
        }
        files[source] = item_table(
            "selection" if role == "results" else "heldout", images.names, marks
        )
        tables.append(Table(source=source, role=role, label=label, items=True, metric="acc"))
    claim = Claim(
        id="digits",
        title="Digits: a random search over five model families",
        citation=f"Our own search, from “bestofk experiment digits --seed {seed}”. {_CREDIT}",
        notes=(
            f"The best of {len(ranked)} random settings on {len(selection.ids)} images, against "
            "scikit-learn's default SVM. Of equal scores, the first tried wins.",
            "There are ONNX checkpoints of the winner, its runners-up, the baseline and, where "
            "small, the best of each family. “bestofk rescore digits --tasks heldout.csv.gz” runs "
            "them with no network.",
        ),
        kind="search",
        protocol="single_split",
        winner=ranked[0],
        baselines=(BASELINE,),
        tables=(*tables[1:], tables[0]),
        search=Search(k=len(ranked)),
        heldout=HeldoutFacts(note=f"{len(heldout.ids)} images took no part in training or choice."),
        checkpoints=checkpoints,
    )
    return CaseFiles(claim, files)


def _checkpoints(models: Mapping[str, Model], ranked: list[str]) -> dict[str, bytes]:
    needed = [*ranked[: 1 + _RUNNERS_UP], BASELINE]
    best = {type(models[name]): name for name in reversed(ranked)}
    family_leaders = [best[type(model)] for model in models.values()]
    exported = {name: to_onnx(models[name]) for name in dict.fromkeys(needed + family_leaders)}
    return {
        name: content
        for name, content in exported.items()
        if name in needed or len(content) <= _SMALL_BYTES
    }


def _task_file(images: Images) -> bytes:
    header = ["id", "label", "segment", *(f"pixel{place}" for place in range(_SIDE**2))]
    rows = (
        [name, label, f"digit {label}", *pixels.astype(int)]
        for name, label, pixels in zip(images.names, images.labels, images.pixels, strict=True)
    )
    return compressed(csv_bytes(header, rows))
