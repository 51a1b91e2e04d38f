"""mAP50 of the default training, and the ablations of both papers."""

from sqlalchemy import select

from benchmarks.setting import PROJECT, Figures, Setting
from capsight.db.tables import Round
from capsight.learning.settings import Settings
from capsight.services.home import Home
from capsight.services.training import train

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
    default = _trained(home, setting, {})
    figures: Figures = {name: default.scores[name] for name in ("map50", "map", "map75")}
    for name, changes in ROWS.items():
        figures[f"map50_{name}"] = _trained(home, setting, changes).map50
    counts = {name: default.report[name] for name in ("silver_boxes", "scored_crops")}
    return {**figures, **counts, "gold": setting.gold, "seed": setting.seed}


def _trained(home: Home, setting: Setting, changes: dict[str, object]) -> Round:
    """The round from scratch with these settings, which an earlier run may have made."""
    settings = Settings.checked({**setting.training, **changes}).model_dump(mode="json")
    with home.db.read() as session:
        for made in session.scalars(select(Round).filter_by(parent=None)):
            if made.settings == settings:
                return made
    return train(home, PROJECT, settings, from_scratch=True, progress=setting.progress)
