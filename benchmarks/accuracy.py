"""mAP50 of the default training, and the ablations of both papers."""

from benchmarks.rounds import trained
from benchmarks.setting import Figures, Setting

ROWS: dict[str, dict[str, object]] = {
    "gold_only": {"silver": False, "alpha1": 0, "alpha2": 0},
    "flip": {"silver": False, "alpha1": 0},
    "label": {"silver": False},
    "silver_weight_1": {"weights": "off"},
    "weights_mean": {"weights": "mean"},
    "weights_max": {"weights": "max"},
}
"""Each row adds to the one before; the last three differ in the weights alone."""


def run(setting: Setting) -> Figures:
    home = setting.open_home()
    setting.import_coco(home)
    default = trained(home, setting, {})
    figures: Figures = {name: default.scores[name] for name in ("map50", "map", "map75")}
    for name, changes in ROWS.items():
        figures[f"map50_{name}"] = trained(home, setting, changes).map50
    counts = {name: default.report[name] for name in ("silver_boxes", "scored_crops")}
    return {**figures, **counts, "gold": setting.gold, "seed": setting.seed}
