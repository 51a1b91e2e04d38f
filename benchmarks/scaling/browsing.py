"""The API at one size: every screen's reads over HTTP, with a save before each."""

import time
from collections import defaultdict
from typing import Any

import httpx
import numpy as np

from benchmarks.reads import browse
from benchmarks.scaling.deciding import decisions
from benchmarks.scaling.processes import megabytes, started
from benchmarks.setting import PROJECT, Figures, Setting
from capsight.core.progress import tracked
from capsight.services.home import Home


def api_figures(home: Home, setting: Setting) -> Figures:
    """The first pass, in which the process loads the round, is given apart."""
    random, answers = np.random.default_rng(setting.seed), decisions(home)
    times: dict[str, list[float]] = defaultdict(list)
    with started("benchmarks.scaling.server", home) as (server, link):
        root = f"{link.split('/sign-in')[0]}/api/projects/{PROJECT}"
        signed_in = {"Authorization": f"Bearer {httpx.URL(link).params['token']}"}
        with httpx.Client(headers=signed_in, timeout=300) as client:

            def timed(name: str, method: str, path: str, **options: Any) -> httpx.Response:
                begun = time.perf_counter()
                response = client.request(method, root + path, **options).raise_for_status()
                times[name].append(1000 * (time.perf_counter() - begun))
                return response

            def read(name: str, path: str, **query: Any) -> Any:
                if decision := next(answers, None):
                    timed("save", "POST", "/decisions", json=decision)
                response = timed(name, "GET", path, params=query)
                return response.json() if "json" in response.headers["content-type"] else None

            for number in tracked(range(3 if setting.quick else 41), "Browsing", setting.progress):
                one_pass(read, random, common=number % 2 == 1)
                if not number:
                    first = {name: max(own) for name, own in times.items()}
                    times.clear()
        peak, own = megabytes("VmHWM", server), megabytes("RssAnon", server)

    p95 = {name: float(np.percentile(each, 95)) for name, each in times.items()}
    reads = [ms for name, each in times.items() if name != "save" for ms in each]
    slowest, coldest = (max(ms, key=ms.__getitem__) for ms in (p95, first))
    return {
        "api_p95_ms": max(float(np.percentile(reads, 95)), p95["save"]),
        "api_slowest_route": slowest,
        "api_slowest_p95_ms": p95[slowest],
        "api_coldest_route": coldest,
        "api_first_ms": first[coldest],
        "api_peak_mb": peak,
        "api_unshared_mb": own,
        **{f"{name}_p95_ms": ms for name, ms in p95.items()},
    }


def one_pass(read: Any, random: np.random.Generator, *, common: bool) -> None:
    """For any label, or for one drawn in proportion to its boxes: `common` labels cost most."""
    labels = read("labels", "/labels")["labels"]
    weights = np.array([one["boxes"] if common else 1 for one in labels], dtype=float)
    label = labels[random.choice(len(labels), p=weights / weights.sum())]
    browse(read, random, label)

    total = read("label_queue", "/images", label=label["id"])["total"]
    page = read("deep_queue", "/images", label=label["id"], offset=random.integers(total))
    read("thumbnail", f"/images/{page['items'][0]['id']}/thumbnail")
    read("picture", f"/images/{page['items'][0]['id']}/picture")
    read("description_search", "/search", by="description", q=label["name"])
    read("rounds", "/rounds")
