"""The role that the words around a formula give it, and the turns that the argument takes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import cast, get_args

from olsproof.prose.records import Cue, Turn
from olsproof.prose.sentences import Phrase, Sentence, any_means
from olsproof.prose.stances import disowns

CUES = frozenset(get_args(Cue))
# One role word replaces another: in "let a = b, so c = d" the second formula is no definition.
_ROLES = frozenset(("definition", "assumption", "consequence", "claim"))
_PREMISES = frozenset(("definition", "assumption", "conditional"))
# These speak of one statement, and lapse when the sentence goes on to draw a conclusion from it.
_OF_ONE_STATEMENT = frozenset(("equation", "set to zero", "update", "hypothesis", "redefinition", "solving"))
# These hold for the formulas before them in the sentence too.
_OF_WHOLE_SENTENCE = frozenset(("reason", "no solution", "up to a constant", "quiz", "all reals", "scaled"))
# A sentence with no statement of its own hands these to the formulas that follow it.
_ANNOUNCING = CUES - {"conditional", "special case", "definition", "assumption", "no solution", "reason", "explanation"}
_HEARD = CUES | {"formula", "aside", "correct"}
_BOUNDS = ("<", ">", r"\le", r"\ge")
_JOINING = ("and", "comma", "or", "formula")
_HEADING_TURNS = {"theorem": "theorem", "proof": "proof", "example": "example", "exercise": "example"}
_LONGEST_ARGUMENT = 16  # sentences from "suppose" to "a contradiction"


class Voice:
    """Follows the sentences of one document, and collects cues and turns by the place of their block."""

    def __init__(self) -> None:
        self.cues: dict[int, set[str]] = defaultdict(set)
        self.turns: dict[int, list[Turn]] = defaultdict(list)
        self._passage: set[str] = set()  # cues that outlast a sentence
        self._announced: set[str] = set()
        self._earlier: list[Sentence] = []  # since the last heading
        self._opened: dict[str, int] = {}  # the paragraph in which each cue of the passage began

    def follow(self, sentence: Sentence, proof_follows: bool) -> list[frozenset[str]]:
        """The cues in force at each phrase of the next sentence."""
        self._end_passages(sentence, proof_follows)
        self._take_turns(sentence)
        in_force = self._cues_along(sentence)
        said = sentence.meanings
        if "consequence" in said and _argues_in_words(sentence.phrases):
            said = said | {"reason"}
        if sentence.says("arbitrary", "aside") and _speaks_of_all_reals(sentence.phrases):
            said = said | {"all reals"}
        if _speaks_of_a_scale(sentence):
            said = said | {"scaled"}
        for phrase, cues in zip(sentence.phrases, in_force, strict=True):
            if phrase.maths:
                self.cues[phrase.place] |= cues | (said & _OF_WHOLE_SENTENCE)
        # "If this does not hold" passes no verdict.
        verdicts = (cues for phrase, cues in zip(sentence.phrases, in_force, strict=True) if phrase.means("was wrong"))
        if "was wrong" in said and all("conditional" in cues for cues in verdicts):
            said = said - {"was wrong"}
        self._look_back(sentence, said)
        self._announced = set() if sentence.states or not in_force else set(in_force[-1] & _ANNOUNCING) - self._passage
        if "reported" in said and not sentence.formulas and sentence.phrases[-1].text in ":：":
            self._announced.add("mistake")  # another's words are quoted next
        if "quiz" in said and "quiz" not in self._passage:
            self._open("quiz", sentence)
        self._earlier.append(sentence)
        return in_force

    def _open(self, cue: str, sentence: Sentence) -> None:
        self._passage.add(cue)
        # What a heading calls a mistake may come after some paragraphs.
        self._opened[cue] = sentence.paragraph + (_LONGEST_ARGUMENT if sentence.heading and cue == "mistake" else 0)

    def _end_passages(self, sentence: Sentence, proof_follows: bool) -> None:
        if heading := sentence.heading:
            self._passage &= {"induction"} if heading.kind == "proof" and not heading.closes else set()
            self._earlier, self._announced = [], set()
        if not proof_follows and self._has_left("claim", sentence):
            self._passage.discard("claim")
        if self._has_left("quiz", sentence) or (sentence.phrases and sentence.phrases[0].means("answer")):
            self._passage.discard("quiz")
        if self._has_left("mistake", sentence):
            self._passage.discard("mistake")

    def _has_left(self, cue: str, sentence: Sentence) -> bool:
        """Whether the sentence lies beyond the paragraph that opened a passage, and the list that hangs on it."""
        return cue in self._passage and sentence.paragraph > self._opened[cue] and not sentence.listed

    def _take_turns(self, sentence: Sentence) -> None:
        for place, turn in _turns_of(sentence):
            if turn == "quiz":
                self._open("quiz", sentence)
                continue
            self.turns[place].append(cast(Turn, turn))
            if turn == "theorem":
                self._open("claim", sentence)
            elif turn == "proof":
                self._passage.discard("claim")
            elif turn == "end of proof":
                self._passage.clear()

    def _cues_along(self, sentence: Sentence) -> list[frozenset[str]]:
        phrases = sentence.phrases
        cues = set(self._announced if _opens_with_statement(phrases) else self._announced & {"mistake"})
        in_force: list[frozenset[str]] = []
        stated = after_display = False
        before_aside: set[str] | None = None
        for position, phrase in enumerate(phrases):
            if in_force and not (after_display or "conditional" in cues) and phrase.meanings.isdisjoint(_HEARD):
                in_force.append(in_force[-1])
                continue
            if "conditional" in cues and _ends_condition(phrases, position):
                cues = cues - {"conditional"} | ({"special case"} if _opens_with_condition(phrases) else set())
            if after_display and phrase.means("with", "where"):
                cues = cues - _ROLES - _OF_ONE_STATEMENT | {"explanation", "definition"}
            elif phrase.means("consequence") or (after_display and not phrase.means(*_JOINING)):
                cues -= _ROLES | {"explanation"}
            after_display &= phrase.means("and", "comma", "or")
            if phrase.means("aside"):
                before_aside = cues & _ROLES
            elif phrase.meanings & _ROLES:
                before_aside = None
            elif before_aside is not None and phrase.maths and phrase.maths.display:
                cues, before_aside = cues - _ROLES | before_aside, None
            if phrase.meanings:
                self._hear(phrase, cues, stated, sentence)
            passage = self._passage - {"claim"} if cues & _PREMISES else self._passage
            in_force.append(frozenset(cues | passage))
            if phrase.maths:
                stated |= phrase.is_statement
                after_display = phrase.maths.display
        return in_force

    def _hear(self, phrase: Phrase, cues: set[str], stated: bool, sentence: Sentence) -> None:
        heard = phrase.meanings & CUES
        if "conditional" in cues and phrase.means("consequence", "special case", "end of condition"):
            cues.remove("conditional")
            cues.add("special case")
        if heard & _ROLES:
            cues -= _ROLES | (_OF_ONE_STATEMENT if stated else frozenset())
        cues |= heard
        if phrase.means("correct"):
            cues.discard("mistake")
            self._passage.discard("mistake")
        for cue in heard & {"induction", "contradiction"}:
            self._open(cue, sentence)
        if "mistake" in heard and not sentence.formulas:
            self._open("mistake", sentence)

    def _look_back(self, sentence: Sentence, said: frozenset[str]) -> None:
        """Words such as "this is wrong" and "a contradiction" speak of formulas that came before them."""
        previous = self._earlier[-1:]
        if "was wrong" in said:
            verdict = next(phrase.place for phrase in sentence.phrases if phrase.means("was wrong"))
            before = [phrase for phrase in sentence.phrases if phrase.is_statement and phrase.place < verdict]
            stating = [old for old in self._earlier[-2:] if old.states]
            self._mark(before or _formulas([*stating[-1:], sentence]), "mistake")
            if "correct" in said:
                self._unmark_correction(sentence)
        if "absurd" in said:
            argument = [*self._earlier[-_LONGEST_ARGUMENT:], sentence]
            supposing = [place for place, old in enumerate(argument) if old.says("assumption", "conditional")]
            self._mark(_formulas(argument[supposing[-1] if supposing else -2 :]), "contradiction")
            self._passage.discard("contradiction")
        if disowns(sentence):
            self._mark(_formulas(previous), "denied")
        if not sentence.states:
            for cue in sentence.meanings & {"reason", "no solution", "up to a constant"}:
                self._mark(_formulas(previous), cue)

    def _unmark_correction(self, sentence: Sentence) -> None:
        start = next(phrase.place for phrase in sentence.phrases if phrase.means("correct"))
        for phrase in sentence.formulas:
            if phrase.place > start:
                self.cues[phrase.place].discard("mistake")

    def _mark(self, formulas: Iterable[Phrase], cue: str) -> None:
        for phrase in formulas:
            self.cues[phrase.place].add(cue)


def proofs_ahead(sentences: Sequence[Sentence]) -> list[bool]:
    """For each sentence, whether a proof starts before the next heading or theorem."""
    ahead, flags = False, []
    for sentence in reversed(sentences):
        flags.append(ahead)
        labels = _labels(sentence)
        if labels or sentence.heading:
            ahead = "proof" in labels or bool(sentence.heading and sentence.heading.closes)
    return flags[::-1]


def _labels(sentence: Sentence) -> list[str]:
    """What a heading, or a lead such as "Theorem 2.", says that the passage is."""
    heading, phrases = sentence.heading, sentence.phrases
    if heading and heading.closes:
        return ["end of proof"] if heading.kind == "proof" else []
    if heading and heading.kind in _HEADING_TURNS:
        return [_HEADING_TURNS[heading.kind]]
    if heading:
        return [label for phrase in phrases[:2] for label in phrase.named("label:")]
    if not phrases[0].named("label:"):
        return []
    after = next((phrase for phrase in phrases[1:] if not phrase.text[0].isdigit()), None)
    is_lead = after is None or after.text in ".。" or after.means("bracket") or after.text in ":："
    return list(phrases[0].named("label:")) if is_lead else []


def _turns_of(sentence: Sentence) -> list[tuple[int, str]]:
    said = [(phrase.place, turn) for phrase in sentence.named("turn:") for turn in phrase.named("turn:")]
    # "And 0 otherwise" opens no case.
    turns = [(place, turn) for place, turn in said if turn != "case" or any_means(sentence.phrases[:2], "turn:case")]
    if sentence.heading and sentence.says("contrast", "scene"):
        turns.append((sentence.place, "general" if sentence.says("contrast") else "scene"))
    elif _supposes_otherwise(sentence):
        turns.append((sentence.phrases[0].place, "general"))
    return [(sentence.place, label) for label in _labels(sentence)] + turns


def _supposes_otherwise(sentence: Sentence) -> bool:
    """After "now suppose that the errors are biased" or "the assumption fails", it is not known which gives way."""
    if sentence.says("violated", "was wrong") and not sentence.says("not"):
        phrases = sentence.phrases
        verdicts = (place for place, phrase in enumerate(phrases) if phrase.means("violated", "was wrong"))
        return any(any_means(phrases[max(place - 2, 0) : place], "assumption") for place in verdicts)
    is_turn = sentence.says("now", "instead") and sentence.says("supposing") and not sentence.says("further")
    return is_turn and not sentence.formulas and any_means(sentence.phrases[:4], "assuming")


def _ends_condition(phrases: Sequence[Phrase], position: int) -> bool:
    """Whether the main clause starts here with no "then", as in "if $a = b$, the sum is"."""
    phrase, before = phrases[position], phrases[max(position - 3, 0) : position]
    goes_on = phrase.means("and", "or", "comma", "with", "consequence") or (phrase.maths and not phrase.maths.display)
    joint = before[:-1] if before and before[-1].means("and") else before
    return not goes_on and len(joint) > 1 and joint[-1].means("comma") and joint[-2].maths is not None


def _speaks_of_all_reals(phrases: Sequence[Phrase]) -> bool:
    """As in "for all real numbers" and "any two numbers", with no bound on them."""
    is_bounded = any(token.text in _BOUNDS for phrase in phrases if phrase.maths for token in phrase.maths.tokens)
    return not is_bounded and any(
        (phrase.means("arbitrary") or (phrase.means("aside") and phrase.means("assumption")))
        and (any_means(phrases[position + 1 : position + 3], "scalar", "real") or any_means(phrases, "including"))
        for position, phrase in enumerate(phrases)
    )


def _speaks_of_a_scale(sentence: Sentence) -> bool:
    """As in "per 1,000" and "in basis points". The "%" of "80%" is part of a number."""
    pairs = pairwise(sentence.phrases) if sentence.says("scale", "per") else ()
    return any(
        (word.means("scale") and not before.text[0].isdigit()) or (before.means("per") and word.text.startswith("1"))
        for before, word in pairs
    )


def _argues_in_words(phrases: Sequence[Phrase]) -> bool:
    """As in "the series is stationary, so ...": the grounds are a clause with no formula."""
    for position, phrase in enumerate(phrases):
        if phrase.maths:
            break
        if position > 2 and phrase.means("consequence") and phrases[position - 1].means("comma"):
            return any_means(phrases[:position], "is", "are", "with")
    return False


def _opens_with_condition(phrases: Sequence[Phrase]) -> bool:
    return any_means(phrases[:3], "conditional")


def _opens_with_statement(phrases: Sequence[Phrase]) -> bool:
    return bool(phrases) and phrases[0].is_statement


def _formulas(sentences: Iterable[Sentence]) -> list[Phrase]:
    return [phrase for sentence in sentences for phrase in sentence.formulas]
