"""A step together with all that the rules of the policy may look at."""

from __future__ import annotations

from functools import cached_property

from olsproof.interpret import Reading, Unreadable
from olsproof.read.tokens import Tokens
from olsproof.review.asking.claims import claim_of
from olsproof.review.asking.trials import Trial, try_step
from olsproof.review.facts.chain import Chain
from olsproof.review.facts.ledger import Entry, Ledger
from olsproof.review.facts.mentions import (
    Head,
    heads_in,
    is_constant,
    is_operation,
    label_of,
    mentions,
    quantities_in,
    unknown_quantities,
    unknowns,
)
from olsproof.review.facts.support import stationary_conditions
from olsproof.review.text.steps import DERIVED, STATED, Step
from olsproof.terms import INEQUALITIES, Definition, Relation, Term, Var, subterms


class Case:
    """Whatever costs time is worked out when a rule first asks for it. Making one raises `Unreadable`."""

    def __init__(self, step: Step, chain: Chain, ledger: Ledger, barred: tuple[Entry, ...] = ()) -> None:
        self.step, self.chain, self.ledger, self.barred = step, chain, ledger, barred
        self.opens = step.opens
        self.reading: Reading = next(step.context.readings((step.left, step.right)))
        self.claim: Relation = claim_of(step, self.reading)
        if step.opens:
            chain.barred = stationary_conditions(ledger, self.claim.left)
        if not is_constant(self.claim.right):
            self.barred += tuple(chain.barred)
        # "No solution" is said of a whole sentence, and a definition in it always has one.
        self.cues = step.cues - {"no solution"} if isinstance(self.claim.left, Var) else step.cues
        if self.claim in ledger.trail.unsolvable:
            self.cues |= {"no solution"}

    @property
    def said_to_follow(self) -> bool:
        return bool(self.cues & DERIVED)

    @property
    def said_to_be_given(self) -> bool:
        """Whether the words introduce it as a definition or a premise. Of a chain, they mean the first link."""
        return self.opens and bool(self.cues & STATED) and not self.said_to_follow

    @cached_property
    def trial(self) -> Trial:
        return try_step(self.step, self.step.left, self.step.right, self.ledger, self.barred)

    def agree(self, left: Tokens, right: Tokens) -> Trial | None:
        """The proof of the same relation between two other sides, if there is one."""
        try:
            trial = try_step(self.step, left, right, self.ledger, self.barred)
        except Unreadable:
            return None
        return trial if trial.holds else None

    @cached_property
    def definition(self) -> Definition | None:
        """The step as a definition of its left side."""
        return self.defining(self.claim.left, self.claim.right)

    @cached_property
    def naming(self) -> Definition | None:
        """The step as a definition of its right side."""
        return self.defining(self.claim.right, self.claim.left)

    def formula_named(self, name: Term) -> Term | None:
        """The formula that a symbol was defined as."""
        fact = meaning.fact if isinstance(name, Var) and (meaning := self.ledger.meaning_of(name)) else None
        return fact.body if isinstance(fact, Definition) and fact.head == name else None

    def defining(self, head: Term, body: Term) -> Definition | None:
        if self.claim.operator not in ("=", "≈") or (self.claim.operator == "≈" and not is_constant(body)):
            return None
        return self.ledger.as_definition(head, body)

    @property
    def repeats_unchecked(self) -> bool:
        """Whether it holds only by being a copy of a step that was not checked."""
        used = self.trial.main.rests_on if self.trial.holds else ()
        return any(entry.standing == "open" and entry.restates(self.claim) for entry in used)

    @cached_property
    def repeats_slip(self) -> bool:
        slips = self.ledger.relations_on(self.heads, lambda entry: entry.standing == "refuted")
        return any(entry.restates(self.claim) for entry in slips)

    def has_convention(self, head: Head) -> bool:
        """Whether notation alone gives a symbol its meaning, as a bar does."""
        return any(isinstance(fact, Definition) and mentions(fact.head, head) for fact in self.reading.facts)

    @cached_property
    def unknowns(self) -> tuple[frozenset[str], frozenset[str]]:
        """The quantities that are left on each side once definitions and values are put in."""
        main = self.trial.main
        return unknown_quantities(main.claim.left, main.given), unknown_quantities(main.claim.right, main.given)

    @property
    def is_false(self) -> bool:
        return self.trial.main.outcome.status == "false"

    @cached_property
    def is_closed(self) -> bool:
        """Whether every symbol in it has a value."""
        return not unknowns(self.trial.main.claim, self.trial.main.given)

    @cached_property
    def sources(self) -> list[Entry]:
        """The earlier equations that a lone equation may be derived from, the latest first."""
        support = reversed(self.trial.main.support)
        if self.inverts_definition:
            return [entry for entry in support if entry.is_equation or entry.kind == "definition"]
        own = self.unknowns[0] | self.unknowns[1]
        bounds = self.claim.operator in INEQUALITIES
        related = (entry for entry in support if entry.is_equation or (bounds and isinstance(entry.fact, Relation)))
        return [entry for entry in related if own & set(map(label_of, entry.reach))]

    @property
    def inverts_definition(self) -> bool:
        """Whether it solves for a symbol in terms of one that was defined by it."""
        head = self.claim.left
        return (
            isinstance(head, Var)
            and self.claim.operator == "="
            and not self.definition
            and not mentions(self.claim.right, head)
        )

    @property
    def has_only_known_symbols(self) -> bool:
        given = self.trial.main.given
        earlier = {label_of(head) for entry in self.sources for head in (*entry.reach, *unknowns(entry.fact, given))}
        return any(map(self.is_near, self.sources)) and self.unknowns[0] | self.unknowns[1] <= earlier

    def is_near(self, entry: Entry) -> bool:
        """Whether a fact is of this section, or is cited. Further off, its symbols may have other meanings."""
        return entry.number > self.ledger.section_start or entry in self.ledger.cited(self.step.references)

    @property
    def looks_like_identity(self) -> bool:
        """Whether the right side could be the left one worked out, having no symbol that it lacks."""
        (left, right), claim = self.unknowns, self.claim
        if isinstance(claim.left, Var) or self.definition or not right or not right <= left:
            return False
        return left == right or any(map(is_operation, subterms(claim.left))) or quantities_in(claim.left) != left

    @cached_property
    def heads(self) -> tuple[Head, ...]:
        return heads_in(self.claim)
