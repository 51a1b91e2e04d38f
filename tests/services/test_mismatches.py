import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from capsight.core.annotations import Act, DecisionKind, LabelledBox
from capsight.core.errors import CapsightError
from capsight.services import access, decisions, overview, queue
from capsight.services.home import Home
from capsight.services.importing import import_paths
from capsight.services.mismatches import imports_stamp
from capsight.services.projects import find_project
from tests.samples import box_file, folder_of
from tests.seeding import LEFT, MIDDLE, RIGHT, seed_project

BOXES = st.builds(LabelledBox, st.integers(1, 3), st.sampled_from([LEFT, MIDDLE, RIGHT]))
ACTS = st.one_of(
    st.builds(Act, st.sampled_from([DecisionKind.CONFIRM, DecisionKind.ADD]), after=BOXES),
    st.builds(Act, st.sampled_from([DecisionKind.ADJUST, DecisionKind.RELABEL]), BOXES, BOXES),
    st.builds(Act, st.just(DecisionKind.REJECT), BOXES),
    st.builds(
        Act,
        st.sampled_from([DecisionKind.PRESENT, DecisionKind.ABSENT]),
        labels=st.frozensets(st.integers(1, 3), min_size=1, max_size=1),
    ),
    st.sampled_from([Act(DecisionKind.COMPLETE), Act(DecisionKind.UNDO)]),
)


def state(home):
    page = queue.review_queue(home, "toys", queue.Filters(), 0, 10)
    return page, overview.ProjectWatch(home, "toys").summary()


@settings(max_examples=10)
@given(st.lists(st.tuples(st.sampled_from(["both", "two-kites"]), ACTS), min_size=6, max_size=12))
def test_any_decisions_keep_the_queue_true_and_can_all_be_undone(steps):
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder, "home"))
        toys = seed_project(home)
        author = access.identify(home, access.invite_owner(home))
        start = state(home)
        standing = []

        def undo():
            number, image = standing[-1]
            submission = decisions.Submission(f"u{number}", image, Act(DecisionKind.UNDO), number)
            decisions.decide(home, "toys", author, submission)
            standing.pop()

        for key, (name, act) in enumerate(steps):
            if act.kind is DecisionKind.UNDO and standing:
                undo()
                continue
            with suppress(CapsightError):
                submission = decisions.Submission(str(key), toys.images[name], act)
                number, image = decisions.decide(home, "toys", author, submission)
                standing.append((number, image.id))
                assert len(set(image.boxes)) == len(image.boxes)

        afresh = Home(home.path)  # It remembers nothing from earlier requests.
        page, summary = state(home)
        assert (page, summary) == state(afresh)
        assert summary.mismatched_images == sum(bool(card.mismatches) for card in page.items)
        assert summary.unlearned_decisions == len(standing)
        while standing:
            undo()
        assert state(home) == start
        home.db.close()
        afresh.db.close()


def test_importing_an_unchanged_file_with_other_labels_changes_the_stamp(home, tmp_path):
    photos = folder_of(tmp_path / "photos", "a.jpg")
    boxes = box_file(tmp_path / "boxes.json", {"a.jpg": [("dog", [1, 2, 10, 20])]})
    stamps = []
    for labels in (["cat"], ["cat"], ["cat", "dog"]):
        import_paths(home, "p", [photos, boxes], labels=labels)
        with home.db.read() as session:
            stamps.append(imports_stamp(session, find_project(session, "p")))
    assert stamps[0] == stamps[1] != stamps[2]
