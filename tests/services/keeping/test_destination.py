import pytest

from capsight.core.errors import InputError
from capsight.services.keeping.backing_up import back_up


def test_a_folder_that_is_not_mounted_is_not_taken_for_a_file(home, tmp_path):
    with pytest.raises(InputError, match="no folder"):
        back_up(home, tmp_path / "backups")
    assert not (tmp_path / "backups").exists()
