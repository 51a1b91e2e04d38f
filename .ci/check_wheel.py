"""Build a wheel from the last commit, as `pip install git+…` does, and use it elsewhere."""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

import httpx

CHECKOUT = Path(__file__).resolve().parent.parent
SAMPLE = """
import sys, pathlib, capsight
from capsight.demo.scenes import draw_sample
assert pathlib.Path(capsight.__file__).is_relative_to(sys.prefix), capsight.__file__
print(*draw_sample(pathlib.Path("sample"), gold=3, unboxed=2, test=1).train, sep="\\n")
"""


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def install(place: Path) -> Path:
    """An environment that borrows this one's libraries, but not its editable Capsight."""
    pip = (sys.executable, "-m", "pip", "--quiet")
    output(*pip, "wheel", "--no-deps", "--no-cache-dir", f"git+{CHECKOUT.as_uri()}")
    venv.create(place / "env", symlinks=True)
    programs = place / "env" / "bin"
    output(*pip, "--python", programs / "python", "install", "--no-deps", *place.glob("*.whl"))
    (libraries,) = place.glob("env/lib/*/site-packages")
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return programs


def use(programs: Path) -> None:
    capsight = programs / "capsight"
    output(capsight, "import", "sample", *output(programs / "python", "-c", SAMPLE).splitlines())
    command: list[str | Path] = [capsight, "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, text=True, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            link = next(line.strip() for line in server.stdout if line.startswith("http"))
            with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as client:
                page = client.get(link).raise_for_status()
                script = re.findall(r'src="([^"]+\.js)"', page.text)[0]
                client.get(page.url.join(script)).raise_for_status()
                assert "sample" in client.get(page.url.join("/api/projects")).text
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["CAPSIGHT_HOME"] = str(Path(scratch, "home"))
        use(install(Path(scratch).resolve()))
    print("The wheel works outside the checkout.")
