"""A workspace folder, and short transactions on its store."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import platformdirs
import tenacity
from duckdb import DuckDBPyConnection as Connection
from filelock import FileLock, Timeout

from bestofk.data.errors import StoreError
from bestofk.data.store import migrations
from bestofk.data.store.engine import attached

__all__ = ["Connection", "Workspace"]

# How long to queue behind other bestofk processes, and behind a program that takes no turn.
QUEUE_SECONDS = 300.0
FOREIGN_LOCK_SECONDS = 15.0


@dataclass(frozen=True)
class Workspace:
    """A folder with the store and a cache. Nothing is created until the first transaction."""

    path: Path

    @classmethod
    def locate(cls, chosen: Path | None = None) -> "Workspace":
        """`chosen`, else BESTOFK_WORKSPACE, else the platform's user data folder."""
        path = (
            chosen or os.environ.get("BESTOFK_WORKSPACE") or platformdirs.user_data_dir("bestofk")
        )
        return cls(Path(path).expanduser().absolute())

    @property
    def store_file(self) -> Path:
        return self.path / "bestofk.duckdb"

    @property
    def cache(self) -> Path:
        return self.path / "cache"

    @property
    def exists(self) -> bool:
        return self.store_file.exists()

    @property
    def read_only(self) -> bool:
        """Whether there is a store that this user can read and cannot change."""
        places = (self.path, self.store_file)
        return self.exists and not all(os.access(place, os.W_OK) for place in places)

    def require_existing(self) -> "Workspace":
        """For a command that checks what is stored: on a mistyped path it would pass."""
        if not self.exists:
            raise StoreError(f"There is no workspace at {self.path}. Check its path (--workspace).")
        return self

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """All of the block's writes happen or none does. Keep it short, and never nest it.

        An open DuckDB file shuts out every other process, so each transaction takes its turn,
        attaches the file and lets go of it again.
        """
        try:
            with self._reading() if self.read_only else self._turn() as db:
                db.begin()
                yield db
                db.commit()
        except Timeout:
            raise StoreError(f"{self.store_file} is busy with another bestofk command.") from None
        except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
            raise self._explain(error) from None
        except (duckdb.InternalException, duckdb.CatalogException) as error:
            raise self._damaged(error) from None
        except duckdb.InvalidInputException as error:
            if "read-only" not in str(error):
                raise
            raise StoreError(f"{self.path} is read-only, so nothing was stored.") from None

    @contextmanager
    def _turn(self) -> Iterator[Connection]:
        if any("?" in name for name in self.path.parts[1:]):
            raise StoreError(
                f"{self.path}: DuckDB cannot write under a folder with ? in its name. Rename it, "
                "or choose another folder (--workspace)."
            )
        self.path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.path / "bestofk.lock")
        with lock.acquire(QUEUE_SECONDS, poll_interval=0.01), self._open() as db:
            yield db

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        """An older format cannot be upgraded in place, so a copy of it is."""
        with self._connect(read_only=True) as db:
            if migrations.format_of(db, self.store_file) == migrations.FORMAT_VERSION:
                yield db
                return
            with TemporaryDirectory(prefix="bestofk-") as folder:
                copy = Workspace(Path(folder))
                for file in self.path.glob(f"{self.store_file.name}*"):
                    shutil.copyfile(file, copy.path / file.name)
                with copy._open():
                    pass
                with copy._connect(read_only=True) as upgraded:
                    yield upgraded

    @contextmanager
    def _open(self) -> Iterator[Connection]:
        if not self.exists:
            self._create()
        with self._connect() as db:
            migrations.upgrade(db, self.store_file)
            yield db

    def _create(self) -> None:
        """Build the store aside and move it in, so that a crash leaves no half-made one."""
        draft = self.store_file.with_suffix(".new")
        for leftover in self.path.glob(f"{draft.name}*"):
            leftover.unlink()
        # The log of a store that is gone would be replayed into the new one. It may hold work.
        for log in self.path.glob(f"{self.store_file.name}.wal*"):
            log.rename(self.path / f"orphaned-{time.time_ns()}{log.suffix}")
        with attached(draft) as db:
            migrations.create(db)
        draft.replace(self.store_file)

    @contextmanager
    def _connect(self, read_only: bool = False) -> Iterator[Connection]:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_is_lock_conflict),
            stop=tenacity.stop_after_delay(FOREIGN_LOCK_SECONDS),
            wait=tenacity.wait_random(0.02, 0.07),
        )
        with ExitStack() as stack:
            try:
                db = retrying(lambda: stack.enter_context(attached(self.store_file, read_only)))
            except tenacity.RetryError:
                raise StoreError(
                    f"{self.store_file} is held open by another program. Close it and retry."
                ) from None
            except duckdb.Error as error:
                raise self._explain(error) from None
            yield db

    def _explain(self, error: Exception) -> StoreError:
        text = str(error)
        if any(sign in text for sign in ("No space left", "File too large", "quota exceeded")):
            return StoreError(f"The disk that holds {self.path} is full. Nothing was stored.")
        if isinstance(error, OSError) or "Permission denied" in text or "Read-only" in text:
            return StoreError(f"The workspace {self.path} cannot be used: {text}")
        if isinstance(error, duckdb.OutOfMemoryException):
            return StoreError(f"There is too little memory for {self.store_file}: {text}")
        return self._damaged(error)

    def _damaged(self, error: Exception) -> StoreError:
        return StoreError(
            f"{self.store_file} is damaged or is no bestofk store, and was left as it is. Restore "
            f"a copy, or choose another folder (--workspace). ({str(error).splitlines()[0]})"
        )


def _is_lock_conflict(error: BaseException) -> bool:
    signs = ("Could not set lock", "being used by another process", "file handle conflict")
    return any(sign in str(error) for sign in signs)
