"""Documents to results: find each one's format, read it, and join what was read."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from pkgutil import resolve_name

from bestofk.data.errors import InputError, name_some, unknown_name
from bestofk.data.merge import merge_results
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Grid
from bestofk.data.progress import Progress, no_progress
from bestofk.data.records import Results
from bestofk.ingest.formats.registry import TABLE_FORMATS, find_format, pick_table
from bestofk.ingest.logs.exports import Layout
from bestofk.ingest.logs.grouping import grouped
from bestofk.ingest.logs.readers import Reader
from bestofk.ingest.sources import archives
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.loading import load_documents
from bestofk.ingest.sources.local import is_pointer
from bestofk.ingest.tables.items import is_large_item_file, read_items
from bestofk.ingest.tables.understanding import understand

# Modules of `ingest/logs`, in order of detection. A new tool is one module, and one line here.
READERS: tuple[Reader, ...] = tuple(
    resolve_name(f"bestofk.ingest.logs.{module}:READER")
    for module in (
        "harnesses.inspect_ai",
        "harnesses.every_eval_ever",
        "harnesses.helm",
        "harnesses.helm_board",
        "harnesses.mteb",
        "harnesses.sacrebleu",
        "harnesses.trec_eval",
        "harnesses.learning_curves",
        # Its results are also looked for inside other JSON, so it comes late.
        "harnesses.lm_eval",
        "harnesses.lm_eval_console",
        "searches.optuna_sqlite",
        "searches.trainer_state",
        "searches.ray_tune",
        "searches.sklearn_cv",
        "searches.tensorboard",
        "searches.keras_tuner",
        "searches.hydra",
    )
)
LAYOUTS: tuple[Layout, ...] = tuple(
    resolve_name(f"bestofk.ingest.logs.{module}:LAYOUT")
    for module in (
        "harnesses.lm_eval_console",
        # Trackers come early, since they may hold another tool's columns.
        "searches.wandb_runs",
        "searches.wandb_chart",
        "searches.mlflow",
        "searches.ray_tune",
        "searches.optuna",
        "searches.sklearn_cv",
        "searches.bayes_opt",
        "searches.kaggle",
        "searches.ultralytics",
        "searches.lightning",
    )
)

_NO_OPTIONS = ReadOptions()
# In a folder, only these are taken for tables: a README's table is not the folder's result.
_DATA_ENDINGS = frozenset({".csv", ".json", ".jsonl", ".parquet", ".tsv", ".xlsx"})


def format_names() -> list[str]:
    """What --format accepts."""
    kinds = (TABLE_FORMATS, READERS, LAYOUTS)
    return list(dict.fromkeys(one.name for kind in kinds for one in kind))


def read_sources(
    sources: Sequence[str | Path],
    options: ReadOptions = _NO_OPTIONS,
    *,
    cache: Path | None = None,
    base: Path | None = None,
    progress: Progress = no_progress,
) -> Results:
    """Read files, folders and addresses as one set of results."""
    loaded = [
        load_documents(str(one), cache=cache, base=base, progress=progress) for one in sources
    ]
    named = [documents[0] for documents in loaded if len(documents) == 1]
    found = [document for documents in loaded if len(documents) > 1 for document in documents]
    return read_documents(named, options, found=found)


def read_documents(
    documents: Sequence[Document],
    options: ReadOptions = _NO_OPTIONS,
    *,
    found: Sequence[Document] = (),
) -> Results:
    """Read all of `documents`, and those of `found` (a folder's files) that hold results."""
    if options.format is not None and options.format not in format_names():
        raise unknown_name("format", options.format, format_names(), field="format")
    named, members = _unpack(documents, options)
    loose = [*members, *(_open(document, options) for document in found if document.content)]
    parts, unclaimed = _read_structured([*named, *loose], options)
    # A file that was named is always read; a folder's tables only where it holds no logs.
    required = set(named)
    is_table = grouped(
        unclaimed, lambda one: one in required or (not parts and _ending(one) in _DATA_ENDINGS)
    )
    passed_over = is_table.get(False, [])
    _require_whole(passed_over)
    parts += [_read_table(document, options) for document in is_table.get(True, [])]
    if not parts:
        places = name_some(document.origin for document in (*documents, *found))
        raise InputError(f"No results were found in {places}.", field="source")
    results = merge_results(parts)
    if passed_over:
        names = name_some((document.origin for document in passed_over), 3)
        results = replace(results, warnings=(*results.warnings, f"Not read: {names}."))
    return results


def list_tables(document: Document, options: ReadOptions = _NO_OPTIONS) -> list[Grid]:
    """The tables in a document, as printed."""
    document = _open(document, options)
    grids = find_format(document, options).grids(document, options)
    if not grids:
        raise InputError(f"{document.origin}: no table was found.", field="source")
    return grids


def read_grid(grid: Grid, options: ReadOptions = _NO_OPTIONS) -> Results:
    """Understand one table: as a tool's export where it is one, else by its shape."""
    for layout in LAYOUTS:
        if layout.name == options.format or (options.format is None and layout.matches(grid)):
            return layout.read(grid, options)
    return understand(grid, options)


def _ending(document: Document) -> str:
    return PurePosixPath(document.name).suffix.lower()


def _open(document: Document, options: ReadOptions) -> Document:
    if options.encoding != document.encoding:
        document = replace(document, encoding=options.encoding)
    document = archives.decompress(document)
    if not document.content or document.content.isspace():
        raise InputError(f"{document.origin}: the file is empty.", field="source")
    if is_pointer(document.content):
        raise InputError(
            f"{document.origin}: this is a Git LFS pointer, not the file. Run `git lfs pull`, or "
            "download the file itself.",
            field="source",
        )
    return document


def _unpack(
    documents: Sequence[Document], options: ReadOptions
) -> tuple[list[Document], list[Document]]:
    """Plain documents, and the members of archives that are no format themselves."""
    plain: list[Document] = []
    members: list[Document] = []
    for document in (_open(one, options) for one in documents):
        if archives.is_tar(document):
            inside = archives.tar_members(document)
        elif archives.is_zip(document) and not _is_format(document):
            inside = archives.zip_members(document, lambda name: not name.startswith("__MACOSX"))
        else:
            plain.append(document)
            continue
        opened = [_open(inside[name], options) for name in sorted(inside) if inside[name].content]
        (plain if len(opened) == 1 else members).extend(opened)
    return plain, members


def _is_format(archive: Document) -> bool:
    claimed = any(reader.matches(archive) for reader in READERS)
    return claimed or "[Content_Types].xml" in archives.zip_names(archive)


def _reader_for(document: Document, options: ReadOptions, forced: bool) -> Reader | None:
    for reader in READERS:
        if options.format in (None, reader.name) and reader.matches(document):
            return reader
    return next((one for one in READERS if forced and one.name == options.format), None)


def _read_structured(
    documents: Sequence[Document], options: ReadOptions
) -> tuple[list[Results], list[Document]]:
    claimed: dict[Reader | None, list[Document]] = {}
    known: dict[tuple[str, tuple[str, ...]], Reader | None] = {}
    for document in documents:
        # Trees of results hold many copies, and a signature reads no further up a path than this.
        copy = (document.source.sha256, PurePosixPath(document.name).parts[-2:])
        if copy not in known:
            known[copy] = _reader_for(document, options, forced=len(documents) == 1)
        claimed.setdefault(known[copy], []).append(document)
    parts = [
        _from(reader.read(theirs, options), theirs) for reader, theirs in claimed.items() if reader
    ]
    return parts, claimed.get(None, [])


def _require_whole(passed_over: Sequence[Document]) -> None:
    """A cut-off result file matches no format; passing it over would lose a candidate."""
    for document in passed_over:
        if _ending(document) == ".json":
            _ = document.json


def _read_table(document: Document, options: ReadOptions) -> Results:
    if options.items or is_large_item_file(document, options):
        return _from(read_items(document, options), [document])
    grid = pick_table(list_tables(document, options), document.origin, options)
    return _from(read_grid(grid, options), [document])


def _from(results: Results, documents: Sequence[Document]) -> Results:
    if not (results.scores or results.spreads):
        raise InputError(f"{documents[0].origin}: the table holds no scores.", field="source")
    guesses = (*results.guesses, *(guess for one in documents for guess in one.guesses))
    sources = tuple(document.source for document in documents)
    return replace(results, sources=sources, guesses=tuple(dict.fromkeys(guesses)))
