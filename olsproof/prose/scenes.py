"""Where the text may move on to another situation, in words that are not understood.

No list of phrases can tell "a bent coin behaves differently" from harmless talk. So these rules look at the form of a
sentence, and take it for a change of scene unless it shows that it stays with the argument.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from olsproof.prose.labels import label_of
from olsproof.prose.languages.english import WORKING
from olsproof.prose.mentions import bare_letters
from olsproof.prose.sentences import Phrase, Sentence, any_means

_ARGUING = (
    "consequence", "substitution", "equation", "set to zero", "claim", "definition", "assumption", "reason", "task",
)  # fmt: skip
_WORKING = frozenset(word + plural for word in WORKING.split() for plural in ("", "s"))
_ANY_LETTER = ""


def scene_changes(sentences: Sequence[Sentence]) -> dict[int, int]:
    """For each formula that is not stated for good, the block at which its scene may end."""
    labelled = {sentence.paragraph for sentence in sentences if label_of(sentence)}
    ends: dict[int, int] = {}
    ahead: dict[str, int] = {}  # the next change of scene for each letter
    for sentence in reversed(sentences):
        if ahead and sentence.paragraph not in labelled and not sentence.says("throughout"):
            places = [ahead[letter] for letter in (_ANY_LETTER, *_letters(sentence.formulas)) if letter in ahead]
            ends |= {phrase.place: min(places) for phrase in sentence.formulas if places}
        if not sentence.heading:
            ahead |= dict.fromkeys(_unsettled_by(sentence), sentence.place)
    return ends


def _unsettled_by(sentence: Sentence) -> list[str]:
    """A remark that names some symbols concerns those alone."""
    lead = list(takewhile(lambda phrase: not phrase.is_statement, sentence.phrases))
    if _opens_with_another_case(lead) or any_means(lead, "whereas", "departure"):
        return [_ANY_LETTER]
    remark = _clause_before_the_point(lead) if sentence.states else lead
    return ([*_letters(remark)] or [_ANY_LETTER]) if _is_unread(remark) else []


def _opens_with_another_case(lead: Sequence[Phrase]) -> bool:
    """As in "Before scaling," and "For a bent coin,". "For the slope" names a part of the same problem."""
    opening = list(takewhile(lambda phrase: not phrase.means("comma", "speaker", "formula"), lead[:4]))
    is_part = any_means(opening[:1], "purpose") and any_means(opening[1:2], "the")
    return any_means(opening[:1], "frame") and not is_part and any(map(_is_unknown, opening))


def _clause_before_the_point(lead: Sequence[Phrase]) -> Sequence[Phrase]:
    """The "chess has draws" of "chess has draws, so"."""
    joints = (comma.means("comma") and word.means("and", "consequence") for comma, word in pairwise(lead))
    return lead[: next((place for place, is_joint in enumerate(joints) if is_joint), 0)]


def _is_unread(remark: Sequence[Phrase]) -> bool:
    """A remark that denies nothing stays with the argument if it has a word for a step of one, or opens with "this"."""
    stays = (any_means(remark[:1], "same", "it") and not any_means(remark, "removing")) or any_means(remark, *_ARGUING)
    return any_means(remark, "not", "violated") or (sum(map(_is_unknown, remark)) > 1 and not stays)


def _is_unknown(phrase: Phrase) -> bool:
    return not phrase.meanings and phrase.text.isalpha() and phrase.text not in _WORKING


def _letters(phrases: Sequence[Phrase]) -> Iterator[str]:
    return (letter for phrase in phrases if phrase.maths for letter in bare_letters(phrase.maths.tokens))
