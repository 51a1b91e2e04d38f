import uuid

import pytest
from fastapi.testclient import TestClient

from capsight.api.app import create_app
from capsight.api.site import Site
from capsight.services.access import invite_owner
from tests.seeding import seed_project


class Reviewer:
    """The API for the seeded project, with images and labels by name."""

    def __init__(self, client, toys):
        self.client, self.toys = client, toys
        self.root = f"/api/projects/{toys.name}"

    def get(self, path="", **query):
        response = self.client.get(self.root + path, params=query)
        assert response.status_code == 200, response.text
        return response.json()

    def image(self, name):
        return self.get(f"/images/{self.toys.images[name]}")

    def queue(self, **query):
        return [item["name"].removesuffix(".jpg") for item in self.get("/images", **query)["items"]]

    def box(self, label, box):
        return {"label_id": self.toys.labels[label], "box": list(box)}

    def send(self, image, kind, labels=None, **fields):
        body = {"key": uuid.uuid4().hex, "image_id": self.toys.images[image], "kind": kind}
        for side in {"before", "after"} & fields.keys():
            fields[side] = self.box(*fields[side])
        if labels is not None:
            fields["label_ids"] = [self.toys.labels[label] for label in labels]
        return self.client.post(f"{self.root}/decisions", json=body | fields)

    def decide(self, image, kind, labels=None, **fields):
        response = self.send(image, kind, labels, **fields)
        assert response.status_code == 200, response.text
        return response.json()


@pytest.fixture
def stranger(home, tmp_path):
    app = create_app(home, Site(port=8765), tmp_path / "static")
    with TestClient(app, base_url="http://127.0.0.1:8765", follow_redirects=False) as client:
        yield client


@pytest.fixture
def client(home, stranger):
    stranger.get("/sign-in", params={"token": invite_owner(home)})
    return stranger


@pytest.fixture
def review(home, client):
    """Seeds a project, and returns its `Reviewer`."""
    return lambda *name, **options: Reviewer(client, seed_project(home, *name, **options))


@pytest.fixture
def api(review):
    return review()
