"""The `olsproof:` comments that waive or demand a verdict, and the problems with comments."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from olsproof.findings import Finding, Problem, Span
from olsproof.read.document import Block, Comment, Maths

WORDS = ("ignore", "ignore-start", "ignore-end", "ignore-file", "assume", "prove")
_SYNTAX = {".tex": "% {}", ".ltx": "% {}", ".rst": ".. {}"}


class Order(NamedTuple):
    """A comment, and the stretches of the document that it speaks of."""

    comment: Comment
    stretches: list[Span]


def comment_for(path: str, words: str) -> str:
    """An `olsproof:` comment in the syntax of a file."""
    return _SYNTAX.get(PurePath(path).suffix.lower(), "<!-- {} -->").format(f"olsproof: {words}")


def ignores_file(blocks: Sequence[Block], path: str) -> bool:
    return any(_is(block, "ignore-file") and block.source.path == path for block in blocks)


def unused(comment: Comment, reason: str) -> Problem:
    return Problem(comment.span, "unused-comment", f"this `{comment.word}` comment has no effect: {reason}")


def obey(blocks: Sequence[Block], findings: Sequence[Finding]) -> tuple[list[Finding], list[Problem]]:
    """The findings as the comments want them, and what is wrong with the comments."""
    steps, problems = list(findings), list(_misspelt(blocks))
    by_row: dict[tuple[str, int | None, int], list[int]] = {}
    for place, step in enumerate(steps):
        by_row.setdefault((step.span.path, step.span.cell, step.span.end_line), []).append(place)
    for comment, stretches in _orders(blocks, problems):
        rows = ((span, line) for span in stretches for line in range(span.line, span.end_line + 1))
        places = [
            place
            for span, line in rows
            for place in by_row.get((span.path, span.cell, line), ())
            if span[1:3] < steps[place].span[3:5] <= span[3:5]
        ]
        change = _demanded if comment.word == "prove" else _waived
        changed = {place: new for place in places if (new := change(steps[place]))}
        if not changed:
            reason = "no step follows it" if not places else "nothing that it covers is refuted or unchecked"
            problems.append(unused(comment, reason))
        for place, new in changed.items():
            steps[place] = new
    return steps, problems


def _waived(step: Finding) -> Finding | None:
    if step.verdict not in ("refuted", "unchecked"):
        return None
    return Finding(step.span, "assumed", "", "a comment says to ignore this step", step.statement)


def _demanded(step: Finding) -> Finding:
    if step.verdict == "tested":
        return step._replace(verdict="unchecked", rule="not-proved", required=True)
    return step._replace(required=True)


def _is(block: Block, *words: str) -> bool:
    return isinstance(block, Comment) and block.word in words


def _orders(blocks: Sequence[Block], problems: list[Problem]) -> Iterator[Order]:
    region: Order | None = None
    waiting: list[Comment] = []
    recent: list[Maths] = []
    skipped = {
        block.source.path: Order(block, [])
        for block in blocks
        if isinstance(block, Comment) and block.word == "ignore-file"
    }
    for block in blocks:
        if isinstance(block, Maths):
            recent = [*recent[-20:], block]
            for order in (region, skipped.get(block.source.path)):
                if order:
                    order.stretches.append(block.span)
            if waiting and (stretch := _stretch(waiting[-1], block)):
                yield from (Order(comment, [_stretch(comment, block) or stretch]) for comment in waiting)
                waiting = []
        elif not isinstance(block, Comment):
            continue
        elif block.word in ("ignore", "prove"):
            if beside := [stretch for maths in recent if (stretch := _stretch_beside(block, maths))]:
                yield Order(block, beside)
            else:
                waiting.append(block)
        elif block.word == "ignore-start":
            region = region or Order(block, [])
        elif block.word == "ignore-end" and region:
            yield region
            region = None
        elif block.word == "ignore-end":
            problems.append(unused(block, "no `ignore-start` comes before it"))
    yield from (Order(comment, []) for comment in waiting)
    yield from filter(None, [region, *skipped.values()])


def _stretch(comment: Comment, maths: Maths) -> Span | None:
    """What a comment covers of the next formula that has steps: all of it, unless it stands on one of its rows."""
    if not any(statement.signs for statement in maths.statements):
        return None
    inside = maths.source is comment.source and maths.start <= comment.start
    return _stretch_beside(comment, maths) if inside else maths.span


def _stretch_beside(comment: Comment, maths: Maths) -> Span | None:
    """What a comment covers of a formula on its own line. Inside a display, it covers one row."""
    span, line = maths.span, comment.span.line
    if maths.source is not comment.source or not any(statement.signs for statement in maths.statements):
        return None
    if maths.start <= comment.start < maths.end:
        ends = [
            statement.step_span(link).end_line for statement in maths.statements for link in range(len(statement.signs))
        ]
        row = min((end for end in ends if end >= line), default=line)
        return span._replace(line=row, column=0, end_line=row, end_column=len(maths.source.line(row)) + 1)
    return span if span.end_line == line else None


def _misspelt(blocks: Sequence[Block]) -> Iterator[Problem]:
    for comment in blocks:
        if isinstance(comment, Comment) and comment.word not in WORDS:
            from difflib import get_close_matches

            near = get_close_matches(comment.word, WORDS, 1)
            advice = f"did you mean `{near[0]}`?" if near else f"the words are {', '.join(WORDS)}"
            yield Problem(comment.span, "unknown-comment", f"`{comment.word}` is not an olsproof comment; {advice}")
