"""How well Second look and cleanlab's ObjectLab find planted mistakes, on the same detections.

`unseen_…`: the boxes of boxes-1000.json beyond the project's own, imported after its first round.
`trained_…`: the project's own boxes, after training on them, mistakes included.
"""

import json

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.corruption import LABEL_MISTAKES, PLACE_MISTAKES, Coco, corners, corrupted
from benchmarks.objectlab import objectlab
from benchmarks.rounds import copy_of, first_round
from benchmarks.setting import PROJECT, Figures, Setting
from capsight.core.annotations import SAME_OBJECT, DecisionKind
from capsight.core.boxes import iou
from capsight.core.detections import Detections
from capsight.core.errors import InputError
from capsight.core.progress import Progress
from capsight.services.home import Home
from capsight.services.importing import import_paths
from capsight.services.projects import images_of
from capsight.services.second_look.chore import look_again
from capsight.services.second_look.claims import Claim
from capsight.services.second_look.dossier import open_dossier
from capsight.services.second_look.flags import Wanted, list_flags
from capsight.services.second_look.judging import doubts_of
from capsight.services.second_look.views import Flag
from capsight.services.training import train


def run(setting: Setting) -> Figures:
    first = first_round(setting)
    own = json.loads(setting.file(f"coco/boxes-{setting.gold}.json").read_bytes())
    more = json.loads(setting.file("coco/boxes-1000.json").read_bytes())
    if len(own["images"]) >= len(more["images"]):
        raise InputError("This benchmark needs a --gold below 1000, to have boxes left to import.")
    figures = unseen(first, beyond(more, len(own["images"])), setting.seed, setting.progress)
    with copy_of(first) as home:
        planted = corrupted(own, setting.seed)
        _import(home, planted)
        train(home, PROJECT, setting.training, from_scratch=True, progress=setting.progress)
        scores = compare(home, own, planted, setting.progress)
    figures |= {f"trained_{name}": value for name, value in scores.items()}
    return {**figures, "gold": setting.gold, "seed": setting.seed}


def unseen(first: Home, true: Coco, seed: int, progress: Progress) -> Figures:
    with copy_of(first) as home:
        planted = corrupted(true, seed)
        _import(home, planted)
        scores = compare(home, true, planted, progress)
        _import(home, true)
        look_again(home, progress)
        clean = list_flags(home, PROJECT, Wanted(limit=1))
    figures: Figures = {f"unseen_{name}": value for name, value in scores.items()}
    return figures | {"clean_flagged_percent": 100 * clean.open / clean.checked}


def beyond(coco: Coco, count: int) -> Coco:
    """Without its first `count` images."""
    ids = {image["id"] for image in coco["images"][count:]}
    boxes = [box for box in coco["annotations"] if box["image_id"] in ids]
    return {**coco, "images": coco["images"][count:], "annotations": boxes}


def compare(home: Home, true: Coco, planted: Coco, progress: Progress) -> Figures:
    """In percent, over the planted file's boxes on the images that reviewers may see."""
    look_again(home, progress)
    opened = open_dossier(home, PROJECT)
    assert opened is not None
    moment, dossier = opened
    vectors, names = moment.viewpoint(home).vectors, sorted(moment.names)
    with home.db.read() as session:
        ids = {image.path: image.id for image, _ in images_of(session, moment.project)}
    image_ids = {image["id"]: ids.get(image["file_name"]) for image in planted["images"]}
    by_name = {name: label_id for label_id, name in moment.names.items()}
    label_ids = {one["id"]: by_name[one["name"]] for one in planted["categories"]}
    judged: dict[int | None, list[tuple[Claim, float]]] = {}
    for claim, doubt in doubts_of(dossier.verdicts).items():
        judged.setdefault(claim.image_id, []).append((claim, doubt))

    claims, doubts, mistakes, truths = [], [], [], []
    for box, truth in zip(planted["annotations"], true["annotations"], strict=True):
        if not box.get("iscrowd") and (there := judged.get(image_ids[box["image_id"]])):
            kin = [one for one in there if one[0].label_id == label_ids[box["category_id"]]]
            claim, doubt = kin[iou(corners(box), [one.box for one, _ in kin]).argmax()]
            claims.append(claim)
            doubts.append(doubt)
            mistakes.append(box.get("mistake", ""))
            truths.append(
                Claim(
                    claim.image_id, claim.subject, label_ids[truth["category_id"]], corners(truth)
                )
            )

    images = np.array([claim.image_id for claim in claims])
    drawn = Detections.of([one.box for one in claims], [one.label_id for one in claims])
    found = {i: vectors.found[vectors.found_in(i)] for i in np.unique(images).tolist()}
    wrong, kinds, ours = np.array(mistakes) != "", np.array(mistakes), np.array(doubts)
    spoiled = [wrong[images == i].any() for i in found]
    rivals = objectlab(drawn, images, found, names)
    figures: Figures = {"boxes": len(claims), "mistakes": int(wrong.sum())}
    methods = {
        "": (ours, np.array([ours[images == i].max() for i in found])),
        "_objectlab": rivals[0],
    }
    for suffix, (by_box, by_image) in methods.items():
        figures[f"ap{suffix}"] = _ap(wrong, by_box)
        for name, kind in (("label", LABEL_MISTAKES), ("place", PLACE_MISTAKES)):
            among = np.isin(kinds, ["", *kind])
            figures[f"{name}_ap{suffix}"] = _ap(wrong[among], by_box[among])
        figures[f"image_ap{suffix}"] = _ap(spoiled, by_image)
    figures["ap_objectlab_best"] = max(_ap(wrong, by_box) for by_box, _ in rivals)
    figures["image_ap_objectlab_best"] = max(_ap(spoiled, by_image) for _, by_image in rivals)

    flags = {flag.key: flag for flag in list_flags(home, PROJECT, Wanted(limit=len(ours))).items}
    flagged = np.array([claim.key in flags for claim in claims])
    caught = [(flags[claims[n].key], truths[n]) for n in np.flatnonzero(flagged & wrong)]
    fixes = [_restores(flag, truth) for flag, truth in caught if flag.fix]
    return figures | {
        "flag_precision": _percent(len(caught), flagged.sum()),
        "flag_recall": _percent(len(caught), wrong.sum()),
        "fix_offered": _percent(len(fixes), len(caught)),
        "fix_right": _percent(sum(fixes), len(fixes)),
    }


def _import(home: Home, coco: Coco) -> None:
    path = home.path.parent / "boxes.json"
    path.write_text(json.dumps(coco), encoding="utf-8")
    if refused := import_paths(home, PROJECT, [path]).refused:
        raise InputError(refused[0])


def _restores(flag: Flag, truth: Claim) -> bool:
    """Whether the fix gives back the true box, or rejects a box that lies off its object."""
    assert flag.fix is not None
    if (after := flag.fix.after) is not None:
        return after.label_id == truth.label_id and iou(after.box, truth.box).item() >= SAME_OBJECT
    return flag.fix.kind is DecisionKind.REJECT and iou(flag.crop.box, truth.box).item() < 0.1


def _ap(wrong: object, scores: object) -> float:
    return 100 * float(average_precision_score(wrong, scores))


def _percent(part: int, whole: int) -> float | None:
    return float(100 * part / whole) if whole else None
