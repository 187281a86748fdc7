"""Read all the words of a document, and note for each block what they say."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from typing import cast

from olsproof.prose.caveats import Watch
from olsproof.prose.containers import argument_ends, last_places
from olsproof.prose.cues import Voice, proofs_ahead
from olsproof.prose.descriptions import CONVENTIONS, Describer, Description
from olsproof.prose.introductions import introductions
from olsproof.prose.lexicon import Meanings
from olsproof.prose.mentions import matrices_of, spelling, split_at_commas, tuples_of
from olsproof.prose.qualifiers import is_qualified
from olsproof.prose.records import Cue, Declaration, Note, Trait
from olsproof.prose.retractions import Retractions
from olsproof.prose.scenes import scene_changes
from olsproof.prose.sentences import Sentence, any_means, cited_labels, split_sentences
from olsproof.prose.stances import is_hearsay, is_of_one_case, stances
from olsproof.read.document import Block, Maths
from olsproof.read.tokens import Tokens

# Traits that say what kind of thing a symbol is. They stand even where the rest of a sentence is in doubt.
_KINDS = frozenset(
    ("scalar", "vector", "row vector", "matrix", "square", "function", "random", "size", "names", "depends on")
)
_IN_A_LIST = ("formula", "comma", "and", "the", "matrix", "of")
_IN_DOUBT = frozenset(("claim", "quiz", "mistake", "hypothesis", "contradiction"))
_DECIMAL_COMMA = frozenset(("german", "french", "spanish", "portuguese", "italian", "russian"))
_GIVING = frozenset(("definition", "assumption", "consequence"))
_NOTHING = Note()


def read_prose(blocks: Sequence[Block]) -> list[Note]:
    """One note for each block."""
    sentences, languages = split_sentences(blocks)
    voice, watch, declarer = Voice(), Watch(not _DECIMAL_COMMA.isdisjoint(languages)), _Declarer(blocks, sentences)
    labels = [cited_labels(block) for block in blocks]
    references: dict[int, tuple[str, ...]] = {}
    lapses: dict[int, int] = {}
    for sentence, proof_follows, ends in zip(sentences, proofs_ahead(sentences), argument_ends(sentences), strict=True):
        in_force = voice.follow(sentence, proof_follows)
        watch.follow(sentence, declarer.read(sentence, in_force, ends["passing"]))
        for place, stance in stances(sentence, in_force):
            if stance in ("mistake", "denied"):
                voice.cues[place].add(stance)
            elif stance != "firm":
                lapses[place] = ends[stance]
        if formulas := sentence.formulas:
            places = dict.fromkeys(phrase.place for phrase in sentence.phrases)
            cited = tuple(dict.fromkeys(label for place in places for label in labels[place]))
            references |= {phrase.place: cited for phrase in formulas}
    until, fades, introduced = last_places(blocks, sentences), scene_changes(sentences), dict(introductions(sentences))
    notes = [_NOTHING] * len(blocks)
    for place in {*voice.cues, *voice.turns, *declarer.declarations} - {len(blocks)}:
        cues = cast(frozenset[Cue], frozenset(voice.cues[place]))
        turns, declarations = tuple(voice.turns[place]), tuple(declarer.declarations[place])
        cited, caveats = references.get(place, ()), watch.caveats.get(place, ())
        reach = until.get(place), lapses.get(place), fades.get(place)
        notes[place] = Note(cues, cited, turns, declarations, caveats, *reach, introduced.get(place, ()))
    return notes


class _Declarer:
    """Decides where each description starts to hold, and for how long."""

    def __init__(self, blocks: Sequence[Block], sentences: Sequence[Sentence]) -> None:
        self.declarations: dict[int, list[Declaration]] = defaultdict(list)
        self._blocks = blocks
        self._describer = Describer()
        self._paragraph_ends = {old.paragraph: old.phrases[-1].place for old in sentences if old.phrases}
        self._last_display: Maths | None = None
        self._retractions = Retractions(self.declarations)

    def read(self, sentence: Sentence, cues: Sequence[frozenset[str]], argument_end: int) -> list[Description]:
        """Declare what a sentence says, and give that back."""
        found = [*self._describer.describe(sentence), *_loose_talk(sentence), *_points(sentence)]
        said = list(_completed([*found, *self._names(sentence)]))
        self._retractions.follow(sentence, said)
        for description in said:
            self._place(description, sentence, cues, argument_end)
        for phrase in sentence.formulas:
            if phrase.maths and phrase.maths.display:
                self._last_display = phrase.maths
        return said

    def _place(self, said: Description, sentence: Sentence, cues: Sequence[frozenset[str]], argument_end: int) -> None:
        phrases, in_force = sentence.phrases, cues[said.position]
        formulas = sentence.formulas
        start, until = formulas[0].place if formulas else phrases[said.position].place, None
        if said.subjects and said.trait not in _KINDS:
            later = phrases[said.position :]
            # "A is invertible if ..." and "A is called symmetric if ..." do not say that it is.
            ahead = later[:2] if in_force & {"conditional", "assumption"} else later
            only_if = any_means(ahead, "conditional")
            if any_means(phrases[: said.position], "doubt"):
                said = said._replace(negated=True)
            elif (
                only_if
                or in_force & _IN_DOUBT
                or sentence.says("question", "was wrong")
                or is_qualified(said, sentence)
            ):
                said = said._replace(subjects=(), values=())
            elif "conditional" in in_force:
                until = self._paragraph_ends[sentence.paragraph]
            elif is_hearsay(phrases[: said.position]) or (is_of_one_case(sentence) and not in_force & _GIVING):
                until = argument_end
            elif "consequence" in in_force:
                # "Then P is symmetric:" announces what the next display shows, so it cannot serve to show it.
                drawn_on = (phrase.place for phrase in later if phrase.means("consequence"))
                start = next(drawn_on, phrases[-1].place + bool(phrases[-1].maths))
        span = self._blocks[phrases[said.position].place].span
        if said.subjects:
            span = said.subjects[0][0].span
        trait = cast(Trait, said.trait)
        self.declarations[start].append(
            Declaration(trait, span, said.subjects, said.values, said.name, said.negated, until)
        )
        self._retractions.note(start)

    def _names(self, sentence: Sentence) -> Iterator[Description]:
        """Names for the matrices of the last display: "call these $A$, $t$ and $b$"."""
        for position, phrase in enumerate(sentence.phrases if sentence.says("names") else ()):
            if phrase.means("names") and self._last_display:
                matrices = matrices_of(self._last_display)
                listed = takewhile(lambda other: other.means(*_IN_A_LIST), sentence.phrases[position + 1 :])
                names = [name for other in listed if other.maths for name in split_at_commas(other.maths.tokens)]
                if matrices and len(names) == len(matrices):
                    yield Description("names", "", position, tuple(names), tuple(matrices))


def _loose_talk(sentence: Sentence) -> Iterator[Description]:
    for position, phrase in enumerate(sentence.phrases):
        if phrase.maths and len(phrase.maths.tokens) == 2 and spelling(phrase.maths.tokens) == r"\pm1":
            yield Description("signs", "", position)
        for trait, name in _loose_traits(phrase.meanings) if phrase.meanings else ():
            yield Description(trait, name, position)


@cache
def _loose_traits(meanings: Meanings) -> list[tuple[str, str]]:
    parts = [meaning.partition(":")[::2] for meaning in sorted(meanings)]
    return [
        (name, "") if trait == "hint" else (trait, name) for trait, name in parts if trait in ("hint", *CONVENTIONS)
    ]


def _points(sentence: Sentence) -> Iterator[Description]:
    """Data points in brackets. Each subject is one coordinate, point by point, and `values` names the coordinates."""
    if not sentence.says("points"):
        return
    numeric: list[list[Tokens]] = []
    names: list[Tokens] = []
    for phrase in sentence.formulas:
        for point in tuples_of(phrase.maths) if phrase.maths else ():
            if any(token.kind == "letter" for coordinate in point for token in coordinate):
                names = point
            else:
                numeric.append(point)
    if len(numeric) > 1 and all(len(point) == (len(names) or 2) for point in numeric):
        position = next(position for position, phrase in enumerate(sentence.phrases) if phrase.means("points"))
        yield Description("points", "", position, tuple(value for point in numeric for value in point), tuple(names))


def _completed(descriptions: list[Description]) -> Iterator[Description]:
    """Join what a sentence says in parts: a law and its parameters, "i.i.d.", a kind of array and its size."""
    for said in descriptions:
        if said.trait == "law" and said.subjects:
            stated = {other.trait: other.values for other in descriptions if other.subjects == said.subjects}
            wanted = ("mean", "variance") if said.name == "normal" else ("parameter",)
            yield said._replace(values=tuple(value for trait in wanted for value in stated.get(trait, ())))
        elif said.trait == "identically distributed":
            same = [other for other in descriptions if other.trait == "independent" and other.subjects == said.subjects]
            both = bool(same) and not any(other.negated for other in same)
            yield said._replace(name="independent" * both)
        elif said.trait == "matrix" and said.values and len(said.subjects) > 1:
            sizes = [
                other
                for other in descriptions
                if other.trait == "matrix" and other.values and other.subjects == said.subjects
            ]
            if len(sizes) in (1, len(said.subjects)):  # several sizes belong to the subjects in order
                place = sizes.index(said)
                yield said if len(sizes) == 1 else said._replace(subjects=said.subjects[place : place + 1])
        elif said.trait == "sized":
            kinds = {other.trait for other in descriptions if other.subjects == said.subjects}
            if any(token.text == r"\times" for token in said.values[0]):
                yield said._replace(trait="matrix")
            elif kinds & {"vector", "square", "identity", "ones"}:
                yield said._replace(trait="square" if kinds & {"square", "identity"} else "vector")
        elif said.trait not in ("parameter", "size of"):
            yield said
