"""People who edit, read and press Update, and who write down all that they were told."""

import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Any

import httpx

from benchmarks.fault_checks import Promise, round_contents
from capsight.core.errors import CapsightError
from capsight.services.home import Home

RETRY_SECONDS = 0.5


@dataclass
class Diary:
    promises: list[Promise] = field(default_factory=list)
    jobs: set[int] = field(default_factory=set)
    sightings: dict[Hashable, set[Hashable]] = field(default_factory=lambda: defaultdict(set))
    """For each part of each round, every form in which it was seen."""
    looks: int = 0
    retries: list[int | None] = field(default_factory=list)
    """The status of each try that had to be repeated; none if there was no answer."""
    refusals: list[str] = field(default_factory=list)


class GaveUpError(Exception):
    pass


class Person:
    def __init__(self, url: str, token: str, diary: Diary) -> None:
        headers = {"Authorization": f"Bearer {token}"}
        self.client = httpx.Client(base_url=url, headers=headers, timeout=30, trust_env=False)
        self._url, self._diary = url, diary
        self.leaving, self.gone = threading.Event(), threading.Event()
        """Once leaving, they finish what they began. Once gone, they drop it."""

    def ask(self, method: str, path: str, body: object = None) -> Any:
        """As the app does: the same request again until it is answered. None if it is refused."""
        while not self.gone.is_set():
            try:
                answer = self.client.request(method, self._url + path, json=body)
            except httpx.TransportError:
                self._diary.retries.append(None)
            else:
                if answer.is_success:
                    return answer.json()
                if not answer.is_server_error:
                    self._diary.refusals.append(answer.text)
                    return None
                self._diary.retries.append(answer.status_code)
            time.sleep(RETRY_SECONDS)
        raise GaveUpError

    def edit(self, images: Sequence[dict[str, Any]], labels: Sequence[int], chance: Random) -> None:
        """Draws boxes, no two alike, and takes most of them back."""
        while not self.leaving.wait(chance.uniform(0, 1)):
            image = chance.choice(images)
            x, y = chance.uniform(0, image["width"] / 2), chance.uniform(0, image["height"] / 2)
            box = [round(side, 2) for side in (x, y, x + chance.uniform(16, 48), y + 32)]
            after = {"label_id": chance.choice(labels), "box": box}
            added = self._decide(image["id"], kind="add", after=after)
            if added and chance.random() < 0.8:
                self._decide(image["id"], kind="undo", undoes=added)

    def _decide(self, image_id: int, **fields: Any) -> int | None:
        key = uuid.uuid4().hex
        if not (
            saved := self.ask("POST", "/decisions", {"key": key, "image_id": image_id, **fields})
        ):
            return None
        box = tuple(fields["after"]["box"]) if "after" in fields else None
        promise = Promise(saved["id"], key, image_id, box, fields.get("undoes"))
        self._diary.promises.append(promise)
        return promise.id

    def update(self) -> None:
        """Keeps a job going."""
        while not self.leaving.is_set():
            job = self.ask("POST", "/jobs")
            self._diary.jobs.add(job["id"])
            while not job["finished_at"] and not self.leaving.wait(0.5):
                job = self.ask("GET", f"/jobs/{job['id']}")

    def read(self, image_ids: Sequence[int]) -> None:
        """Looks at the current round's results on images that nobody edits."""
        while not self.leaving.wait(0.5):
            before = self.ask("GET", "")["round"]
            images = [self.ask("GET", f"/images/{id_}") for id_ in image_ids]
            if before and before["number"] == (self.ask("GET", "")["round"] or {}).get("number"):
                for image in images:
                    shown = repr([image[part] for part in ("detections", "extracted")])
                    self._diary.sightings[before["number"], image["id"]].add(shown)

    def watch(self, home: Home) -> None:
        """Looks at the database itself, often enough to catch a round while it is stored."""
        while not self.leaving.wait(0.1):
            with suppress(CapsightError):
                for number, contents in round_contents(home, newest=2).items():
                    self._diary.sightings[number].add(contents)
                    self._diary.looks += 1
