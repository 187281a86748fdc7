"""Turn a document's blocks into sentences of phrases and formulas. A sentence runs on through its displays."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from olsproof.prose.lexicon import Lexicon, Meanings, is_cjk, lexicon_for, split_words
from olsproof.prose.nearness import near_formulas
from olsproof.read.document import Block, Heading, Maths, Prose, Statement

LONGEST_SENTENCE = 300  # words and formulas; the work on one sentence grows with its square

_FULL_STOPS = frozenset(".?!。？！")
_SHORT_FORMS = frozenset(("eq", "eqs", "eqn", "fig", "cf", "vs", "resp", "sec", "thm", "ch", "bzw", "gl", "approx"))
_PUNCTUATION = {
    **dict.fromkeys(",，", frozenset(["comma"])),
    **dict.fromkeys(";；:：.。!！", frozenset(["stop"])),
    **dict.fromkeys("()（）", frozenset(["bracket"])),
    **dict.fromkeys("?？", frozenset(["question"])),
}
_CONTINUING = frozenset(("where", "then", "comma"))
_NUMBERED = re.compile(r"[(（]\s*((?:[A-Z]\.?)?\d+(?:[.-]\d+)*[a-z']?|\*+|[†⋆∗])\s*[)）]")
_MARKUP = re.compile(r"^['’]s\b|\]\([^()\s]*\)|\\\w*ref\{[^{}]*\}")
_LIST_MARKER = re.compile(r"^[ \t>]*(?:[-*+•]|\(?(?:\d{1,2}|[a-hA-E])[.)、）]|\\item)(?=\s)", re.MULTILINE)
_ITEM = "•"
_FORMULA, _COPULA = frozenset(["formula"]), frozenset(["is"])


@lru_cache(maxsize=4096)
def _named(meanings: Meanings, prefix: str) -> tuple[str, ...]:
    return tuple(sorted(meaning[len(prefix) :] for meaning in meanings if meaning.startswith(prefix)))


class Phrase:
    """Some words or one formula, from the block numbered `place`. A name is an inline formula that states nothing."""

    __slots__ = ("is_name", "is_statement", "maths", "meanings", "place", "text", "words")

    def __init__(
        self, meanings: Meanings, text: str, place: int, maths: Maths | None = None, words: Sequence[str] = ()
    ) -> None:
        self.words = words or (text,)  # `text` is the last of them
        self.meanings, self.text, self.place, self.maths = meanings, text, place, maths
        self.is_statement = maths is not None and any(statement.signs for statement in maths.statements)
        self.is_name = maths is not None and not (maths.display or self.is_statement)

    def means(self, *meanings: str) -> bool:
        return not self.meanings.isdisjoint(meanings)

    def named(self, prefix: str) -> tuple[str, ...]:
        """What follows `prefix` in its meanings: "normal", for `law:normal`."""
        return _named(self.meanings, prefix)


def any_means(phrases: Sequence[Phrase], *meanings: str) -> bool:
    for phrase in phrases:  # noqa: SIM110, as a generator takes three times as long
        if not phrase.meanings.isdisjoint(meanings):
            return True
    return False


class Sentence(NamedTuple):
    """A heading is a sentence too, whose phrases are those of its title."""

    phrases: tuple[Phrase, ...]
    place: int  # of its first block
    paragraph: int
    meanings: Meanings  # those of all its phrases
    formulas: list[Phrase]
    listed: bool = False  # it stands in a list item
    heading: Heading | None = None

    def says(self, *meanings: str) -> bool:
        return not self.meanings.isdisjoint(meanings)

    def named(self, prefix: str) -> list[Phrase]:
        """The phrases that have a meaning with a prefix."""
        is_there = any(meaning.startswith(prefix) for meaning in self.meanings)
        return [phrase for phrase in self.phrases if phrase.named(prefix)] if is_there else []

    @property
    def states(self) -> bool:
        return any(phrase.is_statement for phrase in self.formulas)

    @property
    def statements(self) -> list[Statement]:
        return [statement for phrase in self.formulas if phrase.maths for statement in phrase.maths.statements]


def split_sentences(blocks: Sequence[Block]) -> tuple[list[Sentence], Sequence[str]]:
    """The sentences, and the languages that they are in."""
    typed = [_typed_words(block) for block in near_formulas(blocks)]
    lexicon = lexicon_for([word.lower() for words in typed for word in words])
    splitter = _Splitter(blocks, lexicon)
    for place, block in enumerate(blocks):
        if isinstance(block, Heading):
            splitter.add_heading(block, typed[place], place)
        elif isinstance(block, Maths):
            splitter.add_formula(block, place)
        else:
            splitter.add_words(typed[place], place)
    splitter.close()
    return splitter.sentences, lexicon.languages


def cited_labels(block: Block) -> tuple[str, ...]:
    """The labels and numbers of the equations that some prose, or a formula such as `(3)`, refers to."""
    if isinstance(block, Prose):
        return (*block.references, *_NUMBERED.findall(block.text))
    if not isinstance(block, Maths) or block.display or len(block.tokens) > 5:
        return ()
    number = _NUMBERED.fullmatch("".join(token.text for token in block.tokens))
    return (number[1],) if number else tuple(token.content for token in block.tokens if token.kind == "reference")


def _typed_words(block: Block) -> list[str]:
    if isinstance(block, Prose):
        return split_words(_LIST_MARKER.sub(_ITEM, _MARKUP.sub(" ", block.text)))
    return split_words(block.title) if isinstance(block, Heading) else []


class _Splitter:
    def __init__(self, blocks: Sequence[Block], lexicon: Lexicon) -> None:
        self.sentences: list[Sentence] = []
        self._blocks, self._lexicon = blocks, lexicon
        self._words: list[str] = []
        self._places: list[int] = []
        self._paragraph = 0
        self._listed = False
        self._after_display = False
        self._after_blank_line = False

    def add_heading(self, heading: Heading, words: list[str], place: int) -> None:
        self._new_paragraph()
        self._words, self._places = [word.lower() for word in words], [place] * len(words)
        self.close(heading, place)

    def add_formula(self, maths: Maths, place: int) -> None:
        if self._after_blank_line and not maths.display:
            self._new_paragraph()
        lone_number = len(maths.tokens) == 1 and maths.tokens[0].kind == "number"
        self._add(maths.tokens[0].text if lone_number else "$", place)
        self._after_display = maths.display
        if maths.display and maths.tokens and maths.tokens[-1].text in _FULL_STOPS:
            self.close()

    def add_words(self, words: list[str], place: int) -> None:
        for position, word in enumerate(words):
            if word[0] == "\n":
                self._after_blank_line = True
            elif word == _ITEM:
                self._new_paragraph(listed=True)
            else:
                if self._after_display or self._after_blank_line:
                    self._start_afresh_before(words, position)
                elif self._words and self._words[-1] == "i.i.d." and word[0].isupper():
                    self.close()
                ends = word in _FULL_STOPS and not (self._words and self._words[-1] in _SHORT_FORMS)
                self._add(word.lower(), place)
                if ends:
                    self.close()

    def close(self, heading: Heading | None = None, place: int | None = None) -> None:
        if self._words or heading:
            start = self._places[0] if place is None else place
            phrases = self._phrases()
            meanings = frozenset[str]().union(*[phrase.meanings for phrase in phrases])
            formulas = [phrase for phrase in phrases if phrase.maths]
            self.sentences.append(Sentence(phrases, start, self._paragraph, meanings, formulas, self._listed, heading))
        self._words, self._places = [], []

    def _start_afresh_before(self, words: list[str], position: int) -> None:
        """Blank lines round a display do not end its sentence, and neither does a missing full stop carry it on."""
        word = words[position]
        if self._after_display:
            carries_on = not word[0].isupper()
            if is_cjk(word):
                carries_on = not self._lexicon.match(words, position)[1].isdisjoint(_CONTINUING)
            if not carries_on:
                self._new_paragraph() if self._after_blank_line else self.close()
        else:
            self._new_paragraph()

    def _new_paragraph(self, listed: bool = False) -> None:
        self.close()
        self._paragraph += 1
        self._listed = listed
        self._after_display = self._after_blank_line = False

    def _add(self, word: str, place: int) -> None:
        if len(self._words) == LONGEST_SENTENCE:
            self.close()
        self._words.append(word)
        self._places.append(place)
        self._after_display = self._after_blank_line = False

    def _formulas_at(self, places: list[int]) -> list[Phrase]:
        blocks = ((place, self._blocks[place]) for place in places)
        return [Phrase(_FORMULA, "$", place, block) for place, block in blocks if isinstance(block, Maths)]

    def _phrases(self) -> tuple[Phrase, ...]:
        phrases: list[Phrase] = []
        words, places, position = self._words, self._places, 0
        while position < len(words):
            length, meanings = self._lexicon.match(words, position)
            word, place = words[position + length - 1], places[position]
            position += length
            if meanings:
                if "own" in meanings:
                    phrases += self._formulas_at(places[position - length : position])[-1:]
                    phrases.append(Phrase(_COPULA, "is", place))
                phrases.append(Phrase(meanings, word, place, words=words[position - length : position]))
                if "around" in meanings:
                    phrases += self._formulas_at(places[position - length : position])
            elif isinstance(block := self._blocks[place], Maths):
                phrases.append(Phrase(_FORMULA, word, place, block))
            elif word in _PUNCTUATION:
                phrases.append(Phrase(_PUNCTUATION[word], word, place))
            elif phrases and not phrases[-1].meanings and len(phrases[-1].text) < 3 and is_cjk(word):
                phrases[-1].text += word  # unknown Chinese characters count as words of up to three
            else:
                phrases.append(Phrase(meanings, word, place))
        return tuple(phrases)
