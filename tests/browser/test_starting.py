"""From images and captions alone to a first Update, and changing labels on the way."""

import pytest
from playwright.sync_api import expect

from capsight.core.words import Split
from capsight.services.importing import import_paths
from capsight.services.labels.tallies import list_labels
from tests import shapes
from tests.browser.test_looking import AXE
from tests.seeding import seed_project


def faults(page):
    if not AXE.exists():
        pytest.skip("axe-core is not installed. Run `npm ci` in frontend/.")
    page.evaluate(AXE.read_text())
    found = page.evaluate("axe.run()")["violations"]
    return [fault for fault in found if fault["impact"] in ("serious", "critical")]


def test_a_project_without_boxes_is_led_to_its_first_update(home, link, screen, tmp_path):
    paths, truth = shapes.write_world(tmp_path / "world", gold=0, unboxed=3, test=0)
    images, _, captions = paths[Split.TRAIN]
    import_paths(home, "shapes", [images, captions])
    page = screen.page
    page.goto(link)
    expect(screen.button("Start boxing")).to_be_disabled()
    page.get_by_role("button", name="Add ball,").click()
    page.get_by_label("New labels").fill("crate")
    screen.press("Enter")
    expect(page.get_by_role("rowheader")).to_have_text(["ball", "crate"])
    assert faults(page) == []
    screen.button("Start boxing").click()

    progress = page.get_by_role("region", name="Progress to a first detector")
    expect(progress).to_contain_text("Drag a box around every object")
    expect(screen.button("Update")).to_be_disabled()
    for done in range(3):
        expect(progress).to_contain_text(f"{done} of 3 images")
        expect(screen.editor.locator("img")).to_be_visible()
        for count, (label, (x, y, width, height)) in enumerate(truth[screen.heading.inner_text()]):
            screen.press("n")
            screen.drag((x + 2, y + 2), (x + width, y + height), shapes.SIZE[0])
            screen.pick(label)  # "leaf" is no label yet, so this creates it.
            expect(screen.tags).to_have_count(count + 1)
        screen.press("m")
    expect(progress).to_contain_text("That is enough")
    progress.get_by_role("button").click()
    expect(page.get_by_role("dialog").get_by_role("listitem")).to_have_count(3)
    assert faults(page) == []
    screen.press("Escape")
    screen.button("Update").click()
    expect(progress).to_contain_text("being trained")
    drawn = [label for boxes in truth.values() for label, _ in boxes]
    listed = list_labels(home, "shapes")
    assert {label.name: label.boxes for label in listed.labels} == {
        n: drawn.count(n) for n in drawn
    }
    assert listed.gold_images == 3


def test_labels_are_renamed_merged_and_unmerged_under_the_open_image(home, link, screen):
    toys = seed_project(home)
    screen.requests_may_fail = True
    screen.open_review(link)
    page = screen.page
    page.goto(f"{page.url.split('?')[0]}?project=toys&image={toys.images['gold']}")
    screen.expect_image("gold.jpg")
    screen.press("Shift+L")
    dialog = page.get_by_role("dialog", name="Labels", exact=True)
    dialog.get_by_label("New labels").fill("Ball ")
    screen.press("Enter")
    expect(dialog.get_by_role("alert")).to_contain_text('There is a label "ball" already')
    dialog.get_by_label("New labels").fill("")
    expect(screen.button("Remove ball")).to_be_disabled()

    screen.button("Rename crate").click()
    dialog.get_by_label("Name", exact=True).fill("<b>box</b>")
    screen.press("Enter")
    expect(screen.tags.filter(has_text="<b>box</b>")).to_have_count(1)
    screen.button("Merge <b>box</b>").click()
    screen.pick("ball")
    expect(page.get_by_role("dialog", name="Merge labels")).to_contain_text("complete in 3 images")
    assert faults(page) == []
    page.get_by_role("radio", name="two names").check()
    screen.button("Merge").click()
    expect(screen.tags.filter(has_text="ball")).to_have_count(2)
    expect(dialog.get_by_role("row", name="ball")).to_contain_text("also called <b>box</b>")
    assert faults(page) == []
    screen.button("Undo merge of <b>box</b>").click()
    expect(screen.tags.filter(has_text="<b>box</b>")).to_have_count(1)
