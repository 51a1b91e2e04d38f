"""The ledger and the queue, against reading everything afresh from the tables."""

import itertools
import tempfile
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, select

from capsight.core.annotations import Act, Annotation, DecisionKind
from capsight.core.errors import CapsightError
from capsight.core.settling import is_settled
from capsight.core.words import CONFIDENT, MismatchKind
from capsight.db import tables
from capsight.services import access, ledger, queue
from capsight.services.annotations import in_force, load_annotations
from capsight.services.decisions import Submission, decide, record
from capsight.services.home import Home
from capsight.services.projects import current_round, find_project
from capsight.services.shelf import Shelf
from capsight.services.views import Show
from tests.seeding import seed_project
from tests.services.test_mismatches import ACTS

HIDDEN = ("held-out", "test")


def kept(session):
    project = find_project(session, "toys")
    tally = ledger.tally_of(session, project)
    settled = ledger.settled_pairs(session, project, current_round(session, project))
    said = {image: one for image, one in tally.said.items() if one != Annotation()}
    return said, +tally.boxes, tally.gold_images, set(settled)


def plain(session):
    said = load_annotations(session, find_project(session, "toys"))
    found = session.scalars(select(tables.Detection)).all()
    settled = set()
    for row in session.scalars(select(tables.Mismatch)):
        pair = (row.image_id, row.label_id)
        sure = [d.box for d in found if (d.image_id, d.label_id) == pair and d.confidence >= 0.5]
        if is_settled(said.get(row.image_id, Annotation()), row.label_id, sure):
            settled.add(pair)
    boxes = Counter(box.label for one in said.values() for box in one.boxes)
    return said, boxes, sum(bool(one.complete) for one in said.values()), settled


def plain_queue(session, toys, filters, settled):
    def having(table, column, *conditions):
        query = select(table.image_id).where(column == filters.label, *conditions)
        return set(session.scalars(query))

    severity = Counter()
    for row in session.scalars(select(tables.Mismatch).order_by(tables.Mismatch.label_id)):
        wanted = filters.label in (None, row.label_id) and filters.kind in (None, row.kind)
        if wanted and (row.image_id, row.label_id) not in settled:
            severity[row.image_id] += row.severity
    listed = {id_ for name, id_ in toys.images.items() if name not in HIDDEN}
    if filters.show is Show.GOLD:
        listed &= set(session.scalars(queue.gold_image_ids()))
    if filters.show is Show.DECIDED:
        listed &= set(session.scalars(select(tables.Decision.image_id).where(in_force())))
    if filters.kind or filters.show is Show.MISMATCHED:
        listed &= severity.keys()
    elif filters.label:
        found, decision = tables.Detection, tables.Decision
        listed &= set().union(
            *(having(t, t.label_id) for t in (tables.GoldBox, tables.ExtractedLabel)),
            having(tables.Mismatch, tables.Mismatch.label_id),
            having(found, found.label_id, found.confidence >= CONFIDENT),
            having(decision, decision.after_label_id, in_force()),
        )
    return sorted(listed, key=lambda id_: (id_ not in severity, -severity[id_], id_))


@settings(max_examples=4)
@given(st.lists(st.tuples(st.integers(0, 7), ACTS), min_size=10, max_size=16))
def test_the_ledger_and_the_queue_equal_a_fresh_reading_after_any_decisions(steps):
    with (
        tempfile.TemporaryDirectory() as folder,
        closing((home := Home(Path(folder, "home"))).db),
        patch.object(ledger, "RECENT_IMAGES", 2),
    ):
        toys, made = seed_project(home, extra=8), []
        author = access.identify(home, access.invite_owner(home))
        for key, (place, act) in enumerate(steps):
            submission = Submission(str(key), [*toys.images.values()][place], act)
            if act.kind is DecisionKind.UNDO and made:
                number, image = made.pop()
                submission = Submission(str(key), image.id, act, number)
            with suppress(CapsightError):
                made.append(decide(home, "toys", author, submission))
            with home.db.read() as session:
                assert kept(session) == plain(session)

        with home.db.read() as session:
            project, settled = find_project(session, "toys"), plain(session)[-1]
            round_ = current_round(session, project)
            for choice in itertools.product([None, 1, 2], [None, *MismatchKind], Show):
                filters = queue.Filters(*choice)
                expected = plain_queue(session, toys, filters, settled)
                page = queue._rank(session, project, round_, filters, 1, 6)
                assert page == (len(expected), expected[1:7])


def absent(toys, key, name, label):
    act = Act(DecisionKind.ABSENT, labels=frozenset([toys.labels[label]]))
    return Submission(key, toys.images[name], act)


def test_a_decision_that_was_rolled_back_leaves_no_trace(home):
    toys, author = seed_project(home), access.identify(home, access.invite_owner(home))
    with suppress(ZeroDivisionError), home.db.write() as session:
        record(session, find_project(session, "toys"), author, absent(toys, "a", "both", "kite"))
        assert (toys.images["both"], toys.labels["kite"]) in kept(session)[-1]
        raise ZeroDivisionError
    decide(home, "toys", author, absent(toys, "b", "faint", "crate"))  # SQLite gives it that id.
    with home.db.read() as session:
        assert kept(session) == plain(session)


def test_neither_a_new_decision_nor_a_reader_that_lags_reads_every_image_again(home):
    toys, author = seed_project(home), access.identify(home, access.invite_owner(home))
    with home.db.read() as session:
        kept(session)
    with patch.object(ledger, "load_annotations", wraps=load_annotations) as loading:
        decide(home, "toys", author, absent(toys, "a", "both", "kite"))
        newest, _ = decide(home, "toys", author, absent(toys, "b", "faint", "crate"))
        with home.db.read() as session:
            assert kept(session) == plain(session)
        with home.db.write() as session:  # The log as a transaction that began earlier sees it.
            session.execute(delete(tables.Decision).filter_by(id=newest))
            assert kept(session) == plain(session)
    assert all(len(call.args[2]) <= 2 for call in loading.call_args_list)
    assert loading.called


def test_a_shelf_holds_one_value_for_each_of_a_few_owners():
    shelf, made = Shelf(owners=2), itertools.count().__next__
    asked = [("a", 1), ("a", 1), ("a", 2), ("a", 1), ("b", 1), ("c", 1), ("b", 1), ("a", 1)]
    assert [shelf.get(owner, stamp, made) for owner, stamp in asked] == [0, 0, 1, 2, 3, 4, 3, 5]
