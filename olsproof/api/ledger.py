"""What a derivation may rely on, and what each step inherits from the steps that it uses.

The engine checks one claim from some facts. This module keeps a chain of such checks honest: a failed step is never
a premise, a step that uses a tested one is only tested, and conditions pass from each step to those that use it.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal, NamedTuple, TypeGuard

from olsproof.checking import Outcome, check_claim, is_equivalence, prove_claim
from olsproof.evaluate import satisfiable
from olsproof.findings import Direction, Span
from olsproof.printing import text
from olsproof.terms import (
    INEQUALITIES,
    ONE,
    PLUS_MINUS,
    Covariance,
    Definition,
    Expect,
    Fact,
    Operator,
    Property,
    Range,
    Relation,
    Term,
    Var,
    free_variables,
    substitute,
    subterms,
)

from .statements import joined, relation_of
from .vocabulary import Vocabulary

Standing = Literal["proved", "tested", "assumed", "condition", "failed"]
_OPPOSITES: dict[Operator, Operator] = {"=": "≠", "≠": "=", "<": "≥", "≤": ">", ">": "≤", "≥": "<"}
_ORDERS = ("=", *INEQUALITIES)  # ∝ and ≐ speak of all values of a symbol, and an equation may hold at one


@dataclass(frozen=True, eq=False)
class Ground:
    """A fact, and the reason to believe it."""

    fact: Fact
    standing: Standing
    label: str = ""
    span: Span | None = None
    conditions: tuple[Fact, ...] = ()
    sources: tuple[Ground, ...] = ()  # what its proof used; for a failed step, what it cited

    def ancestry(self) -> set[Ground]:
        found, pending = set[Ground](), [self]
        while pending:
            if (ground := pending.pop()) not in found:
                found.add(ground)
                pending += ground.sources
        return found


class Judgement(NamedTuple):
    claim: Relation  # the first claim that failed, or else the last
    outcome: Outcome
    standing: Standing
    premises: tuple[Ground, ...]
    conditions: tuple[Fact, ...]


@dataclass
class Ledger:
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    declared: list[Ground] = field(default_factory=list)  # definitions and assumptions: every step may use them
    derived: list[Ground] = field(default_factory=list)

    def copy(self) -> Ledger:
        return Ledger(self.vocabulary.copy(), list(self.declared), list(self.derived))

    def definitions(self) -> list[Definition]:
        return [self.vocabulary.settled(each.fact) for each in self.declared if isinstance(each.fact, Definition)]

    def facts(self) -> list[Fact]:
        return list(self._offered(()))

    def judge(self, claims: Sequence[Relation], cited: Sequence[Ground], conditions: Sequence[Fact] = ()) -> Judgement:
        """Check each claim with the help of those before it. `conditions` may be used, and are then reported."""
        support = [*map(_as_ground, conditions), *_sound(cited)]
        links: list[Ground] = []
        for claim in claims:
            outcome, used = self._check(claim, [*support, *links], claims[-1])
            inherited = [condition for ground in used for condition in ground.conditions]
            if outcome.holds and (reason := self._why_vacuous([*outcome.conditions, *inherited])):
                outcome = Outcome("unknown", reason=reason)
            doubtful = outcome.status == "tested" or any(ground.standing == "tested" for ground in used)
            standing: Standing = "failed" if not outcome.holds else "tested" if doubtful else "proved"
            needs = self._fewest(claim, outcome.conditions, inherited) if outcome.holds else outcome.conditions
            # The links of one step are no premises of it: their own premises are.
            sources = [source for ground in used for source in (ground.sources if ground in links else [ground])]
            links.append(
                Ground(claim, standing, conditions=needs, sources=tuple({one.fact: one for one in sources}.values()))
            )
            if standing == "failed":
                break
        premises = tuple(ground for ground in links[-1].sources if ground.standing != "condition")
        return Judgement(claim, outcome, standing, premises, needs)

    def direction(self, judgement: Judgement, sources: Sequence[Ground]) -> Direction:
        """Whether the equations that a step was made from follow back from it, given the other steps that it used."""
        # Given what they came from themselves, they would follow back from anything.
        origins = {ground for source in sources for ground in source.ancestry() if _is_premise(ground)}
        background = [ground for ground in self._offered(()).values() if not _is_premise(ground)]
        others = [ground for ground in judgement.premises if ground not in origins and ground not in sources]
        given = [*(self.vocabulary.settled(ground.fact) for ground in (*background, *others)), *judgement.conditions]
        before = [relation_of(self.vocabulary.settled(source.fact)) for source in sources]
        return "equivalence" if all(is_equivalence(judgement.claim, one, given) for one in before) else "one way"

    def implies(self, claim: Relation) -> bool:
        return _follows_outright(claim, tuple(self.facts()))

    def excludes(self, fact: Fact) -> bool:
        """Whether the premises prove the opposite of a fact."""
        facts = tuple(self.facts())
        return _has_constraint(facts) and _is_denied(fact, facts)

    def _why_vacuous(self, conditions: Sequence[Fact]) -> str:
        """The engine weighs a condition against the premises that the proof used. One that it did not may deny it."""
        facts, counted = tuple(self.facts()), set(self.vocabulary.promoted.values())
        for fact in facts:
            if not counted.isdisjoint(free_variables(fact)) and _is_denied(fact, ()):
                return f"the premise {text(fact)} is about a count, which is at least 1; declare it `nonnegative`"
        needs = tuple(dict.fromkeys(map(self.vocabulary.settled, filter(_can_be_sampled, conditions))))
        if denied := next(filter(self.excludes, needs), None):
            return f"it needs {text(denied)}, which the premises deny"
        if needs and (needs[1:] or _has_constraint(facts)) and _met((*facts, *needs)) is False and _met(facts):
            return f"it needs {' and '.join(map(text, needs))}, and no values were found that meet the premises too"
        return ""

    def _offered(self, support: Iterable[Ground]) -> dict[Fact, Ground]:
        """The engine prefers later facts, so what a step cites comes last."""
        signs = [Ground(fact, "assumed", "the symbol's assumptions") for fact in self.vocabulary.facts()]
        offered: dict[Fact, Ground] = {}
        for ground in (*signs, *self.declared, *support):
            fact = self.vocabulary.settled(ground.fact)
            if ground.standing != "condition" or fact not in offered:
                offered.pop(fact, None)
                offered[fact] = ground
        return offered

    def _relation(self, ground: Ground) -> Relation | None:
        fact = self.vocabulary.settled(ground.fact)
        return relation_of(fact) if isinstance(fact, Relation | Definition) else None

    def _leads_to(self, ground: Ground, link: Relation, ends: Relation) -> bool:
        before = self._relation(ground)
        return link != ends and before is not None and (before.left, before.right) == (ends.left, link.left)

    def _chained(self, claim: Relation, known: Sequence[Ground]) -> list[Ground]:
        """Two known links that give the claim by transitivity, which is the one inference made outside the kernel."""
        if not known or (last := self._relation(known[-1])) is None or last.right != claim.right:
            return []
        for ground in reversed(known[:-1]):
            first = self._relation(ground)
            if first is None or (first.left, first.right) != (claim.left, last.left):
                continue
            in_range = _covers(last, claim) and (isinstance(ground.fact, Definition) or _covers(first, claim))
            if in_range and claim.operator in _ORDERS and joined(first.operator, last.operator) == claim.operator:
                return [ground, known[-1]]
        return []

    def _check(self, claim: Relation, known: Sequence[Ground], ends: Relation) -> tuple[Outcome, list[Ground]]:
        if pair := self._chained(claim, known):
            return Outcome("proved"), pair
        # The engine gives every ± one sign, and two solutions each have their own. So it sees only the last.
        stale = [ground for ground in known if has_either_sign(ground.fact)][:-1]
        support = [ground for ground in known if ground not in stale]
        needs = [_as_ground(condition) for ground in support for condition in ground.conditions]
        # A link stands by itself, and the chain before it would only widen the search.
        offered = self._offered([*needs, *(ground for ground in support if not self._leads_to(ground, claim, ends))])
        outcome = check_claim(claim, list(offered))
        if outcome.status in ("tested", "unknown"):  # an earlier step may be the missing lemma
            lemmas = [each for each in self.derived if each.standing == "proved" and not has_either_sign(each.fact)]
            wider = self._offered([*needs, *lemmas, *support])
            if len(wider) > len(offered) and (second := prove_claim(claim, list(wider))).status == "proved":
                outcome, offered = second, wider
        return outcome, [offered[fact] for fact in outcome.premises if fact in offered]

    def _fewest(self, claim: Relation, own: Sequence[Fact], inherited: Sequence[Fact]) -> tuple[Fact, ...]:
        """A step's own conditions, and those that it inherits unless they say the same in other words."""
        if any(isinstance(condition, Relation) for condition in inherited):
            # The engine leaves out a divisor of the step that an inherited condition covers, but it reads better.
            own = [*own, *(c for side in (claim.left, claim.right) for c in self._needed_by(side))]
        stated = {part for ground in self.declared if _is_premise(ground) for part in subterms(ground.fact)}
        # To assume the value of an expectation is to assume that it exists.
        own, inherited = (
            [c for c in group if not (is_moment(c) and c.subject in stated)] for group in (own, inherited)
        )
        kept = list(dict.fromkeys(own))
        for condition in map(self.vocabulary.settled, inherited):
            if condition not in kept and not self._follows(condition, kept):
                kept.append(condition)
        return tuple(kept)

    def _needed_by(self, side: Term) -> tuple[Fact, ...]:
        return prove_claim(Relation("=", side, side), self.facts()).conditions

    def _follows(self, condition: Fact, others: Sequence[Fact]) -> bool:
        if not isinstance(condition, Relation):
            return False
        outcome = prove_claim(condition, [*self.definitions(), *others])
        return outcome.status == "proved" and set(outcome.conditions) <= set(others)


@lru_cache(maxsize=256)  # each step of a chain asks about the same conditions
def _follows_outright(claim: Relation, facts: tuple[Fact, ...]) -> bool:
    outcome = prove_claim(claim, facts)
    return outcome.status == "proved" and not outcome.conditions


_met = lru_cache(maxsize=256)(satisfiable)


def _is_denied(fact: Fact, facts: tuple[Fact, ...]) -> bool:
    if not isinstance(fact, Relation) or fact.operator not in _OPPOSITES:
        return False
    opposite = Relation(_OPPOSITES[fact.operator], fact.left, fact.right)
    cases = [replace(opposite, each=fact.each)]
    match fact.each:
        case [Range(index, lower, Var(sort="size") as size)] if lower == ONE:  # one point is enough to deny it
            cases += [substitute(opposite, {index: end}) for end in (ONE, size)]
    return any(_follows_outright(case, facts) for case in cases)


def _has_constraint(facts: Iterable[Fact]) -> bool:
    return any(isinstance(fact, Relation) for fact in facts)


def _can_be_sampled(condition: Fact) -> bool:
    if isinstance(condition, Relation):
        return all(over.within is None for over in condition.each)
    return isinstance(condition, Property) and condition.name == "invertible"


def _covers(link: Relation, claim: Relation) -> bool:
    """Whether a link holds for just those values of its variables that a claim is about."""
    return set(link.each) == {over for over in claim.each if over.variable in free_variables(link)}


def has_either_sign(fact: Fact) -> bool:
    return PLUS_MINUS in subterms(fact)


def _as_ground(condition: Fact) -> Ground:
    return Ground(condition, "condition", conditions=(condition,))


def is_moment(condition: Fact) -> TypeGuard[Property]:
    """Whether a condition says that an expectation or a covariance exists."""
    match condition:
        case Property("converges", Expect() | Covariance()):
            return True
    return False


def is_equation(fact: Fact) -> bool:
    return isinstance(fact, Relation) and fact.operator == "="


def _is_premise(ground: Ground) -> bool:
    return ground.standing == "assumed" and is_equation(ground.fact)


def _sound(cited: Iterable[Ground]) -> list[Ground]:
    """The cited steps, with each failed one replaced by the last sound steps before it."""
    return [each for ground in cited for each in (_sound(ground.sources) if ground.standing == "failed" else [ground])]
