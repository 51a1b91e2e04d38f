import pytest


@pytest.fixture
def url_of(request):
    """A new database's URL for `Home`. The PostgreSQL server starts only if it is asked for."""
    return lambda kind: (
        "" if kind == "sqlite" else request.getfixturevalue("postgres").new_database()
    )
