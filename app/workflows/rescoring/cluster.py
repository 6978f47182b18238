"""The same jobs on a Dask cluster, which runs a lost worker's jobs again on another."""

import logging
import time
import uuid
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any

from bestofk.app.runners.environment import first_line, require_extra
from bestofk.data.checkpoints import Job, Outcome
from bestofk.data.errors import InputError

CONNECT_SECONDS = 15.0
# A batch system may take minutes to start workers; a cluster with none must not hang for ever.
NO_WORKERS_SECONDS = 600.0
_POLL_SECONDS = 1.0


def on_cluster(
    address: str, work: Callable[..., Outcome | InputError], jobs: Sequence[Job], *arguments: object
) -> Generator[tuple[Job, Outcome | InputError], None, None]:
    """Call `work(job, *arguments)` for each job, and yield the results as they come."""
    with _connected(address) as client:
        finished: SimpleQueue[Any] = SimpleQueue()
        waiting = {}
        for position, job in enumerate(jobs):
            # In order, so that a worker's next job tends to use the model that it has loaded.
            key = f"bestofk-{uuid.uuid4().hex}"
            future = client.submit(work, job, *arguments, key=key, priority=-position)
            future.add_done_callback(finished.put)
            waiting[key] = job, future
        while waiting:
            future = _next_finished(client, finished, address)
            yield waiting.pop(future.key)[0], _outcome(future)
            future.release()


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    require_extra("cluster")
    from distributed import Client

    # The client logs a traceback for each fault that is reported here in words.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"--scheduler {address}: no Dask scheduler answers there ({first_line(error)}).",
            field="scheduler",
        ) from None
    try:
        yield client
    finally:
        client.close()


def _next_finished(client: Any, finished: SimpleQueue[Any], address: str) -> Any:
    staffed_at = time.monotonic()
    while client.status == "running":
        try:
            future = finished.get(timeout=_POLL_SECONDS)
        except Empty:
            if _has_workers(client):
                staffed_at = time.monotonic()
            elif client.status == "running" and time.monotonic() - staffed_at > NO_WORKERS_SECONDS:
                cause = f"there has been no worker for {NO_WORKERS_SECONDS:g} seconds"
                raise _stopped(address, cause) from None
        else:
            if future.cancelled():
                break
            return future
    raise _stopped(address, "the scheduler has gone, or has cancelled the jobs")


def _stopped(address: str, cause: str) -> InputError:
    return InputError(
        f"--scheduler {address}: {cause}. Finished jobs are kept; run the command again.",
        field="scheduler",
    )


def _has_workers(client: Any) -> bool:
    try:
        return bool(client.nthreads())
    except OSError:
        return False


def _outcome(future: Any) -> Outcome | InputError:
    try:
        outcome: Outcome | InputError = future.result()
    except InputError as error:
        return InputError(f"on a worker: {error}")
    except Exception as error:  # Whatever ended a worker, or kept it from starting the job.
        return InputError(
            f"the cluster failed ({type(error).__name__}: {first_line(error)}). Each worker needs "
            "this version of bestofk, and memory for the model."
        )
    return outcome
