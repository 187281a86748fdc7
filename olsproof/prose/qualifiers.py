"""A trait that is said with a proviso is not the plain trait: "weakly positive", "independent given the class"."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from olsproof.prose.descriptions import Description
from olsproof.prose.lexicon import is_cjk
from olsproof.prose.sentences import Phrase, Sentence, any_means

_UNTIED = ("independent", "identically distributed", "uncorrelated")
_OF_A_LAW = (*_UNTIED, "mean", "variance", "law")
_ADVERB_ENDINGS = ("ly", "mente", "ement")


def is_qualified(said: Description, sentence: Sentence) -> bool:
    phrases, position = sentence.phrases, said.position
    after = phrases[position + 1 :]
    if (position and _narrows(phrases[position - 1], said.trait)) or _opens_with_proviso(after):
        return True
    is_limited = sentence.says("dependent draws") or (any_means(after, "but") and any_means(after, "opposite"))
    if said.trait in _UNTIED and not said.negated and is_limited:
        return True
    conditions = (phrases[place + 1 :] for place, word in enumerate(phrases) if word.means("given"))
    return said.trait in _OF_A_LAW and any(_is_condition(words, said) for words in conditions)


def _narrows(word: Phrase, trait: str) -> bool:
    """Any unknown word makes another law of a law. Of other traits, an unknown adverb does."""
    if word.meanings:
        return trait in _UNTIED and word.means("mean")
    return word.text.endswith(_ADVERB_ENDINGS) or (trait == "law" and word.text.isalpha() and not is_cjk(word.text))


def _opens_with_proviso(words: Sequence[Phrase]) -> bool:
    """As in "only at first" and "for large graphs", unlike "with mean zero" and "in $V$"."""
    if any_means(words[: 1 + any_means(words[:1], "comma")], "proviso"):
        return True
    is_framed = any_means(words[:1], "frame") and not words[0].means("with", "and")
    return is_framed and not any_means(words[1:2], "formula", "same", "it", "arbitrary")


def _is_condition(words: Sequence[Phrase], said: Description) -> bool:
    """Whether the words after "given" name something that is conditioned on, and not what is given."""
    clause = list(takewhile(lambda word: not word.means("comma"), words))
    if not clause or clause[0].is_statement or clause[0].means("that"):
        return False
    return clause[0].maths is not None or not any_means(clause, said.trait, "formula")
