"""Sentences that leave an earlier supposition behind: they cite it and deny it, negate a word of it, or turn away."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from olsproof.prose.sentences import Phrase, Sentence, any_means
from olsproof.prose.stances import frame_of

_NEAR, _FAR = 3, 12  # sentences
_SHORTEST_WORD = 5  # letters
_LABEL_LETTERS = frozenset("abchr")
_PREFIXES = ("un", "non", "im", "in", "ir")
_REMOVING = ("not", "violated", "was wrong", "removing", "retraction")
_DESCRIBING = ("centred", "hint:centred", "hint:equal", "hint:sum to one")


def departures(sentences: Sequence[Sentence]) -> Iterator[tuple[list[Sentence], int]]:
    """Some sentences, and the number of the one at which they cease to hold."""
    yield from _denied_by_label(sentences)
    stating: list[int] = []
    for number, sentence in enumerate(sentences):
        stating = [old for old in stating if number - old <= _FAR]
        near = [sentences[old] for old in stating if number - old <= _NEAR]
        if _turns_away(sentence):
            yield near[-1:], number
        if sentence.says("whereas", "instead"):
            yield [old for old in near[-1:] if _is_case(old) and not _is_aside(sentence)], number
        if any_means(_opening(sentence), "turn:case"):
            conditions = [old for old in stating if any_means(_opening(sentences[old]), "conditional")]
            yield [sentences[old] for old in conditions[-1:]], number
        if opposed := _opposed_words(sentence):
            yield [sentences[old] for old in stating if opposed & _affirmed_words(sentences, old)], number
        if frame_of(sentence) and (affirmed := _affirmed_words(sentences, number)):
            yield [old for old in near if affirmed & _opposed_words(old)], number
        if sentence.formulas:
            stating.append(number)


def _turns_away(sentence: Sentence) -> bool:
    return sentence.says("departure") or (sentence.says("back reference") and sentence.says(*_REMOVING))


def _is_case(sentence: Sentence) -> bool:
    """As in "Among the treated, ..." and "As $n$ grows, ..."."""
    first, *rest = sentence.phrases
    return bool(frame_of(sentence)) or (first.means("of") and any_means(rest[:1], "formula"))


def _is_aside(sentence: Sentence) -> bool:
    """A bare "however" brings no other case."""
    return any_means(sentence.phrases[:1], "whereas") and not any_means(sentence.phrases[1:3], "frame")


def _opening(sentence: Sentence) -> list[Phrase]:
    """The first words, after any number of a part."""
    return [phrase for phrase in sentence.phrases[:5] if phrase.text[0].isalpha()][:2]


def _opposed_words(sentence: Sentence) -> set[str]:
    """The "balanced" of "unbalanced" and "not balanced", and the noun of "without symmetry" and "symmetry fails"."""
    phrases = sentence.phrases
    words = {word.text.removeprefix(prefix) for word in phrases for prefix in _PREFIXES if _negates(prefix, word)}
    for position, phrase in enumerate(phrases if sentence.says("apart", *_REMOVING) else ()):
        after = [word for word in phrases[position + 1 : position + 3] if not word.means("a", "article")][:1]
        if phrase.means("apart", "removing"):
            words |= {word.text for word in after}
        elif phrase.means("violated"):
            subject = [word for word in phrases[max(position - 2, 0) : position] if not word.means("is", "are")]
            words |= {word.text for word in subject[-1:]}
        elif phrase.text in ("not", "non", "no"):
            words |= {word.text for word in after if _is_description(word)}
    common = {phrase.text for phrase in phrases if phrase.means("assumption noun", "constant", "up to a constant")}
    return {word for word in words - common if len(word) >= _SHORTEST_WORD}


def _negates(prefix: str, word: Phrase) -> bool:
    return word.text.startswith(prefix) and not word.meanings


def _is_description(word: Phrase) -> bool:
    return word.means(*_DESCRIBING) or (not word.meanings and word.text.endswith("ed"))


def _affirmed_words(sentences: Sequence[Sentence], number: int) -> set[str]:
    """The words of a sentence, and of a lead such as "Assumption 1 (symmetry)." before it."""
    leads = [lead for lead in sentences[max(number - 2, 0) : number] if _lead(lead) and not lead.formulas]
    words = {word for sentence in (*leads, sentences[number]) for phrase in sentence.phrases for word in phrase.words}
    return words - _opposed_words(sentences[number])


def _denied_by_label(sentences: Sequence[Sentence]) -> Iterator[tuple[list[Sentence], int]]:
    """As in "Without Assumption 2" and "if (A1) fails". An assumption whose label is not known may be any of them."""
    labelled: dict[str, list[Sentence]] = defaultdict(list)
    assumptions: list[Sentence] = []
    label, paragraph = "", -1
    for number, sentence in enumerate(sentences):
        for cited, is_assumption in _denied_labels(sentence):
            yield labelled.pop(cited, assumptions[-_FAR:] * is_assumption), number
        if lead := _lead(sentence):
            label, paragraph = lead, sentence.paragraph
        elif sentence.heading:
            paragraph = -1
        if sentence.paragraph == paragraph and sentence.formulas:
            labelled[label].append(sentence)
            assumptions.append(sentence)
        for tag in (tag for statement in sentence.statements for tag in statement.labels):
            labelled[tag.lower()].append(sentence)


def _lead(sentence: Sentence) -> str:
    """The label with which a sentence opens: "Assumption 2.", "(A2)" or "A2."."""
    phrases, heading = sentence.phrases, sentence.heading
    is_named = any_means(phrases[:1], "assumption noun", "bracket")
    label = _label(phrases[is_named:])
    if heading and not heading.closes and (is_named or heading.kind == "assumption"):
        return label or "unnumbered"
    return label if is_named or label[:1].isalpha() else ""


def _label(words: Sequence[Phrase]) -> str:
    parts = takewhile(lambda word: word.text[0].isdigit() or word.text in _LABEL_LETTERS, words[:2])
    label = "".join(word.text for word in parts)
    return label if label[-1:].isdigit() else ""


def _denied_labels(sentence: Sentence) -> Iterator[tuple[str, bool]]:
    """Each label next to a word of denial, and whether it is called an assumption."""
    phrases = sentence.phrases if sentence.says(*_REMOVING) else ()
    for position, phrase in enumerate(phrases):
        is_assumption = phrase.means("assumption noun")
        if is_assumption or phrase.text == "(" or phrase.text in _LABEL_LETTERS:
            before, rest = phrases[max(position - 2, 0) : position], phrases[position : position + 7]
            label = _label(list(dropwhile(lambda word: word.means("assumption noun", "bracket"), rest)))
            predicate = takewhile(lambda word: not word.means("comma", "formula"), rest)
            is_used = any(word.means("regime", "reason") or word.text == "by" for word in before)
            if (label or is_assumption) and any_means([*before, *predicate], *_REMOVING) and not is_used:
                yield label, is_assumption
