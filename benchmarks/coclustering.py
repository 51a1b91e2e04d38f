"""Time and Equation 2 cost of co-clustering at scale, beside two baselines."""

import time
from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans, SpectralCoclustering

from benchmarks.setting import PROJECT, Figures, Setting
from capsight.analytics.cluster_counts import cocluster
from capsight.analytics.coclustering import Partition, Problem, reassign
from capsight.core.boxes import Floats
from capsight.learning.descriptors import unit
from capsight.services.home import Home
from capsight.services.projects import find_project, labels_of
from capsight.services.rounds.vectors import load_vectors
from capsight.services.workbench.analysing import round_inputs
from capsight.services.workbench.analysis import load_analysis
from capsight.services.workbench.reading import arranged_round

_IMAGES, _QUICK_IMAGES = 112_000, 10_000
_NOISE = 0.1
"""The length of the noise that is added to each resampled unit vector, so that none repeats."""


def figures(home: Home, setting: Setting) -> Figures:
    """Our time covers scaling, reducing the vectors and choosing both counts. The baselines are
    told those counts. All three costs are taken on the whole vectors."""
    matches, labels, images = _resampled(home, setting)
    started, cpu = time.perf_counter(), time.process_time()
    ours = cocluster(Problem.scaled(matches, labels, images))
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu

    whole = Problem.scaled(matches, labels, images, width=None)
    label_count, image_count = ours.counts
    found: Figures = {
        "coclustering_images": len(images),
        "coclustering_labels": len(labels),
        "coclustering_label_clusters": label_count,
        "coclustering_image_clusters": image_count,
        "coclustering_seconds": seconds,
        "coclustering_cpu_seconds": cpu,
        "coclustering_cost": whole.cost(ours),
    }
    baselines: dict[str, Callable[[], Partition]] = {
        "kmeans": lambda: Partition(
            KMeans(label_count, n_init=10, random_state=setting.seed).fit_predict(labels),
            KMeans(image_count, random_state=setting.seed).fit_predict(images),
        ),
        "spectral": lambda: _spectral(whole, matches, ours.counts, setting.seed),
    }
    for name, baseline in baselines.items():
        started = time.perf_counter()
        partition = baseline()
        found[f"coclustering_{name}_seconds"] = time.perf_counter() - started
        found[f"coclustering_{name}_cost"] = whole.cost(partition)
    return found


def _resampled(home: Home, setting: Setting) -> tuple[sparse.csr_array, Floats, Floats]:
    with home.db.read() as session:
        project = find_project(session, PROJECT)
        round_ = arranged_round(session, project)
        names = {label.id: label.name for label in labels_of(session, project)}
    vectors = load_vectors(home, round_)
    matches, labels = round_inputs(load_analysis(home, round_).pairs, vectors, names)
    chance = np.random.default_rng(setting.seed)
    rows = chance.integers(len(vectors.images), size=_QUICK_IMAGES if setting.quick else _IMAGES)
    noise = unit(chance.standard_normal((len(rows), vectors.images.shape[1]), dtype=np.float32))
    return matches[rows], labels, unit(vectors.scenes[rows] + _NOISE * noise)


def _spectral(
    whole: Problem, matches: sparse.csr_array, counts: tuple[int, int], seed: int
) -> Partition:
    """It has one count for both sides, so each side comes from the run with its own count.

    It cannot place an image or a label that has no match. Those go to the nearest centre.
    """
    used = (np.flatnonzero(matches.sum(axis=0)), np.flatnonzero(matches.sum(axis=1)))
    matrix = sparse.csr_matrix(matches[used[1]][:, used[0]].T)
    fits = [SpectralCoclustering(max(n, 2), random_state=seed).fit(matrix) for n in counts]
    placed = (fits[0].row_labels_, fits[1].column_labels_)
    sides = []
    for vectors, known, clusters in zip((whole.labels, whole.images), used, placed, strict=True):
        side = np.full(len(vectors), -1)
        side[known] = clusters
        sides.append(np.where(side < 0, reassign(vectors, side), side))
    return Partition(*sides)
