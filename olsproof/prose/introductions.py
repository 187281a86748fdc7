"""The symbols that a sentence introduces again, so that what was said of them before is of something else."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from olsproof.prose.lexicon import is_cjk
from olsproof.prose.sentences import Phrase, Sentence, any_means
from olsproof.read.tokens import Tokens

_NOUNS = ("scalar", "vector", "matrix", "square", "random")


def introductions(sentences: Sequence[Sentence]) -> Iterator[tuple[int, tuple[tuple[Tokens, int], ...]]]:
    """By the place of a sentence's first formula: its symbols, and the block from which each has its new meaning."""
    starts, paragraph = {"section": 0}, -1
    for sentence in sentences:
        starts["sentence"] = sentence.place
        if sentence.paragraph > paragraph and not sentence.listed:
            starts["paragraph"], paragraph = sentence.place, sentence.paragraph
        if sentence.heading and sentence.heading.kind in ("section", "frame"):
            starts["section"] = sentence.place
        if sentence.says("formula") and (new := tuple((name, starts[unit]) for name, unit in _introduced(sentence))):
            yield sentence.formulas[0].place, new


def _introduced(sentence: Sentence) -> Iterator[tuple[Tokens, str]]:
    phrases, end = sentence.phrases, 0
    for position, phrase in enumerate(phrases):
        if position >= end and phrase.is_name:
            listed = list(takewhile(lambda other: other.is_name or other.means("comma", "and"), phrases[position:]))
            end = position + len(listed)
            if unit := _unit(phrases[max(position - 3, 0) : position], phrases[end : end + 4], sentence):
                yield from ((name.maths.tokens, unit) for name in listed if name.maths)


def _unit(before: Sequence[Phrase], after: Sequence[Phrase], sentence: Sentence) -> str:
    """The stretch of text within which the symbols between some words keep one meaning, if the words give them one."""
    if any_means(before[-1:], *_NOUNS):
        described = list(takewhile(lambda phrase: phrase.meanings and not phrase.means("same"), reversed(before)))
        return "sentence" if any_means(described, "arbitrary") and not any_means(before, "of") else ""
    if any(article.means("a") and word.means("arbitrary") for article, word in pairwise(before)):
        return "sentence"  # "for a general square $B$"
    if any_means(before[-1:], "replacing") and any_means(after[1:2], "a", "article"):
        return "sentence"
    if any_means(before[-2:-1], "merely") and any_means(before[-1:], "supposing"):
        return "sentence"  # "it only requires $Q$ to be invertible"
    if sentence.says("instead") and any_means(before[-1:], "frame"):
        return "sentence"
    if sentence.says("now", "instead") and not sentence.says("further") and any_means(before[-2:], "supposing"):
        return "sentence" if any_means(after[:2], "is", "are", "with") else ""
    if len(after) < 2 or not after[0].means("is", "are") or any_means(after, "same") or any_means(before[-1:], "of"):
        return ""
    is_noun = after[1].means("a", "article", *_NOUNS) or (not after[1].meanings and is_cjk(after[1].text))
    if not (is_noun or any_means(before[-1:], "where", "now")) or (before and before[-1].text == "where"):
        return ""
    return "paragraph" if before and before[-1].meanings >= {"definition", "assumption"} else "section"
