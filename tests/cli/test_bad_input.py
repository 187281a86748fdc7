"""Text past a limit is refused within 1 GB and 10 seconds of CPU, and a file reads the same however it was saved."""

import json

import pytest

import olsproof
from olsproof.read import blocks

resource = pytest.importorskip("resource")

PAST_A_LIMIT = {
    "endless macro": r"\def\a{\a\a} \[ \a = 1 \]",
    "tower of powers": r"\[ 9^{9^{9^9}} = 9^{9^{9^9}} + 1 \]",
    "huge polynomial": r"\[ (a+b+c+d+e)^{1000} = (a+b+c+d+e)^{999} (e+d+c+b) + a (a+b+c+d+e)^{999} \]",
    "open braces": r"\[ " + "{" * 10_000 + r" a = b \]",
    "device": r"\input{/dev/zero}",
}
NOTE = """# Squares, déjà vu

Assume that $A$ is a symmetric matrix. Then $(A + A)^T = A^T + A^T = 2 A$.

<!-- olsproof: ignore -->
$$(a + b)^2 = (a + b)(a + b) = a^2 + b^2$$

$$(u - v)^2 = (u - v)(u - v) = u^2 + 2 u v + v^2$$
"""
WAYS_TO_SAVE = {
    "byte order mark": (NOTE, "utf-8-sig"),
    "UTF-16 and CRLF": (NOTE.replace("\n", "\r\n"), "utf-16"),
    "no-break spaces": (NOTE.replace(" ", "\xa0"), "cp1252"),
    "full-width spaces": (NOTE.replace(" ", "\u3000"), "gbk"),
    "full-width punctuation": (NOTE.translate(str.maketrans("():=", "（）：＝")), "gbk"),
    "Unicode minus": (NOTE.replace(" - ", " − "), "utf-8"),
}


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.mark.parametrize("text", PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_text_past_a_limit_loses_no_other_step(project, text):
    project.write("note.tex", f"{text}\n\n$z + z = 2z$\n")
    done = project.python("-m", "olsproof", "verify", "--format", "json", preexec_fn=capped)
    *past, other = json.loads(done.stdout)["steps"]
    assert (done.stderr, other["verdict"]) == (b"", "proved")
    assert {step["verdict"] for step in past} <= {"unchecked", "tested"}


def test_a_document_that_is_too_large_to_hold_is_refused(project, monkeypatch):
    monkeypatch.setattr(blocks, "DOCUMENT_TOKENS", 100)
    project.write("book.tex", r"\input{part}")
    project.write("part.tex", project.sound * 10)
    done = project.verify("book.tex")
    assert done.exit_code == 2
    assert "past the limit of a document" in done.stderr


@pytest.mark.parametrize(("text", "encoding"), WAYS_TO_SAVE.values(), ids=WAYS_TO_SAVE)
def test_a_file_reads_the_same_however_it_was_saved(project, text, encoding):
    project.write("我的 笔记.MD", text.encode(encoding))
    assert project.verdicts() == ["proved", "proved", "proved", "assumed", "proved", "refuted"]


def test_a_result_is_false_if_a_step_fails(project):
    assert olsproof.verify_file(project.write("sound.md", project.sound))
    assert not olsproof.verify_file(project.write("slip.md", project.slip))


def test_a_step_that_fails_on_demand_says_so(project):
    project.write("note.md", "<!-- olsproof prove -->\n$$\\unknown{x} + 1 = 1 + x$$\n")
    done = project.verify("--format", "concise")
    assert done.exit_code == 1
    assert "a `prove` comment demands a proof" in done.stdout
