"""`--fix` and `--diff` change the slip and no other byte, and never lose text."""

import errno
import os
import subprocess

import pytest

from olsproof.project import fixing


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_encoding_and_the_line_ends_stay(project, encoding, line_end):
    slip, sound = (f"平方：{text}".replace("\n", line_end).encode(encoding) for text in (project.slip, project.sound))
    note = project.write("note.md", slip)
    done = project.verify("--fix")
    assert done.exit_code == 0
    assert "Fixed 1 step in 1 file." in done.stdout
    assert note.read_bytes() == sound


def test_every_slip_of_a_file_is_mended_in_one_run(project):
    note = project.write("note.md", project.slip + project.slip.replace("b", "c"))
    project.verify("--fix")
    assert note.read_text() == project.sound + project.sound.replace("b", "c")


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
def test_the_diff_changes_nothing_and_git_can_apply_it(project, ending):
    slip, sound = (text.rstrip().replace("\n", ending or "\n") + ending for text in (project.slip, project.sound))
    note = project.write("note.md", slip)
    done = project.verify("--diff")
    assert (done.exit_code, note.read_bytes()) == (1, slip.encode())
    subprocess.run(["git", "apply", "-p0", "--whitespace=nowarn"], input=done.stdout_bytes, check=True)
    assert note.read_bytes() == sound.encode()
    assert project.verify("--diff").exit_code == 0


def test_a_slip_in_an_included_file_is_mended_there(project):
    project.write("book.tex", "\\begin{document}\\input{parts/one}\\end{document}")
    chapter = project.write("parts/one.tex", project.slip)
    assert project.verify("--fix", "book.tex").exit_code == 0
    assert chapter.read_text() == project.sound


def test_piped_text_comes_back_mended(project):
    done = project.verify("-", "--fix", input=project.slip)
    assert (done.exit_code, done.stdout) == (0, project.sound)
    assert not list(project.folder.iterdir())


def test_a_symlink_stays_one_and_its_target_keeps_its_mode(project):
    target = project.write("real/note.md", project.slip)
    target.chmod(0o640)
    link = project.folder / "link.md"
    link.symlink_to(target)
    project.verify("--fix", "link.md")
    assert link.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == (project.sound, 0o640)


def assert_refused(project, reason, text):
    done = project.verify("--fix", "--no-cache")
    assert done.exit_code == 2
    assert reason in done.stderr
    assert "in 1 file: 1 proved, 0 tested, 1 refuted" in done.stdout
    assert "Fixed" not in done.stdout
    assert {path.name: path.read_text() for path in project.folder.iterdir()} == {"note.md": text}


def test_a_read_only_file_is_left(project):
    project.write("note.md", project.slip).chmod(0o444)
    assert_refused(project, "read-only", project.slip)


def test_a_full_disk_leaves_the_file_whole(project, monkeypatch):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    project.write("note.md", project.slip)
    monkeypatch.setattr(os, "fsync", full)
    assert_refused(project, "no space left", project.slip)


def test_what_the_author_saved_meanwhile_is_kept(project, monkeypatch):
    note, apply_edits = project.write("note.md", project.slip), fixing.apply_edits

    def while_the_author_saves(file, edits):
        note.write_text("A new draft.")
        return apply_edits(file, edits)

    monkeypatch.setattr(fixing, "apply_edits", while_the_author_saves)
    assert_refused(project, "changed while", "A new draft.")


def test_a_kill_during_the_write_leaves_the_file_whole(project):
    note = project.write("note.md", project.slip)
    program = "import os; os.fsync = lambda _: os._exit(9); from olsproof.cli import main; main()"
    assert project.python("-c", program, "verify", "--fix").returncode == 9
    assert note.read_text() == project.slip
