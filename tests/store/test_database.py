import shutil
import sqlite3
from contextlib import closing

import pytest

from seedset import SeedsetError, Workspace


def test_a_closed_workspace_is_one_file(sample, tmp_path):
    sample.grow("metal", ["copper"], top=2)
    sample.close()
    assert [path.name for path in tmp_path.iterdir()] == [sample.path.name]
    with Workspace(shutil.copy(sample.path, tmp_path / "copy.seedset")) as copy:
        assert len(copy.members("metal")) == 2


def test_other_files_are_refused_and_left_untouched(sample, tmp_path):
    text, other = tmp_path / "notes.txt", tmp_path / "other.db"
    text.write_text("These are my notes. " * 50)
    (tiny := tmp_path / "tiny.txt").write_text("x")
    with closing(sqlite3.connect(other)) as connection:
        connection.execute("CREATE TABLE mine (x)")
    sample.db.execute("PRAGMA user_version = 99")
    sample.close()
    for path, cause in (
        (text, "not a seedset workspace"),
        (tiny, "not a seedset workspace"),
        (other, "not a seedset workspace"),
        (sample.path, "Upgrade"),
    ):
        before = path.read_bytes()
        with pytest.raises(SeedsetError, match=cause):
            Workspace(path)
        assert path.read_bytes() == before


def test_the_file_is_whole_after_a_command_though_another_has_it_open(sample, tmp_path):
    sample.status()
    with Workspace(sample.path) as other:
        other.add({"new": "We sell oak."})
    with Workspace(shutil.copy(sample.path, tmp_path / "copy.seedset")) as copy:
        assert copy.document("new").text == "We sell oak."
