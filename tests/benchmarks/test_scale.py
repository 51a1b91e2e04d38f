from collections import Counter
from contextlib import closing

from sqlalchemy import update

from benchmarks.scaling.resampling import resampled
from benchmarks.setting import PROJECT
from capsight.core.words import Share
from capsight.db.tables import Project
from capsight.services.review import image_detail
from capsight.services.rounds.shares import assign_shares
from capsight.services.rounds.snapshot import checked, take_snapshot
from capsight.services.rounds.vectors import load_vectors


def test_drawn_images_have_their_originals_results_and_are_no_copies(trained_home, tmp_path):
    with trained_home.db.write() as session:
        session.execute(update(Project).values(name=PROJECT))
    originals = take_snapshot(trained_home, PROJECT).items
    size = len(originals) + 100
    with closing((home := resampled(trained_home, size, tmp_path / "large")).db):
        snapshot, notes = checked(take_snapshot(home, PROJECT))
        assert (len({item.image.digest for item in snapshot.items}), notes) == (size, [])
        before, after = (Counter(assign_shares(items)) for items in (originals, snapshot.items))
        assert after[Share.EXCLUDED] == before[Share.EXCLUDED]

        vectors = load_vectors(home, snapshot.current)
        by_file = {item.path.resolve(): item for item in originals}
        for item in snapshot.items[-10:]:
            pair = (item.image, by_file[item.path.resolve()].image)
            details = [image_detail(home, PROJECT, image.id) for image in pair]
            for part in ("captions", "extracted", "mismatches", "boxes"):
                assert getattr(details[0], part) == getattr(details[1], part)
            found = [vectors.looks[vectors.found_in(image.id)].tolist() for image in pair]
            assert found[0] == found[1]
            seen = [vectors.describe(home, image, [(0, 0, 20, 20)]).tolist() for image in pair]
            assert seen[0] == seen[1]
