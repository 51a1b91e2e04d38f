import hashlib
from pathlib import Path

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from capsight.core.annotations import LabelledBox, resolve
from capsight.core.duplicates import SIDE, fingerprint
from capsight.core.words import Share, Split
from capsight.db.tables import Image
from capsight.services.rounds.shares import assign_shares
from capsight.services.rounds.snapshot import Item
from tests.samples import picture


def item(scene, copy=0, gold=True, split=Split.TRAIN):
    image = Image(
        split=split,
        digest=hashlib.sha256(f"{scene}/{copy}".encode()).hexdigest(),
        fingerprint=fingerprint(np.asarray(picture(scene, (SIDE, SIDE)))),
    )
    said = resolve([LabelledBox(1, (0, 0, 5, 5))], [1], []) if gold else resolve([], [], [])
    return Item(image, Path(), (), said)


def test_without_a_test_split_a_fifth_of_the_gold_images_serves():
    shares = assign_shares([item(n, gold=n < 500) for n in range(600)])
    assert 75 < shares.count(Share.TEST) < 125
    assert 30 < shares.count(Share.VALIDATION) < 70
    assert set(shares[500:]) == {Share.TRAIN}


ITEM = st.builds(item, st.integers(0, 25), st.integers(0, 3), st.booleans(), st.sampled_from(Split))


@settings(max_examples=40)
@given(st.lists(ITEM, max_size=40))
def test_copies_stay_on_one_side_whatever_the_order(items):
    shares = assign_shares(items)
    assert assign_shares(items[::-1]) == shares[::-1]
    sides = {}
    for one, share in zip(items, shares, strict=True):
        assert one.image.split == Split.TRAIN or share == Share.TEST
        sides.setdefault(one.image.fingerprint, set()).add(share)
    assert all(len(side - {Share.EXCLUDED}) == 1 for side in sides.values())


def test_what_a_continued_model_has_seen_is_never_held_out():
    items = [item(n) for n in range(60)]
    shares = assign_shares(items, [one.image.fingerprint for one in items[:30]])
    assert set(shares[:30]) == {Share.TRAIN}
    assert shares[30:] == assign_shares(items)[30:]


def test_a_single_gold_image_is_trained_on():
    assert {assign_shares([item(n)])[0] for n in range(30)} == {Share.TRAIN}
