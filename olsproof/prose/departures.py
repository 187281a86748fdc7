"""Sentences that leave a supposition behind in so many words: they negate a word of it, or turn away.

Unlike a change of scene, this ends even an assumption that has a label or stands under "Setup".
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from olsproof.prose.labels import REMOVING, label_of
from olsproof.prose.sentences import Phrase, Sentence, any_means
from olsproof.prose.stances import frame_of

_NEAR, _FAR = 3, 12  # sentences
_SHORTEST_WORD = 5  # letters
_PREFIXES = ("un", "non", "im", "in", "ir")
_DESCRIBING = ("centred", "hint:centred", "hint:equal", "hint:sum to one")


def departures(sentences: Sequence[Sentence]) -> Iterator[tuple[list[Sentence], int]]:
    """Some sentences, and the number of the one at which they cease to hold."""
    stating: list[int] = []
    for number, sentence in enumerate(sentences):
        stating = [old for old in stating if number - old <= _FAR]
        near = [sentences[old] for old in stating if number - old <= _NEAR]
        if _turns_away(sentence):
            yield near[-1:], number
        if sentence.says("whereas", "instead"):
            yield [old for old in near[-1:] if _is_case(old) and not _is_aside(sentence)], number
        if opposed := _opposed_words(sentence):
            yield [sentences[old] for old in stating if opposed & _affirmed_words(sentences, old)], number
        if frame_of(sentence) and (affirmed := _affirmed_words(sentences, number)):
            yield [old for old in near if affirmed & _opposed_words(old)], number
        if sentence.formulas:
            stating.append(number)


def _turns_away(sentence: Sentence) -> bool:
    return sentence.says("departure") or (sentence.says("back reference") and sentence.says(*REMOVING))


def _is_case(sentence: Sentence) -> bool:
    """As in "Among the treated, ..." and "As $n$ grows, ..."."""
    first, *rest = sentence.phrases
    return bool(frame_of(sentence)) or (first.means("of") and any_means(rest[:1], "formula"))


def _is_aside(sentence: Sentence) -> bool:
    """A bare "however" brings no other case."""
    return any_means(sentence.phrases[:1], "whereas") and not any_means(sentence.phrases[1:3], "frame")


def _opposed_words(sentence: Sentence) -> set[str]:
    """The "balanced" of "unbalanced" and "not balanced", and the noun of "without symmetry" and "symmetry fails"."""
    phrases = sentence.phrases
    words = {word.text.removeprefix(prefix) for word in phrases for prefix in _PREFIXES if _negates(prefix, word)}
    for position, phrase in enumerate(phrases if sentence.says("apart", *REMOVING) else ()):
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
    leads = [lead for lead in sentences[max(number - 2, 0) : number] if label_of(lead) and not lead.formulas]
    words = {word for sentence in (*leads, sentences[number]) for phrase in sentence.phrases for word in phrase.words}
    return words - _opposed_words(sentences[number])
