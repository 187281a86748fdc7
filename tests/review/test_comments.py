"""The `olsproof:` comments, and the facts of a project."""

import pytest

from olsproof.read.reader import read_document, read_fact
from olsproof.read.source import file_of_text
from olsproof.review import review_document

SLIP = "$$ 3 \\cdot 4 = 13 $$\n"
WEIGHTED = r"$$ M = \sum_{i=1}^n w_i (t_i - s) = \sum_{i=1}^n w_i t_i - s $$"


def comment(words):
    return f"<!-- olsproof: {words} -->\n"


def test_ignore_covers_the_next_formula_only(verdicts):
    assert verdicts(comment("ignore") + SLIP + "\nAlso\n" + SLIP) == "assumed refuted"


def test_ignore_covers_the_formula_on_its_line(verdicts):
    assert verdicts("We find $1 + 1 = 3$. " + comment("ignore") + SLIP) == "assumed refuted"


def test_ignore_inside_a_display_covers_one_row(review):
    text = "\\begin{align}\n2 + 2 &= 5 \\\\ % olsproof: ignore\n3 + 3 &= 8\n\\end{align}"
    assert [step.verdict for step in review(text, "note.tex").steps] == ["assumed", "refuted"]


def test_a_region_and_a_file_can_be_ignored(verdicts):
    region = comment("ignore-start") + SLIP + "Again\n" + SLIP + comment("ignore-end") + "Again\n" + SLIP
    assert verdicts(region) == "assumed assumed refuted"
    assert verdicts(SLIP + comment("ignore-file")) == ""


def test_the_suggested_comment_settles_the_step(review):
    open_step = review(WEIGHTED).steps[-1]
    result = review(open_step.help.split("`")[1] + "\n" + WEIGHTED)
    assert (open_step.verdict, result.steps[-1].verdict, result.problems) == ("unchecked", "proved", ())


def test_a_property_can_be_assumed_in_words(review):
    text = comment("assume $K$ is a symmetric matrix") + r"$$ q = u^T (K + K^T) v = 2 u^T K v $$"
    assert review(text).steps[-1].proved


def test_a_project_fact_serves_every_document():
    document = read_document(file_of_text("note.md", WEIGHTED))
    result = review_document(document, [read_fact(r"\sum_{i=1}^n w_i = 1", {}, "olsproof.toml")])
    assert [step.verdict for step in result.steps] == ["assumed", "proved"]


def test_prove_makes_an_unchecked_step_fail(review):
    assert review(WEIGHTED).ok
    assert not review(comment("prove") + WEIGHTED).ok


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (comment("asume a = b"), "unknown-comment"),
        (comment(r"assume \frac{"), "unreadable-fact"),
        (comment("assume u >"), "unreadable-fact"),
        (comment("assume u > 0, v ="), "unreadable-fact"),
        (comment("assume nothing much"), "unreadable-fact"),
        (comment("assume a + b = 1") + "$$ 1 + 1 = 2 $$", "unused-comment"),
        (comment("ignore-end"), "unused-comment"),
        ("$$ 1 + 1 = 2 $$\n\n" + comment("prove"), "unused-comment"),
    ],
)
def test_a_faulty_comment_is_reported(review, text, rule):
    assert [problem.rule for problem in review(text).problems] == [rule]
