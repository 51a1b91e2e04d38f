"""A real PostgreSQL and a real Redis on loopback, for benchmarks and tests.

Inside `with`, a server runs on a free port with a temporary folder. It can be stopped or killed,
and started again on the same port with the same data.
"""

import itertools
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, Self

import psycopg
import redis

PATIENCE_SECONDS = 120


class NotInstalledError(RuntimeError):
    """This machine lacks a server's programs."""


class Server(ABC):
    folder: Path
    port: int
    STOP = signal.SIGTERM

    def __init__(self) -> None:
        self.password = secrets.token_hex(12)
        self._process: subprocess.Popen[bytes] | None = None
        self._account: dict[str, Any] = {}

    def __enter__(self) -> Self:
        self.folder = Path(tempfile.mkdtemp(prefix=f"capsight-{type(self).__name__.lower()}-"))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        try:
            self._prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *failure: object) -> None:
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self) -> None:
        """Returns when the server answers. Does nothing to one that is running."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        log = self.folder / "log"
        while time.monotonic() < deadline:
            # A start fails for as long as the children of a killed server linger.
            if self._process is None or self._process.poll() is not None:
                with log.open("ab") as output:
                    self._process = subprocess.Popen(
                        self._command(),
                        cwd=self.folder,
                        stdin=subprocess.DEVNULL,
                        stdout=output,
                        stderr=output,
                        **self._account,
                    )
            if self._answers():
                return
            time.sleep(0.05)
        raise RuntimeError(f"{type(self).__name__} did not start:\n{log.read_text()[-2000:]}")

    def stop(self) -> None:
        """Shut down in good order, cutting clients off."""
        self._end(self.STOP)

    def kill(self) -> None:
        """As `kill -9` does."""
        self._end(signal.SIGKILL)

    def _end(self, sign: signal.Signals) -> None:
        if self._process is not None:
            self._process.send_signal(sign)
            self._process.wait(PATIENCE_SECONDS)
            self._process = None

    @abstractmethod
    def _prepare(self) -> None: ...

    @abstractmethod
    def _command(self) -> list[str]: ...

    @abstractmethod
    def _answers(self) -> bool: ...


class Postgres(Server):
    """`url` names an empty database. Without `durable`, nothing waits for the disk."""

    STOP = signal.SIGINT

    def __init__(self, *, durable: bool = True) -> None:
        super().__init__()
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (debian and debian[-1])
        if not initdb:
            raise NotInstalledError("PostgreSQL's server programs are not installed.")
        self.programs = Path(initdb).resolve().parent
        self._durable = durable
        self._numbers = itertools.count(1)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            self._account = {"user": 65534, "group": 65534, "extra_groups": []}

    @property
    def url(self) -> str:
        return self.url_of("postgres")

    def url_of(self, database: str) -> str:
        return f"postgresql://capsight:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self, copy_of: str | None = None) -> str:
        """The URL of an empty database, or of a copy of the unused one at the URL `copy_of`."""
        name = f"capsight_{next(self._numbers)}"
        template = copy_of.rpartition("/")[2] if copy_of else "template0"
        strategy = " STRATEGY FILE_COPY" if self._version >= 15 and not self._durable else ""
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template}{strategy}")
        return self.url_of(name)

    def drop_database(self, url: str) -> None:
        self.execute(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    def execute(self, statement: str) -> None:
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(statement.encode())

    @property
    def _version(self) -> int:
        return int((self.folder / "data/PG_VERSION").read_text())

    def _prepare(self) -> None:
        (self.folder / "password").write_text(self.password)
        if self._account:
            for path in (self.folder, self.folder / "password"):
                os.chown(path, self._account["user"], self._account["group"])
        options = "-D data -U capsight --pwfile password -A scram-sha-256 -E UTF8 --no-locale -N"
        subprocess.run(
            [self.programs / "initdb", *options.split()],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            check=True,
            **self._account,
        )

    def _command(self) -> list[str]:
        settings = ["listen_addresses=127.0.0.1", f"port={self.port}", "unix_socket_directories="]
        if not self._durable:
            settings += ["fsync=off", "full_page_writes=off", "shared_buffers=32MB"]
        return [str(self.programs / "postgres"), "-D", "data", *(f"--{one}" for one in settings)]

    def _answers(self) -> bool:
        try:
            self.execute("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True


class Redis(Server):
    """Keeps nothing on disk, unless `durable`: a restart empties it."""

    DATABASES = 1024

    def __init__(self, *, durable: bool = False) -> None:
        super().__init__()
        if not shutil.which("redis-server"):
            raise NotInstalledError("redis-server is not installed.")
        self._durable = durable
        self._numbers = itertools.count(1)

    @property
    def url(self) -> str:
        return self.url_of(0)

    def url_of(self, database: int) -> str:
        return f"redis://:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        """The URL of an empty database."""
        return self.url_of(next(self._numbers))

    def _prepare(self) -> None:
        (self.folder / "redis.conf").write_text(
            f"bind 127.0.0.1\nport {self.port}\nrequirepass {self.password}\n"
            f'databases {self.DATABASES}\nsave ""\nappendonly {"yes" if self._durable else "no"}\n'
        )

    def _command(self) -> list[str]:
        return ["redis-server", "./redis.conf"]

    def _answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.url) as client:
                return bool(client.ping())
        except redis.ConnectionError:
            return False
