"""The cost of an edit: how rare its kind is, how unusual its result looks, and which letters it moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate

from olsproof.read.tokens import Tokens
from olsproof.repair.drafts import Draft
from olsproof.repair.habits import Habits, letters_in
from olsproof.repair.snippets import Key, key_of

# What each sign of familiarity is worth, in the units of a draft's cost.
_ALL_NOVEL = 1.8
_MOST_SURPRISE = 1.0  # a slip can also be a stale copy of the line before
_RESTORES_COPY = -1.3  # the edited place, with `_CONTEXT` tokens on each side, stands in a line nearby
_CONTEXT = 4
_DROPS_SUSPECT = -3.0
_MENDS_UNMATCHED_LETTER = -1.5
_DROPS_MATCHED_LETTER = 1.2
_BRINGS_IN_LETTER = 0.6
_REPEATS_QUESTION = 2.5
_WIDENS_SUM = 3.0  # a summand that gains the index of an earlier sum is drawn into it

_DIFFERENTIATING = (r"\partial", r"\nabla", "d")
_BINDERS = (r"\sum", r"\prod")
_EDGE = ("=", "=")
_ROUND = {"[": "(", "]": ")"}

Triple = tuple[str, str, str]
Gap = tuple[Key, Key, float, tuple[str, str] | None]  # the words on each side, its novelty, and the text round it


class Prices:
    """Both sides of a step depend on the same letters. `missing` and `excess` are those that break this."""

    def __init__(self, habits: Habits, missing: Container[str], excess: Container[str]) -> None:
        self._habits, self._missing, self._excess = habits, missing, excess
        side, other = habits.side, habits.other
        self._own_letters, self._other_letters = Counter(letters_in(side.tokens)), frozenset(letters_in(other.tokens))
        self._letters = habits.known_letters.union(self._own_letters)
        # What a side such as `b_1` or `∂L/∂w` asks for is not part of the answer.
        is_question = len(other.symbols) == 1 or any(text in _DIFFERENTIATING for text in other.texts[:3])
        self._question = next((letter for letter in letters_in(other.tokens) if letter != "d"), "") * is_question
        self._bound = {bound for text, bound in zip(side.texts, side.texts[3:], strict=False) if text in _BINDERS}
        self._words = _padded(side.tokens)
        self._offsets = list(accumulate([text not in ("{", "}") for text in side.texts], initial=len(_EDGE)))
        lines = [_padded(tokens) for tokens in (other.tokens, *habits.nearby)]
        self._familiar = {triple for triple, count in Counter(_triples(self._words)).items() if count > 1}
        self._familiar.update(*map(_triples, lines))
        self._lines = "\n".join([f" {' '.join(words)} " for words in lines])
        self._gap, self._exchange = cache(self._gap_at), cache(self._letter_exchange)

    def of(self, draft: Draft) -> float:
        splices, surprise = draft.splices, 0.0
        gone: Key = ()
        come: Key = ()
        for start, end, old, parts in splices:
            new: Key = ()
            for part in parts:
                new += part.key
            surprise += self._surprise(self._gap(start, end), new)
            gone, come = gone + old.key, come + new
        cost, indices = self._exchange(gone, come)
        for index in indices:
            cost += _WIDENS_SUM * (index not in self._habits.side.summand_up_to(splices[0].start))
        if self._habits.suspects and self._habits.drops_suspect(splices):
            cost += _DROPS_SUSPECT
        return draft.cost + surprise / len(splices) + cost

    def _surprise(self, gap: Gap, new: Key) -> float:
        """How much less like the text around it the side becomes. A slip is usually the odd one out."""
        before, after, novelty, context = gap
        if "[" in new or "]" in new:
            new = _rounded(new)
        surprise = min(_ALL_NOVEL * (self._novelty(before + new + after) - novelty), _MOST_SURPRISE)
        is_copy = context and " ".join((context[0], *new, context[1])) in self._lines
        return surprise + _RESTORES_COPY if is_copy else surprise

    def _gap_at(self, first: int, last: int) -> Gap:
        """The text round a stretch is given only if filling it otherwise could make it a copy of a line nearby."""
        words, lines, start, end = self._words, self._lines, self._offsets[first], self._offsets[last]
        context = " " + " ".join(words[max(start - _CONTEXT, 0) : start]), " ".join(words[end : end + _CONTEXT]) + " "
        may_copy = context[0] in lines and context[1] in lines
        may_copy = may_copy and " ".join((context[0], *words[start:end], context[1])) not in lines
        novelty = self._novelty(words[start - 2 : end + 2])
        return words[start - 2 : start], words[end : end + 2], novelty, context if may_copy else None

    def _novelty(self, words: Key) -> float:
        familiar = sum(map(self._familiar.__contains__, zip(words, words[1:], words[2:], strict=False)))
        return 1 - familiar / (len(words) - 2)

    def _letter_exchange(self, old: Key, new: Key) -> tuple[float, list[str]]:
        """The cost of the letters that come and go, and the indices of sums among those that come."""
        cost, indices = 0.0, []
        for letter in sorted(self._letters.intersection(old + new)):
            count = new.count(letter) - old.count(letter)
            if count > 0 and letter in self._bound:
                indices.append(letter)
            if count > 0 and letter not in self._own_letters:
                usual = _REPEATS_QUESTION if letter == self._question else _BRINGS_IN_LETTER
                cost += _MENDS_UNMATCHED_LETTER if letter in self._missing else usual
            elif count < 0 and self._own_letters[letter] == -count:
                usual = _DROPS_MATCHED_LETTER * (letter in self._other_letters)
                cost += _MENDS_UNMATCHED_LETTER if letter in self._excess else usual
            elif letter in self._excess and self._own_letters[letter] == 1 and self._habits.is_respelling(old, new):
                cost += _MENDS_UNMATCHED_LETTER
        return cost, indices


def _rounded(words: Sequence[str]) -> Key:
    return tuple(map(_ROUND.get, words, words))


@lru_cache(maxsize=64)
def _padded(tokens: Tokens) -> Key:
    return _EDGE + _rounded(key_of(tokens)) + _EDGE


def _triples(words: Key) -> Iterator[Triple]:
    return zip(words, words[1:], words[2:], strict=False)
