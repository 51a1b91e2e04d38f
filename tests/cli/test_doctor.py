import json
import os
import shutil
import socket
from types import SimpleNamespace
from urllib.parse import urlsplit

import numpy as np
import pytest
from huggingface_hub import constants
from hypothesis import given
from hypothesis import strategies as st
from redis.connection import parse_url
from safetensors.numpy import save_file
from sqlalchemy import inspect, text, update
from typer.testing import CliRunner

from capsight.api import app as api
from capsight.cli.main import app
from capsight.db.database import Database
from capsight.db.tables import Project, Worker
from capsight.learning.settings import Settings
from capsight.services import workforce
from capsight.services.home import Environment, Home
from tests.seeding import seed_project

CHECKS = ["home", "database", "broker", "workers", "images", "rounds", "models", "device", "app"]


def run(*arguments):
    return CliRunner().invoke(app, ["doctor", *map(str, arguments)], catch_exceptions=False)


def faults(*arguments, verdict="failure"):
    """What each check says under that verdict. Any report is whole, and has its remedies."""
    result = run("--json", *arguments)
    report = json.loads(result.stdout)
    assert list(dict.fromkeys(one["check"] for one in report["findings"])) == CHECKS
    failed = any(one["verdict"] == "failure" for one in report["findings"])
    assert (report["ok"], result.exit_code) == (not failed, int(failed))
    said = {}
    for one in report["findings"]:
        assert bool(one["remedy"]) == (one["verdict"] in ("warning", "failure")), one
        if one["verdict"] == verdict:
            said[one["check"]] = f"{said.get(one['check'], '')}{one['detail']} {one['remedy']}"
    return said


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(autouse=True)
def _machine(tmp_path, monkeypatch):
    """A roomy disk, a built app, and the default models in a cache of Hugging Face's layout."""
    (tmp_path / "static").mkdir()
    (tmp_path / "static/index.html").touch()
    monkeypatch.setattr(api, "STATIC", tmp_path / "static")
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10**12))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    for setting in Settings.MODELS:
        model = tmp_path / "hub" / f"models--{getattr(Settings(), setting).replace('/', '--')}"
        for name in ("refs/main", "snapshots/abc/config.json", "snapshots/abc/model.safetensors"):
            (model / name).parent.mkdir(parents=True, exist_ok=True)
            (model / name).write_text("abc")


@pytest.fixture
def toys(home):
    seeded = seed_project(home)
    (home.path / "made-up").mkdir()
    for name in ("detector", "fitted", "extractor"):
        save_file({"weights": np.ones(100)}, home.path / f"made-up/{name}.safetensors")
    home.db.close()
    return seeded


def test_a_sound_home_passes_and_stays_as_it_is(home, toys, tmp_path):
    before = contents(tmp_path)
    assert faults() == {}
    assert faults(verdict="warning").keys() <= {"device"}
    assert "All 7 images tried" in run().stdout
    assert contents(tmp_path) == before


def test_a_home_that_does_not_exist_is_not_made(tmp_path):
    assert "does not exist" in faults("--home", tmp_path / "new", verdict="warning")["home"]
    assert not (tmp_path / "new").exists()
    (tmp_path / "file").touch()
    assert "not a folder" in faults("--home", tmp_path / "file" / "home")["home"]


def test_every_fault_is_reported_in_one_run(home, toys, tmp_path, monkeypatch):
    workforce.report(home, "worker", [workforce.Place("cpu")])
    with home.db.write() as session:
        session.execute(update(Worker).values(sees_home=False, unreadable=["/pictures"]))
        session.execute(update(Project).values(settings={"backbone": str(tmp_path / "gone")}))
    (toys.folder / "both.jpg").unlink()
    (home.path / "made-up/fitted.safetensors").unlink()
    os.truncate(home.path / "made-up/extractor.safetensors", 500)
    next(tmp_path.glob("hub/*siglip*/snapshots/abc/model.safetensors")).unlink()
    (tmp_path / "static/index.html").unlink()
    home.path.chmod(0o755)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=10**6))

    failures, warnings = faults(), faults(verdict="warning")
    assert failures.keys() == {"home", "workers", "images", "rounds", "models", "app"}
    assert "1.0 MB" in failures["home"]
    assert "chmod" in warnings["home"]
    assert "not the server's folder" in failures["workers"]
    assert "/pictures" in failures["workers"]
    assert "1 of 7 images" in failures["images"]
    assert ": extractor.safetensors, fitted.safetensors." in failures["rounds"]
    assert str(tmp_path / "gone") in failures["models"]
    assert f": {Settings().siglip_model}." in warnings["models"]
    shutil.rmtree(toys.folder)
    assert "relink toys" in faults()["images"]


def test_a_folder_of_another_user_is_named(home, toys, monkeypatch):
    features, access = home.cache / "features", os.access
    features.mkdir(parents=True)
    monkeypatch.setattr(os, "access", lambda path, mode: path != features and access(path, mode))
    assert str(features) in faults()["home"]


@pytest.mark.parametrize(
    ("version", "verdict", "words"), [("0002", "warning", "earlier"), ("9999", "failure", "newer")]
)
def test_another_versions_database_is_not_migrated(home, version, verdict, words):
    with home.db.write() as session:
        session.execute(text(f"UPDATE alembic_version SET version_num = '{version}'"))
    assert words in faults(verdict=verdict)["database"]
    with home.db.read() as session:
        assert session.scalar(text("SELECT version_num FROM alembic_version")) == version


def test_a_damaged_database_stops_only_the_checks_that_need_it(tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/capsight.db").write_text("no database" * 100)
    assert "damaged" in faults()["database"]
    assert faults(verdict="skipped").keys() == {"workers", "images", "rounds"}
    (tmp_path / "home/capsight.db").unlink()
    (tmp_path / "home/rounds/1").mkdir(parents=True)
    assert "backup" in faults()["database"]
    assert not (tmp_path / "home/capsight.db").exists()


def test_postgresql_and_redis(postgres, redis_server, tmp_path, monkeypatch):
    url = postgres.new_database()
    monkeypatch.setenv("CAPSIGHT_DATABASE_URL", url)
    monkeypatch.setenv("CAPSIGHT_BROKER_URL", redis_server.url)
    assert "no schema" in faults(verdict="warning")["database"]
    untouched = Database(url, migrate=False)
    with untouched.read() as session:
        assert inspect(session.connection()).get_table_names() == []
    untouched.close()

    home = Home()
    assert faults().keys() == {"workers"}
    workforce.report(home, "worker", [workforce.Place("cpu")])
    home.db.close()
    assert faults() == {}
    for server in (postgres, redis_server):
        assert server.password not in run().output
    assert "database" in faults("--home", tmp_path / "unmounted")
    assert "database" in faults("--home", tmp_path / "static")
    monkeypatch.setenv("CAPSIGHT_DATABASE_URL", postgres.new_database())
    assert "empty" in faults()["database"]
    monkeypatch.delenv("CAPSIGHT_DATABASE_URL")
    assert "CAPSIGHT_DATABASE_URL" in faults()["database"]

    monkeypatch.setenv("CAPSIGHT_DATABASE_URL", url.replace(postgres.password, "wrong-word"))
    monkeypatch.setenv("CAPSIGHT_BROKER_PASSWORD", "wrong-word")
    assert faults().keys() == {"database", "broker"}
    assert "refuses the password" in faults()["broker"]
    assert "wrong-word" not in run().output


def test_servers_that_are_down_and_faulty_addresses_show_no_password(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{closed.getsockname()[1]}"
        for rest in (f"://user:hidden@{place}/0", f"://user:hidden@{place}x/0", ":hidden"):
            monkeypatch.setenv("CAPSIGHT_DATABASE_URL", f"postgresql{rest}")
            monkeypatch.setenv("CAPSIGHT_BROKER_URL", f"redis{rest}")
            assert faults().keys() == {"database", "broker"}
            assert "hidden" not in run().output


@given(st.text(min_size=1), st.sampled_from(["", "user@", "user:former@"]))
def test_any_broker_password_reaches_the_client(password, account):
    url = Environment(broker_url=f"redis://{account}host:1/2", broker_password=password).broker_url
    assert parse_url(url)["password"] == password
    assert (urlsplit(url).username, parse_url(url)["host"]) == (account[:4], "host")
