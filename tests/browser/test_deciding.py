"""Decisions from the keyboard and the mouse, on the scenes that `tests.seeding` plants."""

import pytest
from playwright.sync_api import expect

from tests.browser.screen import kinds, stored
from tests.seeding import LEFT, MIDDLE, RIGHT, WIDTH


def test_one_key_decides_and_moves_on(review, home, toys):
    assert review.listed()[:3] == ["both.jpg", "two-kites.jpg", "faint.jpg"]
    review.press("x")
    expect(review.mismatches).to_contain_text("A caption says “ball”")
    review.press("a")
    review.expect_image("two-kites.jpg")
    review.press("c", "l")
    review.pick("cra")
    review.press("Enter")
    review.expect_image("faint.jpg")
    expect(review.selected).to_contain_text("20%")
    review.expect_saved()

    reject, absent, confirm, relabel, last = stored(home)
    assert kinds(home) == ["reject", "absent", "confirm", "relabel", "confirm"]
    assert (reject.image_id, tuple(reject.before_box)) == (toys.images["both"], MIDDLE)
    assert absent.label_ids == [toys.labels["ball"]]
    assert [tuple(each.after_box) for each in (confirm, relabel, last)] == [MIDDLE, LEFT, RIGHT]
    assert relabel.after_label_id == toys.labels["crate"]
    expect(review.scores).to_contain_text("5 decisions not yet learned")
    assert review.listed()[:3] == ["both.jpg", "two-kites.jpg", "faint.jpg"]


def test_undo_returns_to_the_image_and_redo_decides_again(review, home):
    review.press("c", "j")
    review.expect_image("two-kites.jpg")
    review.press("Control+z")
    review.expect_image("both.jpg")
    expect(review.selected).to_contain_text("90%")
    review.press("Shift+Z")
    expect(review.selected).to_contain_text("Decided")
    review.expect_saved()
    first, undo, again = stored(home)
    assert (undo.undoes_id, again.kind, again.after_box) == (first.id, "confirm", first.after_box)


def test_drawing_a_missed_label_needs_no_label_search(review, home, toys):
    review.button("Draw it: ball").click()
    review.drag((200, 410), (-10, 250), WIDTH)
    review.expect_saved()
    (added,) = stored(home)
    assert added.after_label_id == toys.labels["ball"]
    assert added.after_box == pytest.approx([0, 250, 200, 410], abs=1)
    expect(review.mismatches).not_to_contain_text("ball")


def test_boxes_are_edited_without_a_mouse(review, home):
    review.press("Shift+ArrowRight", "Alt+Shift+ArrowDown", "n", "Enter")
    review.pick("crate")
    review.expect_saved()
    moved, resized, added = stored(home)
    x0, y0, x1, y1 = moved.after_box
    assert x0 > MIDDLE[0]
    assert (x1 - x0, y0, y1) == pytest.approx((160, 40, 220))
    assert resized.after_box[:3] == [x0, y0, x1]
    assert resized.after_box[3] > y1
    assert added.after_box == pytest.approx([256, 192, 384, 288])


def test_a_box_drawn_while_zoomed_lands_where_it_was_drawn(review, home):
    before = review.editor.locator("img").bounding_box()["width"]
    review.press("+")
    expect(review.editor).to_contain_text("drag to pan")
    assert review.editor.locator("img").bounding_box()["width"] == pytest.approx(before * 1.5, 0.01)
    review.drag((250, 260), (330, 310), WIDTH)
    review.pick("ball")
    review.expect_saved()
    assert stored(home)[0].after_box == pytest.approx([250, 260, 330, 310], abs=1)


@pytest.mark.parametrize(("key", "made"), [("c", ["confirm", "complete"]), ("x", ["complete"])])
def test_completing_asks_about_unconfirmed_detections(review, home, key, made):
    review.press("m")
    expect(review.page.get_by_role("dialog")).to_contain_text("1 unconfirmed detection will not be")
    review.press(key)
    review.expect_image("two-kites.jpg")
    review.press("z")
    expect(review.selected).to_contain_text("90%")
    review.expect_saved()
    assert kinds(home) == made + ["undo"] * len(made)


def test_a_failed_save_stays_visible_and_is_stored_once(review, home):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    review.requests_may_fail = True
    review.page.route("**/decisions{,/batch}", lose_the_answer)
    review.press("c", "a")
    review.expect_image("two-kites.jpg")
    expect(review.alert).to_contain_text("2 decisions not saved yet")
    review.button("Update").click()

    review.page.once("dialog", lambda dialog: dialog.dismiss())
    with review.page.expect_event("dialog") as warning:
        review.page.evaluate("location.reload()")
    assert warning.value.type == "beforeunload"
    expect(review.page.get_by_role("banner")).not_to_contain_text("No worker is running")

    review.page.unroute_all(behavior="wait")
    review.expect_saved()
    expect(review.alert).to_have_count(0)
    assert kinds(home) == ["confirm", "absent"]
    expect(review.page.get_by_role("banner")).to_contain_text("No worker is running")


def test_the_same_decision_from_another_tab_asks_nothing(review, home, toys):
    expect(review.selected).to_contain_text("kite")
    kite = {"label_id": toys.labels["kite"], "box": MIDDLE}
    other = {"key": "other", "image_id": toys.images["both"], "kind": "confirm", "after": kite}

    def overtake(route):
        assert review.page.request.post(route.request.url, data=other).ok
        route.continue_()

    review.requests_may_fail = True
    review.page.route("**/decisions", overtake)
    review.press("c")
    review.expect_saved()
    expect(review.alert).to_have_count(0)
    expect(review.button("Undo")).to_be_disabled()
    expect(review.boxes).to_contain_text("Decided")
    assert kinds(home) == ["confirm"]
