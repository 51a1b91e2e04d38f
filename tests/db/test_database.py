"""The schema, on both databases."""

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError

from capsight.core.errors import StorageError
from capsight.db.pairing import IDENTITY
from capsight.db.tables import Base, Label
from capsight.services.home import Home


def test_the_migrations_build_the_tables_as_declared(home, store):
    options = {"include_name": lambda name, *_: name != IDENTITY.name}
    with home.db.read() as session:
        assert session.connection().dialect.name == store
        context = MigrationContext.configure(session.connection(), opts=options)
        assert compare_metadata(context, Base.metadata) == []


def test_references_are_enforced(home):
    with pytest.raises(IntegrityError), home.db.write() as session:
        session.add(Label(project_id=404, name="orphan"))


def test_a_home_from_a_newer_release_is_left_alone(home):
    with home.db.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StorageError, match="newer Capsight"):
        Home(home.path)
    with home.db.read() as session:
        assert session.scalar(text("SELECT version_num FROM alembic_version")) == "9999"
