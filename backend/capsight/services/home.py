"""The folder that holds the database, the models and the caches."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from capsight.core.errors import writing_to
from capsight.db.database import Database


class Environment(BaseSettings):
    """The `CAPSIGHT_…` variables."""

    model_config = SettingsConfigDict(env_prefix="CAPSIGHT_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("capsight", appauthor=False))
    database_url: str | None = Field(default=None, repr=False)
    """PostgreSQL's address. Without it, the database is a SQLite file in the home."""
    broker_url: str | None = Field(default=None, repr=False)
    """Redis's address, for Celery. Without it, `serve` runs jobs itself."""
    coco_url: str | None = None
    """A mirror of COCO's images and annotations, for `capsight demo --coco`."""


class Home:
    def __init__(self, path: Path | None = None) -> None:
        """Open the home at `path`, at `CAPSIGHT_HOME` or in the platform's data folder."""
        self.path = (path or Environment().home).expanduser().resolve()
        with writing_to(self.path):
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.db = Database(self.path / "capsight.db")

    @property
    def cache(self) -> Path:
        """Everything under it can be computed again."""
        return self.path / "cache"
