"""Checkpoints on the Hugging Face Hub: pinned to a commit, verified, and kept in a cache.

The Hub's client supplies the token, retries and resumed downloads, and obeys `HF_ENDPOINT`.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath

from bestofk.data.checkpoints import HUB_PREFIX, Checkpoint
from bestofk.data.errors import InputError, name_some
from bestofk.ingest.checkpoints.manifest import (
    build_manifest,
    changed_files,
    describe_file,
    is_inside,
)
from bestofk.ingest.sources.remote.cache import blob_id

TIMEOUT_SECONDS = 30.0

_OWNER, _NAME = r"[A-Za-z0-9][\w.-]*", r"\w[\w.-]*"
# The oldest models, such as gpt2, also go by a name with no owner.
_ADDRESS = re.compile(rf"{HUB_PREFIX}({_OWNER}(?:/{_NAME})?)(?:/([^@]*))?(?:@(\S+))?", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{40}")


class HubUnreachableError(InputError):
    """The Hub gave no answer, as opposed to a refusal."""


@dataclass(frozen=True)
class HubAddress:
    """`path` is a folder or file within the repository."""

    repository: str
    path: str
    revision: str

    @classmethod
    def parse(cls, text: str) -> "HubAddress":
        match = _ADDRESS.fullmatch(text)
        if match is None or (match[2] and not is_inside(match[2])):
            raise InputError(
                f"{text!r} is not of the form hf:owner/name[/path][@revision].", field="checkpoint"
            )
        return cls(match[1], (match[2] or "").strip("/"), match[3] or "main")

    @property
    def pinned(self) -> bool:
        return bool(_COMMIT.fullmatch(self.revision))

    def __str__(self) -> str:
        return f"{HUB_PREFIX}{PurePosixPath(self.repository, self.path)}@{self.revision}"


def is_hub_id(name: str) -> bool:
    """Whether a candidate's name reads as `owner/name` or `owner/name@revision`."""
    return bool(re.fullmatch(rf"{_OWNER}/{_NAME}(@\S+)?", name, re.ASCII))


def resolve(address: HubAddress) -> tuple[HubAddress, list[str]]:
    """The address at the commit that its revision stands for, and the repository's files."""
    from huggingface_hub import HfApi

    with _asking(address):
        info = HfApi(_endpoint()).model_info(
            address.repository, revision=address.revision, timeout=TIMEOUT_SECONDS
        )
    pinned = replace(address, revision=str(info.sha))
    if "/" not in address.repository and is_hub_id(info.id) and "@" not in info.id:
        pinned = replace(pinned, repository=info.id)
    if not pinned.pinned or (address.pinned and pinned.revision != address.revision):
        raise InputError(f"{address}: the Hub answered with the commit {info.sha!r}.")
    return pinned, [one.rfilename for one in info.siblings or () if is_inside(one.rfilename)]


def pull(address: HubAddress, names: list[str], cache_folder: Path) -> Checkpoint:
    """Download the model at a resolved address, checking each file against the Hub's hash."""
    entry = PurePosixPath(address.path).name if address.path in names else ""
    prefix = _prefix(address, entry)

    @cache
    def fetch(name: str) -> Path:
        path = _download(address, prefix + name, cache_folder)
        _require_hub_hash(address, prefix + name, path)
        return path

    within = [name.removeprefix(prefix) for name in names if name.startswith(prefix)]
    checkpoint = build_manifest(str(address), within, entry, fetch)
    if entry and not checkpoint.entry:
        return replace(checkpoint, origin=str(replace(address, path=prefix.rstrip("/"))))
    return checkpoint


def cached_path(checkpoint: Checkpoint, cache_folder: Path) -> Path:
    """What to load. A file that the cache lacks, or holds damaged, is downloaded again."""
    address = HubAddress.parse(checkpoint.origin)
    prefix = _prefix(address, checkpoint.entry)
    folder = _folder(address, cache_folder) / prefix
    for name in changed_files(checkpoint, folder):
        (folder / name).unlink(missing_ok=True)
        _download(address, prefix + name, cache_folder)
    if changed := changed_files(checkpoint, folder):
        raise InputError(f"{address}: {name_some(changed, 3)} differs from the stored sha256.")
    return folder / checkpoint.entry


def _prefix(address: HubAddress, entry: str) -> str:
    """The checkpoint's folder within its repository: empty, or ending in a slash."""
    path = PurePosixPath(address.path)
    return "".join(f"{part}/" for part in (path.parent if path.name == entry else path).parts)


def _endpoint() -> str | None:
    return os.environ.get("HF_ENDPOINT", "").rstrip("/") or None


def _folder(address: HubAddress, cache_folder: Path) -> Path:
    return cache_folder / "checkpoints" / address.repository / address.revision


def _download(address: HubAddress, name: str, cache_folder: Path) -> Path:
    from huggingface_hub import hf_hub_download

    with _asking(address, name):
        path = hf_hub_download(
            address.repository,
            name,
            revision=address.revision,
            local_dir=_folder(address, cache_folder),
            endpoint=_endpoint(),
        )
    return Path(path)


def _require_hub_hash(address: HubAddress, name: str, path: Path) -> None:
    """The Hub's ETag is the sha256 of a large file, and the git blob id of a small one."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    url = hf_hub_url(address.repository, name, revision=address.revision, endpoint=_endpoint())
    with _asking(address, name):
        expected = get_hf_file_metadata(url, timeout=TIMEOUT_SECONDS, endpoint=_endpoint()).etag
    if len(expected or "") == 40:
        with path.open("rb") as stream:
            found = blob_id(stream, path.stat().st_size)
    else:
        found = describe_file(path, name).sha256
    if found != expected:
        path.unlink()
        raise InputError(
            f"{address}: {name} has the hash {found}, but the Hub lists {expected}. The download "
            "was discarded; run the command again."
        )


@contextmanager
def _asking(address: HubAddress, name: str = "") -> Iterator[None]:
    place = f"{address}: {name}" if name else str(address)
    try:
        yield
    except Exception as error:  # The client passes on those of whichever HTTP library it uses.
        raise _explain(error, place) from None


def _explain(error: Exception, place: str) -> InputError:
    from huggingface_hub import errors

    if isinstance(error, errors.LocalEntryNotFoundError) and isinstance(error.__cause__, Exception):
        error = error.__cause__
    status = getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(error, errors.RevisionNotFoundError):
        cause = "the repository has no such revision."
    elif isinstance(error, errors.GatedRepoError):
        cause = "the model is gated. Accept its terms on the Hub, and set HF_TOKEN."
    elif status in (401, 403, 404):
        cause = (
            f"not found on the Hub, or private (HTTP {status}). Set HF_TOKEN, or say where the "
            "checkpoint is with --checkpoint NAME=WHERE."
        )
    elif isinstance(error, errors.HFValidationError):
        cause = str(error)
    elif isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        cause = f"cannot be written to the cache ({error.strerror})."
    else:
        reason = f"HTTP {status}" if status else str(error).partition("\n")[0]
        return HubUnreachableError(
            f"{place}: the Hub cannot be reached ({reason}). Run the command again to resume."
        )
    return InputError(f"{place}: {cause}", field="checkpoint")
