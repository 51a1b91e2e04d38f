"""Whether jobs can get done: the broker, and the workers with what each of them sees."""

from collections.abc import Iterator

import redis

from capsight.services import workforce
from capsight.services.doctor.findings import Finding, failure, ok, refusal
from capsight.services.home import Home

PATIENCE_SECONDS = 5


def check_broker(url: str | None) -> Iterator[Finding]:
    """The client's own errors are not shown: in a faulty address, a password passes for a host."""
    if not url:
        yield ok("None is set, so `capsight serve` runs jobs itself.")
        return
    try:
        with redis.Redis.from_url(
            url, socket_connect_timeout=PATIENCE_SECONDS, socket_timeout=PATIENCE_SECONDS
        ) as client:
            client.ping()
    except ValueError:
        yield failure(
            "CAPSIGHT_BROKER_URL is not an address of Redis.",
            "Write redis://HOST:6379/0, and give the password as CAPSIGHT_BROKER_PASSWORD.",
        )
    except redis.AuthenticationError:
        yield failure(
            "Redis refuses the password.", "Give its password as CAPSIGHT_BROKER_PASSWORD."
        )
    except redis.RedisError:
        yield failure(
            "Redis does not answer at CAPSIGHT_BROKER_URL.",
            "Start it, and check the address and any firewall. Queued jobs wait for it.",
        )
    else:
        yield ok("Redis answers.")


def check_workers(home: Home, *, brokered: bool) -> Iterator[Finding]:
    if fault := workforce.home_fault(home):
        yield refusal(fault)
    workers = workforce.workers(home)
    if not workers and brokered:
        yield failure("None is alive, so no job will run.", "Start `capsight worker`.")
    elif not workers:
        yield ok("None is running. `capsight serve` starts one.")
    for worker in workers:
        who = f"The worker on {worker.host} ({worker.device})"
        if not worker.sees_home:
            yield failure(
                f"{who} has {worker.home} as its home, which is not the server's folder.",
                "Mount the server's home there, not a copy of it.",
            )
        if worker.unreadable:
            yield failure(
                f"{who} cannot read the images in {', '.join(worker.unreadable)}.",
                "Mount each folder there under that very path, readable by the worker's user.",
            )
        if worker.sees_home and not worker.unreadable:
            yield ok(f"{who} sees the home and the images.")
