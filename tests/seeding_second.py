"""A made-up project whose images have features and gold boxes, some of them wrong.

Each object's tokens point along its label's direction, and the rest along the background's.
"""

import numpy as np
from sqlalchemy import update

from capsight.db import tables
from capsight.learning.descriptors import feature_file, unit
from tests.seeding_views import CHANNELS, _direction, seed_views

GRID = 16


def seed_gold(home, images=48, gold=36, **options):
    """The first `gold` images, and the test images, have their true boxes."""
    world = seed_views(home, images=images, labels=4, topics=1, **options)
    paint(home, world)
    box_images(home, world, world.images[:gold] + world.test_images)
    return world


def paint(home, world):
    with home.db.read() as session:
        for image in session.query(tables.Image).filter_by(project_id=world.id):
            noise = np.random.default_rng(image.id).normal(size=(GRID, GRID, CHANNELS))
            tokens = np.tile(_direction(9), (GRID, GRID, 1))
            for label, box, _ in world.objects[image.id]:
                sides = np.array([image.width, image.height] * 2)
                x0, y0, x1, y1 = (GRID * np.array(box) / sides).round().astype(int)
                look = _direction(0, 0) + 0.6 * _direction(1, label)
                tokens[y0:y1, x0:x1] = unit(look + 0.3 * _direction(5, image.id, label))
            path = feature_file(home.cache, "made-up", image.digest, 0)
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path, (100 * (tokens + 0.3 * unit(noise))).astype(np.int8))


def box_images(home, world, image_ids):
    with home.db.write() as session:
        labels, path = list(world.labels.values()), f"boxes-{image_ids[0]}.json"
        file = tables.AnnotationFile(project_id=world.id, path=path, digest="1", label_ids=labels)
        session.add(file)
        session.flush()
        for image_id in image_ids:
            listed = {"image_id": image_id, "file_id": file.id}
            session.add(tables.CheckedImage(**listed))
            for label, box, _ in world.objects[image_id]:
                session.add(tables.GoldBox(**listed, label_id=label, **_corners(box)))


def mislabel(home, world, image_id):
    """Give the image's first box another label. Returns the true one, and that one."""
    label, _, _ = world.objects[image_id][0]
    there = {one for one, _, _ in world.objects[image_id]}
    wrong = min(set(world.labels.values()) - there)
    _change(home, image_id, label, label_id=wrong)
    return label, wrong


def misplace(home, world, image_id):
    """Move the image's first box up or down by 60% of its height. Returns the true box."""
    label, (x0, y0, x1, y1), _ = world.objects[image_id][0]
    by = 0.6 * (y1 - y0)
    by = -by if y0 > by else by
    _change(home, image_id, label, **_corners((x0, y0 + by, x1, y1 + by)))
    return (x0, y0, x1, y1)


def _change(home, image_id, label, **values):
    with home.db.write() as session:
        box = update(tables.GoldBox).filter_by(image_id=image_id, label_id=label)
        session.execute(box.values(values))


def _corners(box):
    return dict(zip(("x0", "y0", "x1", "y1"), box, strict=True))
