"""`github:owner/repo@commit/glob`: list the commit's tree, then download each blob once."""

import io
import logging
import posixpath
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from glob import escape
from http import HTTPStatus
from urllib.parse import quote, unquote

from pydantic import BaseModel, ValidationError

from bestofk.data import limits
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.local import NEVER_RESULTS, without_pointers
from bestofk.ingest.sources.remote import settings
from bestofk.ingest.sources.remote.cache import Cache, Entry, blob_id
from bestofk.ingest.sources.remote.client import Client, DownloadError, Service
from bestofk.ingest.sources.remote.globs import Glob, has_wildcard
from bestofk.ingest.sources.remote.payload import require_not_pointer, require_payload
from bestofk.ingest.sources.remote.urls import latest

CONNECTIONS = 8
_SOURCE = re.compile(r"github:([\w-]+/[\w.-]+)(?:@([^/]+))?/(.+)", re.IGNORECASE | re.ASCII)
_COMMIT = re.compile("[0-9a-f]{40}")
_LINK_MODE = "120000"
# The raw file of a link is the path that it leads to.
_LINK_TEXT = re.compile(rb"[\w. /@+-]{0,250}[./][\w.@+-]{1,100}")
_MOST_LINKS = 4


class _Node(BaseModel):
    path: str
    type: str
    sha: str
    mode: str = ""
    size: int = 0
    # Where the bytes are, if `path` leads through a link.
    target: str = ""


class _Tree(BaseModel):
    tree: list[_Node]
    truncated: bool = False


@dataclass(frozen=True)
class _Repository:
    name: str
    commit: str
    client: Client
    cache: Cache
    site: Service

    def origin(self, path: str) -> str:
        return f"github:{self.name}@{self.commit}/{path}"

    def api(self, route: str) -> str:
        return f"{settings.address('BESTOFK_GITHUB_API_URL')}/repos/{self.name}/{route}"

    def raw(self, path: str) -> str:
        base = settings.address("BESTOFK_GITHUB_RAW_URL")
        return f"{base}/{self.name}/{self.commit}/{quote(path)}"


def fetch(source: str, client: Client, cache: Cache) -> list[Document]:
    parsed = _SOURCE.fullmatch(source)
    parts = tuple(filter(None, parsed[3].split("/"))) if parsed else ()
    if parsed is None or not parts or {".", ".."} & {*parts, *parsed[1].split("/")}:
        raise DownloadError(
            source, "write it as github:owner/repo@commit/path, with * or ** if needed."
        )
    repository = _pinned(
        _Repository(parsed[1], unquote(parsed[2] or "HEAD"), client, cache, _site())
    )
    pattern = "/".join(parts)
    if has_wildcard(pattern):
        files = _matching(repository, Glob(parts))
    elif (document := _single_file(repository, pattern)) is None:
        parts = (*parts, "**")
        files = _matching(repository, Glob(parts))
    elif not (
        _LINK_TEXT.fullmatch(document.content) and (files := _matching(repository, Glob(parts)))
    ):
        return [document]
    is_folder = parts[-1] in ("*", "**")
    if is_folder:
        files = [one for one in files if posixpath.splitext(one.path)[1] not in NEVER_RESULTS]
    if not files:
        raise DownloadError(repository.origin(pattern), "no file of this commit matches.")
    limits.require_within(len(files), limits.MAX_FILES, "files", source)
    limits.require_within(sum(one.size for one in files), limits.MAX_FILE_BYTES, "bytes", source)
    blobs = _blobs(repository, files)
    documents = [_document(repository, one.path, blobs[one.sha]) for one in files]
    documents = without_pointers(documents) if is_folder else documents
    for one in documents:
        require_not_pointer(one.content, one.origin)
    return documents


def _site() -> Service:
    token = settings.github_token()
    return Service(
        headers={"Authorization": f"Bearer {token}"} if token else {},
        limit_wait=60,
        advice="Check the address and the token."
        if token
        else "BESTOFK_GITHUB_TOKEN opens private repositories and raises the rate limit.",
    )


def _document(repository: _Repository, path: str, entry: Entry) -> Document:
    return Document(repository.origin(path), path, entry.content, read_at=entry.read_at)


def _pinned(repository: _Repository) -> _Repository:
    """With a branch, tag or short id resolved to its commit, which the origin then records."""
    if _COMMIT.fullmatch(repository.commit.lower()):
        return replace(repository, commit=repository.commit.lower())
    url = repository.api(f"commits/{quote(repository.commit, safe='')}")
    place = repository.origin("").removesuffix("/")
    headers = {**repository.site.headers, "Accept": "application/vnd.github.sha"}
    site, copy = replace(repository.site, headers=headers), repository.cache.get(url)

    def download() -> Entry:
        try:
            reply = repository.client.get(url, place, site, has_copy=copy is not None, quiet=True)
        except DownloadError as error:
            if error.status != HTTPStatus.UNPROCESSABLE_ENTITY:
                raise
            cause = (
                f"the repository has no branch, tag or commit named {repository.commit!r}. Write "
                "a / in its name as %2F."
            )
            raise DownloadError(place, cause, error.status) from None
        if not _COMMIT.fullmatch(reply.content.decode(errors="replace").strip()):
            raise DownloadError(place, "the server's reply names no commit.")
        return repository.cache.put(url, reply.content.strip())

    return replace(repository, commit=latest(download, copy, place).content.decode())


def _single_file(repository: _Repository, path: str) -> Document | None:
    """None where the path may be a folder. One file needs no call to the rate-limited API."""
    origin, cache = repository.origin(path), repository.cache
    entry = cache.get(origin)
    if entry is None:
        try:
            content = repository.client.get(repository.raw(path), origin, repository.site).content
        except DownloadError as error:
            if error.status != HTTPStatus.NOT_FOUND:
                raise
            entry = cache.put(origin, b"")
        else:
            require_payload(content, path, origin)
            entry = cache.put(origin, content)
    return _document(repository, path, entry) if entry.content else None


def _matching(repository: _Repository, glob: Glob, links: tuple[str, ...] = ()) -> list[_Node]:
    """The files that a glob means, with links followed inside the repository."""
    found = []
    for node in _files(repository, glob, repository.commit, ""):
        if node.mode != _LINK_MODE:
            found.append(node)
        elif node.path not in links and len(links) < _MOST_LINKS:
            found += _behind_link(repository, node, glob, (*links, node.path))
    return sorted(found, key=lambda one: one.path)


def _behind_link(
    repository: _Repository, link: _Node, glob: Glob, links: tuple[str, ...]
) -> list[_Node]:
    text = _blob(repository, link).content.decode(errors="replace")
    target = posixpath.normpath(posixpath.join(posixpath.dirname(link.path), text))
    parts = tuple(escape(target).split("/"))
    files: list[_Node] = []
    if parts[0] not in ("", ".", ".."):
        files = _matching(repository, Glob(parts), links)
        # A linked folder whose files the glob finds anyway would count them twice.
        inside = [] if files else _matching(repository, Glob((*parts, "**")), links)
        if inside and all(glob.matches(one.path) for one in inside):
            return []
        files += [one for one in inside if not glob.matches(one.path)]
    if not files and glob.matches(link.path):
        logging.getLogger("bestofk").warning(
            "Warning: %s links to nothing in the repository.", repository.origin(link.path)
        )
    moved = (
        one.model_copy(
            update={"path": link.path + one.path[len(target) :], "target": one.target or one.path}
        )
        for one in files
    )
    return [one for one in moved if glob.matches(one.path)]


def _files(repository: _Repository, glob: Glob, sha: str, folder: str) -> Iterator[_Node]:
    """The matching files of a tree. A truncated listing has no next page, so walk its folders."""
    limits.require_within(folder.count("/"), limits.MAX_NESTING, "folders", repository.origin(""))
    # Below the root, a listing known to be too long is skipped on the way to a named folder.
    whole = not (folder and glob.names_next_folder(folder))
    listing = _tree(repository, sha, folder, recursive=whole)
    if whole and listing.truncated:
        whole, listing = False, _tree(repository, sha, folder, recursive=False)
    if listing.truncated:
        raise DownloadError(
            repository.origin(folder),
            "this folder is too large for GitHub to list. Clone the repository and give the path.",
        )
    for node in listing.tree:
        path = folder + node.path
        may_lead_on = node.mode == _LINK_MODE and glob.may_match_under(path)
        if node.type == "blob" and (may_lead_on or glob.matches(path)):
            yield node.model_copy(update={"path": path})
        elif node.type == "tree" and not whole and glob.may_match_under(path):
            yield from _files(repository, glob, node.sha, f"{path}/")


def _tree(repository: _Repository, sha: str, folder: str, *, recursive: bool) -> _Tree:
    route = f"git/trees/{quote(sha, safe='')}{'?recursive=1' if recursive else ''}"
    key, place = f"github:{repository.name} {route}", repository.origin(folder)
    copy = repository.cache.get(key)
    repository.client.progress("Listing the repository", 0, None)
    reply = copy or repository.client.get(repository.api(route), place, repository.site, quiet=True)
    try:
        listing = _Tree.model_validate_json(reply.content)
    except ValidationError:
        raise DownloadError(place, "the server's reply is no listing of files.") from None
    if copy is None:
        repository.cache.put(key, reply.content)
    return listing


def _blobs(repository: _Repository, files: list[_Node]) -> dict[str, Entry]:
    distinct = {node.sha: node for node in reversed(files)}
    for node in distinct.values():
        place = repository.origin(node.path)
        limits.require_within(node.size, limits.MAX_DOWNLOAD_BYTES, "bytes", place)
    blobs: dict[str, Entry] = {}
    with ThreadPoolExecutor(CONNECTIONS) as pool:
        try:
            jobs = {pool.submit(_blob, repository, node): sha for sha, node in distinct.items()}
            for job in as_completed(jobs):
                blobs[jobs[job]] = job.result()
                repository.client.progress("Downloading files", len(blobs), len(jobs))
        except BaseException:
            repository.client.stop()
            pool.shutdown(cancel_futures=True)
            raise
    return blobs


def _blob(repository: _Repository, node: _Node) -> Entry:
    key, place = f"git blob {node.sha}", repository.origin(node.path)
    if copy := repository.cache.get(key):
        return copy
    content = repository.client.get(
        repository.raw(node.target or node.path), place, repository.site, quiet=True
    ).content
    if blob_id(io.BytesIO(content), len(content)) != node.sha:
        require_payload(content, node.path, place)
        raise DownloadError(place, "the download is not the file that the commit lists. Try again.")
    return repository.cache.put(key, content)
