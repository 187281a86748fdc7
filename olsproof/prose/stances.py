"""How firmly a sentence holds each of its formulas. Only a form that is known to assert one makes it last."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal

from olsproof.prose.lexicon import is_cjk
from olsproof.prose.mentions import bare_letters, is_symbol_list
from olsproof.prose.sentences import Phrase, Sentence, any_means

# A "remark" serves its own sentence, and a "mention" also those that draw a conclusion from it. What is said in
# "passing" lasts until a sentence has no formula, or opens with a frame.
Stance = Literal["mistake", "denied", "remark", "mention", "passing", "firm"]

_GIVING = frozenset(("definition", "assumption", "conditional"))
_ARGUING = frozenset(("consequence", "claim", "reason", "equation", "set to zero", "substitution", "update"))
_APPOSING = ("with", "is", "are", "that", "bracket")
_NEW_CLAUSE = ("comma", "and", "with", "where", "consequence", "bracket", "formula")
_LITTLE_WORDS = ("a", "the", "is", "are", "of", "with", "consequence")
_LIST = ("formula", "comma", "and")
_BEFORE_OWN_VERB = (
    "speaker",
    "formula",
    "comma",
    "and",
    "stop",
    "is",
    "are",
    "the",
    "auxiliary",
    "same",
    "now",
    "temporary",
)
_LONGEST_DISOWNING = 6  # phrases


def stances(sentence: Sentence, in_force: Sequence[frozenset[str]]) -> Iterator[tuple[int, Stance]]:
    """The stance on each statement, by its place."""
    phrases = sentence.phrases
    is_table_of_errors = sentence.says("wrong") and any(
        word.means("wrong") and rule.text in "|&" for word, rule in pairwise(phrases)
    )
    for position, phrase in enumerate(phrases):
        if not (phrase.maths and phrase.is_statement):
            continue
        before, after, cues = phrases[:position], phrases[position + 1 :], in_force[position]
        if is_table_of_errors or (sentence.says("reported", "would") and _is_reported(before)):
            yield phrase.place, "mistake"
        elif _is_denied(sentence, position, cues):
            yield phrase.place, "denied"
        elif not phrase.maths.display:
            stance = _by_form(sentence, before, after, cues, _describes(phrase))
            if _is_value(phrase) and not _ends_cleanly(after):
                stance = "remark"
            elif _is_value(phrase) and cues.isdisjoint(_GIVING):
                stance = "mention"
            yield phrase.place, stance


def _is_reported(before: Sequence[Phrase]) -> bool:
    """As in "a student wrote" and "skipping this step would give"."""
    return any_means(before, "reported") or (any_means(before, "overlooking") and any_means(before, "would"))


def _by_form(
    sentence: Sentence, before: Sequence[Phrase], after: Sequence[Phrase], cues: frozenset[str], describes: bool
) -> Stance:
    weak: Stance = "passing" if _ends_cleanly(after) else "remark"
    lead = next((phrase for phrase in reversed(before) if not phrase.means(*_LIST)), None)
    if lead is None or lead.text in ":：":
        return "firm"
    if is_hearsay(before):
        return "remark" if _is_in_brackets(before) else weak
    if lead is before[-1] and lead.means("frame") and not lead.means("with"):
        return "mention" if weak == "passing" else weak  # "it is the usual rule for $a = 0$"
    if any_means(after[:1], "consequence") and not any(phrase.is_statement for phrase in after):
        return "remark"  # "setting $a = 0$ gives the usual rule"
    if lead.means("assumption noun"):
        return "firm" if _ends_cleanly(after) else "remark"
    if not cues.isdisjoint(_GIVING):
        is_described = is_of_one_case(sentence) and not any_means(before, "supposing", "definition", "assumption noun")
        return "passing" if "conditional" in cues or is_described else "firm"
    if not sentence.says(*_LITTLE_WORDS) and not is_cjk(lead.text) and not lead.meanings:
        return "remark"  # in a language that is not known, it may well be negated
    if cues.isdisjoint(_ARGUING) and not (describes or lead.means(*_APPOSING) or before[-1].means("comma", "and")):
        return "mention" if weak == "passing" and not is_cjk(lead.text) else weak  # a Chinese noun needs no verb
    is_object = cues & _ARGUING == {"reason"} and not (describes or lead.meanings or before[-1].means("comma", "and"))
    return weak if is_of_one_case(sentence) or is_object else "firm"


def is_hearsay(before: Sequence[Phrase]) -> bool:
    """Whether the last "assume" is another's, or is in the past: "some authors take", "we assumed"."""
    for word, verb in reversed(list(pairwise(before))):
        if verb.means("supposing"):
            return not word.means(*(("is", "are") if verb.means("past") else _BEFORE_OWN_VERB))
    return False


def is_of_one_case(sentence: Sentence) -> bool:
    """As in "For a fair die, ...", "A fair die has ..." and "Shuffling makes ..."."""
    phrases = sentence.phrases
    is_caused = not phrases[0].meanings and any_means(phrases[1:3], "causing")
    return bool(frame_of(sentence)) or phrases[0].means("a") or is_caused


def _describes(phrase: Phrase) -> bool:
    r"""A law or a bound follows its noun, as in "noise $e \sim N(0, 1)$" and "a rate $r > 0$"."""
    first = phrase.maths.statements[0] if phrase.maths else None
    return first is not None and all(sign.operator != "=" for sign in first.signs) and is_symbol_list(first.sides[0])


def _is_value(phrase: Phrase) -> bool:
    sides = phrase.maths.statements[0].sides if phrase.maths else ()
    is_symbol = is_symbol_list(sides[0]) and all(token.text not in "([" for token in sides[0])
    return is_symbol and [token.kind for token in sides[-1]] == ["number"] and not _describes(phrase)


def _ends_cleanly(after: Sequence[Phrase]) -> bool:
    """Whether no more is said of a formula, other than to draw another from it."""
    is_list = all(phrase.means(*_LIST, "bracket", "same", "frame") or phrase.text in ".。" for phrase in after)
    return is_list or any(phrase.is_statement for phrase in after)


def _is_in_brackets(before: Sequence[Phrase]) -> bool:
    return sum((phrase.text in "(（") - (phrase.text in ")）") for phrase in before) > 0


def _is_denied(sentence: Sentence, position: int, cues: frozenset[str]) -> bool:
    before, (phrase, *after) = sentence.phrases[:position], sentence.phrases[position:]
    if "conditional" in cues and any_means(before, "called"):
        return True  # "a matrix is called symmetric if"
    if phrase.maths and any(token.text == r"\sim" for token in phrase.maths.tokens):
        triples = zip(before, before[1:], before[2:], strict=False)
        if (
            "approximation" in cues
            or any_means(after[:2], "given")
            or any(word.means("given") and name.is_name and end.means("comma") for word, name, end in triples)
        ):
            return True  # "given $Z$, $X \sim …$"
    if phrase.maths and phrase.maths.display:
        is_object = any_means(before[-1:], "that", "supposing", "doubt") or any_means(before[-2:], "not")
        return (is_object and _is_negated(before)) or _is_tested(before)
    if _is_partial(phrase, before, after):
        return True
    is_asked = sentence.says("question") and cues.isdisjoint(_GIVING)
    return is_asked or _is_negated(before) or _is_taken_back(after, cues)


def _is_tested(before: Sequence[Phrase]) -> bool:
    """As in "the null hypothesis is", unlike "under the null hypothesis"."""
    words = [phrase for phrase in before if not phrase.means("is", "are", "that", "stop") or phrase.means("hypothesis")]
    return any_means(words[-1:], "hypothesis") and not any_means(words[-3:], "regime", "under test")


def _is_partial(phrase: Phrase, before: Sequence[Phrase], after: Sequence[Phrase]) -> bool:
    """As in "$y = 1$ with probability $p$" and "$b_j = 0$ for most $j$"."""
    if not _is_value(phrase):
        return False
    if any_means([*before[-5:], *after[:2]], "chance"):
        return True
    is_member = phrase.maths is not None and len(bare_letters(phrase.maths.tokens)) < _letters_in(phrase)
    is_limited = any_means(after[:1], "frame") and not any_means(after[:2], "formula", "same", "with", "and")
    return is_member and (is_limited or any_means(after[:2], "some"))


def _letters_in(phrase: Phrase) -> int:
    return sum(token.kind == "letter" for token in phrase.maths.tokens) if phrase.maths else 0


def _is_negated(before: Sequence[Phrase]) -> bool:
    """A negation speaks of its own clause, and a doubt of all up to the first comma after a formula."""
    in_clause = True
    for position in reversed(range(len(before))):
        phrase = before[position]
        if phrase.means("doubt") or (in_clause and phrase.means("not", "retraction")):
            return True
        if phrase.text in ":：;；" or (phrase.means("comma") and position and before[position - 1].maths):
            return False
        opens_object = position + 1 < len(before) and before[position + 1].means("that")  # German sets a comma there
        in_clause &= opens_object or not phrase.means(*_NEW_CLAUSE)
    return False


def _is_taken_back(after: Sequence[Phrase], cues: frozenset[str]) -> bool:
    """As in "$a = b$ is not assumed" and "$a = b$, but only in theory"."""
    words = [phrase for phrase in after[:4] if not phrase.means("comma")]
    if words and words[0].means("but"):
        return cues.isdisjoint(_GIVING | _ARGUING) or any_means(after, "violated")
    predicate = list(takewhile(lambda phrase: phrase.means("is", "it", "auxiliary", "not", "violated"), words))
    is_of_formula = bool(after) and not after[0].means("comma")
    return any_means(predicate, "violated") or (is_of_formula and any_means(predicate, "not"))


def disowns(sentence: Sentence) -> bool:
    """Whether a sentence only denies the one before it: "We do not.", "In practice this is violated."."""
    if not sentence.says("not", "violated") or sentence.formulas or sentence.says("conditional", "question", "or"):
        return False
    words = [phrase for phrase in sentence.phrases if not phrase.means("stop", "comma")]
    is_elliptic = len(words) <= _LONGEST_DISOWNING and any_means(words[-1:], "not")
    return is_elliptic or not sentence.says("not")


def frame_of(sentence: Sentence) -> str:
    """The first word of "For the controls, ..." or "Under $Q$ ...", which sets a case apart; else nothing."""
    if sentence.heading or len(sentence.phrases) < 2 or not sentence.phrases[0].means("frame"):
        return ""
    first, second = sentence.phrases[:2]
    return "" if second.means("it", "same", "noun") else first.text
