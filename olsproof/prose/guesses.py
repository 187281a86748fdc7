"""Symbols that a sentence does not declare, and yet suggests to be no plain constants."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from olsproof.interpret.vocabulary import RANDOM_LETTERS
from olsproof.prose.mentions import letters_named
from olsproof.prose.sentences import Phrase, Sentence, any_means

_MATRIX_LETTERS = frozenset("ABCFGHKMPQRSW")


def guessed_objects(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Each such letter, and what it may be."""
    phrases = sentence.phrases
    is_worth_reading = sentence.says("prior", "dimensional") or sentence.named("law:")
    for position, phrase in enumerate(phrases if is_worth_reading else ()):
        if not (phrase.maths and phrase.is_name):
            continue
        before, after = phrases[max(position - 3, 0) : position], phrases[position + 1 : position + 5]
        for letter in letters_named(phrase.maths.tokens):
            if letter not in RANDOM_LETTERS and (_is_drawn(before) or _has_prior(before, after)):
                yield letter, "perhaps random"
            elif letter in _MATRIX_LETTERS and sentence.says("dimensional") and not any_means(after[:1], "dimensional"):
                yield letter, "perhaps matrix"


def _is_drawn(before: Sequence[Phrase]) -> bool:
    """As in "a Bernoulli mask $m$"."""
    return len(before) == 3 and before[0].means("a") and bool(before[1].named("law:")) and not before[2].meanings


def _has_prior(before: Sequence[Phrase], after: Sequence[Phrase]) -> bool:
    """As in "$p$ has a beta prior" and "a prior on $p$"."""
    is_owner = any_means(after[:1], "with") and any_means(after[1:2], "a") and any_means(after, "prior")
    return is_owner or (any_means(before[-2:-1], "prior") and any_means(before[-1:], "of"))
