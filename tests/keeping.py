"""What tests of backups compare homes by, and backups written without the product's code."""

import hashlib
import json
import zipfile

from fastapi.testclient import TestClient
from sqlalchemy import select

from capsight.api.app import create_app
from capsight.api.site import Site
from capsight.db.tables import Base
from tests.people import bearer

UNASKED = ("/events", "/test-images/{image_id}")
"""A stream that never ends, and the pictures that are not review's."""


def rows_of(database):
    with database.read() as session:
        return {
            name: [row._asdict() for row in session.execute(select(one).order_by(*one.primary_key))]
            for name, one in Base.metadata.tables.items()
        }


def files_of(folder):
    """Each file's bytes and time."""
    return {
        path.relative_to(folder).as_posix(): (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if path.is_file()
    }


def client_of(home, secret):
    app = create_app(home, Site(port=8765), home.path / "static")
    return TestClient(app, base_url="http://127.0.0.1:8765", headers=bearer(secret))


def answers_of(home, secret, **ids):
    """What every read of a project answers that needs nothing but `ids`."""
    answers = {}
    with client_of(home, secret) as client:
        for path, methods in client.app.openapi()["paths"].items():
            parameters = methods.get("get", {}).get("parameters", [])
            needs = {one["name"] for one in parameters if one["required"]}
            if "project" in needs and needs <= ids.keys() and not path.endswith(UNASKED):
                answer = client.get(path.format(**ids), params={name: ids[name] for name in needs})
                is_json = "json" in answer.headers["content-type"]
                answers[path] = answer.status_code, answer.json() if is_json else answer.content
    return answers


def write_format_1(target, files, /, **changes):
    """Format 1 as it was released. This must never be changed to follow the product."""
    manifest = {
        "kind": "capsight-backup",
        "format": 1,
        "version": "0.3.0",
        "revision": "0001",
        "created_at": "2027-01-02T12:00:00Z",
        "home": "/old/home",
        "linked": {},
        "projects": ["shapes"],
        "image_folders": [],
        "files": [
            {
                "path": path,
                "size": len(content),
                "sha256": hashlib.sha256(content).hexdigest(),
                "modified_ns": 1_700_000_000_000_000_000,
            }
            for path, content in files.items()
        ],
    }
    with zipfile.ZipFile(target, "w") as archive:
        for path, content in files.items():
            archive.writestr(f"home/{path}", content)
        archive.writestr("manifest.json", json.dumps(manifest | changes))
    return target
