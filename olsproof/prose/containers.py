"""How far an assumption reaches, by where it stands: in an aside, a remark, a part of a list or half a contrast."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from olsproof.prose.departures import departures
from olsproof.prose.labels import denied_by_label
from olsproof.prose.sentences import Sentence, any_means
from olsproof.prose.stances import Stance, frame_of
from olsproof.read.document import Block, Maths

_PASSAGES = ("remark", "example", "solution")
_LONGEST_LEAD = 3  # phrases
_CONCLUDING = ("consequence", "question", "equation", "claim")


def last_places(blocks: Sequence[Block], sentences: Sequence[Sentence]) -> dict[int, int]:
    """For each formula in a container, the last block of the innermost one."""
    until: dict[int, int] = {}
    stretches = (*_passages(sentences), *_parts(sentences), *_cases(sentences), *_alternatives(sentences))
    containers = ((sentences[first:end], end) for first, end in stretches)
    for inside, after in (*containers, *_contrasts(sentences), *denied_by_label(sentences), *departures(sentences)):
        start = sentences[after].place
        last = start - isinstance(blocks[start], Maths)
        for place in _local_formulas(inside):
            until[place] = min(last, until.get(place, last))
    asides = {place: block.aside for place, block in enumerate(blocks) if isinstance(block, Maths) and block.aside}
    ends = {aside: place for place, aside in asides.items()}
    return until | {place: ends[asides[place]] for place in _local_formulas(sentences) if place in asides}


def argument_ends(sentences: Sequence[Sentence]) -> list[dict[Stance, int]]:
    """For each sentence, the last block that a formula serves if the sentence does not hold it firmly."""
    ends: list[dict[Stance, int]] = []
    goes_on = is_drawn = False
    for sentence in reversed(sentences):
        own = sentence.formulas[-1].place if sentence.formulas else sentence.place
        drawn, passing = ends[-1]["mention"] if is_drawn else own, ends[-1]["passing"] if goes_on else own
        ends.append({"remark": own, "mention": drawn, "passing": passing})
        goes_on = sentence.states and not frame_of(sentence)
        is_drawn = goes_on and _draws_a_conclusion(sentence)
    return ends[::-1]


def _draws_a_conclusion(sentence: Sentence) -> bool:
    """A "hence" or a "solving" points back, while "we have" may start anything."""
    first = sentence.phrases[0]
    is_linked = any_means(sentence.phrases[:2], "consequence", "substitution") and not first.means("speaker")
    return is_linked or first.is_statement


def _local_formulas(sentences: Sequence[Sentence]) -> Iterator[int]:
    return (phrase.place for sentence in sentences if not sentence.says("throughout") for phrase in sentence.formulas)


def _passages(sentences: Sequence[Sentence]) -> Iterator[tuple[int, int]]:
    """Remarks and examples, with their solutions. A remark that has no marked end is one paragraph."""
    headings = [(number, sentence.heading) for number, sentence in enumerate(sentences) if sentence.heading]
    first = None
    for (number, heading), (end, following) in zip(headings, [*headings[1:], (len(sentences), None)], strict=False):
        if heading.kind not in _PASSAGES:
            continue
        if heading.closes:
            is_answered = end == number + 1 and following and following.kind in ("solution", "proof")
            if first is not None and not is_answered:
                yield first, number
                first = None
        elif heading.kind == "remark" and not (following and following.closes):
            for later in range(number + 1, min(end + 1, len(sentences))):
                if sentences[later].paragraph > sentences[number + 1].paragraph and not sentences[later].listed:
                    yield number, later
                    break
        elif heading.kind != "solution":
            first = number


def _parts(sentences: Sequence[Sentence]) -> Iterator[tuple[int, int]]:
    """The items of a list that assume something and go on to use it, unlike those of a list of assumptions."""
    first = None
    for number, sentence in enumerate(sentences):
        if sentence.heading:
            first = None
        elif sentence.listed and (not number or sentence.paragraph > sentences[number - 1].paragraph):
            if first is not None and any(inner.says(*_CONCLUDING) for inner in sentences[first:number] if inner.listed):
                yield first, number
            first = number if sentence.says("assumption") else None


def _contrasts(sentences: Sequence[Sentence]) -> Iterator[tuple[list[Sentence], int]]:
    """A sentence with a frame, up to the next one that opens with the same word: "Under $P$, ... Under $Q$, ..."."""
    framed: dict[str, list[Sentence]] = {}
    for number, sentence in enumerate(sentences):
        frame = frame_of(sentence)
        if frame in framed:
            yield framed.pop(frame), number
        inner = (phrase.text for phrase in sentence.phrases if phrase.means("regime"))
        for word in {frame, *(inner if sentence.says("regime") else ())} - {""}:
            framed.setdefault(word, []).append(sentence)


def _alternatives(sentences: Sequence[Sentence]) -> Iterator[tuple[int, int]]:
    """From "Model 1." to "Model 2.", from "if" to "otherwise", and from "assume for the moment" to "now"."""
    leads: dict[str, int] = {}
    moment = condition = None
    for number, sentence in enumerate(sentences):
        opening = [phrase for phrase in sentence.phrases[:5] if phrase.text[0].isalpha()][:2]
        if condition is not None and any_means(opening, "turn:case"):
            yield condition, number
            condition = None
        if sentence.formulas and any_means(opening, "conditional"):
            condition = number
        if len(sentence.phrases) <= _LONGEST_LEAD and any_means(sentence.phrases[:1], "alternative"):
            if (word := sentence.phrases[0].text) in leads:
                yield leads[word], number
            leads[word] = number
        if moment is not None and any_means(sentence.phrases[:3], "now"):
            yield moment, number
            moment = None
        if sentence.says("temporary") and sentence.says("assuming"):
            moment = number


def _cases(sentences: Sequence[Sentence]) -> Iterator[tuple[int, int]]:
    """The sections whose title calls them a case or an aside."""
    first, level = None, 0
    for number, sentence in enumerate(sentences):
        heading = sentence.heading
        if heading and heading.kind in ("section", "frame"):
            if first is not None and heading.level <= level:
                yield first, number
                first = None
            if first is None and sentence.says("conditional", "digression"):
                first, level = number, heading.level
