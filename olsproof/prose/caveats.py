"""Follow the words that give a symbol or a notation another meaning, for as long as each of them holds."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from olsproof.prose.descriptions import Description
from olsproof.prose.guesses import guessed_objects
from olsproof.prose.mentions import letters_named, spelling
from olsproof.prose.notations import (
    BARS,
    NOTATIONS,
    OBJECTS,
    ROUGH,
    SCALED,
    Reach,
    has_plain_norm,
    other_bar,
    other_objects,
)
from olsproof.prose.qualifiers import is_qualified
from olsproof.prose.records import Caveat
from olsproof.prose.sentences import Phrase, Sentence, any_means
from olsproof.read.document import Maths, Statement

_REACHES: tuple[Reach, ...] = ("statement", "sentence", "paragraph", "section", "document")
_MODULUS = re.compile(r"\\p?mod(?!el)|\\mathbb[ZF](?:_(?![+>]|\\ge)|/)|GF\}?\(")
_MEMBERS = (  # what the members of a set are, by how its name starts
    (re.compile(r"\\mathbbC"), "complex"),
    (re.compile(r"G$|(\\\w+\{)?([GS]L|S[OU])|O\(|\\mathbbH|\\mathfrak"), "element"),
    (re.compile(r"\\mathbb[RZNQ]|[\[(]"), "real"),
)
_REAL_TRAITS = ("scalar", "vector", "row vector", "matrix", "square", "random", "size", "integer", "invertible")
_PASSING = ("singular", "loosely tied")  # what a letter is said to be for one paragraph
_INDICES = frozenset("ijk")  # "in group G" is said of observations too
_MATRIX_LETTERS = "ABCDFGHMPQUVWXYZ"  # the others are more often a loss, a count or part of a name
_DEFINING = (["="], [":="], ["≡"])
_USUAL_BASES = ("e", r"\mathrme", "2", "10")
_MOST_BARS = 16
_MOST_LAWS = 4  # in one sentence
_LONGEST_NAME = 8  # phrases
_LONGEST_ASIDE = 6  # tokens, as in "a penalty with $\lambda > 0$"


class Watch:
    """Follows the sentences of one document, and collects caveats by the place of their formula."""

    def __init__(self, has_decimal_comma: bool) -> None:
        self.caveats: dict[int, tuple[Caveat, ...]] = {}
        self._notations: dict[str, Reach] = {"dotted thousands": "document"} if has_decimal_comma else {}
        self._objects: dict[str, str] = {}  # what each letter was last said to be
        self._bars: dict[str, Caveat] = {}
        self._defined: set[str] = set()  # the symbols that a formula explains
        self._rates: set[str] = set()  # the last parameters of gamma and exponential laws
        self._paragraph = 0
        self._after_sum = False  # whether the last statement had a sum, of which "one term" could be taken

    def follow(self, sentence: Sentence, descriptions: Sequence[Description]) -> None:
        self._move_on(sentence)
        self._learn_notations(sentence)
        self._learn_objects(sentence, descriptions)
        if sentence.says("held"):
            held = (subject for said in descriptions if said.trait == "constant" for subject in said.subjects)
            if not self._defined.isdisjoint(map(spelling, held)):
                self._notations["other model"] = "statement"
        for position, phrase in enumerate(sentence.phrases):
            if phrase.maths:
                self._learn_marks(phrase.maths, sentence.phrases, position)
        self._hand_out(sentence)

    def _move_on(self, sentence: Sentence) -> None:
        heading = sentence.heading
        if heading and heading.kind in ("section", "frame"):
            self._end("section")
        elif sentence.paragraph > self._paragraph and not sentence.listed:
            self._end("paragraph")
        self._paragraph = sentence.paragraph

    def _end(self, reach: Reach) -> None:
        ended = _REACHES[: _REACHES.index(reach) + 1]
        self._notations = {name: own for name, own in self._notations.items() if own not in ended}
        if "paragraph" in ended:
            self._objects = {letter: kind for letter, kind in self._objects.items() if kind not in _PASSING}

    def _learn_notations(self, sentence: Sentence) -> None:
        for name in _notations_in(sentence):
            if name == "one term" and not self._after_sum:
                continue
            reach = NOTATIONS[name].reach
            if reach == "paragraph" and sentence.heading:
                reach = "section"
            self._notations[name] = "document" if sentence.says("throughout") and reach in _REACHES[2:] else reach

    def _learn_objects(self, sentence: Sentence, descriptions: Sequence[Description]) -> None:
        """A letter is an ordinary symbol again once the text says so."""
        if sentence.says("capitals") and sentence.says("matrix") and not sentence.says("bold"):
            self._objects = dict.fromkeys(_MATRIX_LETTERS, "element") | self._objects
        is_supposed = sentence.says("conditional", "doubt")
        for said in sorted(descriptions, key=lambda said: said.trait in ("complex", "singular")):
            is_known = said.trait in (*OBJECTS, *_REAL_TRAITS, "structure")
            letters = (letter for subject in said.subjects for letter in letters_named(subject))
            if is_known and not (said.negated or (is_supposed and said.trait == "singular")):
                self._objects |= dict.fromkeys(letters, said.trait)
            elif said.trait == "independent" and not said.negated and is_qualified(said, sentence):
                self._objects |= dict.fromkeys(letters, "loosely tied")
        self._objects = dict(guessed_objects(sentence)) | self._objects
        for statement in sentence.statements:
            for part in (statement, *statement.qualifiers):
                self._learn_members(part)
            self._learn_scales(statement)
            self._learn_choice(statement)
        self._objects |= dict.fromkeys(_other_parameters(sentence), "other parameter")

    def _learn_scales(self, statement: Statement) -> None:
        r"""A density with `e^{-x/\beta}` shows that β is no rate."""
        if _signs(statement)[-1:] == ["∼"]:
            if law := re.search(r"(?:Ga|Exp).*[(,](\\?[A-Za-z]+)\)$", spelling(statement.sides[-1])):
                self._rates.add(law[1])
        elif self._rates:
            divisors = re.findall(r"(?:e\^|\\exp[(\[]?)-(?:\w/|\\frac\w)(\\[a-z]+|\w)", spelling(statement.sides[-1]))
            self._objects |= dict.fromkeys(self._rates.intersection(divisors), "other parameter")

    def _learn_choice(self, statement: Statement) -> None:
        r"""The data decide the index in `k = \arg\max_i X_i`."""
        index, value = statement.sides[0], statement.sides[-1]
        if len(index) == 1 and index[0].text in _INDICES and re.match(r"\\(?:\w+\{)?arg", spelling(value)):
            self._objects[index[0].text] = "chosen"

    def _learn_members(self, statement: Statement) -> None:
        if _signs(statement) != ["∈"]:
            return
        name = spelling(statement.sides[1])
        kinds = (kind for pattern, kind in _MEMBERS if pattern.match(name))
        if kind := "element" if self._objects.get(name) == "structure" else next(kinds, None):
            self._objects |= dict.fromkeys(set(letters_named(statement.sides[0])) - _INDICES, kind)

    def _learn_marks(self, maths: Maths, phrases: Sequence[Phrase], position: int) -> None:
        """A bar or a norm that the words call something else. A formula for the bar says all that is needed."""
        tokens = maths.tokens
        if phrases[position].is_statement:
            equations = (statement for statement in maths.statements if _signs(statement)[:1] in _DEFINING)
            for head, body, *_ in (equation.sides for equation in equations):
                if len(head) <= _LONGEST_ASIDE and any(token.kind == "letter" for token in body):
                    self._defined.add(spelling(head))
                    self._bars.pop(spelling(head), None)
        elif tokens and tokens[0].text in BARS:
            names = _names_of(phrases, position)
            is_other = any_means(names, "other average", "population") and not any_means(
                names, "estimate", "sample mean"
            )
            if is_other and spelling(tokens) not in self._defined and len(self._bars) < _MOST_BARS:
                self._bars[spelling(tokens)] = other_bar(tokens)
            elif any_means(names, "mean", "sample mean"):
                self._bars.pop(spelling(tokens), None)
        elif spelling(tokens) == "I" and _is_renamed(phrases, position, "identity"):
            if any_means(_names_of(phrases, position), "matrix"):
                self._notations["other identity"] = "document"
        elif tokens and tokens[0].text == r"\delta" and _is_renamed(phrases, position, "kronecker delta"):
            self._notations["other delta"] = "document"
        elif tokens and tokens[0].text == r"\|" and has_plain_norm(tokens):
            names = _names_of(phrases, position)
            if _name_other_norm(names):
                self._notations["norm"] = "document"
            elif any_means(names, "usual norm"):
                self._notations.pop("norm", None)

    def _hand_out(self, sentence: Sentence) -> None:
        phrases = sentence.phrases
        for position, phrase in enumerate(phrases):
            if phrase.is_statement:
                scaled = any_means(phrases[position + 1 : position + 2], "scale")
                rough = any_means(phrases[max(position - 1, 0) : position], "rough")
                caveats = [*self._in_force(), *[SCALED] * scaled, *[ROUGH] * rough]
                if caveats:
                    self.caveats[phrase.place] = tuple(sorted(caveats, key=lambda caveat: not caveat.bars_proof))
                if phrase.maths and len(phrase.maths.tokens) > _LONGEST_ASIDE and not _is_preamble(phrases, position):
                    self._end("statement")
                    self._after_sum = any(token.text == r"\sum" for token in phrase.maths.tokens)
        self._notations = {name: reach for name, reach in self._notations.items() if reach != "sentence"}

    def _in_force(self) -> Iterator[Caveat]:
        for name in self._notations:
            yield from NOTATIONS[name].caveats
        yield from self._bars.values()
        for kind in OBJECTS:
            if letters := {letter for letter, own in self._objects.items() if own == kind}:
                yield other_objects(kind, letters)


def _is_preamble(phrases: Sequence[Phrase], position: int) -> bool:
    """As in "with $e = y - w x$," before a display."""
    return any(later.maths and later.maths.display for later in phrases[position + 1 : position + 3])


def _notations_in(sentence: Sentence) -> Iterator[str]:
    if sentence.says("throughout") and _name_other_norm(sentence.phrases):
        yield "norm"
    if _tells_of_other_parameters(sentence):
        yield "parameters"
    if sentence.says("base") and _names_other_base(sentence):
        yield "other base"
    for phrase in sentence.named("notation:"):
        yield from phrase.named("notation:")
    if any(phrase.maths and _MODULUS.search(spelling(phrase.maths.tokens)) for phrase in sentence.formulas):
        yield "modular"


def _tells_of_other_parameters(sentence: Sentence) -> bool:
    r"""As in "the second argument is the precision" and "$N(0, 3)$, with a standard deviation of 3"."""
    phrases = sentence.phrases
    if sentence.says("argument") and not sentence.formulas:
        return not any(
            word.means("argument") and any_means(phrases[place + 1 : place + 4], "variance")
            for place, word in enumerate(phrases)
        )
    if not sentence.says("standard deviation", "other parameter"):
        return False
    laws = [spelling(statement.sides[-1]) for statement in sentence.statements if _signs(statement)[-1:] == ["∼"]]
    numbers = (
        number.text
        for place, number in enumerate(phrases)
        if number.text != "1" and any_means(phrases[max(place - 2, 0) : place], "standard deviation", "other parameter")
    )
    return any(law.endswith(f",{number})") for number in numbers for law in laws)


def _names_other_base(sentence: Sentence) -> bool:
    """As in "logs are to base $b$". The bases 2 and 10 are read as such."""
    spelt = [spelling(phrase.maths.tokens) if phrase.maths else phrase.text for phrase in sentence.phrases]
    bases = [
        name
        for place, (name, phrase) in enumerate(zip(spelt, sentence.phrases, strict=True))
        if (phrase.maths or name.isdecimal()) and any_means(sentence.phrases[max(place - 4, 0) : place], "base")
    ]
    is_of_logs = sentence.says("logarithm") or any(name.startswith(r"\log") for name in spelt)
    return is_of_logs and any(base not in _USUAL_BASES and not base.startswith(r"\log") for base in bases)


def _other_parameters(sentence: Sentence) -> Iterator[str]:
    r"""The τ of "$X \sim N(\mu, \tau)$ with precision $\tau$": the last parameter is read as a variance or a rate."""
    laws = [statement.sides[-1] for statement in sentence.statements if _signs(statement)[-1:] == ["∼"]]
    for law in map(spelling, laws[:_MOST_LAWS]):
        unusual = ("other parameter", "standard deviation", *["mean"] * ("Exp" in law))
        for position, phrase in enumerate(sentence.phrases):
            name = spelling(phrase.maths.tokens) if phrase.maths else ""
            is_last = bool(name) and law.endswith((f",{name})", f"({name})"))
            if is_last and any_means(_names_of(sentence.phrases, position), *unusual):
                yield name


def _names_of(phrases: Sequence[Phrase], position: int) -> list[Phrase]:
    """The words that say what a symbol is: "the median m", "m is the median", "write m for the median"."""
    clause = list(takewhile(_goes_on, reversed(phrases[max(position - _LONGEST_NAME, 0) : position])))[::-1]
    defines = any_means(clause, "definition")
    if clause and clause[-1].means("of"):
        before = clause if defines else []  # "denote the median by m", unlike "the median differs from m"
    else:
        before = clause if clause and clause[-1].means("is", "are") else clause[-2:]
    after = list(takewhile(_goes_on, phrases[position + 1 : position + _LONGEST_NAME]))
    is_elliptic = any_means(after[:1], "article") and any_means(phrases[:position], "definition")  # "and m the median"
    if not (defines or is_elliptic or any_means(after[:2], "is", "are", "definition")):
        return before
    return [*before, *after[:1], *takewhile(lambda phrase: not phrase.means("of"), after[1:])]


def _is_renamed(phrases: Sequence[Phrase], position: int, usual: str) -> bool:
    """Whether a symbol is said to be something, in words that are not known, and not to be the usual thing."""
    after = list(takewhile(_goes_on, phrases[position + 1 : position + _LONGEST_NAME]))
    is_named = any_means(after[:1], "is", "are", "definition") and any_means(after[1:2], "a", "article")
    return is_named and not any_means(phrases, usual) and not all(word.meanings for word in after[2:3])


def _signs(statement: Statement) -> list[str]:
    return [sign.operator for sign in statement.signs]


def _goes_on(phrase: Phrase) -> bool:
    return not phrase.means("comma", "and", "not", "it")


def _name_other_norm(words: Sequence[Phrase]) -> bool:
    r"""As in "the spectral norm" and "the $\ell_1$ norm"."""
    return any_means(words, "other norm") or any(
        noun.means("norm") and which.maths and not spelling(which.maths.tokens).endswith(("2", "F"))
        for which, noun in pairwise(words)
    )
