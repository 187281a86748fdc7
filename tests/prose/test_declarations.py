"""What sentences declare of their symbols, in each language."""

from importlib import import_module
from pkgutil import iter_modules

import pytest

from olsproof.prose import Note, languages, read_prose
from olsproof.prose.mentions import spelling
from olsproof.prose.notations import NOTATIONS
from olsproof.prose.sentences import LONGEST_SENTENCE, split_sentences
from olsproof.read.document import Block, Maths
from olsproof.read.reader import read_document
from olsproof.read.source import file_of_text


def blocks_of(text: str) -> tuple[Block, ...]:
    return read_document(file_of_text("note.md", text)).blocks


def declared(text: str) -> set[str]:
    return {
        f"{'not ' * said.negated}{said.trait} {' '.join(map(spelling, said.subjects + said.values))}"
        for note in read_prose(blocks_of(text))
        for said in note.declarations
        if said.subjects
    }


def last_note(text: str) -> Note:
    blocks = blocks_of(text)
    return [note for block, note in zip(blocks, read_prose(blocks), strict=True) if isinstance(block, Maths)][-1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Take a random variable $U$ with mean $m$ and variance $v$.", {"random U", "mean U m", "variance U v"}),
        ("$U$ and $V$ are dependent, but $S$ and $T$ are independent.", {"not independent U V", "independent S T"}),
        ("We do not assume that $U$ and $V$ are independent.", {"not independent U V"}),
        ("$U$, $V$ and $W$ are pairwise independent.", {"uncorrelated U V W"}),
        ("The columns of $B$ are orthonormal.", {"orthonormal columns B"}),
        ("The shares $s_i$ are non-negative and sum to one.", {"non-negative s_i", "sum to one s_i"}),
        ("Put $q = x^TSx$ with $S$ symmetric.", {"symmetric S"}),
        ("Put $s = 2d_k$, with $d_k$ independent with mean $m$.", {"independent d_k", "mean d_k m"}),
        ("The yield $h$ depends on the dose $s$.", {"depends on h s"}),
        ("The level $h$ changes over time.", {"depends on h t"}),
        ("$h$ 是 $s$ 的函数。", {"depends on h s"}),
        ("矩阵 $B$ 对称正定。", {"matrix B", "symmetric B", "positive definite B"}),
        ("Die Matrix $B$ ist nicht symmetrisch.", {"matrix B", "not symmetric B"}),
        ("Soit $B$ une matrice inversible.", {"matrix B", "invertible B"}),
        ("Sean $U$ y $V$ variables aleatorias independientes.", {"random U V", "independent U V"}),
        ("Sejam $B$ e $C$ matrizes quadradas.", {"square B C"}),
        ("Siano $B$ e $C$ matrici quadrate.", {"square B C"}),
        ("Пусть $B$ и $C$ — матрицы.", {"matrix B C"}),
        ("$B$ と $C$ は行列である。", {"matrix B C"}),
        ("$B$와 $C$는 행렬이다.", {"matrix B C"}),
    ],
)
def test_a_sentence_declares(text: str, expected: set[str]) -> None:
    assert declared(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The spread of $U$ is constant.",
        "$U$ and $V$ are independent given $W$.",
        "Is $B$ symmetric?",
        "$B$ is either symmetric or orthogonal.",
        "$c$ does not depend on $s$.",
        "$U$ and $V$ are a random sample, drawn without replacement.",
    ],
)
def test_a_sentence_declares_nothing(text: str) -> None:
    assert declared(text) == set()


def test_a_pronoun_can_stand_in_a_sentence_with_no_formula() -> None:
    assert "symmetric B" in declared("$B$ is a matrix. So it is symmetric.")


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("Write $u = a + b$.", "definition"),
        ("It follows that $u = v$.", "consequence"),
        ("We now prove that $u = v$.", "claim"),
        ("Beginners often write $u = v$.", "mistake"),
        ("$$u = v$$\n\nWhere is the mistake?", "mistake"),
        ("## Spot the flaw\n\nRead on.\n\n$$u = v$$", "mistake"),
        ("Which one is right? True or false:\n\nA. $a = b$\n\nB. $u = v$", "quiz"),
        ("Suppose $u = v$. This is absurd.", "contradiction"),
        ("Absorbing the two into the step size, $u = v$.", "up to a constant"),
    ],
)
def test_words_give_a_formula_its_role(text: str, cue: str) -> None:
    assert cue in last_note(text).cues


def test_only_a_leading_otherwise_opens_a_case() -> None:
    def turns(text: str) -> list[str]:
        return [turn for note in read_prose(blocks_of(text)) for turn in note.turns]

    assert turns("Otherwise $u = 1$.") == ["case"]
    assert turns("The flag is $1$ for spam and $0$ otherwise.") == []


def test_an_endless_sentence_is_cut() -> None:
    sentences, _ = split_sentences(blocks_of("$B$ is symmetric and " * LONGEST_SENTENCE))
    assert max(len(sentence.phrases) for sentence in sentences) <= LONGEST_SENTENCE


@pytest.mark.parametrize("language", [module.name for module in iter_modules(languages.__path__)])
def test_a_table_names_only_known_notations(language: str) -> None:
    keys = import_module(f"{languages.__name__}.{language}").WORDS
    meanings = [meaning.partition(":") for key in keys for meaning in key.split(", ")]
    assert {name for kind, _, name in meanings if kind == "notation"} <= set(NOTATIONS)
