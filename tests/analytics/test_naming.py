import pytest

from capsight.analytics.distinctive import distinctive_terms
from capsight.analytics.naming import group_names
from capsight.analytics.tree import ROOT, Tree, leaf_key
from capsight.analytics.wordnet.nouns import physical_noun


@pytest.mark.parametrize(
    ("members", "name"),
    [
        ("dog, cat", "dog & cat"),
        ("dog, horse, bird, sheep", "animal"),
        ("car, truck, Bicycle, motorcycle", "vehicle"),
        ("sofa, chairs, bed, dining_table", "furniture"),
        ("hot dog, pizza, sandwich, cake", "food"),
        ("crane, kite, sparrow", "bird"),
        ("apple, banana, orange", "fruit"),
        ("sofa, chair, bed, zzyzx", "furniture & zzyzx"),
        ("dog, hammer, cloud", "dog, hammer & cloud"),
        ("Hund, Katze, Pferd, <b>", "Hund, Katze & 2 more"),
    ],
)
def test_a_group_is_named_by_its_ancestor_or_else_its_members(members, name):
    names = dict(enumerate(members.split(", ")))
    tree = Tree({"g": ROOT} | dict.fromkeys(map(leaf_key, names), "g"))
    assert group_names(tree, names, {}) == {"g": name}


def test_a_name_tells_a_group_from_its_parent():
    names = dict(enumerate(["cow", "horse", "sheep", "frog", "duck", "crab"]))
    leaves = {leaf_key(label): "ga" if label < 3 else "gb" for label in names}
    named = group_names(Tree({"g": ROOT, "ga": "g", "gb": "g"} | leaves), names, {5: 9})
    assert named == {"g": "animal", "ga": "mammal", "gb": "crab, frog & duck"}


def test_physical_nouns_are_given_in_the_singular():
    things = {"mice": "mouse", "Buses": "bus", "knives": "knife", "women": "woman", "bus": "bus"}
    things |= {"kites": "kite", "hot dogs": "hot dog", "dishes": "dish", "bear": "bear"}
    assert {word: physical_noun(word) for word in things} == things
    others = ["happiness", "tennis", "sitting", "white", "large", "the", "a", "in", "has", "", "qq"]
    assert [word for word in others if physical_noun(word)] == []


def test_clusters_are_named_by_what_sets_them_apart():
    beach = [{"photo", "sand", "man"}] * 6 + [{"photo", "hot dog", "dog"}] * 4
    street = [{"photo", "bus", "man"}] * 7 + [{"photo"}] * 3
    terms = distinctive_terms([beach, street], [100, 100], lambda term: 1, str)
    assert terms == [["sand", "dog"], ["bus"]]
