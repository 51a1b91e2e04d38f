"""The steps of docs/deployment.md, on the compose file's own commands."""

import json
import re
import shutil
import tempfile
import time
from pathlib import Path

import httpx
import pytest

from benchmarks.servers import NotInstalledError, Postgres
from capsight.api.app import NO_FRONT_END
from tests import shapes
from tests.api.test_metrics import samples
from tests.deploy.compose import CHECKOUT, services
from tests.deploy.stack import PATIENCE, Stack, free_ports
from tests.people import bearer
from tests.workers.fakes import eventually

AWKWARD = """--@:/?#%41 $HOME "'\\é;"""
DATABASE_PASSWORD, BROKER_PASSWORD = f"{AWKWARD}hidden-1", f"{AWKWARD}hidden-2"
ADMIN = {"name": "admin-1", "password": "a long and hidden-3 password"}
PROJECT = "/api/projects/shapes"


@pytest.fixture
def stack():
    try:
        programs = Postgres().programs
    except NotInstalledError as error:
        pytest.skip(str(error))
    for program in ("caddy", "redis-server", "redis-cli", "wget"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed.")
    with tempfile.TemporaryDirectory(prefix="capsight-stack-") as scratch:
        folder = Path(scratch).resolve()
        folder.chmod(0o711)  # PostgreSQL may run as another user.
        https, *others = free_ports(5)
        variables = {"DOMAIN": "capsight.test", "HTTPS_PORT": https, "IMAGES": folder / "images"}
        variables |= {"POSTGRES_PASSWORD": DATABASE_PASSWORD, "REDIS_PASSWORD": BROKER_PASSWORD}
        ports = dict(zip((8765, 5432, 6379, 2020), others, strict=True))
        made = Stack(folder, services(folder, variables), ports, programs)
        try:
            yield made
        finally:
            made.down()


def capsight(stack, *arguments, typed=""):
    done = stack.run("api", "capsight", *arguments, "--json", typed=typed)
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)


def events(stream):
    deadline = time.monotonic() + PATIENCE
    for line in stream.iter_lines():
        assert time.monotonic() < deadline, "Waited in vain."
        if line.startswith("data:"):
            yield json.loads(line[5:])


def records(stack, name):
    lines = stack.log(name, "err").splitlines()
    return [json.loads(line) for line in lines if line != NO_FRONT_END]


def scrape(stack, token):
    """As the example configuration does, on a new connection, which any API process may take."""
    example = (CHECKOUT / "deploy/prometheus.yml").read_text()
    target, path = re.search(r'\["(.*)"\]', example)[1], re.search(r"_path: (.*)", example)[1]
    url = stack.local("api", f"http://{target}{path}")
    answer = httpx.get(url, headers=bearer(token), trust_env=False, timeout=60)
    return samples(answer.raise_for_status().text)


def test_from_nothing_to_a_team_at_work(stack):
    shapes.write_world(stack.folder / "images", gold=2, unboxed=2, test=1)
    stack.up("postgres", "redis")
    assert stack.services["postgres"]["environment"]["POSTGRES_PASSWORD"] == DATABASE_PASSWORD
    stranger = stack.run("redis", "redis-cli", "-u", "redis://:wrong@redis:6379", "ping")
    assert "NOAUTH" in stranger.stdout + stranger.stderr
    capsight(stack, "user", "add", ADMIN["name"], "--admin", typed=ADMIN["password"])
    stack.up()

    with stack.browser() as admin, stack.browser() as annotator:
        admin.headers["Origin"] = annotator.headers["Origin"] = str(admin.base_url)
        assert admin.get("/api/projects").status_code == 401
        assert "Secure" in admin.post("/api/sign-in", json=ADMIN).headers["Set-Cookie"]
        import_on_the_worker(stack, admin)

        link = admin.post(f"{PROJECT}/invitations", json={"role": "annotator"}).json()["link"]
        assert link.startswith(f"{admin.base_url}/")
        invitation = link.rpartition("=")[2]
        account = {"name": "annotator-1", "password": ADMIN["password"], "secret": invitation}
        annotator.post("/api/invitation/accept", json=account).raise_for_status()

        token = capsight(stack, "user", "token", ADMIN["name"], "prometheus")["token"]
        request_id = decide_and_be_heard(stack, annotator, admin, token)
        for path in ("/api/metrics", "/api/%6detrics", "/api/metrics?a", "/API/metrics"):
            assert admin.get(path, headers=bearer(token)).status_code == 404

        report = json.loads(stack.run("api", "capsight", "doctor", "--json").stdout)["findings"]
        passed = {one["check"] for one in report if one["verdict"] == "ok"}
        assert {one["check"] for one in report if one["verdict"] == "failure"} <= {"app"}, report
        assert passed >= {"database", "broker", "workers", "images"}
        assert Path(capsight(stack, "backup", "/backups")["file"]).parent.name == "backups"

        assert (stack.stop("worker"), stack.stop("api")) == (0, 0)
        assert not stack.is_healthy("api")
        away = {"Referer": link, **bearer(token)}
        assert admin.get("/sign-in", params={"token": token}, headers=away).status_code == 502
        secrets = [token, invitation, "hidden-", *admin.cookies.values()]

    assert eventually(lambda: '"status":502' in stack.log("proxy"))
    for name in stack.services:
        assert not [secret for secret in secrets if secret in stack.log(name)], name
    assert "token=" not in stack.log("api")
    requests, work = records(stack, "api"), records(stack, "worker")
    (saved,) = (one for one in requests if one.get("request_id") == request_id)
    assert (saved["user"], saved["route"]) == ("annotator-1", "/api/projects/{project}/decisions")
    ends = [(one["kind"], one["state"]) for one in work if one["event"] == "Job ended"]
    assert ends == [("import", "done")]
    # A worker finds its jobs without the broker too. Chores lack their models here.
    troubles = [one for one in requests + work if one["level"] != "info"]
    assert [one for one in troubles if one["logger"] != "capsight_workers.chores"] == []


def import_on_the_worker(stack, admin):
    files = ("train", "captions-train.json", "boxes-train.json")
    paths = [stack.local("api", f"/images/{name}") for name in files]
    job = admin.post("/api/admin/imports", json={"project": "shapes", "paths": paths})
    job.raise_for_status()
    with admin.stream("GET", f"{PROJECT}/events") as stream:
        summaries = (event for event in events(stream) if event.get("job"))
        ended = next(one for one in summaries if one["job"]["state"] in ("done", "failed"))
    assert ended["job"]["state"] == "done", ended


def decide_and_be_heard(stack, annotator, colleague, token):
    """The id of the request that saved the decision."""
    image = annotator.get(f"{PROJECT}/images", params={"show": "all"}).json()["items"][0]["id"]
    with colleague.stream("GET", f"{PROJECT}/events") as stream:
        heard = events(stream)
        next(event for event in heard if "last_id" in event)
        decision = {"key": "first", "image_id": image, "kind": "complete"}
        saved = annotator.post(f"{PROJECT}/decisions", json=decision).raise_for_status()
        (note,) = next(event["items"] for event in heard if event.get("items"))
        assert (note["image_id"], note["kind"]) == (image, "complete")
        eventually(lambda: scrape(stack, token)["capsight_open_streams",] == 1)
    eventually(lambda: scrape(stack, token)["capsight_open_streams",] == 0)
    for _ in range(6):
        figures = scrape(stack, token)
        saves = ("capsight_requests_total", "POST", "/api/projects/{project}/decisions", "200")
        assert figures[saves] == figures["capsight_decisions_total", "shapes"] == 1
        assert figures["capsight_workers", "ready"] == 1
    return saved.headers["X-Request-ID"]
