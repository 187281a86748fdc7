"""The second pass over a document: follow its argument from block to block."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from olsproof.findings import INTERNAL_ERROR, Finding, Problem, Span
from olsproof.interpret import Unreadable
from olsproof.prose import facts_of
from olsproof.read.document import Block, Heading, Maths, Prose, Sign, Statement
from olsproof.review.facts.chain import Chain
from olsproof.review.facts.ledger import Ledger
from olsproof.review.facts.lifetimes import Lifetimes
from olsproof.review.goals import Goals
from olsproof.review.grants import Grant
from olsproof.review.links import Links
from olsproof.review.recording import Recorder
from olsproof.review.stationary import Stationary
from olsproof.review.text.order import reading_order
from olsproof.review.text.passages import Stop, last_citations
from olsproof.review.text.steps import DERIVED, ON_PURPOSE, Line, Passage, Step, lines_of
from olsproof.terms import Distributed, Sample

_FRAME_LEVEL = 9  # a slide lies within any section


class Walk:
    def __init__(self, stops: Sequence[Stop]) -> None:
        self._stops = stops
        self.findings: list[Finding] = []
        self.problems: list[Problem] = []
        self._ledger = Ledger()
        self._lifetimes = Lifetimes(self._ledger, last_citations(stops))
        self._recorder = Recorder(self._ledger, self._lifetimes)
        self._goals = Goals(self._ledger)
        self._links = Links(self._ledger, self._recorder, self._goals, self._lifetimes)
        self._stationary = Stationary(self._ledger, self._recorder)
        self._chain: Chain | None = None
        self._after_display = False  # no words have come since the last displayed relation
        self._settled: dict[Span, Finding] = {}

    def run(self, pause: Callable[[], None]) -> None:
        stops = self._stops
        grants: dict[Span, Grant] = {}
        for stop in reading_order(stops):
            pause()
            entries, findings = len(self._ledger.entries), len(self.findings)
            self._visit(stop)
            if source := stop.granted_by:
                grant = grants.setdefault(source.span, Grant(source))
                grant.note(stop, self._ledger.entries[entries:], self.findings[findings:])
                del self.findings[findings:]
        if stops:
            with self._guarded(stops[-1].block):
                self._settle_goals()
        self.findings = [self._settled.get(finding.span, finding) for finding in self.findings]
        self.problems += [problem for grant in grants.values() for problem in grant.problems()]

    def _visit(self, stop: Stop) -> None:
        block, note = stop.block, stop.note
        self._ledger.trail.introduce(stop.described)
        with self._guarded(block):
            self._take_turns(stop)
            self._lifetimes.enter(stop.place, note.until, note.fades)
            for symbols, since in note.introduced:
                with suppress(Unreadable):
                    self._lifetimes.introduce(stop.context.symbols(symbols), since)
            self._declare(stop)
        if isinstance(block, Maths):
            granted = stop.granted_by is not None
            passage = Passage(
                block, stop.context, note.cues, note.references, self._after_display, granted, note.caveats
            )
            self._lifetimes.passage(passage, note.lapses)
            self._passage(passage)
            self._after_display = block.display and any(statement.signs for statement in block.statements)
        elif isinstance(block, Heading) or (isinstance(block, Prose) and any(map(str.isalnum, block.text))):
            self._after_display = False

    def _take_turns(self, stop: Stop) -> None:
        block, turns = stop.block, stop.note.turns
        is_section = isinstance(block, Heading) and block.kind in ("section", "frame") and "proof" not in turns
        if is_section or "theorem" in turns or "end of proof" in turns:
            self._settle_goals()
            self._chain = None
        if is_section and isinstance(block, Heading):
            self._lifetimes.section(block.level or _FRAME_LEVEL)
        elif isinstance(block, Heading) and block.closes and block.kind == "theorem":
            self._lifetimes.close_theorem()
        for turn in turns:
            self._lifetimes.turn(turn)

    def _settle_goals(self) -> None:
        self._settled |= {finding.span: finding for finding in self._goals.settle()}

    def _declare(self, stop: Stop) -> None:
        for declaration in stop.note.declarations:
            # What an "if" says in passing ends with it, unless it is a hypothesis of a theorem.
            in_passing = "claim" not in stop.note.cues
            cues = stop.note.cues & {"assumption", "definition", "denied", *["conditional"] * in_passing}
            self._ledger.trail.declarations.append(declaration)
            with suppress(Unreadable):
                for fact in facts_of(declaration, stop.context):
                    entry = self._recorder.declare(fact, declaration.span, cues)
                    if declaration.until is not None:
                        self._lifetimes.limit(entry, declaration.until)

    def _passage(self, passage: Passage) -> None:
        if passage.maths.refusal:
            self.findings.append(Finding(passage.maths.span, "unchecked", "unreadable", passage.maths.refusal))
        for line in lines_of(passage):
            with self._guarded(line.statement):
                self._laws(line)
                self._line(line)
        self._ledger.trail.introduce(passage.maths.tokens)

    def _laws(self, line: Line) -> None:
        statement = line.statement
        for link, sign in enumerate(statement.signs):
            if sign.operator == "∼" and not line.cues & (ON_PURPOSE | {"claim", "hypothesis"}):
                with suppress(Unreadable):
                    context = line.passage.context
                    facts = context.law(statement.sides[0], statement.sides[link + 1])
                    if not facts and not line.cues & DERIVED:
                        self._recorder.forget_laws(context.symbols(statement.sides[0]))
                    for fact in facts:
                        self._recorder.declare(fact, statement.span, line.cues)
                        if isinstance(fact, Distributed) and fact.subject.indices and _says_independent(sign):
                            sample = Sample((fact.subject,), identical=False)
                            self._recorder.declare(sample, statement.span, line.cues)

    def _line(self, line: Line) -> None:
        statement = line.statement
        if not statement.signs:
            if line.passage.maths.display and statement.sides[0]:
                self._chain = Chain(statement.sides[0])
            return
        chain, last = self._chain, None
        self._stationary.before(line)
        if statement.elided:
            self._links.note_elision(line)
        for step in line.steps(chain.last if chain else ()):
            if step.opens or chain is None:
                if chain and last:
                    self._links.close(last, chain)
                chain = Chain(step.left)
            finding, last = self._review(step, chain), step
            if step.opens:
                self._ledger.trail.write(step.left)
            self._ledger.trail.write(step.right)
            self.findings.append(finding)
        if chain and last:
            self._links.close(last, chain)
            self._stationary.after(last, chain)
            if line.passage.maths.display or not (self._chain and len(statement.signs) == 1):
                self._chain = chain

    def _review(self, step: Step, chain: Chain) -> Finding:
        try:
            return self._links.review(step, chain)
        except Exception as error:  # a fault in one step must lose no other result
            chain.extend(step.operator, step.right, "doubtful")
            return Finding(step.span, "unchecked", INTERNAL_ERROR, _described(error))

    @contextmanager
    def _guarded(self, part: Block | Statement) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.problems.append(Problem(part.span, INTERNAL_ERROR, _described(error)))


def _says_independent(sign: Sign) -> bool:
    """Whether "i.i.d." or "ind." is written on a `∼`."""
    letters = "".join(filter(str.isalpha, sign.remark)).lower()
    return "iid" in letters or "ind" in letters


def _described(error: Exception) -> str:
    return f"olsproof failed here ({type(error).__name__}: {error})"
