import pytest

from derivations.documents.files import MARK, stale_files, write_files
from derivations.terms import DerivationsError

OLD, NEW = f"% {MARK}\nold\n", f"% {MARK}\nβ\n"


def test_folders_are_made_and_no_draft_is_left(tmp_path):
    path = tmp_path / "a" / "b" / "page.tex"
    write_files({path: NEW})
    assert path.read_text("utf-8") == NEW
    assert list(path.parent.iterdir()) == [path]


def test_our_own_file_is_replaced_and_keeps_its_mode(tmp_path):
    path = tmp_path / "page.tex"
    path.write_text(OLD)
    path.chmod(0o640)
    write_files({path: NEW})
    assert (path.read_text("utf-8"), path.stat().st_mode & 0o777) == (NEW, 0o640)


@pytest.mark.parametrize("theirs", [b"My notes", b"", b"\xff\xfe", f"Mine\n\n{OLD}".encode()])
def test_one_file_of_the_users_stops_all_writing(tmp_path, theirs):
    free, taken = tmp_path / "free.tex", tmp_path / "taken.tex"
    taken.write_bytes(theirs)
    with pytest.raises(DerivationsError, match=r"taken\.tex was not generated.*--force"):
        write_files({free: NEW, taken: NEW})
    assert not free.exists()
    assert taken.read_bytes() == theirs
    write_files({free: NEW, taken: NEW}, force=True)
    assert taken.read_text("utf-8") == NEW


def test_a_figure_may_hold_the_mark_anywhere(tmp_path):
    path = tmp_path / "figure.png"
    path.write_bytes(b"\x89PNG\r\n\x1a\n\n" + MARK.encode())
    write_files({path: b"new"})
    assert path.read_bytes() == b"new"


def test_a_failed_write_changes_nothing(tmp_path):
    page, blocker = tmp_path / "page.tex", tmp_path / "blocker"
    page.write_text(OLD)
    blocker.write_text("a file where a folder is needed")
    with pytest.raises(DerivationsError, match=r"cannot write .*blocker"):
        write_files({page: NEW, blocker / "other.tex": NEW})
    assert page.read_text() == OLD
    assert sorted(tmp_path.iterdir()) == [blocker, page]


def test_a_link_stays_a_link(tmp_path):
    target, link = tmp_path / "target.tex", tmp_path / "link.tex"
    target.write_text(OLD)
    link.symlink_to(target)
    write_files({link: NEW})
    assert link.is_symlink()
    assert target.read_text("utf-8") == NEW


def test_missing_and_changed_files_are_stale_but_other_line_endings_are_not(tmp_path):
    missing, changed, windows = (tmp_path / name for name in "abc")
    changed.write_text(OLD)
    windows.write_text(NEW, "utf-8", newline="\r\n")
    assert stale_files(dict.fromkeys([missing, changed, windows], NEW)) == [missing, changed]
