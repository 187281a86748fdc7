"""Whether a sentence asserts an inline formula, only mentions it, or denies it, and which symbols it introduces."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from olsproof.prose.lexicon import is_cjk
from olsproof.prose.sentences import Phrase, Sentence, any_means
from olsproof.read.tokens import Tokens

_ASSERTING = frozenset(
    ("definition", "assumption", "consequence", "claim", "reason", "equation", "substitution", "update")
)
_NEW_CLAUSE = ("comma", "and", "with", "where", "consequence", "bracket", "formula")
_NOUNS = ("scalar", "vector", "matrix", "square", "random")
_LIST = ("formula", "comma", "and")
_LONGEST_DISOWNING = 6


def stances(sentence: Sentence, in_force: Sequence[frozenset[str]]) -> Iterator[tuple[int, str]]:
    """The cue "mistake", "denied" or "mention", by the place of each statement that the sentence does not assert."""
    phrases = sentence.phrases
    is_table_of_errors = sentence.says("wrong") and any(
        word.means("wrong") and rule.text in "|&" for word, rule in pairwise(phrases)
    )
    for position, phrase in enumerate(phrases):
        if not (phrase.maths and phrase.is_statement):
            continue
        before, after = phrases[:position], phrases[position + 1 :]
        if is_table_of_errors or (sentence.says("reported") and any_means(before, "reported")):
            yield phrase.place, "mistake"
        elif not phrase.maths.display:
            is_mention = _is_mention(before, after, in_force[position])
            if _is_negated(before) or _is_taken_back(after, is_mention):
                yield phrase.place, "denied"
            elif is_mention:
                yield phrase.place, "mention"


def _is_mention(before: Sequence[Phrase], after: Sequence[Phrase], cues: frozenset[str]) -> bool:
    if any_means(after[:1], "consequence") and not any(phrase.is_statement for phrase in after):
        return True  # "setting $a = 0$ gives the usual rule"
    lead = next((phrase for phrase in reversed(before) if not phrase.means(*_LIST)), None)
    if lead is None or lead.means("with") or lead.text in ":：":
        return False
    return cues.isdisjoint(_ASSERTING) or (lead is before[-1] and lead.means("frame"))


def _is_negated(before: Sequence[Phrase]) -> bool:
    """A negation speaks of its own clause, and a doubt of all up to the first comma after a formula."""
    in_clause = True
    for position in reversed(range(len(before))):
        phrase = before[position]
        if phrase.means("doubt") or (in_clause and phrase.means("not")):
            return True
        if phrase.text in ":：;；" or (phrase.means("comma") and position and before[position - 1].maths):
            return False
        in_clause &= not phrase.means(*_NEW_CLAUSE)
    return False


def _is_taken_back(after: Sequence[Phrase], is_mention: bool) -> bool:
    """As in "$a = b$ is not assumed" and "$a = b$, but only in theory"."""
    words = [phrase for phrase in after[:4] if not phrase.means("comma")]
    if words and words[0].means("but"):
        return is_mention or any_means(after, "not", "violated")
    predicate = list(takewhile(lambda phrase: phrase.means("is", "it", "auxiliary", "not", "violated"), words))
    is_of_formula = bool(after) and not after[0].means("comma")
    return any_means(predicate, "violated") or (is_of_formula and any_means(predicate, "not"))


def disowns(sentence: Sentence) -> bool:
    """Whether a sentence only denies the one before it: "We do not.", "In practice this is violated."."""
    words = [phrase for phrase in sentence.phrases if not phrase.means("stop", "comma")]
    if sentence.formulas or sentence.says("conditional", "question") or not words:
        return False
    is_elliptic = len(words) <= _LONGEST_DISOWNING and words[-1].means("not")
    return is_elliptic or (sentence.says("violated") and not sentence.says("not"))


def frame_of(sentence: Sentence) -> str:
    """The first word of "For the controls, ..." or "Under $Q$ ...", which sets a case apart; else nothing."""
    if sentence.heading or len(sentence.phrases) < 2 or not sentence.phrases[0].means("frame"):
        return ""
    first, second = sentence.phrases[:2]
    return "" if second.means("it", "same") else first.text


def introductions(sentence: Sentence) -> Iterator[tuple[Tokens, str]]:
    """The symbols that are said to be something, and how far back their old meanings must lie to be other ones."""
    phrases = sentence.phrases
    for position, phrase in enumerate(phrases):
        if not _is_name(phrase) or (position > 1 and _is_name(phrases[position - 2]) and _joins(phrases[position - 1])):
            continue
        listed = list(takewhile(lambda other: _is_name(other) or _joins(other), phrases[position:]))
        end = position + len(listed)
        reach = _reach(phrases[max(position - 3, 0) : position], phrases[end : end + 4], sentence)
        yield from ((name.maths.tokens, reach) for name in listed if name.maths and reach)


def _reach(before: Sequence[Phrase], after: Sequence[Phrase], sentence: Sentence) -> str:
    if any_means(before[-1:], *_NOUNS):
        described = list(takewhile(lambda phrase: phrase.meanings and not phrase.means("same"), reversed(before)))
        return "sentence" if any_means(described, "arbitrary") and not any_means(before, "of") else ""
    if sentence.says("instead") and before and before[-1].means("frame"):
        return "sentence"
    if len(after) < 2 or not after[0].means("is", "are") or any_means(after, "same") or any_means(before[-1:], "of"):
        return ""
    is_noun = after[1].means("a", "article", *_NOUNS) or (not after[1].meanings and is_cjk(after[1].text))
    if not is_noun or (before and before[-1].text == "where"):
        return ""
    return "paragraph" if before and before[-1].meanings >= {"definition", "assumption"} else "section"


def _is_name(phrase: Phrase) -> bool:
    return phrase.maths is not None and not phrase.maths.display and not phrase.is_statement


def _joins(phrase: Phrase) -> bool:
    return phrase.means("comma", "and")
