import re
import shlex
import subprocess
import sys
import tomllib

import pytest

from capsight.services.home import Environment
from tests.deploy.compose import CHECKOUT, config, services

NEEDED = {"DOMAIN": "a.test", "IMAGES": "/data", "POSTGRES_PASSWORD": "p", "REDIS_PASSWORD": "r"}
GPU = {"COMPOSE_PROFILES": "gpu", "CPU_WORKERS": 0}


def published(found):
    return {
        (name, port.get("host_ip"), port["published"])
        for name, service in found.items()
        for port in service.get("ports", [])
    }


@pytest.mark.parametrize("missing", NEEDED)
def test_the_example_has_no_default_for(missing, tmp_path):
    done = config(tmp_path, {name: value for name, value in NEEDED.items() if name != missing})
    assert done.returncode != 0
    assert f"Set {missing} in .env" in done.stderr


def test_only_the_proxy_is_published_and_everything_is_checked(tmp_path):
    assert "gpu-worker" not in services(tmp_path, NEEDED)
    found = services(tmp_path, NEEDED | GPU)
    assert published(found) == {("proxy", None, "443")}
    assert all(one["healthcheck"]["test"] and one["restart"] for one in found.values())
    for name in ("api", "worker", "gpu-worker"):
        mounts = {one["target"]: one.get("read_only", False) for one in found[name]["volumes"]}
        assert mounts == {"/capsight": False, "/models": False, "/backups": False, "/images": True}
    (card,) = found["gpu-worker"]["deploy"]["resources"]["reservations"]["devices"]
    assert (card["capabilities"], found["worker"]["deploy"]["replicas"]) == (["gpu"], 0)
    assert found["gpu-worker"]["command"] == found["worker"]["command"]


def test_a_worker_on_another_machine_finds_what_the_server_opens(tmp_path):
    variables = NEEDED | GPU | {"PRIVATE_ADDRESS": "127.0.0.2", "HOME_VOLUME": "/shared"}
    server = services(tmp_path, variables, ["docker-compose.yml", "deploy/open-to-workers.yml"])
    opened = {("postgres", "127.0.0.2", "5432"), ("redis", "127.0.0.2", "6379")}
    assert published(server) == {("proxy", None, "443"), *opened}
    away = services(tmp_path, variables, ["deploy/worker.yml"])
    assert away.keys() == {"worker", "gpu-worker"}
    for name, worker in away.items():
        assert sorted(worker.pop("extra_hosts")) == ["postgres=127.0.0.2", "redis=127.0.0.2"]
        assert worker == {key: value for key, value in server[name].items() if key != "depends_on"}


def test_the_image_gets_what_the_package_is_built_from_and_drops_root(tmp_path):
    settings = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    project, wheel = settings["project"], settings["tool"]["hatch"]["build"]["targets"]["wheel"]
    sources = ["pyproject.toml", project["readme"], *project["license-files"], *wheel["packages"]]
    needed = {path.split("/")[0] for path in [*sources, wheel["hooks"]["custom"]["path"]]}
    dockerfile = (CHECKOUT / "Dockerfile").read_text()
    copies = re.findall(r"^COPY ([^-].*) \S+$", dockerfile, re.MULTILINE)
    allowed = re.findall(r"^!(.*)", (CHECKOUT / ".dockerignore").read_text(), re.MULTILINE)
    assert set(" ".join(copies).split()) == set(allowed) == needed

    listing = shlex.split(re.search(r"^RUN python (-c .*) >", dockerfile, re.MULTILINE)[1])
    listed = subprocess.check_output([sys.executable, *listing], cwd=CHECKOUT, text=True)
    assert listed.splitlines() == project["dependencies"]
    assert re.findall(r"^USER (.*)", dockerfile, re.MULTILINE) == ["1000:1000"]


def test_the_manual_lists_every_variable():
    variables = {f"CAPSIGHT_{name.upper()}" for name in Environment.model_fields}
    for source in [*CHECKOUT.glob("backend/**/*.py"), *CHECKOUT.glob("workers/**/*.py")]:
        variables |= set(re.findall(r'"(CAPSIGHT_[A-Z_]+)"', source.read_text()))
    manual = (CHECKOUT / "docs/deployment.md").read_text()
    assert set(re.findall(r"^\| `(CAPSIGHT_\w+)`", manual, re.MULTILINE)) == variables
