"""The compose file's services as plain processes.

Their commands, variables and health checks are the resolved file's own. Host names become
127.0.0.1, ports become free ones, and volumes become folders.
"""

import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack
from graphlib import TopologicalSorter
from pathlib import Path

import httpx

from tests.workers.fakes import eventually

HOST = re.compile(r"\b(api|postgres|redis)(?=:\d)|(?<=--host=)\w+|0\.0\.0\.0")
PATIENCE = 240


def free_ports(count):
    with ExitStack() as held:
        taken = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in taken]


class Stack:
    def __init__(self, folder, services, ports, postgres_programs):
        """`ports` gives a free port for each of the file's own."""
        self.folder, self.services, self.ports = folder, services, ports
        programs = (Path(sys.executable).parent, postgres_programs, os.environ["PATH"])
        self._machine = {
            "PATH": os.pathsep.join(map(str, programs)),
            "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
            "HOME": str(folder),
            "TMPDIR": str(folder),
            "LANG": "C.UTF-8",
            "HF_HUB_OFFLINE": "1",
            "CUDA_VISIBLE_DEVICES": "",
            "OMP_NUM_THREADS": "1",
        }
        self._running = {}

    def up(self, *wanted):
        """Like `docker compose up --wait`."""
        needs = {name: one.get("depends_on", {}) for name, one in self.services.items()}
        for name in TopologicalSorter(needs).static_order():
            if name in (wanted or self.services) and name not in self._running:
                self._start(name)
                eventually(lambda name=name: self._has_started(name), PATIENCE)

    def stop(self, name):
        """Its exit code."""
        process = self._running.pop(name)
        process.send_signal(signal.SIGINT if name == "postgres" else signal.SIGTERM)
        try:
            return process.wait(PATIENCE)
        finally:
            process.kill()

    def down(self):
        for name in reversed(list(self._running)):
            self.stop(name)

    def run(self, name, *command, typed=""):
        """Like `docker compose exec`."""
        return subprocess.run(
            [self.local(name, word) for word in command],
            input=typed,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            **self._setting(name),
        )

    def is_healthy(self, name):
        form, *check = self.services[name]["healthcheck"]["test"]
        assert form == "CMD"
        return self.run(name, *check).returncode == 0

    def log(self, name, stream="*"):
        return "".join(file.read_text() for file in sorted(self.folder.glob(f"{name}.std{stream}")))

    def browser(self, **options):
        """It trusts only the proxy's own authority, and finds the public name on loopback."""
        root = self.folder / "certificates/caddy/pki/authorities/local/root.crt"
        transport = _ToLoopback(verify=ssl.create_default_context(cafile=root))
        url = self.services["api"]["environment"]["CAPSIGHT_PUBLIC_URL"]
        return httpx.Client(base_url=url, transport=transport, timeout=PATIENCE, **options)

    def local(self, name, text):
        """One word of the service's, as it is on this machine."""
        service = self.services[name]
        mounts = dict.fromkeys(service.get("tmpfs", []), self.folder / f"{name}-tmpfs")
        mounts |= {one["target"]: self.folder / one["source"] for one in service.get("volumes", [])}
        for target, source in mounts.items():
            if Path(text).is_relative_to(target):
                return str(self._mounted(source) / Path(text).relative_to(target))
        return self._on_loopback(text)

    def _on_loopback(self, text):
        ports = re.compile(rf"\b({'|'.join(map(str, self.ports))})\b")
        return ports.sub(lambda port: str(self.ports[int(port[0])]), HOST.sub("127.0.0.1", text))

    def _mounted(self, source):
        if not source.is_file():
            source.mkdir(exist_ok=True)
            return source
        (self.folder / source.name).write_text(self._on_loopback(source.read_text()))
        return self.folder / source.name

    def _setting(self, name):
        own = self.services[name]["environment"].items()
        variables = {variable: self.local(name, value) for variable, value in own}
        setting = {"env": self._machine | variables, "cwd": self.folder}
        if name == "postgres" and os.geteuid() == 0:  # It refuses to run as root.
            setting |= {"user": 65534, "group": 65534, "extra_groups": []}
        return setting

    def _start(self, name):
        command = [self.local(name, word) for word in self.services[name]["command"]]
        if name == "postgres":
            self._set_postgres_up()
            command += ["--listen_addresses=127.0.0.1", "--unix_socket_directories="]
        if name == "redis":
            command += ["--bind", "127.0.0.1"]
        with (
            (self.folder / f"{name}.stdout").open("a") as out,
            (self.folder / f"{name}.stderr").open("a") as err,
        ):
            self._running[name] = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, **self._setting(name)
            )

    def _set_postgres_up(self):
        """What the image's entry point does with its variables."""
        setting = self._setting("postgres")
        given = setting["env"]
        if "user" in setting:
            shutil.chown(given["PGDATA"], setting["user"])
        (self.folder / "password").write_text(given["POSTGRES_PASSWORD"])
        options = ["--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
        made = self.run("postgres", "initdb", "--username", given["POSTGRES_USER"], *options)
        assert made.returncode == 0, made.stderr
        creation = f"CREATE DATABASE {given['POSTGRES_DB']}\n"
        self.run("postgres", "postgres", "--single", "-F", "postgres", typed=creation)

    def _has_started(self, name):
        time.sleep(1)  # A check takes the CPU that the start needs.
        assert self._running[name].poll() is None, self.log(name)
        return self.is_healthy(name)


class _ToLoopback(httpx.HTTPTransport):
    def handle_request(self, request):
        sent = httpx.Request(
            request.method,
            request.url.copy_with(host="127.0.0.1"),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": request.url.host},
        )
        return super().handle_request(sent)
