"""Back-testing the estimate of inflation on a folder, and the result that ships with bestofk."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from bestofk.app.workflows.backtest_recipes import recipe_settings
from bestofk.audits.backtest.boards import ItemBoard, Peer
from bestofk.audits.backtest.result import LEVELS, Backtest
from bestofk.audits.backtest.run import run_backtest
from bestofk.audits.backtest.searches import SEARCH_COLUMNS, RecordedSearch, group_searches
from bestofk.data.calibration import load_backtest
from bestofk.data.errors import InputError, MissingExtraError
from bestofk.data.options import ReadOptions
from bestofk.data.progress import Progress, no_progress
from bestofk.data.records import Floats
from bestofk.ingest.reading import read_documents
from bestofk.ingest.sources.archives import decompress
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.local import read_file

_ENDINGS = (".csv", ".tsv", ".parquet", ".jsonl")
_PLOT_FORMATS = ("svg", "png", "pdf")


def bundled_backtest() -> Backtest:
    return Backtest.from_dict(load_backtest())


def backtest_folders(
    folders: Sequence[Path],
    *,
    recipes: Sequence[str] = (),
    downloads: Path | None = None,
    splits: int = 200,
    seed: int = 0,
    tune: bool = False,
    honestboard: bool = False,
    progress: Progress = no_progress,
) -> Backtest:
    """A file is a search if it has both of `SEARCH_COLUMNS`, and otherwise a board of items.

    Boards are of one family if their files start with the same word, or they share all candidates.
    """
    peer = _honestboard() if honestboard else None
    paths = [path for folder in folders for path in _data_files(folder)]
    boards: list[ItemBoard] = []
    searches: dict[str, list[RecordedSearch]] = {}
    families: dict[frozenset[str], str] = {}
    for done, path in enumerate(paths):
        progress("Reading", done, len(paths))
        document = decompress(read_file(path, str(path)))
        name = Path(path.name.removesuffix(".gz")).stem
        if all(
            column.encode() in document.content.partition(b"\n")[0] for column in SEARCH_COLUMNS
        ):
            rows = list(csv.DictReader(io.StringIO(document.text)))
            searches[str(path) if name in searches else name] = group_searches(rows, str(path))
        else:
            board = _read_board(name, document)
            family = families.setdefault(frozenset(board.candidates), name.partition("_")[0])
            boards.append(replace(board, family=family))
    progress("Reading", len(paths), len(paths))
    more = [
        settings
        for recipe in recipes
        for settings in recipe_settings(recipe, downloads, splits, seed)
    ]
    return run_backtest(
        boards,
        searches,
        more_boards=more,
        splits=splits,
        seed=seed,
        tune=tune,
        peer=peer,
        progress=progress,
    )


def _data_files(folder: Path) -> list[Path]:
    if folder.is_file():
        return [folder]
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder.", field="folder")
    paths = sorted(
        one for one in folder.iterdir() if one.name.removesuffix(".gz").endswith(_ENDINGS)
    )
    if not paths:
        raise InputError(
            f"{folder} holds no {', '.join(_ENDINGS)} file. Give a folder of boards (candidates x "
            "items) or of searches (selection_score and honest_score columns).",
            field="folder",
        )
    return paths


def _read_board(name: str, document: Document) -> ItemBoard:
    blocks = read_documents([document], ReadOptions(items=True)).items
    if len(blocks) != 1:
        raise InputError(
            f"{document.origin} holds {len(blocks)} sets of per-item scores; a board has one."
        )
    return ItemBoard(name, blocks[0].candidates, blocks[0].values)


def _honestboard() -> Peer:
    try:
        import honestboard  # type: ignore[import-untyped,import-not-found,unused-ignore]
    except ImportError:
        raise MissingExtraError.for_extra("benchmarks", "--honestboard") from None

    def inflation(values: Floats, seed: int) -> float:
        """Its iterated bootstrap, with fewer draws: their error averages out over the splits."""
        board = honestboard.Board([str(row) for row in range(len(values))], values)
        found = board.winner_bootstrap(B=200, seed=seed, iterate=True, B_outer=15, B_inner=20)
        return float(found["bias"])

    return inflation


def plot_format(path: Path) -> str:
    if (ending := path.suffix.lower().lstrip(".")) not in _PLOT_FORMATS:
        raise InputError(f"{path}: --plot writes .svg, .png or .pdf files.", field="plot")
    return ending


def plot_backtest(backtest: Backtest, image_format: str = "svg") -> bytes:
    """Predicted against realised inflation, one panel for each level of evidence."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.2, 7.2), layout="constrained")
    values = [
        value for cell in backtest.cells for value in (cell.realised, *cell.predicted.values())
    ]
    span = (min(0, *values) - 0.1, max(values) + 0.15)
    series = (
        ("boards", "o", "#1f5fa8"),
        ("searches", "^", "#c2570c"),
        ("simulated", ".", "#7fa8d6"),
        ("hidden", "s", "#1c6b4c"),
    )
    panels = figure.subplots(2, 2, sharex=True, sharey=True)
    for axes, level in zip(np.ravel(panels), LEVELS, strict=True):
        axes.plot(span, span, color="#555555", linewidth=0.8, label="Predicted = realised")
        cells = [cell for cell in backtest.cells if level in cell.predicted]
        ceilings = [cell.predicted["ceiling"] for cell in cells]
        realised = [cell.realised for cell in cells]
        axes.plot(realised, ceilings, "x", color="#999999", markersize=5, label="The ceiling")
        for corpus, marker, colour in series:
            own = [cell for cell in cells if cell.corpus == corpus]
            points = [cell.realised for cell in own], [cell.predicted[level] for cell in own]
            axes.plot(*points, marker, color=colour, markersize=5, label=f"Estimate, {corpus}")
        axes.set(xlim=span, ylim=span)
        axes.set_title(LEVELS[level].capitalize(), fontsize=11)
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Realised inflation (standard errors)", fontsize=10)
    figure.supylabel("Predicted inflation (standard errors)", fontsize=10)
    handles = panels[-1, -1].get_legend_handles_labels()
    figure.legend(*handles, loc="outside upper center", ncols=3, frameon=False, fontsize=9)
    image = io.BytesIO()
    # A fixed salt and no date make the same result give the same file.
    with rc_context({"svg.hashsalt": "bestofk"}):
        metadata = {"Date": None} if image_format == "svg" else None
        figure.savefig(image, format=image_format, dpi=150, metadata=metadata)
    return image.getvalue()
