"""A query means the same on both databases."""

from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, func, select, tuple_
from sqlalchemy.exc import IntegrityError

from capsight.core.errors import InputError
from capsight.core.words import JobState
from capsight.db import bulk
from capsight.db.bulk import insert_rows
from capsight.db.tables import Job, Label, Project

TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12)
TRICKY = st.sampled_from(["\\N", "\\.", "a\tb\n", "%s", "%(a)s", "'", "B", "a", "é"])
MOMENT = datetime(2026, 3, 29, 1, 30, 0, 123456, UTC)


@pytest.fixture
def session(home):
    with home.db.write() as session:
        session.add(Project(id=1, name="toys"))
        session.flush()
        yield session


def add_labels(session, rows):
    whole = ((id_, name, 1, False) for id_, name in rows)
    return insert_rows(session, Label, ["id", "name", "project_id", "declared"], whole)


def test_text_comes_back_whole_and_in_code_point_order(session):
    @settings(max_examples=25, suppress_health_check=list(HealthCheck))
    @given(st.lists(TEXT | TRICKY, unique=True))
    def check(names):
        session.execute(delete(Label))
        assert add_labels(session, enumerate(names, 1)) == len(names)
        listed = select(Label.name).where(Label.name.in_(names)).order_by(Label.name)
        assert session.scalars(listed).all() == sorted(names)

    check()


def test_integers_have_64_bits_and_their_sums_are_plain_numbers(session):
    add_labels(session, [(2**40, "a"), (2**40 + 1, "b")])
    session.add(later := Label(project_id=1, name="c"))
    total, mean = session.execute(select(func.sum(Label.id), func.avg(Label.id))).one()
    assert later.id == 2**40 + 2
    assert (total, type(total), mean, type(mean)) == (3 * 2**40 + 3, int, 2**40 + 1, float)
    assert session.get(Label, 2**63 - 1) is None
    assert session.scalar(select(func.substr(Project.name, 2, 2))) == "oy"
    jobs = [Job(project_id=1, kind="train", total=total) for total in (1, 2**40)]
    session.add_all(jobs)
    assert session.scalar(select(func.max(Job.total))) == 2**40


def test_lists_of_ids_may_be_empty_or_longer_than_any_limit(session):
    add_labels(session, [(1, "a"), (69_999, "b"), (70_000, "c")])

    def found(condition):
        return "".join(session.scalars(select(Label.name).where(condition).order_by(Label.id)))

    pair = tuple_(Label.id, Label.project_id)
    assert found(Label.id.in_(range(70_000))) == "ab"
    assert found(Label.id.in_([np.int64(70_000)])) == "c"
    assert found(Label.id.not_in({1: "keys count"})) == "bc"
    assert found(pair.in_([(id_, 1) for id_ in range(15_000)])) == "a"
    assert found(pair.not_in([(1, 1), (70_000, 2)])) == "bc"
    assert found(Label.id.in_([])) == found(pair.in_([])) == ""
    assert found(Label.id.not_in([])) == found(pair.not_in([])) == "abc"


def test_bulk_rows_equal_those_added_one_by_one(session, monkeypatch):
    monkeypatch.setattr(bulk, "BATCH", 2)
    values = {"project_id": 1, "kind": "train", "state": JobState.DONE, "created_at": MOMENT}
    session.add(Job(**values, arguments={"a\\": ["é\n", 0.1, None]}, cancel_requested=True))
    session.flush()
    columns = [column for column in Job.__table__.c if column.name != "id"]
    row = session.execute(select(*columns)).one()
    assert insert_rows(session, Job, row._fields, (row for _ in range(5))) == 5
    assert session.execute(select(*columns)).all() == [row] * 6
    assert row.created_at == MOMENT


def test_a_bulk_insert_that_fails_leaves_nothing(home):
    def add():
        with home.db.write() as session:
            session.add(Project(id=1, name="toys"))
            add_labels(session, [(1, "twice"), (2, "twice")])

    with pytest.raises(IntegrityError):
        add()
    with home.db.read() as session:
        assert session.scalars(select(Project)).all() == []


def test_half_a_character_is_refused_as_input(home):
    with pytest.raises(InputError, match="not text"), home.db.read() as session:
        session.scalar(select(Project).filter_by(name="caf\udce9"))
    with pytest.raises(InputError, match="not text"), home.db.write() as session:
        session.add(Project(name="caf\udce9"))
