"""The other meanings that words can give to a notation, and the steps that each of them concerns."""

import re
from collections.abc import Callable, Collection
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

from olsproof.prose.mentions import bare_letters, spelling
from olsproof.prose.records import Caveat
from olsproof.read.tokens import Tokens

# "Statement" is the first one after the words, and "paragraph" takes in the displays and the list that hang on it.
Reach = Literal["statement", "sentence", "paragraph", "section", "document"]

BARS = (r"\bar", r"\overline")
_TRIGONOMETRIC = (r"\sin", r"\cos", r"\tan", r"\cot", r"\sec", r"\csc", r"\arcsin", r"\arccos", r"\arctan")
_DERIVATIVES = (r"\partial", r"\nabla", "'", "d", r"\mathrm{d}")
# Where these are missing, complex numbers obey the same rules as real ones.
_OF_REAL_NUMBERS = ("|", r"\|", "<", ">", r"\le", r"\ge", r"\sqrt", r"\log", r"\ln", "*", r"\ast", *BARS)
_OF_NATURAL_LOGS = (*_DERIVATIVES, r"\int", r"\lim", r"\infty", r"\exp", "e", r"\ln", "<", ">", r"\le", r"\ge")
_SIGNS = ("=", r"\approx", r"\equiv")


class Notation(NamedTuple):
    reach: Reach
    caveats: tuple[Caveat, ...]


def _has(*texts: str) -> Callable[[Tokens], bool]:
    wanted = frozenset(texts)
    return lambda step: any(token.text in wanted for token in step)


def _is_numeric(step: Tokens) -> bool:
    return all(token.kind != "letter" for token in step)


def _ends_in_a_number(step: Tokens) -> bool:
    return len(step) > 2 and step[-1].kind == "number" and step[-2].text in _SIGNS


def _ends_in_a_whole_number(step: Tokens) -> bool:
    return _ends_in_a_number(step) and step[-1].text.isdecimal()


def _ends_in_a_round_number(step: Tokens) -> bool:
    return _is_numeric(step) and _ends_in_a_whole_number(step) and step[-1].text.endswith("0")


def _has_dotted_thousands(step: Tokens) -> bool:
    return any(token.kind == "number" and re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", token.text) for token in step)


def _sides(step: Tokens) -> tuple[Tokens, Tokens]:
    cut = max((place for place, token in enumerate(step) if token.text in _SIGNS), default=0)
    return step[:cut], step[cut + 1 :]


_divides, _has_angle, _sums = _has("/", r"\div", r"\frac"), _has(*_TRIGONOMETRIC), _has(r"\sum")


def _is_whole_quotient(step: Tokens) -> bool:
    return _divides(step) and _ends_in_a_whole_number(step)


def _runs_on(step: Tokens) -> bool:
    right = _sides(step)[1]
    return _is_numeric(step) and len(right) > 2 and right[0].kind == "number"


def _mixes_bases(step: Tokens) -> bool:
    return _has(r"\log")(step) and _is_numeric(step)


def _depends_on_base(step: Tokens) -> bool:
    """The rules for products and powers hold to any base, as long as both sides have a logarithm."""
    is_bare = any(token.text == r"\log" and after.text != "_" for token, after in pairwise(step))
    return is_bare and (_has(*_OF_NATURAL_LOGS)(step) or not all(map(_has(r"\log"), _sides(step))))


def _differentiates(step: Tokens) -> bool:
    return _has(*_DERIVATIVES)(_sides(step)[0])


def _differentiates_one_term(step: Tokens) -> bool:
    return _differentiates(step) and not _sums(_sides(step)[1])


def _is_calculus_of_angles(step: Tokens) -> bool:
    return _has_angle(step) and _has(*_DERIVATIVES, r"\lim", r"\pi")(step)


def _has_bare_angle(step: Tokens) -> bool:
    return _has_angle(step) and not _has(r"\circ")(step) and (_is_numeric(step) or _ends_in_a_number(step))


def _repeats_an_index(step: Tokens) -> bool:
    for side in _sides(step):
        letters = [token.text for token in side if token.kind == "letter"]
        outside = bare_letters(side)
        if not _sums(side) and any(letters.count(letter) > 1 for letter in set(letters).difference(outside)):
            return True
    return False


def _is_reordered(step: Tokens) -> bool:
    return len(set(bare_letters(step))) > 1 and not _has("^", "(", "'")(step)


def _takes_moment(step: Tokens) -> bool:
    return any(token.text in ("E", "D") or "Var" in token.text or "Cov" in token.text for token in step)


def _takes_plain_moment(step: Tokens) -> bool:
    return _takes_moment(step) and not _has("|", r"\mid")(step)


def _has_two_indexed_delta(step: Tokens) -> bool:
    return re.search(r"\\delta_[a-z],?[a-z]", spelling(step)) is not None


def _takes_apart_product(step: Tokens) -> bool:
    r"""Every inner product is bilinear and symmetric, so only a step from ⟨x, y⟩ to coordinates needs the usual one."""
    return _has(r"\langle")(step) and _has(r"\sum", r"\top", "T", r"\cdot")(step)


def has_plain_norm(step: Tokens) -> bool:
    """Whether some norm has no subscript that says which it is."""
    texts = [token.text for token in step]
    return texts.count(r"\|") > 2 * spelling(step).replace("^2", "").count(r"\|_")


def _notation(reach: Reach, reason: str, concerns: Callable[[Tokens], bool], bars_proof: bool = False) -> Notation:
    return Notation(reach, (Caveat(reason, concerns, bars_proof),))


_DEGREES = "the text measures angles in degrees"
NOTATIONS = {
    "modular": _notation("section", "the text works in another arithmetic", bool),
    "non-commuting": _notation("sentence", "the text says that the order of a product matters", _is_reordered),
    "semiring": _notation("section", "the text gives sums and products another meaning", bool, True),
    "numerals": _notation("paragraph", "the numbers may not be written in base ten", _is_numeric),
    "floating point": _notation("paragraph", "the text speaks of machine arithmetic", _is_numeric),
    "integer division": _notation("paragraph", "the text divides whole numbers without a remainder", _divides, True),
    "abuse": _notation("sentence", "the text says that it abuses notation", bool),
    "running total": _notation("sentence", "the text carries a running total across the signs", _runs_on),
    "nats": _notation("paragraph", "the text uses logarithms to more than one base", _mixes_bases),
    "other base": _notation("section", "the text takes logarithms to another base", _depends_on_base, True),
    "rounding": _notation("sentence", "the text rounds this quotient", _is_whole_quotient),
    "degrees": Notation("section", (Caveat(_DEGREES, _is_calculus_of_angles, True), Caveat(_DEGREES, _has_bare_angle))),
    "implied sums": _notation("section", "the text sums over repeated indices", _repeats_an_index, True),
    "norm": _notation("document", "the norm need not be the Euclidean one", has_plain_norm, True),
    "inner product": _notation("section", "the inner product need not be the dot product", _takes_apart_product, True),
    "parameters": _notation("section", "the text gives a law other parameters", _takes_moment, True),
    "no moments": _notation("paragraph", "the text speaks of a law that has no mean", _takes_moment, True),
    "posterior": _notation("sentence", "the law that was stated is not the posterior one", _takes_plain_moment, True),
    "other identity": _notation("document", "the text says that this I is no identity matrix", _has("I"), True),
    "other delta": _notation("document", "the text says that this δ is not Kronecker's", _has_two_indexed_delta, True),
    "generic constant": _notation("section", "a constant may differ from one side to the other", _has("C", "c", "K")),
    "fair": _notation("paragraph", "the text says in words that a probability is ½", _has("p")),
    "constant returns": _notation("paragraph", "the text says in words that exponents sum to one", _has(r"\beta")),
    "dotted thousands": _notation("document", "a dot may part the thousands of a number", _has_dotted_thousands),
    "one term": _notation("statement", "this may be the derivative of one term only", _differentiates_one_term),
    "other model": _notation("statement", "the text changes what is differentiated", _differentiates),
}
SCALED = Caveat("the word after the formula scales its last number", _ends_in_a_number)
ROUGH = Caveat("the word before the formula rounds its last number", _ends_in_a_round_number)


def other_bar(symbol: Tokens) -> Caveat:
    name = spelling(symbol)
    return Caveat("the text says that this bar is no plain mean", lambda step: name in spelling(step), True)


def _needs_real(letters: Collection[str], step: Tokens) -> bool:
    return _has(*_OF_REAL_NUMBERS)(step) and any(letter in letters for letter in bare_letters(step))


def _has_two(letters: Collection[str], step: Tokens) -> bool:
    """Where something is transposed, the symbols are read as matrices anyway."""
    written = spelling(step)
    return (
        "^T" not in written
        and r"^\top" not in written
        and len({letter for letter in bare_letters(step) if letter in letters}) > 1
    )


def _combines(letters: Collection[str], step: Tokens) -> bool:
    """Whether two of the letters are added or subtracted, unlike their sizes or their probabilities."""
    texts = [token.text for token in step]
    triples = zip(texts, texts[1:], texts[2:], strict=False)
    return any(sign in ("+", "-") and first in letters and second in letters for first, sign, second in triples)


def _follows_a_series(letters: Collection[str], step: Tokens) -> bool:
    return any("_t" + letter in spelling(step) for letter in letters)


def _is_in_moment(letters: Collection[str], step: Tokens) -> bool:
    return _takes_moment(step) and any(letter in letters for letter in bare_letters(step))


def _indexes_a_moment(letters: Collection[str], step: Tokens) -> bool:
    return _takes_moment(step) and _has(*letters)(step)


def _shares_a_plain_moment(letters: Collection[str], step: Tokens) -> bool:
    return _takes_plain_moment(step) and _has_two(letters, step)


def _inverts(letters: Collection[str], step: Tokens) -> bool:
    return any(letter + "^-1" in spelling(step) for letter in letters)


OBJECTS: dict[str, tuple[str, Callable[[Collection[str], Tokens], bool]]] = {
    "complex": ("the text says that a number here is complex", _needs_real),
    "element": ("the text says that these symbols are no numbers, so they need not commute", _has_two),
    "shift": ("the text says that this is an operator, which acts only on what follows it", _follows_a_series),
    "set": ("the text says that these symbols are sets", _combines),
    "other parameter": ("the text gives a law another parameter than the usual one", _is_in_moment),
    "perhaps random": ("the text suggests that a symbol here is random", _is_in_moment),
    "perhaps matrix": ("the text suggests that these symbols are matrices, which need not commute", _has_two),
    "chosen": ("the text says that an index here depends on the data", _indexes_a_moment),
    "loosely tied": ("the text says that these are independent only with a proviso", _shares_a_plain_moment),
    "singular": ("the text says that this matrix has no inverse", _inverts),
}


def other_objects(kind: str, letters: Collection[str]) -> Caveat:
    """The caveat on some letters of which the text has said what they are."""
    reason, concerns = OBJECTS[kind]
    return Caveat(reason, partial(concerns, letters), True)
