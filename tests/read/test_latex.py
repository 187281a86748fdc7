import os

import pytest

from olsproof.read.document import Heading, Maths, Prose
from olsproof.read.reader import read_document
from olsproof.read.source import load_file

CASES = {
    "delimiters": (r"$a=1$$b=2$ \(c=3\) $$d=4$$ \[e=5\\[2pt]=f\]", ["a = 1", "b = 2", "c = 3", "d = 4", "e = 5 = f"]),
    "comments": ("50\\% of $a=1$ % $b=2$\n\\[ c % + 1\n = 3 \\]", ["a = 1", "c = 3"]),
    "verbatim": (r"\verb+$a=1$+ \url{u%$} \begin{lstlisting}$b=2$\end{lstlisting} $c=3$", ["c = 3"]),
    "conditionals": (r"\iffalse $a \iff b$ \ifx\u\v \fi $b=2$ \else $c=3$ \fi $d=4$", ["c = 3", "d = 4"]),
    "outside the body": (r"\documentclass{a}\title{$a=1$}\begin{document}$b=2$\end{document}$c=3$", ["b = 2"]),
    "bodies of definitions": (r"\newcommand{\u}{$a=1$}\newenvironment{v}{$b=2$}{} $c=3$", ["c = 3"]),
    "macro that hides": (r"\newcommand{\draft}[1]{} \draft{$a=1$} $b=2$", ["b = 2"]),
    "macros as delimiters": (r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be a=1 \ee", ["a = 1"]),
    "macro as display": (r"\newcommand{\eq}[1]{\begin{align}#1\end{align}} \eq{a&=1\\&=b}", ["a = 1 = b"]),
    "own environment": (r"\newenvironment{m}{\[}{\]} \begin{m}a=1\end{m}", ["a = 1"]),
    "later definition": (r"\def\k{1} $a=\k$ \renewcommand\k{2} $b=\k$", ["a = 1", "b = 2"]),
    "redefinition in a group": (r"\def\k{1} text {\def\k{2} $a=\k$ \emph{b}} $b=\k$", ["a = 2", "b = 1"]),
    "redefinition in an environment": (r"\def\k{1}\begin{proof}\def\k{2}$a=\k$\end{proof}$b=\k$", ["a = 2", "b = 1"]),
    "global redefinition": (r"\def\k{1} text {\gdef\k{2}} $a=\k$ {\global\def\k{3}} $b=\k$", ["a = 2", "b = 3"]),
    "redefinition in an argument": (r"\def\k{1} \AtBeginDocument{\def\k{2}} $a=\k$", ["a = 2"]),
    "excluded environment": (r"\excludecomment{old} \begin{old}$a=1$\end{old} $b=2$", ["b = 2"]),
    "switch that is off": (r"\newif\iflong \longfalse \iflong $a=1$ \else $b=2$ \fi", ["b = 2"]),
    "switch that is turned on": (r"\newif\iflong \longfalse \longtrue \iflong $a=1$ \fi", ["a = 1"]),
    "struck out": (r"\sout{$a=1$} \deleted[id=A]{$b=2$} \ensuremath{c=3}", ["c = 3"]),
    "alternative overlays": (r"\[ a = \alt<2>{b}{c} \]", [r"a = \alt{b}c"]),
    "tracked changes": (r"\[ a = b \replaced[id=A]{+}{-} c \added{+ d} \]", ["a = b+c+d"]),
    "gap to fill in": (r"\[ a = b + \phantom{2c} + d = \phantom{0} -1 \]", [r"a = b+\phantom+d = -1"]),
    "overlays": (r"\[ a \uncover<2->{= 1} \pause \only<3->{= b} \]", ["a = 1 = b"]),
    "dollars in text": (r"$a = 1 \text{ for $b > 0$}$", ["a = 1 «for b > 0»"]),
}


@pytest.mark.parametrize(("text", "expected"), CASES.values(), ids=CASES)
def test_what_is_maths(read, statements, text, expected):
    assert statements(read("tex", text)) == expected


def test_headings_and_prose(read):
    text = (
        r"\newtheorem{satz}{Lemma}\section*{One}\begin{frame}{Two}\begin{satz}[Ada]"
        "It is \\emph{not}\n% aside\nso, by~\\eqref{p}.\\end{satz}\\textbf{Proof:}\\end{frame}"
    )
    blocks = read("tex", text).blocks
    headings = [(block.kind, block.title) for block in blocks if isinstance(block, Heading) and not block.closes]
    assert headings == [("section", "One"), ("frame", "Two"), ("theorem", "Ada"), ("proof", "Proof")]
    (prose,) = (block for block in blocks if isinstance(block, Prose))
    assert prose.text.split() == ["It", "is", "not", "so,", "by", r"\eqref{p}."]
    assert prose.text.count("\n") == 1


@pytest.fixture
def project(tmp_path):
    def read_first(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return read_document(load_file(str(tmp_path / next(iter(files)))))

    return read_first


def test_included_files_stand_in_place_under_their_own_path(project, statements, tmp_path):
    document = project({
        "main.tex": r"\documentclass{a}\usepackage{own,amsmath}\begin{document}\include{part/one} $c=\m$\end{document}",
        "own.sty": r"\newcommand{\k}{2} $z=0$",
        "part/one.tex": r"$a=\k$ \input part/two",
        "part/two.tex": r"\def\m{3} $b=1$",
    })  # fmt: skip
    assert statements(document) == ["a = 2", "b = 1", "c = 3"]
    paths = [block.span.path for block in document.blocks if isinstance(block, Maths)]
    assert paths == [str(tmp_path / name) for name in ("part/one.tex", "part/two.tex", "main.tex")]
    assert {str(tmp_path / "own.sty"), str(tmp_path / "amsmath.sty"), *paths[:2]} <= set(document.dependencies)
    assert document.problems == ()


def test_missing_and_circular_includes_are_noted(project, statements):
    document = project({"a.tex": r"\input{gone} \input{b} $a=1$", "b.tex": r"\input{a} $b=2$"})
    assert [problem.rule for problem in document.problems] == ["missing-include", "circular-include"]
    assert statements(document) == ["b = 2", "a = 1"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_opened(project, tmp_path):
    os.mkfifo(tmp_path / "pipe.tex")
    (problem,) = project({"a.tex": r"\input{pipe}"}).problems
    assert "not a regular file" in problem.message


def test_includes_that_double_at_each_level_stop_at_the_limit(project):
    files = {f"{level}.tex": rf"\input{{{level + 1}}}" * 2 for level in range(18)}
    document = project({"a.tex": r"\documentclass{a}\input{0}", **files, "18.tex": ""})
    assert "past the limit" in document.problems[-1].message


@pytest.mark.parametrize(
    ("first_line", "inclusion"),
    [("", r"\include{part/one}"), ("", r"\subimport{part/}{one}"), ("% !TeX root = ../book.tex", "")],
)
def test_a_chapter_takes_its_macros_from_the_main_file(project, statements, first_line, inclusion):
    document = project({
        "part/one.tex": first_line + "\n$a=\\k$",
        "book.tex": r"\documentclass{book}\input{defs}\begin{document}$z=0$" + inclusion + r"\end{document}",
        "defs.tex": r"\def\k{2}",
    })  # fmt: skip
    assert statements(document) == ["a = 2"]
    assert document.problems == ()


def test_quarto_includes(project, statements):
    document = project({
        "a.qmd": "---\nformat:\n  pdf:\n    include-in-header: h.tex\n---\n{{< include _b.qmd >}}\n$a=\\k+\\m$",
        "h.tex": "\\def\\k{1}\n% \\def\\k{9}",
        "_b.qmd": r"$\def\m{2}$",
    })  # fmt: skip
    assert statements(document) == ["a = 1+2"]


def test_a_preamble_whose_class_is_in_an_included_file_gives_only_definitions(project, statements):
    document = project({
        "talk.tex": "\\input{style}\n\\begin{document} $a=\\k$ \\end{document}",
        "style.tex": r"\documentclass{beamer} \def\k{2} \setfooter{$e=1$}",
    })  # fmt: skip
    assert statements(document) == ["a = 2"]
