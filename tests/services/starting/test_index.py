import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from capsight.services.starting.index import CaptionIndex
from capsight.services.starting.nouns import frequent_nouns

CAPTIONS = [
    *["A dog on the beach.", "Two dogs in the kitchen", "A teddy bear on the beach"] * 3,
    *["A traffic light on the street", "A woman with a hot dog in her hand"] * 3,
    "Three mice on the beach",
    "People and a man on the street",
    "A bear",
]


def test_things_rank_above_scenery_and_parts_with_plurals_and_compounds_whole():
    nouns = frequent_nouns(CaptionIndex([[text] for text in CAPTIONS]))
    assert {noun.name: noun.images for noun in nouns[:7]} == {
        **{"dog": 6, "person": 4, "mouse": 1, "bear": 1},
        **dict.fromkeys(["teddy bear", "traffic light", "hot dog"], 3),
    }
    assert {"beach", "kitchen", "street", "hand"} <= {noun.name for noun in nouns[7:]}


def test_a_label_is_found_by_its_name_and_less_surely_by_its_kinds():
    index = CaptionIndex([[text] for text in CAPTIONS])

    def found(*names):
        return {CAPTIONS[row] for row in np.flatnonzero(index.chances(names))}

    assert found("Dog") == {"A dog on the beach.", "Two dogs in the kitchen"}
    assert found("bear", "mouse") == {"A bear", "Three mice on the beach"}
    assert found("traffic_lights") == {"A traffic light on the street"}
    assert found("🐕") == found("zebra") == set()
    person = index.chances(["person"])
    assert person[-2] > person[CAPTIONS.index("A woman with a hot dog in her hand")] > 0


texts = st.lists(st.sampled_from(["a", "xq", "Hund", "猫", "cats", "hot", "dog", "!"])).map(
    " ".join
)


@given(st.lists(st.lists(texts, max_size=3), max_size=5))
def test_any_captions_give_a_label_exactly_where_they_name_it(captions):
    index = CaptionIndex(captions)
    assert (index.chances(["hund"]) > 0).tolist() == ["Hund" in " ".join(own) for own in captions]
    assert all(0 < noun.images <= len(captions) for noun in frequent_nouns(index))
