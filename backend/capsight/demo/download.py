"""Downloads that resume after an interruption."""

import time
from collections.abc import Callable
from pathlib import Path

import httpx

from capsight.core.errors import CapsightError, InputError, writing_to
from capsight.core.progress import Progress, silent

PAUSES = (0.5, 2.0)
"""Seconds before each further attempt, after a failure that may pass."""
MEGABYTE = 10**6


class DownloadError(CapsightError):
    """A file cannot be fetched, or is not what was asked for."""


class _PassingError(DownloadError):
    """A failure that another attempt may not meet."""


def download(
    client: httpx.Client,
    address: str,
    target: Path,
    *,
    limit: int,
    check: Callable[[Path], object],
    progress: Progress = silent,
) -> None:
    """Fetch up to `limit` bytes to `target`, unless it exists. Progress counts megabytes.

    `check` sees the whole file before it gets its name, and raises `InputError` to discard it.
    """
    partial = target.with_name(f".{target.name}.partial")
    with writing_to(target):
        if target.exists():
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        for pause in (*PAUSES, None):
            try:
                _fetch_rest(client, address, partial, limit, progress)
                break
            except _PassingError:
                if pause is None:
                    raise
                time.sleep(pause)
        try:
            check(partial)
        except InputError as error:
            partial.unlink()
            raise DownloadError(
                f"{address} arrived damaged, or is not the expected file. If this network shows a "
                "sign-in page, sign in; then run the command again."
            ) from error
        partial.replace(target)


def _fetch_rest(
    client: httpx.Client, address: str, partial: Path, limit: int, progress: Progress
) -> None:
    done = partial.stat().st_size if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={done}-"} if done else {})
    try:
        with client.stream("GET", address, headers=headers) as response:
            if done and response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:
                return  # Every byte came before the interruption.
            if response.status_code == httpx.codes.OK:
                done = 0  # The server sends the whole file, even if a part was asked for.
            elif not response.headers.get("Content-Range", "").startswith(f"bytes {done}-"):
                raise _refusal(address, response.status_code, partial)
            total = done + int(response.headers.get("Content-Length", 0))
            with partial.open("ab" if done else "wb") as file:
                for chunk in response.iter_raw():
                    done += len(chunk)
                    total = max(total, done)
                    if total > limit:
                        break
                    file.write(chunk)
                    progress("Downloading (MB)", -(-done // MEGABYTE), -(-total // MEGABYTE))
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        raise _PassingError(
            f"Cannot reach {address} ({error}). Check your connection and proxy settings, or run "
            "`capsight demo` without `--coco`, which draws its own images."
        ) from error
    except httpx.HTTPError as error:
        raise _PassingError(
            f"The download of {address} was cut off ({error}). Run the command "
            "again: it goes on from where it stopped."
        ) from error
    if total > limit:
        partial.unlink()
        raise DownloadError(
            f"{address} is larger than the expected file can be ({limit:,} bytes). Check that no "
            "proxy replaces it, and run the command again."
        )


def _refusal(address: str, status: int, partial: Path) -> DownloadError:
    unfitting = status == httpx.codes.PARTIAL_CONTENT  # Another part than the one asked for.
    if unfitting:
        partial.unlink(missing_ok=True)
    passing = unfitting or status >= 500 or status == httpx.codes.TOO_MANY_REQUESTS
    return (_PassingError if passing else DownloadError)(
        f"{address} answered {status} {httpx.codes.get_reason_phrase(status)}. Try again later; "
        "what has been downloaded is kept."
    )
