"""One claim to one outcome: the kernel first, then the evaluator."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from olsproof.evaluate import probe, satisfiable, trial
from olsproof.kernel import Proof, Theory, UndecidedError
from olsproof.prove import can_be_solved, worked_out
from olsproof.terms import (
    Covariance,
    Definition,
    Expect,
    Fact,
    Property,
    Relation,
    ShapeError,
    SubstitutionError,
    Term,
    common_shape,
    definitions_by_symbol,
    reachable_symbols,
    symbol_of,
)

from .attempts import NORMAL_FORM, attempts
from .loners import without_idle_equations
from .outcome import Outcome
from .selection import CACHED_CLAIMS, Selection, select

NOT_SHOWN = "the two sides were not shown to be equal"
NO_PROOF = "no proof was found"
DISAGREEMENT = "a proof and a sample disagree, which is a fault in olsproof"

sampled = lru_cache(maxsize=CACHED_CLAIMS)(probe)


def prove_claim(claim: Relation, given: Sequence[Fact] = ()) -> Outcome:
    """`proved`, `unknown`, or `false` for shapes that do not fit."""
    return _prove(claim, select(claim, tuple(given)))


def glance(claim: Relation, given: Sequence[Fact] = ()) -> bool | None:
    """Whether a claim holds on a sample or two. None means that they cannot tell."""
    return sampled(claim, select(claim, tuple(given)).facts)


def check_claim(claim: Relation, given: Sequence[Fact] = ()) -> Outcome:
    return _check(claim, select(claim, tuple(given)))


@lru_cache(maxsize=CACHED_CLAIMS)
def _check(claim: Relation, selection: Selection) -> Outcome:
    outcome = _prove(claim, selection)
    if outcome.status != "unknown" or outcome.conditions or outcome.reason == DISAGREEMENT:
        return outcome
    tried = trial(claim, selection.facts)
    if tried.status == "held":
        return Outcome("tested", tuple(tried.premises), reason=outcome.reason)
    if tried.counterexample is not None:
        return Outcome("false", tuple(tried.premises), counterexample=tried.counterexample)
    return Outcome("unknown", reason=f"{outcome.reason}, and {tried.reason}" if tried.reason else outcome.reason)


def is_equivalence(claim: Relation, source: Relation, given: Sequence[Fact] = ()) -> bool:
    """Whether an equation follows back from one that was derived from it."""
    others = (*(fact for fact in given if fact != source), claim)
    return glance(source, others) is not False and prove_claim(source, others).status == "proved"


def simplified(term: Term, given: Sequence[Fact] = ()) -> Term | None:
    """A derivative, sum or expectation worked out, with definitions written in."""
    selection = select(Relation("=", term, term), tuple(given))
    with suppress(UndecidedError, ShapeError, SubstitutionError):
        return worked_out(term, [*selection.definitions, *selection.constraints])
    return None


def _prove(claim: Relation, selection: Selection) -> Outcome:
    """A sample comes first, to say how hard to try. It is also the evaluator's second opinion on every proof."""
    try:
        common_shape(claim.left, (claim.left, claim.right))
    except ShapeError as clash:
        return Outcome("false", clash=clash)
    exact = replace(claim, operator="=") if claim.operator == "≈" else claim
    likely = sampled(exact, selection.facts)
    outcome = _search(exact, without_idle_equations(exact, selection) if exact.operator == "=" else selection, likely)
    if outcome.holds and likely is False and sampled(exact, (*selection.facts, *outcome.conditions)) is False:
        return Outcome("unknown", reason=DISAGREEMENT)
    return outcome


@lru_cache(maxsize=CACHED_CLAIMS)  # callers offer one claim many sets of facts, of which the same few bear on it
def _search(claim: Relation, selection: Selection, likely: bool | None) -> Outcome:
    try:
        found = next((attempt for attempt in attempts(claim, selection, likely) if attempt.proof), None)
    except (UndecidedError, ShapeError, SubstitutionError) as trouble:
        return Outcome("unknown", reason=str(trouble))
    except RecursionError:
        return Outcome("unknown", reason="it is nested too deeply")
    if found is None or (proof := found.proof) is None:
        return Outcome("unknown", reason=NOT_SHOWN if claim.operator == "=" else NO_PROOF)
    if claim in proof.conditions:
        return Outcome("unknown", reason=NO_PROOF)
    if _is_vacuous(found.theory, proof, selection):
        return Outcome(
            "unknown", proof.premises, proof.conditions, reason="its premises and conditions cannot all hold"
        )
    return Outcome("proved", proof.premises, proof.conditions, rearranges=found.rearranges)


def _is_vacuous(theory: Theory, proof: Proof, selection: Selection) -> bool:
    """Whether no values meet the premises and conditions of a proof."""
    stated = [
        fact
        for fact in (*proof.premises, *proof.conditions)
        if not isinstance(fact, Definition) and not _is_finite_mean(fact)
    ]
    if not stated:
        return False
    unfolded = all(fact in theory.given for fact in selection.definitions)
    if unfolded and all(
        isinstance(fact, Relation) and fact.operator in ("=", "≠") and not fact.each for fact in stated
    ):
        theory.ring.budget = NORMAL_FORM
        with suppress(UndecidedError):
            if can_be_solved(
                theory.ring, [theorem for fact in stated if fact in proof.premises for theorem in theory.assume(fact)]
            ):
                return False
    table = definitions_by_symbol(selection.definitions)
    reached = set().union(*[reachable_symbols(fact, table) for fact in stated])
    return (
        _satisfiable((*[d for d in selection.definitions if symbol_of(d.head) in reached], *map(_somewhere, stated)))
        is False
    )


@lru_cache(maxsize=512)
def _satisfiable(facts: tuple[Fact, ...]) -> bool | None:
    return satisfiable(facts)


def _is_finite_mean(fact: Fact) -> bool:
    return isinstance(fact, Property) and isinstance(fact.subject, Expect | Covariance)


def _somewhere(fact: Fact) -> Fact:
    """A condition on all of an unknown set can hold if it holds at one point."""
    return (
        replace(fact, each=tuple(over for over in fact.each if over.within is None))
        if isinstance(fact, Relation)
        else fact
    )
