import errno
import os
import stat

import pytest

from model.files.atomic import replacing
from model.limits import InputError

needs_posix = pytest.mark.skipif(os.name != "posix", reason="uses POSIX permissions and links")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "图 [1] (a).png"
    path.write_text("old")
    return path


def write(path):
    with replacing(path) as temporary:
        temporary.write_text("new")


def is_unharmed(path):
    return path.read_text() == "old" and list(path.parent.iterdir()) == [path]


def test_the_old_file_stands_until_the_new_one_is_whole(old):
    with replacing(old) as temporary:
        temporary.write_text("new")
        assert temporary.suffix == ".png" and old.read_text() == "old"
    assert old.read_text() == "new" and list(old.parent.iterdir()) == [old]


@needs_posix
def test_links_are_followed_and_permissions_kept(old):
    old.chmod(0o640)
    link = old.with_name("link.png")
    link.symlink_to(old)
    write(link)
    assert link.is_symlink() and old.read_text() == "new" and stat.S_IMODE(old.stat().st_mode) == 0o640


def test_a_read_only_file_is_refused(old):
    old.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write(old)
    assert is_unharmed(old)


@pytest.mark.parametrize("name", [".", "missing/a.png", "图 [1] (a).png/a.png", "a\0b", "x" * 5000], ids=range(5))
def test_impossible_places_are_refused(name, old):
    with pytest.raises(InputError):
        write(old.parent / name)
    assert is_unharmed(old)


@pytest.mark.parametrize(
    ("step", "code", "cause"),
    [
        ("os.fsync", errno.ENOSPC, "disk is full"),
        ("pathlib.Path.write_text", errno.ENOSPC, "disk is full"),
        ("pathlib.Path.touch", errno.EACCES, "permission"),
        ("pathlib.Path.replace", errno.EACCES, "another program"),
    ],
)
def test_a_failure_at_any_step_harms_nothing(step, code, cause, old, monkeypatch):
    def fail(*args, **options):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(step, fail)
    with pytest.raises(InputError, match=cause):
        write(old)
    assert is_unharmed(old)
