import errno
import os

import pytest

from nandnet import NandnetError
from nandnet.base.files import write_file


@pytest.mark.parametrize(
    ("failure", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space left"), NandnetError)],
)
def test_a_failed_write_leaves_the_old_file_whole(tmp_path, failure, seen):
    def pieces():
        yield "half of the new"
        raise failure

    (tmp_path / "net.json").write_text("old")
    with pytest.raises(seen):
        write_file(tmp_path / "net.json", pieces())
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("net.json", "old")]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes and links")
def test_replacing_a_file_keeps_its_mode_and_its_links(tmp_path):
    private, link = tmp_path / "private.json", tmp_path / "link.json"
    private.touch(mode=0o600)
    link.symlink_to(private)
    write_file(link, "new")
    assert (private.read_text(), private.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o600, True)


@pytest.mark.skipif(os.name != "posix", reason="needs named pipes")
def test_a_named_pipe_is_written_to_and_stays_one(tmp_path):
    pipe = tmp_path / "net.json"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_file(pipe, "new")
        assert (reader.read(), pipe.is_fifo()) == ("new", True)


def test_a_file_that_windows_has_locked_gets_a_hint(tmp_path, monkeypatch):
    def locked(*_):
        error = PermissionError(13, "Access is denied")
        error.winerror = 5
        raise error

    monkeypatch.setattr("pathlib.Path.replace", locked)
    with pytest.raises(NandnetError, match="close it there"):
        write_file(tmp_path / "marks.csv", "new")
    assert list(tmp_path.iterdir()) == []


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(NandnetError, match="cannot write"):
        write_file(tmp_path, "new")
    assert tmp_path.is_dir()


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    (tmp_path / "net.json").write_text("old")
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # no mode makes a file read-only for root
    with pytest.raises(NandnetError, match="Permission denied"):
        write_file(tmp_path / "net.json", "new")
    assert (tmp_path / "net.json").read_text() == "old"
