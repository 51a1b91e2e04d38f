"""A team's server on loopback, whose every part can be broken and brought back."""

import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from random import Random

import httpx

from benchmarks.servers import Postgres, Redis
from capsight.core.errors import CapsightError
from capsight.services.home import Home

KINDS = ("api", "worker", "redis", "postgresql")
WORKERS = 2
PATIENCE_SECONDS = 600


class Command:
    """A `capsight` command, which writes to a log."""

    def __init__(self, arguments: list[str], environment: dict[str, str], log: Path) -> None:
        self._arguments, self._environment, self._log = arguments, environment, log
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Does nothing to one that is running."""
        if self._process is None or self._process.poll() is not None:
            with self._log.open("ab") as log:
                command = [sys.executable, "-m", "capsight", *self._arguments]
                self._process = subprocess.Popen(
                    command, env=self._environment, stdout=log, stderr=log
                )

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()


class Rig:
    def __init__(self, home: Home, postgres: Postgres, redis: Redis, logs: Path) -> None:
        self.home, self._postgres, self._redis = home, postgres, redis
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        variables = home.child_environment() | {"CAPSIGHT_BROKER_URL": redis.url}
        variables |= {"CAPSIGHT_LOG_LEVEL": "info", "OMP_NUM_THREADS": "1"}
        variables.pop("CAPSIGHT_KEEP_ROUNDS", None)  # A pruned round would count as broken.
        self._api = Command(
            ["serve", f"--port={port}", "--no-browser"], variables, logs / "api.log"
        )
        self._workers = [
            Command(["worker", "--cpu"], variables, logs / f"worker-{number + 1}.log")
            for number in range(WORKERS)
        ]

    def strike(self, kind: str, chance: Random) -> None:
        """Break one part, leave it so for up to two seconds, and wait until the API answers."""
        if kind == "postgresql":
            chance.choice([self._postgres.stop, self._postgres.kill])()
        else:
            parts = {"api": self._api, "worker": chance.choice(self._workers)}
            parts.get(kind, self._redis).kill()
        time.sleep(chance.uniform(0, 2))
        self.wait_for(self.answers)

    def wait_for(self, look: Callable[[], object], seconds: float = PATIENCE_SECONDS) -> bool:
        """Meanwhile whatever has stopped is started again, as Compose would."""
        self._postgres.start()
        self._redis.start()
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            for command in (self._api, *self._workers):
                command.start()
            with suppress(CapsightError):
                if look():
                    return True
            time.sleep(0.2)
        return False

    def answers(self) -> bool:
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/api/health", trust_env=False).is_success
        return False

    def close(self) -> None:
        for command in (self._api, *self._workers):
            command.kill()


@contextmanager
def rigged(folder: Path) -> Iterator[Rig]:
    """With an empty home in `folder`, beside the logs. The commands start with the first wait."""
    with ExitStack() as stack:
        postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
        home = Home(folder / "home", postgres.url)
        stack.callback(home.db.close)
        yield stack.enter_context(closing(Rig(home, postgres, redis, folder)))
