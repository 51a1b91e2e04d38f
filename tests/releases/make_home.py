"""Makes the stored home of a release, by running that release's own code.

    git archive COMMIT | tar -x -C /tmp/release
    cd /tmp/release
    PYTHONPATH=backend:workers:. python /path/to/make_home.py /path/to/VERSION.zip

An archive is never made again once it is committed: a new release adds its own, and changes this
file for that. It now makes 0.2.0, whose commit is fe0e8d5. That commit's copy of it made 0.1.0,
whose commit is 08224ae.

The archive holds the database as SQL, the rounds' folders, the drawn images, the backbone, and
`expected.json` with what the release itself answered. Paths start with `stored.PLACE`. To keep it
small, the rounds share the last one's detector.
"""

import json
import runpy
import sqlite3
import sys
import tempfile
import uuid
import zipfile
from pathlib import Path

from fastapi.testclient import TestClient

from capsight.api.app import create_app
from capsight.api.site import Site
from capsight.core.words import JobState
from capsight.services import access, jobs
from capsight.services.evaluating import evaluate
from capsight.services.home import Home
from capsight.services.labels.editing import add_labels
from capsight.services.prediction import predict_to_file
from capsight.services.training import train
from capsight.services.tuning import tune_settings
from tests import shapes

API = "/api/projects/shapes"
STEERED = ("word-decisions", "workbench", "labels", "settings", "tuning", "history", "rounds/2")


def decide_in_every_way(client, numbers):
    listed = {
        item["name"]: item["id"] for item in client.get(f"{API}/images?limit=200").json()["items"]
    }
    labels = [label["id"] for label in client.get(API).json()["labels"]]
    images = [client.get(f"{API}/images/{listed[f'train-{n}.png']}").json() for n in numbers]

    def send(image, kind, **fields):
        body = {"key": uuid.uuid4().hex, "image_id": image["id"], "kind": kind, **fields}
        return client.post(f"{API}/decisions", json=body).raise_for_status().json()["id"]

    def best(image):
        return {key: image["detections"][0][key] for key in ("label_id", "box")}

    def another(image):
        return next(label for label in labels if label != best(image)["label_id"])

    a, b, c, d, e, f = images
    send(a, "confirm", after=best(a))
    send(a, "complete")
    send(b, "relabel", before=best(b), after={**best(b), "label_id": another(b)})
    x0, y0, x1, y1 = best(c)["box"]
    send(c, "adjust", before=best(c), after={**best(c), "box": [x0 + 2, y0 + 2, x1 - 2, y1 - 2]})
    send(d, "reject", before=best(d))
    send(d, "add", after={"label_id": labels[0], "box": [1, 1, 20, 20]})
    send(e, "present", label_ids=[labels[0]])
    send(e, "absent", label_ids=[labels[1]])
    send(f, "undo", undoes=send(f, "confirm", after=best(f)))
    return [image["id"] for image in images]


def steer_in_every_way(client):
    """Words, vetoes, the Overview's arrangement, labels, Second look and settings."""

    def send(method, path, **body):
        answer = client.request(method, API + path, json=body or None).raise_for_status()
        return answer.json() if answer.content else None

    def on_words(kind, **fields):
        return send("POST", "/word-decisions", key=uuid.uuid4().hex, kind=kind, **fields)["id"]

    ids = {label["name"]: label["id"] for label in send("GET", "")["labels"]}
    ball, crate, leaf = (ids[name] for name in shapes.COLOURS)
    on_words("mute", label_ids=[leaf], phrase="floor")
    on_words("add", label_ids=[ball], phrase="sphere")
    on_words("evidence_on", label_ids=[crate])
    on_words("undo", undoes=on_words("mute", label_ids=[ball], phrase="photo"))

    row = send("GET", "/workbench")["rows"][0]
    image = row["representatives"][-1]["image"]["id"]
    send("PUT", "/decisions/1/veto", vetoed=True, target={"image_id": image, "box": [4, 4, 60, 60]})
    send("PUT", "/decisions/3/veto", vetoed=True)

    send("POST", "/workbench/edits", kind="rename_row", key=row["key"], name="Böden & 床")
    send("POST", "/workbench/edits", kind="pin", key=row["key"], slot=0, image_id=image)
    lines = send("GET", "/workbench?lines=100")["lines"]
    group = next(line for line in lines if line["label_id"] is None)
    member = next(line for line in lines if line["parent"] == group["key"])
    send("POST", "/workbench/edits", kind="rename_node", key=group["key"], name="toys")
    send("POST", "/workbench/edits", kind="move", key=member["key"], parent="root")

    orb, spare = (label["id"] for label in send("POST", "/labels", names=["orb", "spare"]))
    send("POST", f"/labels/{orb}/merge", into_id=ball, synonyms=True)
    send("DELETE", f"/labels/{spare}")
    send("PATCH", f"/labels/{leaf}", name="green leaf")

    send("PUT", f"/second-look/dismissals/{image}-absence-{crate}")
    send("PATCH", "/settings", alpha1=0.5)


def live(root):
    """Use a home as a person would. Returns what it answers at the end."""
    home = Home(root / "home")
    paths, _ = shapes.write_world(root / "data", gold=70)  # Tuning needs a validation share.
    shapes.import_world(home, paths)
    add_labels(home, "shapes", ["cat", "dog", "horse", "bus", "truck"])  # The tree needs groups.
    train(home, "shapes", shapes.write_models(root / "models"))
    session = access.sign_in(home, access.invite_owner(home))
    app = create_app(home, Site(port=8765), root / "static")
    headers = {"Authorization": f"Bearer {session}"}
    with TestClient(app, base_url="http://127.0.0.1:8765", headers=headers) as client:
        decided = decide_in_every_way(client, range(70, 76))
        steer_in_every_way(client)
        job = client.post(f"{API}/jobs").json()["id"]
        claim = jobs.claim(home, "worker")
        train(home, "shapes", job_id=job)
        jobs.finish(home, claim, JobState.DONE)
        decided += decide_in_every_way(client, range(76, 82))
        tune_settings(home, "shapes")
        reads = ["/api/projects", API, f"{API}/rounds", f"{API}/jobs/{job}"]
        reads += [f"{API}/{part}" for part in STEERED]
        reads += [f"{API}/images/{image}" for image in decided]
        answers = {path: client.get(path).raise_for_status().json() for path in reads}
    predict_to_file(home, "shapes", [root / "data/test"], root / "found.json", min_confidence=0.3)
    scores = evaluate(home, "shapes").model_dump()
    home.db.close()
    found = json.loads((root / "found.json").read_text())["annotations"]
    return {"session": session, "answers": answers, "scores": scores, "detections": found}


def main(target):
    stored = runpy.run_path(str(Path(__file__).with_name("stored.py")))
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary).resolve()
        files = {"expected.json": json.dumps(live(root)).encode()}
        database = sqlite3.connect(root / "home/capsight.db")
        files["home.sql"] = "\n".join(database.iterdump()).encode()
        *earlier, _ = database.execute("SELECT folder FROM rounds ORDER BY number")
        for (folder,) in earlier:
            (root / "home" / folder / "detector.safetensors").unlink()
        for folder in ("home/rounds", "data", "models/backbone"):
            inside = [path for path in sorted((root / folder).rglob("*")) if path.is_file()]
            files |= {path.relative_to(root).as_posix(): path.read_bytes() for path in inside}
    with zipfile.ZipFile(target, "w", zipfile.ZIP_LZMA) as archive:
        for name, content in files.items():
            content = stored["moved"](name, content, str(root), stored["PLACE"])
            assert str(root).encode() not in content, name
            archive.writestr(name, content)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
