import json

import pytest

from olsproof.findings import Edit
from olsproof.read.document import Maths
from olsproof.read.edits import apply_edits
from olsproof.read.limits import FILE_BYTES, ReadError
from olsproof.read.reader import read_document
from olsproof.read.source import decode, load_file

CHINESE = "我们先把每一项展开，然后合并同类项。\n\n所以平方和等于 $s = u + q$ ，这就是要证明的结论。\n"
FRENCH = "Après le développement, on a déjà le résultat général.\n\nLa dernière égalité est $s = u + q$, à vérifier.\n"


def replace_q(file, new="v"):
    tokens = [token for block in read_document(file).blocks if isinstance(block, Maths) for token in block.tokens]
    return [Edit(token.span, "q", new) for token in tokens if token.text == "q"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CHINESE + "😀 $q$", "utf-8"),
        ("\ufeff$q$ " + CHINESE, "utf-8"),
        ("\ufeff$q$ " + CHINESE, "utf-16-le"),
        ("\ufeff$q$ " + CHINESE, "utf-16-be"),
        (CHINESE, "utf-16-le"),
        (FRENCH, "utf-16-be"),
        (CHINESE, "gbk"),
        (FRENCH, "cp1252"),
    ],
    ids=["utf-8", "utf-8 with BOM", "utf-16-le", "utf-16-be", "unmarked le", "unmarked be", "gbk", "cp1252"],
)
def test_an_edit_changes_no_other_byte(text, encoding, line_end):
    text = text.replace("\n", line_end)
    file = decode("NOTE.MD", text.encode(encoding))
    assert apply_edits(file, replace_q(file)) == text.replace("q", "v").encode(encoding)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("$u − v = −(v − u)$", "utf-8"), ("Maß: $u ± v$", "utf-8"), ("设 $u_{1} = 2$，则 $u_{1}^{2} = 4$。", "gbk")],
)
def test_a_short_text_that_is_mostly_maths_is_decoded(text, encoding):
    assert decode("a.md", text.encode(encoding)).text == text


def test_a_stray_zero_byte_does_not_make_a_text_utf_16():
    with pytest.raises(ReadError, match="not a text file"):
        decode("a.md", b"So we have $(a + b)^2 = a^2 + b^2$, surely..\n\0")


@pytest.mark.parametrize("ascii_only", [True, False])
@pytest.mark.parametrize("source", [["😀 é\n", '"so" $\\alpha = q$'], "😀\r\n$q$"])
def test_a_notebook_is_edited_inside_its_json(source, ascii_only):
    cells = [
        {"cell_type": "code", "metadata": {"source": "q"}, "source": ["q"]},
        {"metadata": {"cells": ["q", "]"]}, "source": source, "cell_type": "markdown"},
    ]
    text = json.dumps({"cells": cells}, indent=3, ensure_ascii=ascii_only)
    file = decode("a.ipynb", text.encode())
    assert apply_edits(file, replace_q(file, r"\bar{v}")).decode() == text.replace("q$", r"\\bar{v}$")


def test_an_edit_may_insert_or_run_over_the_lines_of_a_cell():
    file = decode("a.ipynb", b'{"cells": [{"cell_type": "markdown", "source": ["ab\\n", "cd"]}]}')
    source = file.sources()[1]
    edited = apply_edits(file, [Edit(source.span(1, 4), "b\nc", "x"), Edit(source.span(5, 5), "", "!")])
    assert json.loads(edited)["cells"][0]["source"] == ["ax", "d!"]


def test_edits_that_do_not_fit_are_refused():
    file = decode("a.md", b"abc")
    span = file.sources()[None].span
    with pytest.raises(ReadError, match="no longer there"):
        apply_edits(file, [Edit(span(0, 1), "z", "y")])
    with pytest.raises(ReadError, match="overlap"):
        apply_edits(file, [Edit(span(0, 2), "ab", "y"), Edit(span(1, 3), "bc", "y")])


def test_a_fix_that_the_encoding_lacks_is_refused():
    file = decode("a.md", FRENCH.encode("cp1252"))
    with pytest.raises(ReadError, match="encoding"):
        apply_edits(file, replace_q(file, "𝛽"))


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.md", bytes(range(256)) * 4, "not a text file"),
        ("a.ipynb", b"{", "invalid JSON"),
        ("a.ipynb", b'{"cells": [3]}', "not a notebook"),
    ],
    ids=["binary", "broken JSON", "no cells"],
)
def test_bad_content_gets_a_clear_message(name, data, message):
    with pytest.raises(ReadError, match=message):
        read_document(decode(name, data))


def test_bad_paths_get_a_clear_message(tmp_path):
    with (tmp_path / "huge.md").open("wb") as huge:
        huge.truncate(FILE_BYTES + 1)
    for name, message in (("gone.md", "no such file"), (".", "not a regular file"), ("huge.md", "larger than")):
        with pytest.raises(ReadError, match=message):
            load_file(str(tmp_path / name))


@pytest.mark.parametrize(
    ("rare", "encoding"), [("Hölder", "cp1252"), ("$2×n$", "cp1252"), ("设", "gbk"), ("$a·b$", "gbk"), ("é", "utf-8")]
)
def test_a_few_rare_characters_in_a_long_text_are_decoded(rare, encoding):
    filler = "Some plain words, and $a = b$ too.\n"
    text = filler * 30 + rare + filler * 200
    assert decode("note.md", text.encode(encoding)).text == text


def test_an_empty_file_has_no_blocks():
    assert read_document(decode("a.md", b"")).blocks == ()
