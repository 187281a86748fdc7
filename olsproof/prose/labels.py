"""Assumptions that have a label, and the sentences that cite one to deny it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

from olsproof.prose.sentences import Phrase, Sentence, any_means

_MOST_ASSUMPTIONS = 12
_LABEL_LETTERS = frozenset("abchr")
REMOVING = ("not", "violated", "was wrong", "removing", "retraction")


def denied_by_label(sentences: Sequence[Sentence]) -> Iterator[tuple[list[Sentence], int]]:
    """As in "Without Assumption 2" and "if (A1) fails". An assumption whose label is not known may be any of them."""
    labelled: dict[str, list[Sentence]] = defaultdict(list)
    assumptions: list[Sentence] = []
    label, paragraph = "", -1
    for number, sentence in enumerate(sentences):
        for cited, is_assumption in _denied_labels(sentence):
            yield labelled.pop(cited, assumptions[-_MOST_ASSUMPTIONS:] * is_assumption), number
        if lead := label_of(sentence):
            label, paragraph = lead, sentence.paragraph
        elif sentence.heading:
            paragraph = -1
        if sentence.paragraph == paragraph and sentence.formulas:
            labelled[label].append(sentence)
            assumptions.append(sentence)
        for tag in (tag for statement in sentence.statements for tag in statement.labels):
            labelled[tag.lower()].append(sentence)


def label_of(sentence: Sentence) -> str:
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
    phrases = sentence.phrases if sentence.says(*REMOVING) else ()
    for position, phrase in enumerate(phrases):
        is_assumption = phrase.means("assumption noun")
        if is_assumption or phrase.text == "(" or phrase.text in _LABEL_LETTERS:
            before, rest = phrases[max(position - 2, 0) : position], phrases[position : position + 7]
            label = _label(list(dropwhile(lambda word: word.means("assumption noun", "bracket"), rest)))
            predicate = takewhile(lambda word: not word.means("comma", "formula"), rest)
            is_used = any(word.means("regime", "reason") or word.text == "by" for word in before)
            if (label or is_assumption) and any_means([*before, *predicate], *REMOVING) and not is_used:
                yield label, is_assumption
