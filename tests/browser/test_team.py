"""A session from start to end: an owner makes it, two people answer it, and the owner settles."""

from playwright.sync_api import expect

from capsight.api.dependencies import cookie_name
from tests.browser.screen import Screen, kinds
from tests.seeding import LEFT, RIGHT, WIDTH
from tests.teamwork import Crew


def test_a_session_is_made_worked_settled_and_undone(home, link, browser, screen):
    crew = Crew(home)
    site, page = link.split("/sign-in")[0], screen.page
    screen.open_review(link)
    screen.button("Make a session of this queue").click()
    form = page.get_by_role("dialog", name="Make a session")
    form.get_by_label("Name").fill("<b>Lawn</b>")
    form.get_by_label("Instructions").fill("Kites count without their string.")
    form.get_by_label("How many images").fill("3")
    form.get_by_label("Overlap").select_option(label="Every other image")
    screen.expect_accessible()
    screen.button("Make the session").click()
    listed = page.get_by_role("listitem", name="<b>Lawn</b>")
    expect(listed).to_contain_text("2 overlapped, by 2 people each")

    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.add_cookies([{"name": cookie_name(home), "value": crew.tokens["first"], "url": site}])
    first = Screen(context.new_page())
    first.page.goto(f"{site}/?screen=team")
    first.button("Work on it").click()
    assert not first.button("Make a session").count()
    first.expect_image("both.jpg")
    batch = first.page.get_by_role("navigation", name="Your batch")
    expect(batch).to_contain_text("Kites count without their string.")
    expect(batch).to_contain_text("Blind")
    first.press("c", "n")
    first.drag(LEFT[:2], LEFT[2:], WIDTH)
    first.pick("ball")
    first.expect_saved()
    first.expect_accessible()
    first.expect_image("both.jpg")
    first.press("d")
    first.expect_image("two-kites.jpg")
    first.press("s")
    first.expect_image("faint.jpg")
    expect(batch).to_contain_text("1 of 3 done")
    people = page.get_by_role("region", name="People")
    expect(people.get_by_role("row", name="first")).to_contain_text("Review")
    expect(listed).to_contain_text("1 partly answered")
    assert kinds(home) == []

    # Leaving gives faint.jpg back, and the skipped image is there for others.
    first.button("Leave").click()
    expect(people.get_by_role("row", name="first").get_by_role("cell").nth(2)).to_have_text("0")
    work = int(page.url.split("team=")[1].split("&")[0])
    assert crew.deal(work, "second") == ["both", "two-kites", "faint"]
    assert crew.boxes("both", work, "second") == set()
    crew.decide(work, "second", "both", "add", after=("ball", LEFT))
    crew.decide(work, "second", "both", "complete")
    crew.decide(work, "second", "faint", "confirm", after=("crate", RIGHT))
    for image in ("both", "faint"):
        crew.finish(work, "second", image)

    expect(screen.button("Settle 1")).to_be_visible()
    screen.expect_accessible()
    screen.button("Settle 1").click()
    answers = [page.get_by_role("region", name=f"Answer of {name}") for name in ("first", "second")]
    expect(answers[0].get_by_role("listitem")).to_have_text(["Boxed kite"])
    expect(answers[1].get_by_role("listitem")).to_have_text(["Nothing that the others lack"])
    screen.expect_accessible()
    screen.press("a")
    expect(page.get_by_role("heading", name="Nothing is left to settle")).to_be_visible()
    assert [one.author for one in crew.image("both").decisions] == ["first"] * 3
    screen.press("e")
    screen.expect_image("both.jpg")
    expect(screen.tags).to_have_count(2)

    screen.press("5")
    screen.button("Undo the decisions of second").click()
    expect(page.get_by_role("status", name="Preview")).to_contain_text("1 decision, on 1 image")
    screen.button("Undo").click()
    expect(page.get_by_role("region", name="Undone work")).to_contain_text("1 decision of second")
    assert crew.boxes("faint") == set()
    screen.button("Put back").click()
    screen.button("Put them back").click()
    expect(page.get_by_role("region", name="Undone work")).to_contain_text("put back by")
    assert crew.boxes("faint") == {("crate", RIGHT)}

    listed.get_by_role("button", name="Close", exact=True).click()
    screen.button("Close the session").click()
    expect(listed).to_contain_text("Closed")
    context.close()
    assert first.errors == []
