"""A paper's file, folder, archive or address as a page."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from bestofk.data.errors import InputError, name_some
from bestofk.data.files import without_home
from bestofk.data.options import ReadOptions
from bestofk.data.pages import Page
from bestofk.data.progress import Progress, no_progress
from bestofk.ingest.formats.latex import LATEX, with_included_files
from bestofk.ingest.formats.registry import find_format
from bestofk.ingest.sources import archives
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.latex_files import is_latex_start, main_in_folder, pack_archive
from bestofk.ingest.sources.loading import is_remote, load_documents
from bestofk.ingest.sources.local import read_file

_PRINTED = (".pdf", ".html", ".htm", ".xhtml")
_PAPERS = (*_PRINTED, ".md", ".tex", ".zip", ".tar", ".gz", ".tgz")
_NO_PAPERS = ("readme", "license", "changelog", "contributing")


def load_page(
    source: str, *, cache: Path | None = None, progress: Progress = no_progress
) -> tuple[Page, Document]:
    """The paper at `source`, and one document that holds all of it, whose hash identifies it."""
    if not is_remote(source) and Path(source).is_dir():
        document = _folder_document(Path(source), without_home(source))
    else:
        documents = load_documents(source, cache=cache, progress=progress)
        members = {one.name: one for one in documents}
        whole = replace(documents[0], origin=source)
        document = documents[0] if len(documents) == 1 else _one_paper(whole, members)
        if document.path is not None and find_format(document, ReadOptions()) is LATEX:
            document = with_included_files(document)
    return read_page(document), document


def read_page(document: Document) -> Page:
    """A paper's prose and tables. One that has no table is refused."""
    document = _unpacked(document)
    options = ReadOptions(encoding=document.encoding)
    container = find_format(document, options)
    if container.page is not None:
        page = container.page(document, options)
    else:
        page = Page(
            container.name, document.origin, grids=tuple(container.grids(document, options))
        )
    if not any(grid.rows for grid in page.grids):
        causes = [*page.warnings, *(grid.fault for grid in page.grids if grid.fault)]
        raise InputError(
            f"{document.origin}: the paper has no tables, so there is nothing to audit. "
            + (causes[0] if causes else "A table that is a picture cannot be read."),
            field="source",
        )
    return replace(page, warnings=(*page.warnings, *(one.message for one in document.guesses)))


def find_papers(folder: Path) -> list[Path]:
    """The papers in a folder, in order: the folder itself if it is one paper's LaTeX source."""
    return list(_papers_in(folder))


def _papers_in(folder: Path) -> Iterator[Path]:
    entries = sorted(one for one in folder.iterdir() if not one.name.startswith((".", "__MACOSX")))
    mains = [one for one in entries if _is_main_file(one)]
    if mains and _is_one_source(folder, mains):
        yield folder
        return
    for entry in entries:
        if entry.is_dir():
            # A saved web page keeps its frames in a folder beside it; a link may lead in a circle.
            is_above = folder.resolve().is_relative_to(entry.resolve())
            if not is_above and not entry.name.endswith("_files"):
                yield from _papers_in(entry)
        elif entry in mains or (_is_paper(entry.name) and entry.suffix.lower() != ".tex"):
            yield entry


def _is_one_source(folder: Path, mains: list[Path]) -> bool:
    """A paper's folder may hold its figures, its own PDF, a supplement and drafts.

    A folder of papers holds ones with different titles, or files that no LaTeX beside them names.
    """
    if any(folder.glob("00README*")):
        return True
    sources = [path for path in folder.rglob("*.tex") if path.is_file()]
    others = {path.parent for path in sources if _is_main_file(path)} - {folder}
    texts = [path.read_bytes() for path in sources if others.isdisjoint(path.parents)]
    strangers = [
        entry
        for entry in folder.iterdir()
        if _is_paper(entry.name)
        and entry.suffix.lower() not in (".tex", ".md")
        and not entry.with_suffix(".tex").exists()
        and not any(entry.stem.encode() in text for text in texts)
    ]
    has_parts = len(texts) > len(mains) or any(folder.glob("*.bib"))
    whole = {_title(text) for path in mains if b"abstract" in (text := path.read_bytes())}
    return has_parts or not (len(whole) > 1 or strangers or others)


def _title(text: bytes) -> bytes:
    return text.partition(b"\\title")[2][:30]


def _is_main_file(path: Path) -> bool:
    return path.suffix.lower() == ".tex" and path.is_file() and is_latex_start(path.read_bytes())


def _is_paper(name: str) -> bool:
    path = PurePosixPath(name.lower())
    return path.suffix in _PAPERS and not path.name.startswith((".", *_NO_PAPERS))


def _folder_document(folder: Path, origin: str) -> Document:
    papers = find_papers(folder)
    if len(papers) > 1:
        names = name_some(paper.name for paper in papers)
        raise InputError(f"{origin} holds several papers: {names}. Give one.", field="source")
    if papers and papers[0].is_file() and not _is_main_file(papers[0]):
        return read_file(papers[0], origin)
    if main := main_in_folder(folder, origin):
        return with_included_files(read_file(main, origin), folder)
    raise InputError(f"{origin}: the folder holds no PDF, HTML or LaTeX paper.", field="source")


def _unpacked(document: Document) -> Document:
    document = archives.decompress(document)
    if not document.content.strip():
        raise InputError(f"{document.origin}: the file is empty.", field="source")
    if archives.is_tar(document):
        return _one_paper(document, archives.tar_members(document))
    if not archives.is_zip(document):
        return document
    names = archives.zip_names(document)
    if "word/document.xml" in names:
        raise InputError(f"{document.origin}: save this Word file as a PDF.", field="source")
    is_workbook = "[Content_Types].xml" in names
    return document if is_workbook else _one_paper(document, archives.zip_members(document))


def _one_paper(archive: Document, members: dict[str, Document]) -> Document:
    if latex := pack_archive(archive, members):
        return latex
    papers = [name for name in members if _is_paper(name)]
    if len(papers) == 1:
        return members[papers[0]]
    found = f"several papers: {name_some(papers)}. Unpack it" if papers else "no paper"
    raise InputError(f"{archive.origin} holds {found}.", field="source")
