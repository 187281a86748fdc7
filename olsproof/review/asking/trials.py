"""Check a step under each of its readings, with the facts that may support it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from olsproof.checking import Outcome, glance, is_equivalence, prove_claim
from olsproof.interpret import Reading
from olsproof.read.tokens import Tokens
from olsproof.review.asking.claims import with_varying
from olsproof.review.asking.engine import Engine, decide, decide_unlikely, prove_if_likely
from olsproof.review.asking.estimates import posed, without_hats
from olsproof.review.facts.ledger import Accept, Entry, Ledger, Standing, worst
from olsproof.review.facts.models import for_the_noise
from olsproof.review.facts.support import TRUSTED, USABLE, admitting, applicable, essential, facts_of
from olsproof.review.text.steps import Step
from olsproof.terms import Definition, Fact, Relation

MAX_READINGS = 8
MAX_EXTRA_EQUATIONS = 4  # beyond the essential ones: a failing search grows fast with their number


class Attempt(NamedTuple):
    reading: Reading
    claim: Relation
    support: tuple[Entry, ...]
    given: tuple[Fact, ...]
    outcome: Outcome
    rests_on: tuple[Entry, ...] = ()
    remark: str = ""

    @property
    def standing(self) -> Standing:
        """How far a claim that held can be trusted."""
        own: Standing = "firm" if self.outcome.status == "proved" else "tested"
        return worst([own, *(entry.standing for entry in self.rests_on)])


class Trial(NamedTuple):
    """The attempt that succeeded, or else the one under the usual reading."""

    main: Attempt
    holds: bool = False


def try_step(step: Step, left: Tokens, right: Tokens, ledger: Ledger, barred: Iterable[Entry] = ()) -> Trial:
    """Check `left` against `right` under the step's sign. Raises `Unreadable`."""
    readings, excluded = islice(step.context.readings((left, right)), MAX_READINGS), frozenset(barred)
    usual = _best(_attempts(step, next(readings), ledger, excluded, decide))
    if usual.outcome.holds and usual.reading.supported:
        return Trial(usual, holds=True)
    for reading in readings:
        if (
            reading.supported
            and (other := _best(_attempts(step, reading, ledger, excluded, decide_unlikely))).outcome.holds
        ):
            return Trial(other, holds=True)
    return Trial(usual)


def other_readings(step: Step, ledger: Ledger, barred: Iterable[Entry]) -> Iterator[tuple[Reading, bool | None]]:
    """Each reading but the usual one, and whether the step seems to hold under it."""
    for reading in islice(step.context.readings((step.left, step.right)), 1, MAX_READINGS):
        yield reading, glance(posed(step, reading, ledger).claim, needed_facts(step, reading, ledger, barred))


def needed_facts(step: Step, reading: Reading, ledger: Ledger, barred: Iterable[Entry]) -> tuple[Fact, ...]:
    """The essential facts for a reading, unchecked ones included."""
    claim = posed(step, reading, ledger).claim
    accept = essential(claim, ledger, _accepting(step, claim, ledger, USABLE, frozenset(barred)))
    return facts_of(reading, ledger.select(claim, reading.facts, accept, ledger.cited(step.references)))


def _best(attempts: Iterator[Attempt]) -> Attempt:
    first = next(attempts)
    for attempt in chain([first], attempts):
        if attempt.outcome.status == "proved" and (attempt.standing == "firm" or not first.outcome.holds):
            return attempt
    return first


def _attempts(
    step: Step, reading: Reading, ledger: Ledger, barred: frozenset[Entry], first_engine: Engine
) -> Iterator[Attempt]:
    """First the essential facts, with samples too. The other attempts look for a proof only."""
    (claim, usual_remark), cited = posed(step, reading, ledger), ledger.cited(step.references)

    def selected(accept: Accept, asked: Relation = claim) -> tuple[Entry, ...]:
        return tuple(ledger.select(asked, reading.facts, accept, cited))

    def attempt(
        support: tuple[Entry, ...], engine: Engine, asked: Relation = claim, remark: str = usual_remark
    ) -> Attempt:
        given = facts_of(reading, support)
        outcome = engine(asked, given)
        return Attempt(reading, claim, support, given, outcome, _used(support, outcome), remark)

    standings = USABLE if step.opens and step.line.adjacent else TRUSTED  # a row follows from the row above
    narrow = selected(essential(claim, ledger, _accepting(step, claim, ledger, standings, barred)))
    general = tuple(entry for entry in narrow if not entry.numeric and entry.standing != "open")
    if general != narrow and (plainly := attempt(general, prove_if_likely)).outcome.holds:
        yield plainly
    yield (first := attempt(narrow, first_engine))
    is_aside = step.is_last and not step.continues and not step.line.passage.maths.display
    if is_aside and first.outcome.status == "false":
        return
    wide = selected(_accepting(step, claim, ledger, TRUSTED if first.outcome.holds else USABLE, barred))
    adds = [entry for entry in wide if entry not in narrow]
    distant = [entry for entry in adds if entry.is_equation and entry not in cited][:-MAX_EXTRA_EQUATIONS]
    wide = tuple(entry for entry in wide if entry not in distant)
    if adds and not (first.outcome.status == "false" and all(_is_implied(entry, narrow) for entry in adds)):
        yield attempt(wide, prove_if_likely)
    if "up to a constant" in step.cues and claim.operator == "=":
        looser = with_varying(step, replace(claim, operator="≐"))
        if looser.varying:
            yield attempt(wide, prove_claim, looser, "up to a constant")
    if step.opens and (plain := without_hats(claim, ledger)):
        support = selected(admitting(plain.claim, ledger, USABLE, barred), plain.claim)
        yield attempt(support, prove_if_likely, plain.claim, plain.remark)


def _accepting(
    step: Step, claim: Relation, ledger: Ledger, standings: Sequence[Standing], barred: frozenset[Entry]
) -> Accept:
    accept = admitting(claim, ledger, standings, barred)
    return accept if step.opens or step.sign.references else applicable(claim, ledger, accept)


def _is_implied(entry: Entry, support: Sequence[Entry]) -> bool:
    if entry.successor:
        return entry.successor in support or _is_implied(entry.successor, support)
    if entry.kind != "result" or entry.standing != "firm" or entry.essential:
        return False
    return all(root in support or root.successor or not root.is_equation for root in entry.roots)


def _used(support: Sequence[Entry], outcome: Outcome) -> tuple[Entry, ...]:
    latest = {entry.fact: entry for entry in sorted(support, key=lambda entry: entry.standing != "open")}
    latest |= {
        turned: entry
        for entry in support
        if isinstance(entry.fact, Definition) and (turned := for_the_noise(entry.fact))
    }
    return tuple(latest[fact] for fact in outcome.premises if fact in latest)


def equivalent_source(attempt: Attempt) -> Entry | None:
    """The last equation that a proof used, if it follows back from the claim and the other premises."""
    source = max((entry for entry in attempt.rests_on if entry.is_equation), key=lambda entry: entry.number)
    if not isinstance(source.fact, Relation) or attempt.remark or attempt.claim.operator != "=":
        return None
    others = [fact for fact in attempt.given if isinstance(fact, Definition) or fact in attempt.outcome.premises]
    is_same = attempt.outcome.rearranges == source.fact or is_equivalence(attempt.claim, source.fact, others)
    return source if is_same else None
