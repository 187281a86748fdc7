"""`olsproof verify`: its inputs, exit statuses and summary."""

import json
import os
import signal
import subprocess
import sys

import pytest

import olsproof
from olsproof.project import documents

DERIVATION = """\
from sympy import symbols
from olsproof import Derivation

print("chatter")
a, b = symbols("a b", real=True)
Derivation("A square").define("S", (a + b) ** 2).expand()
"""


def test_a_sound_note_passes_and_the_summary_counts_every_verdict(project):
    project.write("note.md", project.sound)
    done = project.verify("note.md")
    assert done.exit_code == 0
    assert done.output == "2 steps in 1 file: 2 proved, 0 tested, 0 refuted, 0 assumed, 0 unchecked\n"


def test_a_slip_fails_with_its_place_counterexample_and_fix(project):
    project.write("note.md", project.slip)
    done = project.verify()
    assert done.exit_code == 1
    for part in ("refuted[", "--> note.md:4:", "counterexample: ", "fix: ", "--fix can mend 1 step"):
        assert part in done.stdout


def test_json_gives_each_step_its_span(project):
    project.write("note.md", project.slip)
    first, second = project.steps("note.md")
    assert (first["path"], first["line"], first["column"], first["verdict"]) == ("note.md", 4, 1, "proved")
    assert (second["column"], second["end_line"], second["end_column"], second["fails"]) == (28, 4, 45, True)


def test_verbose_lists_the_steps_that_hold(project):
    project.write("note.md", project.sound)
    assert "note.md:4:28: proved" in project.verify("--verbose").stdout


def test_standard_input_takes_the_name_that_it_is_given(project):
    done = project.verify("-", "--stdin-filename", "draft.md", "--format", "concise", input=project.slip)
    assert done.exit_code == 1
    assert done.stdout.startswith("draft.md:4:")


@pytest.mark.parametrize("arguments", [("-", "note.md"), ("-", "--stdin-filename", "x.py"), ("--fxi",)])
def test_bad_usage_is_status_two(project, arguments):
    assert project.verify(*arguments, input="").exit_code == 2


def test_nothing_to_check_is_status_two(project):
    project.write("script.py", "size = 3")
    for done in (project.verify(), project.verify("script.py")):
        assert done.exit_code == 2
        assert "nothing to check" in done.stderr


def test_unreadable_files_are_named_and_the_others_are_still_checked(project):
    project.write("note.md", project.sound)
    project.write("picture.md", bytes(range(256)) * 8)
    done = project.verify("gone.md", "picture.md", "note.md", "--format", "json")
    assert done.exit_code == 2
    assert "gone.md: error[unreadable-file]: no such file" in done.stderr
    assert "picture.md: error[unreadable-file]: not a text file" in done.stderr
    assert len(json.loads(done.stdout)["steps"]) == 2


def test_a_crash_on_one_file_loses_no_other_result(project, monkeypatch):
    review = documents.review_document
    monkeypatch.setattr(documents, "review_document", lambda each, *rest: review(each, *rest) if each.blocks else 1 / 0)
    project.write("empty.md", "")
    project.write("note.md", project.sound)
    done = project.verify()
    assert done.exit_code == 1
    assert "internal-error" in done.stderr
    assert "2 proved" in done.stdout


def test_a_derivation_that_raises_gives_its_line_and_the_others_still_run(project):
    project.write("derivations/broken.py", "size = 3\nsize / 0\n")
    project.write("derivations/square.py", DERIVATION)
    done = project.verify("--jobs", "1")
    assert done.exit_code == 1
    assert "ZeroDivisionError" in done.stdout
    assert "broken.py:2:1" in done.stdout
    assert "square.py: A square: 1 proved" in done.stdout
    assert "chatter" not in done.stdout


def test_an_included_file_is_reported_once_with_the_macros_of_its_book(project):
    project.write("book.tex", "\\newcommand{\\sq}[1]{(#1)^2}\n\\begin{document}\\input{a}\\end{document}")
    project.write("a.tex", "$$\\sq{a + b} = a^2 + 2ab + b^2$$")
    assert [(step["path"], step["verdict"]) for step in project.steps()] == [("a.tex", "proved")]


def test_all_cores_give_the_same_output_as_one(project):
    for number in range(4):
        project.write(f"{number}.md", project.slip + "Some words. " * 1000 * number)
    one, many = (project.python("-m", "olsproof", "verify", "--no-cache", "--jobs", jobs) for jobs in "13")
    assert one.stdout == many.stdout
    assert b"4 refuted" in many.stdout


@pytest.mark.parametrize(
    ("variables", "coloured"),
    [({}, False), ({"FORCE_COLOR": "1"}, True), ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, False)],
)
def test_colour_follows_the_environment(project, variables, coloured):
    project.write("note.md", project.slip)
    assert ("\x1b[" in project.verify(env=variables).stdout) == coloured


def test_chinese_text_and_paths_work_in_an_ascii_locale(project):
    project.write("第 一 章.MD", project.slip.replace("$$\n", "$$\n\\text{展开}\\quad ", 1))
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    done = project.python("-m", "olsproof", "verify", env=ascii_only)
    assert (done.returncode, done.stderr) == (1, b"")
    assert "展开" in done.stdout.decode()
    assert "第 一 章.MD:4" in done.stdout.decode()


def test_python_gives_the_same_findings(project):
    path = project.write("note.md", project.slip)
    for result in (olsproof.verify_text(project.slip), olsproof.verify_file(path)):
        assert [step.verdict for step in result.steps] == ["proved", "refuted"]
        assert not result.ok


def test_version(project):
    assert project.run("--version").output == f"olsproof {olsproof.__version__}\n"


def test_ctrl_c_on_a_terminal_erases_the_bar_and_stops_every_worker(project):
    project.write("derivations/a.py", "import time\ntime.sleep(0.6)")
    for name in "bc":
        project.write(f"derivations/{name}.py", "import time\ntime.sleep(600)")
    screen, terminal = os.openpty()
    command = [sys.executable, "-m", "olsproof", "verify", "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env={**os.environ, "TERM": "xterm"}) as run:
        assert b"1/3" in os.read(screen, 999)
        run.send_signal(signal.SIGINT)
        run.send_signal(signal.SIGINT)
        # The pipe closes only when every process that holds it has gone.
        assert (run.communicate(timeout=60)[0], run.returncode) == (b"", 130)
    assert os.read(screen, 999).endswith(b"\x1b[2K\x1b[?25h")
    os.close(screen)
    os.close(terminal)
