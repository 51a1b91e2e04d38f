"""The compose files, as Docker Compose itself resolves them. That needs no Docker engine."""

import json
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@cache
def _program():
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]):
            usage = subprocess.run([*command, "config", "--help"], capture_output=True, text=True)
            if "--resolve-image-digests" in usage.stdout and "--format" in usage.stdout:
                return command
    return None


def config(folder, variables, files=("docker-compose.yml",)):
    """`docker compose config`, with the example's variables and then the given ones in `.env`."""
    if _program() is None:
        pytest.skip("Docker Compose 2 or later is not installed.")
    quoted = {name: str(value).replace("'", "\\'") for name, value in variables.items()}
    lines = [f"{name}='{value}'\n" for name, value in quoted.items()]
    (folder / ".env").write_text((CHECKOUT / "deploy/example.env").read_text() + "".join(lines))
    options = ["--env-file", folder / ".env", *(f"--file={CHECKOUT / file}" for file in files)]
    return subprocess.run(
        [*_program(), *options, "config", "--format", "json"],
        env={name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ},
        capture_output=True,
        text=True,
    )


def services(folder, variables, files=("docker-compose.yml",)):
    done = config(folder, variables, files)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout.replace("$$", "$"))["services"]
