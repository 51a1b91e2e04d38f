import json

import pytest
from typer.testing import CliRunner

from capsight.cli.main import app
from capsight.core.errors import InputError, NotFoundError
from tests.seeding import seed_project


def test_labels_are_changed_and_listed(home):
    def run(line):
        return CliRunner().invoke(app, f"labels toys {line}", catch_exceptions=False).stdout

    seed_project(home, trained=False)
    assert run("add '[red]orb' 'teddy bear'") == "Added: [red]orb, teddy bear\n"
    assert "so not complete: 3" in run("merge [red]orb ball")
    assert "[red]orb" in run("").splitlines()[1]
    run("unmerge [red]orb")
    assert "Images complete for it: 3." in run("merge [red]orb ball --synonyms")
    run("rename CRATE box")
    listed = json.loads(run("remove 'teddy bear' --json"))["labels"]
    assert {label["name"]: label["boxes"] for label in listed} == {"ball": 1, "kite": 2, "box": 1}
    with pytest.raises(InputError, match="rename OLD NEW"):
        run("rename teddy bear toy")
    with pytest.raises(NotFoundError, match="no label 'cow'"):
        run("remove cow")
