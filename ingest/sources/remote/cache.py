"""Downloads on disk, by their sha256, with an index from what was asked for."""

import hashlib
import json
from dataclasses import dataclass, field
from io import BufferedIOBase
from pathlib import Path

from bestofk.data.clock import now
from bestofk.data.files import write_whole


@dataclass(frozen=True)
class Entry:
    """`read_at` is when these bytes first arrived. `notes` are the caller's own."""

    content: bytes = field(repr=False)
    read_at: str
    notes: dict[str, str]


@dataclass(frozen=True)
class Cache:
    """Every write is a rename, so a killed process or a second one leaves no half file.

    Keys are stored only as hashes.
    """

    folder: Path

    def get(self, key: str) -> Entry | None:
        """None for a damaged entry too, so that it is downloaded again."""
        try:
            record = json.loads(self._index(key).read_bytes())
            content = (self.folder / "objects" / record["sha256"]).read_bytes()
            entry = Entry(content, record["read_at"], record["notes"])
        except (OSError, ValueError, KeyError, TypeError):
            return None
        return entry if _sha256(content) == record["sha256"] else None

    def put(self, key: str, content: bytes, **notes: str) -> Entry:
        old = self.get(key)
        same = old if old and old.content == content else None
        entry = Entry(content, same.read_at if same else now(), notes)
        if entry != old:
            sha256 = _sha256(content)
            if same is None:
                _write(self.folder / "objects" / sha256, content)
            record = {"sha256": sha256, "read_at": entry.read_at, "notes": notes}
            _write(self._index(key), json.dumps(record).encode())
        return entry

    def _index(self, key: str) -> Path:
        return self.folder / "index" / _sha256(key.encode(errors="replace"))


def blob_id(stream: BufferedIOBase, size: int) -> str:
    """Git's name for a file of this size, which need not fit in memory."""
    start = hashlib.sha1(b"blob %d\0" % size, usedforsecurity=False)
    return hashlib.file_digest(stream, lambda: start).hexdigest()


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, content)
