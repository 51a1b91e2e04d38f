"""The paper's case study, replayed on a small demo sample with real training on tiny models."""

import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from capsight.core.words import Split
from capsight.db.tables import Caption, Label, Mismatch, Round
from capsight.demo import scenes
from capsight.services import jobs
from capsight.services.importing import import_paths
from capsight.services.training import train
from capsight_workers.training import run_job
from tests.browser.bench import Bench

GOLD, FIXED = 25, 5


@pytest.fixture
def demo(browser, home, tiny, tmp_path):
    sample = scenes.draw_sample(tmp_path, gold=GOLD, unboxed=35, test=5)
    import_paths(home, "demo", sample.train, split=Split.TRAIN)
    import_paths(home, "demo", sample.test, split=Split.TEST)
    return sample, train(home, "demo", tiny)


def mismatches(home, round_):
    """As the round found them, whatever people have settled since."""
    listed = select(Mismatch.image_id, Label.name).join(Label)
    with home.db.read() as session:
        return set(map(tuple, session.execute(listed.where(Mismatch.round_id == round_.id))))


def test_mute_add_evidence_fix_boxes_and_see_mismatches_fall(demo, home, link, screen):
    (sample, first), page = demo, screen.page
    bench = Bench(screen, link)
    words = page.get_by_role("region", name="Words of the label")

    def choose(label):
        screen.press("f")
        screen.pick(label)
        expect(words.get_by_role("heading")).to_have_text(label)

    def update():
        with page.expect_response("**/jobs"):
            screen.button("Update").click()
        run_job(home, jobs.claim(home, "worker"))
        with home.db.read() as session:
            round_ = session.scalars(select(Round).order_by(Round.number.desc())).first()
        expect(screen.scores).to_contain_text(f"Round {round_.number}")
        return round_

    # "Hot dog" gives kitchens the label dog, and captions omit cups.
    with home.db.read() as session:
        misled = select(Caption.image_id).where(Caption.text.ilike("%hot dog%"))
        false_dogs = {(image_id, "dog") for image_id in session.scalars(misled)}
    assert len(false_dogs & mismatches(home, first)) >= 2
    choose("dog")
    words.get_by_role("group").get_by_role("button", name=re.compile(r"^dog\b")).click()
    captions = page.get_by_role("region", name="Captions with the word")
    captions.get_by_role("button", name=re.compile(r"^\W*hot dog")).click()
    expect(captions.locator("mark").first).to_contain_text("hot dog", ignore_case=True)
    screen.press("Shift+M")
    page.get_by_role("dialog").locator("[type=submit]").click()
    expect(words).to_contain_text("Muted “hot dog”")
    choose("cup")
    screen.button("Image evidence: off").click()
    screen.button("Switch on").click()
    expect(screen.button("Image evidence: on")).to_be_visible()
    second = update()
    assert not false_dogs & mismatches(home, second)

    # The worst images of the row that a red link leads to get their true boxes.
    page.goto(f"{bench.origin}/?screen=overview")
    page.locator("[data-link].red").first.press("Enter")
    screen.button("Open the grid").click()
    expect(page.get_by_role("application")).to_have_attribute("aria-busy", "false")
    heading = page.get_by_role("region", name="This image").get_by_role("heading").first
    screen.press("j", "e")
    fixed = set()
    while len(fixed) < FIXED:
        image = page.request.get(f"{bench.origin}/api/projects/demo/images/{bench.place['image']}")
        image = image.json()
        expect(heading).to_have_text(image["name"])
        assert image["id"] not in fixed
        fixed.add(image["id"])
        if not image["gold"]:
            number = int(re.match(r"\d+", image["name"])[0]) - 1
            for true in scenes._draw(sample.train[0], number, 0, is_gold=False).boxes:
                screen.press("n")
                screen.drag(true.box[:2], true.box[2:], image["width"])
                screen.pick(true.label)
            screen.button("Mark complete").click()
            if page.get_by_role("dialog").count():
                screen.press("x")
            expect(page.get_by_text("Complete: every object")).to_be_visible()
        screen.press("j")
    third = update()

    found = [mismatches(home, one) for one in (first, second, third)]
    assert [bool(fixed & {image for image, _ in one}) for one in found[1:]] == [True, False]
    assert len(found[2]) < min(len(found[0]), len(found[1]))
