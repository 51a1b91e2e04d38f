import pytest
from playwright.sync_api import expect

from capsight.db.tables import Dismissal
from tests.browser.screen import kinds
from tests.browser.test_looking import AXE
from tests.seeding_second import mislabel, misplace, seed_gold


@pytest.fixture
def flags(home, link, screen):
    """The list, which holds two wrong labels and a wrong place."""
    world = seed_gold(home)
    misplace(home, world, world.images[1])
    for image in (world.images[0], world.images[2]):
        mislabel(home, world, image)
    screen.page.goto(link)
    screen.page.get_by_role("link", name="Second look").click()
    listed = screen.page.get_by_role("list", name="Flags").get_by_role("listitem")
    expect(listed).to_have_count(3)
    return listed


def dismissals(home):
    with home.db.read() as session:
        return session.query(Dismissal).count()


def test_flags_are_fixed_dismissed_undone_and_opened(home, flags, screen):
    page = screen.page
    current = flags.and_(page.locator("[aria-current=true]")).get_by_role("article")
    names = flags.get_by_role("article").evaluate_all("all => all.map(one => one.ariaLabel)")
    named = flags.filter(has_text="Wrong label?").first
    expect(named).to_contain_text("It looks more like")
    expect(named.get_by_role("figure").get_by_role("img")).to_have_count(8)
    page.wait_for_function("() => [...document.images].every(image => image.naturalWidth)")

    screen.press("j", "e")
    screen.expect_image(names[1].split()[-1])
    page.go_back()
    expect(current).to_have_accessible_name(names[1])

    screen.press("a")
    expect(current).to_have_accessible_name(names[2])
    screen.press("c")
    expect(flags).to_have_count(1)
    screen.expect_saved()
    assert (len(kinds(home)), dismissals(home)) == (1, 1)
    screen.press("z", "z")
    expect(flags).to_have_count(3)
    expect(current).to_have_accessible_name(names[1])
    screen.expect_saved()
    assert (kinds(home)[1:], dismissals(home)) == (["undo"], 0)

    screen.requests_may_fail = True
    for route, key, left in (("**/decisions{,/batch}", "a", 2), ("**/dismissals/*", "c", 1)):
        page.route(route, lambda route: route.abort())
        screen.press(key)
        expect(screen.alert).to_contain_text("not saved yet")
        expect(flags).to_have_count(left)
        page.unroute(route)
        screen.expect_saved()
    screen.press("a")
    expect(page.get_by_text("Nothing needs a second look")).to_be_visible()
    screen.expect_saved()
    assert (len(kinds(home)), dismissals(home)) == (4, 1)

    screen.button("Dismissed 1").click()
    page.reload()
    expect(flags).to_contain_text("It is right, said owner on")
    screen.button("Flag it again").click()
    screen.button("Open 1").click()
    expect(current).to_have_accessible_name(names[2])


def test_axe_finds_nothing_serious(flags, screen):
    if not AXE.is_file():
        pytest.skip("axe-core is not installed. Run `npm ci` in frontend/.")
    screen.page.evaluate(AXE.read_text(encoding="utf-8"))
    for theme in ("light", "dark"):
        screen.page.emulate_media(color_scheme=theme, reduced_motion="reduce")
        found = screen.page.evaluate("axe.run()")["violations"]
        assert [each for each in found if each["impact"] in ("serious", "critical")] == []
