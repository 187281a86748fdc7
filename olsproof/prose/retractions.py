"""End a property where the text takes it back: "they are in fact correlated", "we now drop this assumption"."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from olsproof.prose.descriptions import Description
from olsproof.prose.mentions import letters_named
from olsproof.prose.records import SQUARE_TRAITS, Declaration, Trait
from olsproof.prose.sentences import Sentence, any_means
from olsproof.read.tokens import Tokens

_RECENT = 40
_INDEPENDENCE: tuple[Trait, ...] = ("independent", "identically distributed")
_PROPERTIES = frozenset[Trait]((
    *SQUARE_TRAITS, *_INDEPENDENCE, "uncorrelated", "orthonormal columns", "full column rank", "full row rank",
    "unit length", "positive", "negative", "non-negative", "non-zero", "binary", "centred", "sum to one", "law",
))  # fmt: skip
# The stronger traits that fall with a trait.
_IMPLYING: dict[str, tuple[str, ...]] = {
    "uncorrelated": _INDEPENDENCE,
    "independent": _INDEPENDENCE,
    "symmetric": ("diagonal", "projection", "positive definite", "positive semidefinite"),
    "invertible": ("orthogonal", "positive definite"),
    "idempotent": ("projection",),
}


class Retractions:
    """Sets `until` on the declarations, which are listed by the place of their block."""

    def __init__(self, declarations: dict[int, list[Declaration]]) -> None:
        self._declarations = declarations
        self._standing: deque[tuple[int, int]] = deque(maxlen=_RECENT)  # a place, and a position in its list

    def note(self, place: int) -> None:
        """Keep an eye on the last declaration at a place."""
        declaration = self._declarations[place][-1]
        if declaration.trait in _PROPERTIES and declaration.subjects and not declaration.negated:
            self._standing.append((place, len(self._declarations[place]) - 1))

    def follow(self, sentence: Sentence, descriptions: Sequence[Description]) -> None:
        """Take back what a sentence denies, before its own declarations are made."""
        is_aside = sentence.says("conditional") and not sentence.says("question")
        if not self._standing or (is_aside and not sentence.states):
            return
        denials = [said for said in descriptions if _denies(said, sentence)]
        dropped = self._standing[-1][0] if sentence.says("retraction") else None
        if sentence.says("dependent draws"):
            denials.append(Description("independent", "", 0, negated=True))
        last = (sentence.formulas or sentence.phrases)[0].place - 1 if sentence.phrases else 0
        for place, position in list(self._standing) if denials or dropped is not None else ():
            declaration = self._declarations[place][position]
            if place == dropped or any(_ends(said, declaration) for said in denials):
                self._standing.remove((place, position))
                if declaration.until is None or declaration.until > last:
                    self._declarations[place][position] = declaration._replace(until=max(last, place))


def _denies(said: Description, sentence: Sentence) -> bool:
    before = sentence.phrases[max(said.position - 2, 0) : said.position]
    return said.negated and (bool(said.subjects) or any_means(before, "is", "are"))


def _ends(denial: Description, declaration: Declaration) -> bool:
    falls = declaration.trait in (denial.trait, *_IMPLYING.get(denial.trait, ()))
    denied = _letters((*denial.subjects, *denial.values))
    stated = _letters((*declaration.subjects, *declaration.values))
    is_joint = denial.trait in (*_INDEPENDENCE, "uncorrelated")  # X may depend on Z, and still not on Y
    return falls and (denied <= stated or (not is_joint and bool(denied & stated)))


def _letters(formulas: Sequence[Tokens]) -> set[str]:
    return {letter for formula in formulas for letter in letters_named(formula)}
