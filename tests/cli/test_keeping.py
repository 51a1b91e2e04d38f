import json
import shlex

from typer.testing import CliRunner

from capsight.cli.main import app
from tests.seeding import seed_project, seed_round


def run(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout


def test_a_home_is_pruned_backed_up_and_restored(home, tmp_path):
    toys, file = seed_project(home, "[red] toys"), tmp_path / "backup.zip"
    seed_round(home, toys, map50=50)
    assert "Nothing to prune.\nEvery round is kept." in run("prune")
    assert "Would free 0 bytes:\n  round 1 of [red] toys" in run("prune", "--keep=1", "--dry-run")
    assert [one["number"] for one in json.loads(run("prune", "--keep=1", "--json"))["rounds"]] == [
        1
    ]

    assert f"{toys.folder} ([red] toys, 7 images)" in run("backup", file)
    assert json.loads(run("backup", tmp_path, "--json"))["projects"] == ["[red] toys"]
    assert 'is whole. It holds "[red] toys"' in run("restore", file, "--check")

    moved, new = toys.folder.rename(tmp_path / "moved"), f"--home={tmp_path / 'new'}"
    _, *relink, _ = shlex.split(run("restore", file, new).splitlines()[-1], comments=True)
    assert "Relinked 7 images" in run(*relink, moved, new)
    assert "pruned" in run("rounds", "[red] toys", new).splitlines()[1]
