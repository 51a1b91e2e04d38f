from capsight.services.evaluating import evaluate
from capsight.services.history.detail import round_detail
from capsight.services.labels.editing import merge_labels, rename_label


def test_scores_follow_renamed_and_merged_labels(trained_home):
    before = evaluate(trained_home, "shapes").per_label
    rename_label(trained_home, "shapes", "ball", "orb")
    assert evaluate(trained_home, "shapes").per_label["orb"] == before["ball"]

    merge_labels(trained_home, "shapes", "leaf", "crate")
    merged = evaluate(trained_home, "shapes").per_label
    assert merged.keys() == {"orb", "crate"}
    assert merged["crate"].boxes == before["crate"].boxes + before["leaf"].boxes
    assert merged["crate"].ap50 > min(before["crate"].ap50, before["leaf"].ap50) - 10
    # The round itself was scored on three labels.
    labels = round_detail(trained_home, "shapes", 1).labels
    assert [label.name for label in labels] == ["orb", "crate", "leaf"]
