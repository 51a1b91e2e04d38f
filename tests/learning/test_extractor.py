import random
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from capsight.learning.extractor import selection
from capsight.learning.extractor.contributions import contributions
from capsight.learning.extractor.corpus import Corpus
from capsight.learning.extractor.evidence import Combination, evidenced, room
from capsight.learning.extractor.extractor import Extractor, Gold
from capsight.learning.extractor.network import _Groups
from capsight.learning.extractor.rules import Rule
from capsight.learning.extractor.table import FLOOR, SURE, WordTable
from capsight.learning.extractor.terms import Names, words
from capsight.learning.settings import Settings
from capsight.services.words.kinds import kinds_in
from capsight.services.words.stored import RoundWords, load_words, save_words

NAMES = ["ball", "crate", "leaf"]


@pytest.mark.parametrize(
    ("caption", "labels"),
    [
        ("Two HOT DOGS.", {1}),
        ("A dog's hot-dog", {0, 1}),
        ("knives, puppies and buses", {2, 3, 4}),
        ("a traffic light; one ski", {5, 6}),
        ("dogma in business", set()),
    ],
)
def test_name_matching(caption, labels):
    names = Names(["dog", "hot dog", "knife", "puppy", "Bus", "traffic_light", "skis"])
    assert set().union(*map(names.matching, names.terms(caption))) == labels


@given(st.lists(st.text("ab _", max_size=5), max_size=4), st.text("ab ,.") | st.text())
def test_terms_keep_every_word_in_order(names, caption):
    assert " ".join(Names(names).terms(caption)) == " ".join(words(caption))


def read_slowly(captions, logits, agreement, rules):
    """One image's logit, word by word."""
    each = []
    for caption in filter(None, map(str.split, captions)):
        values = [max(logits[word], FLOOR) for word in caption]
        for rule in sorted(rules, key=lambda rule: len(rule.phrase)):
            parts = rule.phrase.split()
            for start in range(len(caption)):
                if caption[start : start + len(parts)] == parts:
                    values[start : start + len(parts)] = [SURE if rule.means else FLOOR] * len(
                        parts
                    )
        each.append(max(values))
    each = each or [FLOOR]
    return max(each) + agreement * (expit(each).mean() - 0.5)


def texts(least, most):
    return st.lists(st.sampled_from("abcd"), min_size=least, max_size=most).map(" ".join)


@given(
    st.lists(st.lists(texts(0, 5), max_size=3), max_size=5),
    st.lists(st.floats(-6, 3), min_size=4, max_size=4),
    st.floats(0, 4),
    st.lists(st.builds(Rule, texts(1, 3), st.booleans()), max_size=3),
)
def test_a_table_and_its_rules_read_as_a_loop_over_words_does(images, logits, agreement, rules):
    corpus = Corpus.of(Names(["x"]), images, [*"abcd"])
    table = WordTable.of(np.array(logits)[:, None], agreement)
    by_word = dict(zip("abcd", logits, strict=True))
    expected = [read_slowly(captions, by_word, agreement, rules) for captions in images]
    assert table.read(corpus, 0, rules) == pytest.approx(expected, abs=1e-4)
    backwards = corpus[np.arange(len(images))[::-1]]
    assert table.read(backwards, 0, rules) == pytest.approx(expected[::-1], abs=1e-4)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([], {0: "dog", 1: "dogs", 2: "dog", 3: "dog"}),
        ([Rule("hot dog", False)], {2: "dog", 3: "dog"}),
        ([Rule("dog", False)], {1: "dogs"}),
        ([Rule("hot dog", False), Rule("dog", True)], {2: "dog", 3: "dog"}),
        ([Rule("dog", False), Rule("good boy", True)], {1: "dogs", 4: "good boys"}),
    ],
)
def test_rules_on_phrases(rules, expected):
    images = [["A hot-dog"], ["Hot dogs"], ["a dog eats a hot dog"], ["hot", "dog"], ["Good boys"]]
    corpus = Corpus.of(Names(["dog"]), images)
    read = WordTable.of_names(corpus).extract(corpus, 0, rules)
    assert {image: found.term for image, found in read.items()} == expected


def test_the_gradient_of_a_maximum_is_that_of_a_soft_one():
    logits = torch.randn(4, 3, generator=torch.Generator().manual_seed(0), requires_grad=True)
    maxima = _Groups(np.array([0, 2, 2, 1, 3, 0]), np.array([0, 3, 6]), 4).maximum(logits)
    grouped = torch.stack([logits[[0, 2, 2]], logits[[1, 3, 0]]])
    assert torch.equal(maxima, grouped.amax(dim=1))
    ours, theirs = (torch.autograd.grad(y.sum(), logits)[0] for y in (maxima, grouped.logsumexp(1)))
    assert torch.allclose(ours, theirs)


def fitted(count, spell, tiny, cache, more=()):
    chance, images, present = random.Random(0), [], np.zeros((count, 3), bool)
    for row in present:
        row[chance.sample(range(3), chance.randint(1, 2))] = True
        text = " and ".join(f"a {spell(chance, NAMES[label])}" for label in np.flatnonzero(row))
        images.append([text, "the floor"])
    corpus = Corpus.of(Names(NAMES), [*images, *more])
    gold = Gold(np.arange(count), present, np.ones_like(present))
    settings = Settings(text_model=tiny["text_model"])
    return selection.fit_extractor(corpus, gold, kinds_in(corpus), settings, cache)


def labels_of(extractor, captions):
    corpus = Corpus.of(extractor.corpus.names, [captions], extractor.corpus.terms)
    read = {label: extractor.table.extract(corpus, label) for label in range(3)}
    return {label: found[0].term for label, found in read.items() if found}


@pytest.mark.parametrize("layers_from", [100, 2000])
def test_it_learns_a_synonym_that_name_matching_misses(tiny, tmp_path, monkeypatch, layers_from):
    def spell(chance, name):
        return chance.choice(["ball", "sphere"]) if name == "ball" else name

    monkeypatch.setattr(selection, "LEAST_FOR_LAYERS", layers_from)
    extractor = fitted(150, spell, tiny, tmp_path)
    assert extractor.learned
    assert extractor.counts().macro_f1 > 98 > extractor.name_counts().macro_f1
    read = labels_of(extractor, ["A sphere on the leaf", "words it never saw", ""])
    assert read == {0: "sphere", 2: "leaf"}
    assert {one.word for one in contributions(extractor, 0, (), 2)} == {"ball", "sphere"}
    assert contributions(extractor, 0, [Rule("ball", False)], 1)[0].word == "sphere"

    save_words(tmp_path, RoundWords(np.arange(150), [7, 8, 9], extractor), 0)
    loaded = load_words(tmp_path).extractor
    assert contributions(loaded, 0, (), 20) == contributions(extractor, 0, (), 20)
    assert np.array_equal(loaded.unseen_logits(0), extractor.unseen_logits(0))


def test_each_gold_image_is_scored_by_a_table_that_never_saw_it(tiny, tmp_path, monkeypatch):
    def spell(chance, name):
        return f"{name} w{chance.randrange(10**9)}"

    def memorise(vocabulary, examples, *rest):
        """Gives the first label for each of its examples' words that no other image has."""
        logits = np.where(vocabulary.named, SURE, FLOOR)
        logits[[row for row in examples.stream if examples.terms[row][0] == "w"], 0] = SURE
        return SimpleNamespace(table=lambda: WordTable.of(logits, 0), logits_of=nothing)

    def nothing(vectors):
        return np.zeros((len(vectors), 3))

    monkeypatch.setattr(selection, "fit_network", memorise)
    extractor = fitted(23, spell, tiny, tmp_path)
    assert (extractor.table.read(extractor.corpus, 0) > 0).all()
    assert np.array_equal(extractor.unseen_logits(0) > 0, extractor.gold.present[:, 0])


@pytest.mark.parametrize("count", [0, 3, 12, 40])
def test_it_is_never_worse_than_name_matching(tiny, tmp_path, count):
    def spell(chance, name):
        return chance.choice([name, name, "photo", chance.choice(NAMES)])

    extractor = fitted(count, spell, tiny, tmp_path, [["a ball", "..."], ["?"]])
    assert extractor.counts().macro_f1 >= extractor.name_counts().macro_f1
    assert 0 in labels_of(extractor, ["a ball", "the floor", "a photo"])


def test_the_dictionary_knows_kinds_in_their_commonest_sense():
    corpus = Corpus.of(Names(["person", "Dog"]), [["boys kids poodle frank running table"]])
    found = {(corpus.terms[row], label) for row, label in np.argwhere(kinds_in(corpus))}
    assert found >= {("boys", 0), ("kids", 0), ("poodle", 1)}
    assert not found & {("frank", 1), ("running", 0), ("table", 0)}


def test_a_contribution_is_the_mean_loss_of_its_captions():
    corpus = Corpus.of(Names(["dog"]), [["dog"], ["dog leash"], ["leash"], ["cat"]])
    table = WordTable.of(np.array([[-9.0], [2.0], [-1.0]]), 0)
    noisy = WordTable.of(np.array([[-9.0], [-2.0], [-3.0]]), 0)
    extractor = Extractor(corpus, None, table, True, [], noisy)
    dog, leash = contributions(extractor, 0, (), 20)
    assert (dog.word, leash.word) == ("dog", "leash")
    assert dog.amount == pytest.approx((2 * expit(2) - expit(-2) - expit(-1)) / 3)
    assert leash.amount == pytest.approx((expit(-1) - expit(-3)) / 3)


def test_the_combination_finds_a_planted_one_and_holds_against_few_examples():
    chance = np.random.default_rng(0)
    confidences, logits = chance.uniform(0.05, 0.95, 20_000), chance.uniform(-5, 0, 20_000)
    present = chance.random(20_000) < Combination((1.6, 0.1, -1.0)).chances(confidences, logits)
    found = Combination.fitted(confidences, logits, present)
    assert found.weights == pytest.approx((1.6, 0.1, -1.0), abs=0.12)
    few = Combination.fitted(confidences[:3], logits[:3], present[:3])
    assert few.weights == pytest.approx(Combination().weights, abs=0.2)


def test_a_detector_that_sees_a_label_everywhere_gives_no_more_than_captions_omit():
    corpus = Corpus.of(Names(["cup"]), [["a cup"]] * 10 + [["a table"]] * 990)
    present = (np.arange(200) < 30)[:, None]
    extractor = Extractor.of_names(corpus, Gold(np.arange(200), present, np.ones_like(present)))
    chances, unanswered = np.linspace(0.9, 0.99, 1000), np.arange(1000) >= 200
    rows = evidenced(chances, extractor.table.read(corpus, 0), unanswered, room(extractor, 0, ()))
    assert 0.1 * 800 <= len(rows) <= 0.14 * 800
    assert rows.min() == 1000 - len(rows)
