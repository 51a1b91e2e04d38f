"""The Rounds screen."""

import re
from urllib.parse import urljoin

from playwright.sync_api import expect

from capsight.core.words import JobState
from capsight.db import tables
from capsight.services import jobs
from tests.browser.test_looking import AXE
from tests.seeding_rounds import add_round, seed_tested

KITE = "<img src=x onerror=alert(1)> kite"


def open_rounds(screen, link):
    screen.page.request.get(link)
    screen.page.goto(urljoin(link, "/?screen=rounds"))
    return lambda name: screen.page.get_by_role("region", name=name, exact=True)


def expect_accessible(page):
    if AXE.is_file():
        page.evaluate(AXE.read_text(encoding="utf-8"))
        found = page.evaluate("axe.run()")["violations"]
        assert [each for each in found if each["impact"] in ("serious", "critical")] == []


def test_from_the_verdict_down_to_the_images(home, link, screen):
    seed_tested(home, ("ball", KITE, "crate"))
    add_round(home, kites=0)
    curve = {"steps": [10, 20], "terms": {"box": [0.9, 0.5]}}
    update = {"losses": {"box": 0.5}, "curve": curve}
    add_round(home, kites=6, settings={"alpha1": 0.3}, update=update, notes=["<b>A note</b>"])
    page, card = screen.page, open_rounds(screen, link)
    tooltip = page.get_by_role("tooltip")
    expect(card("Did it get better?")).to_contain_text("Better than round 1")
    expect(card("Because of what?")).to_contain_text("alpha1 from 0.1 to 0.3")
    expect(card("Notes")).to_contain_text("<b>A note</b>")

    names = card("AP50 by label").get_by_role("rowheader")
    expect(card("AP50 by label").get_by_role("row").last).to_contain_text("too few")
    screen.button("Change").click()
    expect(names).to_have_text([KITE, "ball", "crate"])
    screen.button("Change").click()
    expect(names).to_have_text(["ball", KITE, "crate"])
    page.get_by_role("searchbox", name="Find a label").fill("cra")
    names.get_by_role("button").click()
    expect(card("Precision and recall")).to_contain_text("Too few test boxes")
    page.get_by_role("searchbox", name="Find a label").fill("")
    names.get_by_role("button").first.focus()
    screen.press("ArrowDown", "Enter")
    expect(card("Precision and recall")).to_contain_text(KITE)
    expect(card("What the errors cost")).to_contain_text(re.compile(r"Wrong label\s*62\.4"))
    page.get_by_role("img", name="Precision against recall").hover(position={"x": 60, "y": 60})
    expect(tooltip).to_contain_text(re.compile(r"Round 2\s*100\.0%\s*Round 1\s*0\.0%"))
    page.get_by_role("img", name="The loss term box").hover(position={"x": 40, "y": 40})
    expect(tooltip).to_contain_text("Step 10 of the update")

    screen.button(f"{KITE}, found: 6").focus()
    screen.press("ArrowRight", "Enter")
    page.reload()
    images = card("Test images")
    expect(images).to_contain_text(f"{KITE}, taken for ball")
    expect(images).to_contain_text("cannot be decided on")
    expect(images.get_by_role("img")).to_have_count(9)
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        expect_accessible(page)
    screen.button("Next images").click()
    screen.button("Enlarge test-test-15.jpg").click()
    lines = page.get_by_role("dialog").locator("rect[stroke-dasharray]")
    expect(lines).to_have_count(2)
    assert [line.get_attribute("stroke-dasharray") == "none" for line in lines.all()] == [
        True,
        False,
    ]
    screen.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    screen.press("Escape")
    expect(images).to_contain_text("Choose a cell")
    screen.press("Escape")
    expect(card("Confusions")).to_contain_text("All labels")
    card("For which labels?").get_by_role("button").click()
    expect(card("Confusions").locator("header")).to_contain_text(KITE)


def test_held_back_going_back_and_settings(home, link, screen):
    seed_tested(home)
    add_round(home, kites=12)
    page, card = screen.page, open_rounds(screen, link)
    expect(card("Did it get better?")).to_contain_text("The first round")
    expect(card("For which labels?")).to_contain_text(re.compile(r"Strongest\s*ball\s*100\.0"))

    screen.button("Update").click()
    expect(screen.button("Update")).to_be_disabled()
    expect(page.get_by_role("progressbar")).to_be_visible()
    claim = jobs.claim(home, "worker")
    add_round(home, kites=2, held_back="Validation mAP50 fell from 60 to <i>30</i>.")
    jobs.finish(home, claim, JobState.DONE)
    main = page.get_by_role("main")
    expect(main).to_contain_text("Round 2 was held back. Validation mAP50 fell from 60 to <i>30")
    screen.press("2")
    expect(screen.alert).to_contain_text("Round 2 was held back. Validation mAP50 fell from 60")
    screen.button("See it in Rounds").click()
    expect(card("Did it get better?")).to_contain_text("Worse than round 1")
    main.get_by_role("button", name="Use it anyway").click()
    expect(screen.scores).to_contain_text("Round 2")
    screen.button("Back to round 1").click()
    expect(screen.scores).to_contain_text("Round 1")
    screen.press("]")
    main.get_by_role("button", name="Use it anyway").click()
    expect(screen.scores).to_contain_text("Round 2")
    card("mAP50 over rounds").get_by_role("button", name="Round 1").click()
    screen.button("Use this round").click()
    expect(screen.scores).to_contain_text("Round 1")
    screen.button("Round 1").click()
    screen.pick("2")
    expect(main.get_by_role("heading", level=2).first).to_have_text("Round 2")

    screen.requests_may_fail = True
    panel, field = page.get_by_role("complementary"), page.get_by_role("spinbutton", name="Silver")
    field.fill("7")
    screen.press("Enter")
    expect(panel.get_by_role("alert")).to_contain_text("less than or equal to 1")
    field.fill("0.85")
    screen.press("Enter")
    expect(panel.get_by_text("Saved", exact=True)).to_be_visible()
    page.reload()
    expect(field).to_have_value("0.85")
    panel.get_by_role("button", name="Reset Silver threshold").click()
    expect(field).not_to_have_value("0.85")
    with home.db.read() as session:
        assert "silver_threshold" not in session.query(tables.Project).one().settings

    screen.button("Tune for me").click()
    expect(page.get_by_role("progressbar", name="Tuning")).to_be_visible()
    expect(screen.button("Tune for me")).to_be_disabled()
    expect(main.get_by_role("button", name="Use it anyway")).to_be_disabled()
    claim = jobs.claim(home, "worker")
    points = [{"value": value, "score": 60 + 9 * value, "error": 1} for value in (0.3, 0.5, 0.7)]
    curve = {"setting": "silver_threshold", "before": 0.5, "chosen": 0.7, "points": points}
    with home.db.write() as session:
        project = session.query(tables.Project).one()
        project.settings = {"silver_threshold": 0.7}
        result = {"round": 1, "images": 9, "curves": [curve]}
        session.add(tables.Tuning(project_id=project.id, result=result))
    jobs.finish(home, claim, JobState.DONE)
    expect(field).to_have_value("0.7")
    panel.get_by_role("img", name="Silver threshold 0.7: 66.3, chosen").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Chosen")
    expect_accessible(page)


def test_no_round_no_score_and_a_round_that_waits_for_its_examination(home, link, screen):
    seed_tested(home)
    page, card = screen.page, open_rounds(screen, link)
    expect(page.get_by_role("main")).to_contain_text("No round yet")

    screen.requests_may_fail = True
    made = add_round(home, kites=8, teacher={"losses": {"box": 0.5}})
    file = home.path / made.folder / "examination.safetensors"
    aside = file.rename(file.with_suffix(".aside"))
    page.reload()
    expect(card("Curves, errors and confusions")).to_contain_text("on its test images again")
    expect(card("Losses")).to_contain_text("only its final losses")
    aside.rename(file)
    expect(card("Did it get better?")).to_contain_text("95% interval")
    expect(card("Confusions")).to_be_visible()

    with home.db.write() as session:
        stored = session.get(tables.Round, made.id)
        stored.map50, stored.scores = None, {}
    page.reload()
    expect(card("Did it get better?")).to_contain_text("Too few test boxes for a score")
    expect(card("AP50 by label")).to_have_count(0)
