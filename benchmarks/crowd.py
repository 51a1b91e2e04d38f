"""Simulated annotators, each with an account and an event stream, who speak HTTP as the app does.

The loop is open: a decision is due at its time whether or not the last was answered, and its
latency counts from then. Like the app, an annotator sends them one at a time and in order.
"""

import json
import random
import socket
import threading
import time
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from typing import Any

from capsight.core.words import CONFIDENT

DECISIONS_AN_IMAGE = 2
PATIENCE_SECONDS = 120


class RefusedError(Exception):
    """The server answered with a status of 400 or more."""


def read_events(lines: Iterable[str]) -> Iterator[tuple[str | None, Any]]:
    """Each server-sent event's name and data."""
    name = None
    for line in lines:
        if line.startswith("event:"):
            name = line.removeprefix("event:").strip()
        elif line.startswith("data:"):
            yield name, json.loads(line.removeprefix("data:"))
            name = None


class Client:
    """One connection to a project's routes. httpx would take more of the CPU than the server."""

    def __init__(self, port: int, project: str, secret: str) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)
        self._root = f"/api/projects/{project}"
        self._headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}

    def ask(self, method: str, path: str, body: object = None) -> Any:
        content = None if body is None else json.dumps(body).encode()
        self.connection.request(method, self._root + path, content, self._headers)
        answer = self.connection.getresponse()
        text = answer.read().decode()
        if answer.status >= 400:
            raise RefusedError(f"{method} {path}: {answer.status} {text}")
        return json.loads(text) if text else None

    def events(self, query: str = "") -> Iterator[tuple[str | None, Any]]:
        self.connection.request("GET", f"{self._root}/events{query}", headers=self._headers)
        return read_events(line.decode() for line in self.connection.getresponse())

    def close(self) -> None:
        """Also from another thread, which ends `events` there."""
        with suppress(OSError, AttributeError):
            self.connection.sock.shutdown(socket.SHUT_RDWR)


@dataclass
class Annotator:
    port: int
    project: str
    secret: str
    image_ids: Sequence[int]
    saves: dict[int, tuple[float, float]] = field(default_factory=dict)
    """By decision: when it was due, and when it was answered."""
    heard: dict[int, float] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    listening: threading.Event = field(default_factory=threading.Event)
    leaving: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self._stream = Client(self.port, self.project, self.secret)

    def listen(self) -> None:
        with closing(self._stream.connection), suppress(OSError, HTTPException, ValueError):
            for name, data in self._stream.events():
                if name == "decisions":
                    now = time.monotonic()
                    self.heard.update((item["id"], now) for item in data["items"])
                    self.listening.set()
        if not self.leaving.is_set():
            self.errors.append("An event stream ended.")

    def leave(self) -> None:
        self.leaving.set()
        self._stream.close()

    def work(self, first: float, count: int, labels: Sequence[int]) -> None:
        """One decision a second from the time `first`."""
        client, chance = Client(self.port, self.project, self.secret), random.Random(first)
        tab, upcoming = uuid.uuid4().hex, cycle(self.image_ids)

        def open_next() -> Any:
            image_id = next(upcoming)
            image = client.ask("GET", f"/images/{image_id}")
            client.ask("PUT", "/presence", {"tab": tab, "screen": "review", "image_id": image_id})
            return image

        image = None
        with closing(client.connection):
            for number in range(count):
                try:
                    if image is None or number % DECISIONS_AN_IMAGE == 0:
                        image = open_next()
                    time.sleep(max(first + number - time.monotonic(), 0))
                    body = {"key": uuid.uuid4().hex, "image_id": image["id"]}
                    body |= {"revision": image["revision"], **_act(image, labels, chance)}
                    saved = client.ask("POST", "/decisions", body)
                    self.saves[saved["id"]] = (first + number, time.monotonic())
                    image = saved["image"]
                except (RefusedError, OSError, HTTPException) as error:
                    self.errors.append(str(error))
                    client.connection.close()
                    image = None


def _act(image: Any, labels: Sequence[int], chance: random.Random) -> dict[str, Any]:
    """An answer to the best open detection, or else a new box."""
    if image["detections"]:
        found = image["detections"][0]
        box = {"label_id": found["label_id"], "box": found["box"]}
        if found["confidence"] < CONFIDENT:
            return {"kind": "reject", "before": box}
        return {"kind": "confirm", "after": box}
    x, y = (chance.uniform(0, side / 2) for side in (image["width"], image["height"]))
    corners = [x, y, x + image["width"] / 4, y + image["height"] / 4]
    return {"kind": "add", "after": {"label_id": chance.choice(labels), "box": corners}}
