"""How long the app's reads take over HTTP, while a reviewer keeps deciding."""

import time
from collections import defaultdict
from typing import Any

import httpx
import numpy as np

from benchmarks.reviewer import Reviewer
from benchmarks.screens import serving
from benchmarks.setting import PROJECT, Figures, Setting
from capsight.api.routes.entrance import sign_in_link
from capsight.services.access import invite_owner
from capsight.services.home import Home

_DECISIONS = 100
_COLD = "cold_zoom"


def figures(home: Home, setting: Setting) -> Figures:
    """Each pass reads every view for another label, row and image, after one more decision.

    `api_p95_ms` is the highest of the reads' 95th percentiles. The first pass, which loads the
    round, is given apart.
    """
    reviewer, random = Reviewer(home, setting), np.random.default_rng(setting.seed)
    times: dict[str, list[float]] = defaultdict(list)
    with serving(home) as site, httpx.Client(timeout=60) as client:
        link = sign_in_link(site, invite_owner(home))
        client.get(link)
        root = f"{link.split('/sign-in')[0]}/api/projects/{PROJECT}"

        def read(name: str, path: str, **query: Any) -> Any:
            started = time.perf_counter()
            response = client.get(root + path, params=query).raise_for_status()
            times[name].append(1000 * (time.perf_counter() - started))
            return response.json()

        for number in range(5 if setting.quick else 61):
            reviewer.answer_until(_DECISIONS + number)
            browse(read, random)
    p95 = {name: float(np.percentile(own[1:], 95)) for name, own in times.items()}
    return {
        "api_p95_ms": max(ms for name, ms in p95.items() if name != _COLD),
        "api_first_ms": max(own[0] for own in times.values()),
        **{f"{name}_p95_ms": ms for name, ms in p95.items()},
    }


def browse(read: Any, random: np.random.Generator, label: dict[str, Any] | None = None) -> None:
    """Read every view, for `label` or else for any."""

    def one_of(items: list[Any]) -> Any:
        return items[random.integers(len(items))]

    project = read("project", "")
    label, round_ = label or one_of(project["labels"]), project["round"]["number"]
    chosen = {"label": label["id"]}
    overview = read("overview", "/workbench", **chosen)
    link = one_of(overview["links"])
    nodes = next(line["nodes"] for line in overview["lines"] if line["key"] == link["line"])
    read("link", "/workbench/images", node=nodes, row=link["row"])

    grid = read("grid", f"/grids/{link['row']}", **chosen)
    columns, rows = (max(grid[side] // 2, 1) for side in ("columns", "rows"))
    zoom = f"{random.integers(columns)}.{random.integers(rows)}.{columns}.{rows}"
    zoomed = read(_COLD, f"/grids/{link['row']}", zoom=zoom, **chosen)
    read("grid_cards", f"/grids/{link['row']}/cards", image=zoomed["images"][:60], **chosen)
    read("image", f"/images/{one_of(grid['images'])}")

    word = label["name"]
    read("words", f"/words/{label['id']}")
    read("captions", f"/words/{label['id']}/captions", word=word)
    read("mute_preview", f"/words/{label['id']}/preview", kind="mute", phrase=word)

    asked = one_of(read("questions", "/questions")["items"])
    like = "_".join(str(round(part)) for part in (asked["image"]["id"], *asked["detection"]["box"]))
    read("caption_search", "/search", q=word)
    read("box_search", "/search", by="box", like=like)
    read("filter", "/search", state="mismatched", **chosen)

    read("queue", "/images")
    read("wall", "/questions", wall=True, **chosen)
    read("reach", "/reach", **chosen)
    read("second_look", "/second-look")
    read("round", f"/rounds/{round_}")
    read("diagnosis", f"/rounds/{round_}/diagnosis", **chosen)
