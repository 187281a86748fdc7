r"""Tie the descriptions in a sentence to the symbols that they describe.

Three shapes of phrase are understood in every language: a subject and its predicate ("let $A$ and $B$ be
invertible"), a description before its symbols ("a symmetric matrix $A$"), and a word that takes a value ("with mean
$\mu$"). A preposition cuts the tie, so "the variance of $X$ is constant" says nothing of $X$.
"""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from typing import NamedTuple, get_args

from olsproof.prose.lexicon import Meanings, is_cjk
from olsproof.prose.mentions import dimension_of, is_symbol_list, symbols_of
from olsproof.prose.records import SQUARE_TRAITS, Trait
from olsproof.prose.sentences import Phrase, Sentence
from olsproof.read.formula import tokenize
from olsproof.read.tokens import Tokens

CONVENTIONS = frozenset(("log base", "bar", "prime", "superscript", "layout"))
_TAKING_A_VALUE = frozenset((
    "mean", "variance", "standard deviation", "parameter", "sized", "rows", "range", "rank",
    "independent of", "uncorrelated with",
))  # fmt: skip
_PAIRED = {"independent of": "independent", "uncorrelated with": "uncorrelated"}
_DESCRIBING = frozenset(get_args(Trait)) - CONVENTIONS - _TAKING_A_VALUE - {"points", "names", "depends on"}
_NOUNS = frozenset((
    "element", "structure", "set", "scalar", "vector", "row vector", "matrix", "square", "size", "function",
    "identity", "ones",
))  # fmt: skip
# What can follow "with" and still describe the subject, unlike "with positive determinant".
_POSSESSIONS = frozenset(("full column rank", "full row rank", "orthonormal columns", "unit length", "law"))
_TELLING = _DESCRIBING | _TAKING_A_VALUE | {"depends on", "dimensional"}
_ADJECTIVES = (
    *SQUARE_TRAITS, "positive", "non-negative", "non-zero", "constant", "independent", "uncorrelated", "law:normal",
    "law:standard normal",
)  # fmt: skip
_TIMES = ("by", "x", "×")
_MOST_UNKNOWN_WORDS = 3


class Description(NamedTuple):
    """One trait of some subjects, said by the phrase at `position` of its sentence."""

    trait: str
    name: str
    position: int
    subjects: tuple[Tokens, ...] = ()
    values: tuple[Tokens, ...] = ()
    negated: bool = False


class Describer:
    """Reads the sentences of a document in order; a pronoun can stand for the subject of the sentence before."""

    def __init__(self) -> None:
        self._phrases: Sequence[Phrase] = ()
        self._found: list[Description] = []
        self._subjects: list[Phrase] = []
        self._antecedent: list[Phrase] = []
        self._topic: list[Phrase] = []  # the first subject of the sentence
        self._link = ""  # how the next description is tied to the subjects: "is", "with", or not at all
        self._governed = False  # a preposition came before, so the next symbol is no subject
        self._negated = False
        self._unknown_words = 0
        self._skipped: Sentence | None = None

    def describe(self, sentence: Sentence) -> list[Description]:
        """Most sentences describe nothing. Such a one is read only if a pronoun in the next may point to it."""
        skipped, self._skipped = self._skipped, None
        if not _may_describe(sentence):
            self._skipped = sentence
            return []
        if skipped and sentence.says("it"):
            self._describe(skipped.phrases)
        return self._describe(sentence.phrases)

    def _describe(self, phrases: Sequence[Phrase]) -> list[Description]:
        self._phrases, self._found, self._governed = phrases, [], False
        self._antecedent, self._topic = self._topic, []
        self._forget()
        position = 0
        while position < len(phrases):
            position = self._read(position)
        return self._found

    def _read(self, position: int) -> int:
        phrase = self._phrases[position]
        if not phrase.meanings:
            self._read_unknown_word(position)
            return position + 1
        if phrase.means("depends on"):
            return self._read_dependence(position)
        if not phrase.meanings.isdisjoint(_TAKING_A_VALUE) and (end := self._read_value(position)):
            return end
        if self._traits_at(position):
            return self._read_description(position)
        if phrase.maths:
            return self._read_symbols(position)
        self._read_word(position)
        return position + 1

    def _forget(self) -> None:
        self._subjects, self._link, self._negated, self._unknown_words = [], "", False, 0

    def _means(self, position: int, *meanings: str) -> bool:
        return 0 <= position < len(self._phrases) and self._phrases[position].means(*meanings)

    def _is_symbol(self, position: int) -> bool:
        return self._means(position, "formula") and not self._traits_at(position)

    def _read_word(self, position: int) -> None:
        phrase = self._phrases[position]
        if phrase.means("is", "are"):
            restates = self._link and not self._means(position - 1, "and", "comma", "not", "the")
            if restates or self._governed:
                self._forget()
            self._link, self._governed = "is", False
        elif phrase.means("it"):
            is_some = self._means(position - 1, "of") and not self._means(position - 2, "the")  # "one of which"
            subjects = [] if is_some else self._subjects or self._antecedent
            self._forget()
            self._subjects, self._governed = subjects, False
        elif phrase.means("with"):
            self._link, self._governed = "with", False
        elif phrase.means("not"):
            self._negated = True
        elif phrase.means("'s") and self._link:
            self._link = "is"  # in Chinese, the noun comes after all that describes it
        elif phrase.means("of", "'s", "stop", "or", "own"):
            self._forget()
            self._governed = phrase.means("of")
        elif phrase.means("and", "comma"):
            self._negated = self._governed = False
        elif not phrase.means("a", "the", "bracket"):
            self._read_unknown_word(position)

    def _read_unknown_word(self, position: int) -> None:
        self._unknown_words += 1
        if not self._link or self._means(position - 1, "and", "comma") or self._unknown_words > _MOST_UNKNOWN_WORDS:
            self._forget()

    def _group(self, start: int) -> tuple[list[Phrase], int]:
        """The symbols of "$A$, $B$ and $C$", and where they end. A statement and a bare symbol are not one list."""
        group, end = [self._phrases[start]], start + 1
        while True:
            after = end + self._means(end, "comma")
            joined = self._means(after, "and")
            after += joined
            if after == end or not self._is_symbol(after):
                return group, end
            statements = self._phrases[after].is_statement, group[-1].is_statement
            singular = self._means(after + 1, "is", "a")
            if singular or statements[0] != statements[1] or (statements[0] and not joined):
                return group, end
            group.append(self._phrases[after])
            end = after + 1

    def _read_symbols(self, position: int) -> int:
        group, end = self._group(position)
        described = self._means(end, "is", "are", "a", "sized", "range") or (
            self._means(end, "comma") and self._means(end + 1, "it")
        )
        described = described or self._is_bare_adjective(end)
        is_aside = group[0].is_statement and self._means(position - 1, "comma") and self._means(end, "comma")
        if self._subjects and not described and (self._link == "with" or (self._link and is_aside)):
            return end
        self._forget()
        self._subjects = self._antecedent = group
        self._topic = self._topic or ([] if self._governed else group)
        return end

    def _is_bare_adjective(self, position: int) -> bool:
        """As in "with $S$ symmetric and $x$ non-zero" and "with $e_t$ i.i.d. with mean zero"."""
        is_last = position + 1 == len(self._phrases)
        ends = is_last or self._means(position + 1, "comma", "and", "with", "stop", *_ADJECTIVES)
        return ends and self._means(position, *_ADJECTIVES)

    def _traits_at(self, position: int) -> list[tuple[str, str, tuple[Tokens, ...]]]:
        """The trait, name and values of each description in one phrase."""
        phrase = self._phrases[position]
        if phrase.maths:
            if dimension := dimension_of(phrase.maths):
                return [("matrix", "", (dimension,))]
            if self._means(position + 1, "dimensional"):
                return [("size of", "", (phrase.maths.tokens,))]
            after = self._phrases[position + 1 : position + 3]
            if len(after) == 2 and after[0].text in _TIMES and after[1].maths:
                return [("matrix", "", (phrase.maths.tokens, after[1].maths.tokens))] * (not after[1].is_statement)
            return []
        return _traits_of(phrase.meanings)

    def _read_description(self, start: int) -> int:
        run, end = self._run(start)
        if self._means(end, "or"):
            return end
        if end < len(self._phrases) and not self._phrases[end].meanings and run[-1].trait == "law":
            return end  # "the normal quantile"
        owner = self._after_nouns(end, run)
        fresh = self._link == "is" and not self._is_after(start, "and", "comma")
        precedes = self._is_symbol(owner) and self._is_inline_list(owner)
        if self._subjects and (fresh or not precedes):
            if self._link == "with":
                run = [said for said in run if said.trait in _POSSESSIONS or said.name or said.values]
            joints = ("and", "comma") if any(said.values for said in run) else ("and",)
            is_governed = self._governed and not (run[0].trait == "random" and self._is_in_main_clause(start - 1))
            is_shared = self._means(start - 1, "each") and any(said.values for said in run)
            if self._link or is_shared or not (is_governed or self._is_after(start, *joints)):
                self._attach(run, self._subjects)
                self._link = self._link or "is"
        elif precedes:
            group, _ = self._group(owner)
            last_word = self._phrases[owner - 1].text
            plural = last_word.endswith(("s", "en")) or is_cjk(last_word)
            self._attach(run, group if plural else group[:1])
            return owner
        else:
            self._found += [said for said in run if said.trait not in _NOUNS]
        return end

    def _after_nouns(self, end: int, run: list[Description]) -> int:
        r"""Where the symbol would stand in "independent errors $e_i$" or "$p \times 1$ regression weights $w$"."""
        if any(said.values for said in run):
            most, plain = _MOST_UNKNOWN_WORDS, {"noun", "points", "mean", "variance", "parameter"}
        else:
            is_free = not self._link or (run[-1].trait == "random" and not self._subjects)
            most, plain = int(is_free and run[-1].trait not in _NOUNS), {"points"}
        nouns = takewhile(lambda phrase: phrase.meanings <= plain, self._phrases[end : end + most])
        return end + len(list(nouns))

    def _is_after(self, position: int, *meanings: str) -> bool:
        while self._means(position - 1, "a", "the"):
            position -= 1
        return self._means(position - 1, *meanings)

    def _is_in_main_clause(self, symbol: int) -> bool:
        """As in "in this model the slope $b$", where no comma ends the phrase of the preposition."""
        article = next((place for place in range(symbol - 1, 0, -1) if self._means(place, "article", "of")), 0)
        return self._means(article, "article") and not self._is_after(article, "of")

    def _is_inline_list(self, position: int) -> bool:
        maths = self._phrases[position].maths
        return maths is not None and not maths.display and all(map(is_symbol_list, symbols_of(maths)))

    def _run(self, start: int) -> tuple[list[Description], int]:
        """The descriptions that stand together, as in "symmetric, positive definite $n \\times n$ weight matrix"."""
        run: list[Description] = []
        position = end = start
        negated, self._negated = self._negated, False
        while position < len(self._phrases) and position - end <= 2:
            phrase = self._phrases[position]
            if traits := self._traits_at(position):
                denied = negated or phrase.means("opposite")
                for trait, name, values in traits:
                    run.append(Description(trait, name, position, (), values, denied and trait not in _NOUNS))
                end = position = position + (3 if len(traits[0][2]) == 2 else 1)
                end = position = position + self._means(position, "dimensional", "'s")
                continue
            joins = phrase.means("and", "comma") and not self._link and run[-1].trait not in _NOUNS
            if phrase.means("not"):
                negated = True
            elif phrase.meanings and not (joins or phrase.means("the")):
                break
            position += 1
        return run, end

    def _attach(self, run: list[Description], owners: list[Phrase]) -> None:
        traits = {said.trait for said in run}
        is_matrix = not traits.isdisjoint(("matrix", "square"))
        dropped = set() if is_matrix or traits.isdisjoint(("function", "scalar", "random")) else set(SQUARE_TRAITS)
        if len(owners) > 1 and not is_matrix:
            dropped.add("orthogonal")  # to each other
        if any(owner.is_statement for owner in owners):
            dropped |= {"function", "size"}  # "the function $y = f(x)$"
        subjects = _symbols(owners)
        for said in run if subjects else ():
            trait = ("square" if is_matrix else "vector") if said.trait == "size of" else said.trait
            if trait not in dropped or (trait, said.name) == ("function", "logistic"):
                self._found.append(said._replace(trait=trait, subjects=subjects))

    def _read_dependence(self, position: int) -> int:
        """Read "depends on the price $p$" or "changes over time", and say where it ends."""
        words = self._phrases[position + 1 : position + 1 + _MOST_UNKNOWN_WORDS]
        start = (
            position + 1 + len(list(takewhile(lambda word: word.meanings <= {"the", "article", "parameter"}, words)))
        )
        group, end = (
            self._group(start) if self._is_symbol(start) and self._is_inline_list(start) else ([], position + 1)
        )
        variables = _symbols(group) or (tokenize("t"),) * self._means(position, "time")
        if self._subjects and variables and not (self._governed or self._negated):
            self._found.append(Description("depends on", "", position, _symbols(self._subjects), variables))
        self._forget()
        self._governed = not group
        return end

    def _read_value(self, position: int) -> int:
        """Read "mean $\\mu$" or "independent of $Y$", and say where it ends; 0 if no value follows."""
        phrase = self._phrases[position]
        start = position + 1
        while self._means(start, "is", "are", "the"):
            start += 1
        if not self._means(start, "formula"):
            return 0
        if not self._subjects or (self._link != "with" and self._means(position - 1, "a", "the")):
            # In "with mean $\mu$ and variance $\sigma^2$", the variance is not that of the mean.
            return 0 if self._traits_at(position) or self._means(start + 1, "is", "are") else start + 1
        group, end = self._group(start)
        if phrase.means("range") and self._is_symbol(end + 1):
            group, end = [*group, self._phrases[end + 1]], end + 2
        if any(value.maths and value.maths.display for value in group):
            return 0
        (taking,) = phrase.meanings & _TAKING_A_VALUE
        values = _symbols(group)
        trait = _PAIRED.get(taking, taking)
        self._found.append(Description(trait, "", position, _symbols(self._subjects), values, self._negated))
        if taking != "rank":
            self._attach([Description(kind, "", position) for kind, _, _ in self._traits_at(position)], group)
        self._link = self._link if taking in (*_PAIRED, "sized", "rank") else "with"
        return end


def _may_describe(sentence: Sentence) -> bool:
    if any(meaning.partition(":")[0] in _TELLING for meaning in sentence.meanings):
        return True
    sizes = (phrase.maths for phrase in sentence.formulas if phrase.maths and phrase.is_name)
    return any(map(dimension_of, sizes)) or any(phrase.text in _TIMES for phrase in sentence.phrases)


@cache
def _traits_of(meanings: Meanings) -> list[tuple[str, str, tuple[Tokens, ...]]]:
    parts = (meaning.partition(":") for meaning in sorted(meanings))
    return [
        (trait, name, ()) for trait, _, name in parts if trait in _DESCRIBING or (name and trait in _TAKING_A_VALUE)
    ]


def _symbols(formulas: Sequence[Phrase]) -> tuple[Tokens, ...]:
    return tuple(symbols for phrase in formulas if phrase.maths for symbols in symbols_of(phrase.maths))
