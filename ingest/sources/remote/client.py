"""GET with time-outs, bounded retries and a size limit."""

import math
import os
import ssl
import threading
import time
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from http import HTTPStatus
from typing import Self

import httpx
import tenacity

from bestofk.data import limits
from bestofk.data.errors import InputError
from bestofk.data.progress import Progress, no_progress
from bestofk.ingest.sources.archives import decompress
from bestofk.ingest.sources.document import Document
from bestofk.ingest.sources.remote import retries, settings

ATTEMPTS = 4
MAX_REDIRECTS = 10
# A reply that trickles in slower than this, once the time-out has passed, counts as timed out.
MIN_BYTES_A_SECOND = 2000
_NOTICE_BYTES = 1 << 15
# When each paced host was last due a request. The pace holds across downloads and threads.
_TURNS: dict[str, float] = {}
_TURNS_LOCK = threading.Lock()


class DownloadError(InputError):
    """`status` is the server's answer, where there was one, and `notice` the start of its page."""

    def __init__(
        self, place: str, cause: str, status: int | None = None, notice: bytes = b""
    ) -> None:
        super().__init__(f"{place}: {cause}", field="source")
        self.status, self.notice = status, notice


class PassingError(DownloadError):
    """A fault that may pass, after the `wait` that the server asks for."""

    wait = 0.0


class UnreachableError(PassingError):
    """No connection could be made, as on a machine that is offline."""


@dataclass(frozen=True)
class Service:
    """How to treat one service.

    `spacing` is the least time between requests, and `limit_wait` the wait after a rate limit
    that names none. A status in `final` is never retried. `advice` follows a refusal.
    """

    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    spacing: float = 0.0
    limit_wait: float = 0.0
    final: tuple[int, ...] = ()
    advice: str = ""


@dataclass(frozen=True)
class Reply:
    """`unchanged` answers a conditional request, and has no content."""

    content: bytes
    headers: httpx.Headers
    url: str = ""
    unchanged: bool = False


class Client:
    """Safe to share between threads: a rate limit that one meets pauses them all.

    httpx drops `Authorization` on a redirect to another host, so a token stays with its site.
    """

    def __init__(self, progress: Progress = no_progress) -> None:
        self.progress = progress
        self._timeout = settings.seconds("BESTOFK_TIMEOUT")
        self._not_before = 0.0
        self._stopped = threading.Event()
        self._http = httpx.Client(
            timeout=self._timeout,
            verify=_certificates(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")),
            headers={"User-Agent": "bestofk", "Accept-Encoding": "gzip"},
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._http.close()

    def stop(self) -> None:
        """Make every thread give up at its next wait or chunk."""
        self._stopped.set()

    def get(
        self, url: str, place: str, site: Service, *, has_copy: bool = False, quiet: bool = False
    ) -> Reply:
        """`place` names the download in errors. With `has_copy`, being offline is not retried."""
        backoff = tenacity.wait_exponential(settings.seconds("BESTOFK_RETRY_DELAY"))

        def may_pass(error: BaseException) -> bool:
            is_offline = has_copy and isinstance(error, UnreachableError)
            return isinstance(error, PassingError) and not is_offline

        def wait(state: tenacity.RetryCallState) -> float:
            error = state.outcome.exception() if state.outcome else None
            return max(backoff(state), error.wait if isinstance(error, PassingError) else 0.0)

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(may_pass),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=wait,
            sleep=self._pause,
            reraise=True,
        )
        return retrying(self._try, url, place, site, no_progress if quiet else self.progress)

    def _pause(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    def _wait_turn(self, place: str) -> None:
        while (left := self._not_before - time.monotonic()) > 0:
            if left > 1:
                self.progress("Waiting to ask the server again", 0, None)
            if self._stopped.wait(min(left, 5)):
                break
        self._require_running(place)

    def _require_running(self, place: str) -> None:
        if self._stopped.is_set():
            raise DownloadError(place, "the download was stopped.")

    def _try(self, url: str, place: str, site: Service, progress: Progress) -> Reply:
        try:
            with closing(self._open(url, place, site)) as response:
                if response.status_code == HTTPStatus.NOT_MODIFIED:
                    return Reply(b"", response.headers, unchanged=True)
                if response.status_code != HTTPStatus.OK:
                    raise _refusal(response, place, site)
                return Reply(
                    self._body(response, place, progress), response.headers, str(response.url)
                )
        except (
            httpx.InvalidURL,
            httpx.UnsupportedProtocol,
            httpx.LocalProtocolError,
            UnicodeError,
        ):
            raise DownloadError(place, "this is no valid http or https address.") from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            cause = (
                f"the server cannot be reached ({str(error) or 'timed out'}). Check the connection."
            )
            raise UnreachableError(place, cause) from None
        except httpx.TimeoutException:
            cause = f"timed out after {self._timeout:g} s. BESTOFK_TIMEOUT sets that limit."
            raise PassingError(place, cause) from None
        except httpx.HTTPError as error:
            raise PassingError(place, f"the download was cut off ({error}).") from None

    def _open(self, url: str, place: str, site: Service) -> httpx.Response:
        """Redirects are followed here, because httpx would read their bodies without a limit."""
        request = self._http.build_request("GET", url, headers=site.headers)
        for _ in range(MAX_REDIRECTS + 1):
            self._wait_turn(place)
            self._pause(_turn_at(request.url.host, site.spacing))
            self._wait_turn(place)
            response = self._http.send(request, stream=True)
            if response.next_request is None:
                return response
            response.close()
            request = response.next_request
        raise DownloadError(place, f"more than {MAX_REDIRECTS} redirects.")

    def _body(self, response: httpx.Response, place: str, progress: Progress) -> bytes:
        total = int(response.headers.get("content-length", 0)) or None
        limits.require_within(total or 0, limits.MAX_DOWNLOAD_BYTES, "bytes", place)
        content, started = bytearray(), time.monotonic()
        for chunk in response.iter_raw():
            self._require_running(place)
            content += chunk
            limits.require_within(len(content), limits.MAX_DOWNLOAD_BYTES, "bytes", place)
            if time.monotonic() - started > self._timeout + len(content) / MIN_BYTES_A_SECOND:
                raise httpx.ReadTimeout("too slow")
            progress("Downloading (kB)", len(content) // 1000, total and total // 1000)
        if "gzip" in response.headers.get("content-encoding", ""):
            # httpx would neither bound the unpacked size nor notice a missing end.
            return decompress(Document(place, "", bytes(content))).content
        return bytes(content)


@cache
def _certificates(*variables: str | None) -> ssl.SSLContext:
    """Loading them takes longer than most downloads. httpx reads the `variables` for itself."""
    return httpx.create_ssl_context(trust_env=True)


def _turn_at(host: str, spacing: float) -> float:
    """Book the next request to a service, and give the seconds until it is due."""
    service = ".".join(host.split(".")[-2:])
    with _TURNS_LOCK:
        now = time.monotonic()
        _TURNS[service] = max(now, _TURNS.get(service, -math.inf) + spacing) if spacing else now
        return _TURNS[service] - now


def _refusal(response: httpx.Response, place: str, site: Service) -> DownloadError:
    status, notice = response.status_code, next(response.iter_bytes(_NOTICE_BYTES), b"")
    limited = retries.is_rate_limit(response, notice)
    cause = f"the server answered {status} {httpx.codes.get_reason_phrase(status)}".strip()
    cause += ": its rate limit is reached." if limited else "."
    advice = f" {site.advice}" if site.advice and (limited or status in (401, 403, 404)) else ""
    if status in site.final or not (limited or status in retries.PASSING_FAULTS):
        return DownloadError(place, cause + advice, status, notice)
    wait = retries.asked_wait(response.headers)
    if wait is None:
        wait = site.limit_wait if limited else 0.0
    if wait > settings.seconds("BESTOFK_MAX_WAIT"):
        cause += (
            f" It asks for a wait of {wait:,.0f} s, which is over BESTOFK_MAX_WAIT. Run the "
            "command again then; finished downloads are kept."
        )
        return DownloadError(place, cause + advice, status)
    error = PassingError(place, cause + advice, status)
    error.wait = wait
    return error
