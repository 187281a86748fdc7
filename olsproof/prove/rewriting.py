"""Equations as rewrite rules: each is solved for its simplest unknown, or else for its largest term."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from heapq import nlargest
from typing import TypeVar

from olsproof.kernel import Goal, LimitError, Theorem, Theory
from olsproof.kernel.chains import Chain, Delta, Letter
from olsproof.kernel.poly import POSITIVE, Atom, Monomial, Poly, memoised
from olsproof.kernel.signs import is_nonzero, level
from olsproof.kernel.transform import Dummy, Symbol
from olsproof.terms import Var

from .matching import Pattern

S = TypeVar("S", Goal, Theorem)
MAX_PASSES = 12
MAX_RULES = 60
CHECKING_WORK = 3000


class ContradictionError(Exception):
    """The premises cannot all hold."""


@memoised
def weight(atom: Atom) -> int:
    """How much there is in an atom: its symbols, counted as often as they occur."""
    inner = sum(
        weight(part) * max(1, abs(int(power)))
        for poly in atom.parts
        for monomial in poly.terms
        for part, power in monomial
    )
    return inner + (not isinstance(atom, Dummy | Chain))


class Rules:
    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.rules: list[Pattern] = []
        self.solved: set[Pattern] = set()  # rules that do away with their unknown for good
        self.settled: dict[Poly, Theorem | None] = {}  # what the present rules make of each monomial
        self.others: list[Theorem] = []  # equations that would rewrite for ever

    def add(self, theorems: Iterable[Theorem], unknown: object = None) -> None:
        """Take in equations, solving them for the symbol named `unknown` if that is possible."""
        pending = list(theorems)
        for _ in range(MAX_RULES):
            if not pending:
                return
            theorem = self.theory.cancel(self.reduce(pending.pop(0)))
            if not theorem.poly:
                continue
            if all(isinstance(atom, Delta) for atom in theorem.poly.atoms) and (len(theorem.poly.terms) == 1):
                raise ContradictionError
            rule, solved = self._orient(theorem, unknown)
            if not solved and (isolated := self._isolated(theorem)) is not None:
                rule, solved = self._orient(theorem := isolated, unknown)
            if rule is None:
                self.others.append(theorem)
                continue
            stale = [old for old in self.rules if self._applies(rule, old.poly)]
            pending += [old.theorem for old in stale]
            self.rules = [old for old in self.rules if old not in stale] + [rule]
            self.settled.clear()
            if solved:
                self.solved.add(rule)

    def _isolated(self, theorem: Theorem) -> Theorem | None:
        """The equation divided by the coefficient of some atom, if that is a sum that cannot be zero."""
        poly = theorem.poly
        for atom in sorted(poly.atoms, reverse=True):
            parts = poly.separate(atom.__eq__)
            coefficient = parts.get(((atom, 1),), poly.ring.one)
            alone = len(parts) == 2 and () in parts and atom not in coefficient.contents | parts[()].contents
            if (
                alone
                and len(coefficient.terms) > 1
                and poly.free <= atom.free
                and not atom.integer
                and is_nonzero(coefficient)
            ):
                return self.theory.solve(theorem, atom)
        return None

    def _orient(self, theorem: Theorem, unknown: object) -> tuple[Pattern | None, bool]:
        poly = theorem.poly
        dummies = {atom for atom in poly.free if isinstance(atom, Dummy)}
        ranks = {monomial: self._rank(poly, monomial, unknown) for monomial in poly.terms}
        for monomial in nlargest(3, ranks, key=ranks.__getitem__):
            rule = Pattern(self.theory, theorem, monomial)
            if not monomial or not dummies <= rule.poly.free:
                continue
            rest = [term for term, _ in poly.summands() if term != rule.poly]
            if not any(self._applies(rule, term) for term in rest):
                return rule, ranks[monomial][0] > 0
        return None, False

    def _applies(self, rule: Pattern, term: Poly) -> bool:
        """Whether a rule applies to a monomial, or somewhere in its arguments."""
        if not rule.names <= term.names:
            return False
        inner = [part for atom in term.contents if not isinstance(atom, Chain) for part in atom.parts]
        pieces = (piece for part in inner for piece, _ in part.summands())
        return any(rule.multiples(term, inside=True)) or any(any(rule.multiples(piece)) for piece in pieces)

    def _rank(self, poly: Poly, monomial: Monomial, unknown: object) -> tuple[int, ...]:
        """First a lone symbol that the equation determines, the chosen unknown best of all; then the largest term."""
        core = [(atom, power) for atom, power in monomial if not is_nonzero(atom.poly)] or list(monomial)
        size = sum(weight(atom) * abs(int(power)) for atom, power in core)
        if len(core) == 1 and core[0][1] == 1:
            atom = core[0][0]
            leaf = atom.word[0][0] if isinstance(atom, Chain) and len(atom.word) == 1 else atom
            others = poly - poly.ring.monomial(monomial) * poly.terms[monomial]
            if isinstance(leaf, Symbol) and (
                leaf.name not in others.names or (not atom.free and leaf not in others.contents)
            ):
                is_size = isinstance(leaf.name, Var) and leaf.name.sort == "size"
                whole = not isinstance(leaf, Letter) or bool(atom.free)
                if whole and (not is_size or leaf.name == unknown):
                    return 3 if leaf.name == unknown else 2, leaf.random, len(atom.free), atom
            if (
                not isinstance(atom, Chain | Symbol)
                and atom not in others.contents
                and not any(other.free for other in others.atoms)
            ):
                return 1, size, atom
        return 0, size, *[atom for atom, _ in reversed(monomial)]

    def check_signs(self) -> None:
        """Raise `ContradictionError` if the rules make a divisor zero, or give a value the wrong sign."""
        ring = self.theory.ring
        bounds = {bound.poly: bound.level for known in ring.bounds.values() for bound in known}
        ring.budget += CHECKING_WORK
        with suppress(LimitError):
            for poly in [*ring.nonzero, *bounds][:MAX_RULES] if self.rules else ():
                value = self.reduce(self.theory.question(poly)).poly
                if (poly in ring.nonzero and not value) or level(-value) + bounds.get(poly, 0) > POSITIVE:
                    raise ContradictionError

    def _concerns(self, part: Poly | Atom) -> bool:
        names = part.names
        return any(rule.names <= names for rule in self.rules)

    def _oracle(self, poly: Poly) -> Theorem | None:
        if not self._concerns(poly):
            return None
        found = []
        for term, coefficient in poly.summands():
            if term not in self.settled:
                self.settled[term] = next((theorem for rule in self.rules for theorem in rule.multiples(term)), None)
            theorem = self.settled[term]
            if theorem is not None:
                found.append((poly.ring.number(coefficient), theorem))
        return self.theory.combine(found) if found else None

    def reduce(self, statement: S) -> S:
        for _ in range(MAX_PASSES if self.rules else 0):
            if not self._concerns(statement.poly):
                break
            before, statement = statement, self.theory.rewrite(statement, self._oracle, self._concerns)
            if statement.poly == before.poly or not statement.poly:
                break
        return statement
