"""The folder that holds the database, the models and the caches."""

import os
from pathlib import Path
from typing import Self
from urllib.parse import quote

from platformdirs import user_data_path
from pydantic import Field, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from capsight.core.errors import writing_to
from capsight.db.pairing import open_database


class Environment(BaseSettings):
    """The `CAPSIGHT_…` variables."""

    model_config = SettingsConfigDict(env_prefix="CAPSIGHT_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("capsight", appauthor=False))
    database_url: str | None = Field(default=None, repr=False)
    """PostgreSQL's address. Without it, the database is a SQLite file in the home."""
    broker_url: str | None = Field(default=None, repr=False)
    """Redis's address, for Celery. Without it, `serve` runs jobs itself."""
    broker_password: str | None = Field(default=None, repr=False)
    """Goes into `broker_url`, escaped."""
    log_format: str = "text"
    log_level: str | None = None
    import_roots: str = ""
    """The folders from which an administrator may import over HTTP, separated as in PATH."""
    keep_rounds: str | None = None
    """How many of a project's newest rounds a worker keeps. Without it, it prunes none."""
    coco_url: str | None = None
    """A mirror of COCO's images and annotations, for `capsight demo --coco`."""

    @model_validator(mode="after")
    def _add_broker_password(self) -> Self:
        if self.broker_url and self.broker_password:
            scheme, _, rest = self.broker_url.partition("://")
            account, _, place = rest.rpartition("@")
            password = quote(self.broker_password, safe="")
            self.broker_url = f"{scheme}://{account.partition(':')[0]}:{password}@{place}"
        return self


class Home:
    def __init__(
        self, path: Path | None = None, database_url: str | None = None, *, adopt: bool = False
    ) -> None:
        """Open the home at `path`, at `CAPSIGHT_HOME` or in the platform's data folder.

        `database_url` defaults to `CAPSIGHT_DATABASE_URL`, and "" means SQLite whatever that says.
        `adopt` is for restoring: see `open_database`.
        """
        if database_url is None:
            database_url = Environment().database_url
        self.database_url = database_url or None
        """It may hold a password. Show `db.name` instead."""
        self.path = (path or Environment().home).expanduser().resolve()
        with writing_to(self.path):
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.db = open_database(self.path, self.database_url, adopt=adopt)

    def child_environment(self) -> dict[str, str]:
        """The variables with which a child process opens this home and its database."""
        return os.environ | {
            "CAPSIGHT_HOME": str(self.path),
            "CAPSIGHT_DATABASE_URL": self.database_url or "",
        }

    @property
    def cache(self) -> Path:
        """Everything under it can be computed again."""
        return self.path / "cache"
