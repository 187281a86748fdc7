"""The rules of inference. Only they make a `Theorem`, narrow a `Goal` or give a `Proof`.

A search may call them in any order, with any polynomials. Each rule works out its own result, so a wrong certificate
leaves a goal open and proves nothing.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple, TypeVar
from weakref import finalize

from olsproof.terms import (
    Call,
    Distributed,
    Fact,
    Property,
    Range,
    Relation,
    Var,
    family,
    free_variables,
    is_scalar,
)

from . import laws
from .conditions import LEVELS
from .elementary import Exp, Gamma, Negative, Special, absolute_power, exp, log
from .expectations import expectation
from .matrices import Grid, Inverse, axes_of, identity, square_words, word_grid
from .normalise import Problem
from .poly import NONNEGATIVE, POSITIVE, WORK_LIMIT, Atom, Poly, Sources, UndecidedError
from .quotients import factor_power, factors, lowest_terms, numerator, reciprocal
from .signs import factored_level, has_no_pole, in_domain, is_nonzero, learn_nonzero, refuse_zero_divisor
from .statements import UNREADABLE, claimed, difference, oriented, prepare, quantified, reading
from .sums import runs_forward, total
from .transform import Dummy, Symbol, Transform, substitute
from .unfolding import is_random
from .zero import is_zero

EQUALS_ZERO, NOT_ZERO = 0, -1  # beside NONNEGATIVE and POSITIVE, what a statement says of its polynomial
MAX_CANCELLED_TERMS = 400


class RejectedError(Exception):
    """A rule was applied where it is not valid."""


class Statement:
    __slots__ = ("poly", "sense", "sources")

    def __init__(self, poly: Poly, sense: int, sources: Sources) -> None:
        self.poly, self.sense, self.sources = poly, sense, sources


class Theorem(Statement):
    """True for every value of its dummies, wherever it is defined and its sources hold."""

    __slots__ = ()


class Goal(Statement):
    """What is left to show of one block of the claim."""

    __slots__ = ()


class Proof(NamedTuple):
    claim: Relation
    premises: tuple[Fact, ...]
    conditions: tuple[Fact, ...]


S = TypeVar("S", bound=Statement)
Oracle = Callable[[Poly], Theorem | None]
FUNCTIONS: dict[str, Callable[[Poly], Poly]] = {
    "exp": exp,
    "log": log,
    "root": lambda poly: absolute_power(poly, Fraction(1, 2)),
    "square": lambda poly: poly * poly,
}


class Theory:
    """One claim, and the facts that may support it. Raises `UndecidedError` if it has no normal form."""

    def __init__(self, claim: Relation, given: Sequence[Fact], budget: int = WORK_LIMIT) -> None:
        self.claim, self.given = claim, tuple(given)
        self._problem = problem = Problem(given, budget)
        self.ring = problem.ring
        finalize(self, problem.release)  # so its polynomials last only as long as it does
        self._assumed: dict[Fact, list[Theorem]] = {}
        self._made: dict[Statement, tuple[Poly, int, int]] = {}  # as it was made, and a goal's block
        problem.notes_signs = oriented(claim).operator in LEVELS
        prepare(problem, given)
        learnt = problem.conditions.learnt
        sense, grid = self._read_claim()
        unsettled = (atom for cell, _, _ in grid.blocks() for atom in cell.contents if _may_settle(atom))
        if problem.conditions.learnt > learnt and any(unsettled):
            problem.forget()  # a condition of one part may simplify a part that was read before it
            sense, grid = self._read_claim()
        problem.adopt_inverses(frozenset())
        self.shapes = [(rows, columns) for _, rows, columns in grid.blocks()]
        self.goals = [
            self._make(Goal, cell, sense, frozenset(), block) for block, (cell, _, _) in enumerate(grid.blocks())
        ]

    def _read_claim(self) -> tuple[int, Grid]:
        claim = oriented(self.claim)
        # A variable that no fact mentions is arbitrary already, and the kernel can do more with a plain symbol.
        fixed = set[Var]().union(*[_fixed_variables(fact) for fact in self.given])
        claim = replace(
            claim,
            each=tuple(over for over in claim.each if over != Range(over.variable) or family(over.variable) in fixed),
        )
        scope = quantified(self._problem, claim)
        if claim.operator == "=":
            return EQUALS_ZERO, claimed(scope, claim)
        grid = difference(scope, claim.left, claim.right)
        if claim.operator == "≈" or not (is_scalar(claim.left) and is_scalar(claim.right)):
            raise UndecidedError("it is an approximation, or compares matrices")
        if claim.operator in ("∝", "≐"):
            change = grid.cells[0][0] if claim.operator == "≐" else scope.scalar(claim.left / claim.right)
            names = set(map(family, claim.varying))
            held = names and not any(self._problem.definitions.match(variable) for variable in claim.varying)
            varies = any(isinstance(atom, Symbol) and atom.name in names for atom in lowest_terms(change).contents)
            varies |= any(isinstance(atom, Dummy) for atom in lowest_terms(change).free)
            if varies or not held or (claim.operator == "∝" and not change):
                raise UndecidedError("what is left over is not seen to be constant")
            return EQUALS_ZERO, Grid.of(self.ring.zero)
        return LEVELS.get(claim.operator, NOT_ZERO), grid

    def _make(self, kind: type[S], poly: Poly, sense: int, sources: Sources, block: int = -1) -> S:
        if poly.ring is not self.ring:
            raise RejectedError("a polynomial belongs to another problem")
        statement = kind(poly, sense, sources)
        self._made[statement] = poly, sense, block
        return statement

    def _own(self, statement: Statement, kind: type[Statement] = Statement, equation: bool = False) -> int:
        """Check that these rules made a statement, and give its block."""
        poly, sense, block = self._made.get(statement, (None, None, -1))
        if (
            poly is not statement.poly
            or sense != statement.sense
            or not isinstance(statement, kind)
            or (equation and sense)
        ):
            raise RejectedError("a statement was not made by these rules, or is of the wrong kind")
        return block

    def _like(self, statement: S, poly: Poly, sources: Sources = frozenset()) -> S:
        return self._make(type(statement), poly, statement.sense, statement.sources | sources, self._own(statement))

    def assume(self, fact: Fact) -> list[Theorem]:
        """The equations that a given fact states."""
        if fact not in self.given:
            raise RejectedError("a fact was not given")
        if fact in self._assumed:
            return self._assumed[fact]
        theorems: list[Theorem] = []
        for relation in _equations(fact):
            with suppress(*UNREADABLE), reading(self._problem, fact) as used:
                grid = difference(quantified(self._problem, relation), relation.left, relation.right)
                theorems += [
                    self._make(Theorem, cell, EQUALS_ZERO, frozenset(used)) for cell, _, _ in grid.blocks() if cell
                ]
        self.ring.spend(0)  # a fact that was cut short by the budget is not remembered as unreadable
        self._assumed[fact] = theorems
        return theorems

    def question(self, poly: Poly) -> Goal:
        """A goal that is no part of the claim, for asking what the premises make of a value."""
        return self._make(Goal, poly, EQUALS_ZERO, frozenset())

    def lemmas(self) -> list[Theorem]:
        """That each matrix root squares to its argument."""
        cells = {cell: sources for grid, sources in self._problem.lemmas for cell, _, _ in grid.blocks()}
        return [self._make(Theorem, cell, EQUALS_ZERO, sources) for cell, sources in cells.items()]

    @property
    def inverses(self) -> list[Inverse]:
        return list(self._problem.inverses)

    def inverse_laws(self, letter: Inverse) -> list[Theorem]:
        """A·A⁻¹ = I and A⁻¹·A = I."""
        base, sources = letter.base, self._problem.inverses[letter]
        inverted = word_grid(((letter, False),), letter.rows, letter.columns)
        unit = identity(self.ring.one, base.heights).cells[0][0]
        return [
            self._make(Theorem, (a @ b).cells[0][0] - unit, EQUALS_ZERO, sources)
            for a, b in ((base, inverted), (inverted, base))
        ]

    def instantiate(self, theorem: Theorem, values: Mapping[Atom, Poly]) -> Theorem:
        self._own(theorem, Theorem)
        for dummy, value in values.items():
            if (
                not isinstance(dummy, Dummy)
                or _limits_another(dummy, theorem.poly)
                or not in_domain(value, dummy.domain)
            ):
                raise RejectedError("a value may lie outside its variable's range")
            if any(atom.random for atom in value.atoms):
                raise RejectedError("a variable stands for constants only")
        return self._like(theorem, substitute(theorem.poly, values))

    def add(self, statement: S, multiples: Iterable[tuple[Poly, Theorem]]) -> S:
        """Add multiples of equations. A multiplier divides only by what is known not to be zero."""
        parts, sources = [statement.poly], set[Fact]()
        for multiplier, theorem in multiples:
            self._own(theorem, Theorem, equation=True)
            parts.append(self._defined(multiplier, sources) * theorem.poly)
            sources |= theorem.sources
        return self._like(statement, self.ring.sum(parts), frozenset(sources))

    def _defined(self, multiplier: Poly, sources: set[Fact]) -> Poly:
        for poly in (multiplier, *[part for atom in multiplier.contents for part in atom.parts]):
            if poly.ring is not self.ring or not has_no_pole(poly):
                raise RejectedError("a multiplier may divide by zero")
        for letter in multiplier.contents:
            if isinstance(letter, Inverse):
                sources |= self._problem.inverses.get(letter, frozenset())
        return multiplier

    def combine(self, multiples: Iterable[tuple[Poly, Theorem]]) -> Theorem:
        return self.add(self._make(Theorem, self.ring.zero, EQUALS_ZERO, frozenset()), multiples)

    def total(self, theorem: Theorem, variable: Dummy) -> Theorem:
        """Sum or integrate both sides."""
        self._own(theorem, Theorem, equation=True)
        if _limits_another(variable, theorem.poly):
            raise RejectedError("the range of another variable depends on this one")
        if not runs_forward(variable.domain):
            raise RejectedError("a sum may run backwards, and then has terms outside its variable's range")
        return self._like(theorem, total(variable, theorem.poly))

    def expect(self, theorem: Theorem, given: tuple[Poly, ...]) -> Theorem:
        self._own(theorem, Theorem, equation=True)
        return self._like(theorem, expectation(theorem.poly, given))

    def apply(self, function: str, theorem: Theorem, side: Poly) -> Theorem:
        """Apply a function to both sides, of which `side` is one. Logs and roots are of absolute values."""
        self._own(theorem, Theorem, equation=True)
        sources, other = set[Fact](), side - theorem.poly
        if function == "log" and not (is_nonzero(side) or is_nonzero(other)):
            raise RejectedError("a side may be zero")
        return self._like(
            theorem, FUNCTIONS[function](self._defined(side, sources)) - FUNCTIONS[function](other), frozenset(sources)
        )

    def cancel(self, statement: S) -> S:
        """The same equation with no denominator, repeated factor, or factor that is known not to be zero."""
        self._own(statement, equation=True)
        if not has_no_pole(statement.poly):
            return statement
        poly = numerator(statement.poly)[0]
        if poly and len(poly.terms) <= MAX_CANCELLED_TERMS:
            kept = [
                (factor, power) for factor, power in factors(poly)[1].items() if power > 0 and not is_nonzero(factor)
            ]
            poly = self.ring.product(factor_power(factor, min(power, 1)) for factor, power in kept)
        return self._like(statement, poly)

    def solve(self, theorem: Theorem, atom: Atom) -> Theorem:
        """From c·atom + rest = 0, that atom + rest/c = 0."""
        self._own(theorem, Theorem, equation=True)
        coefficient = theorem.poly.separate(atom.__eq__).get(((atom, 1),), self.ring.zero)
        if not is_nonzero(coefficient):
            raise RejectedError("a coefficient may be zero")
        return self._like(theorem, atom.poly + (theorem.poly - coefficient * atom.poly) * reciprocal(coefficient))

    def scale(self, goal: Goal, factor: Poly) -> Goal:
        self._own(goal, Goal)
        if not (factored_level(factor) == POSITIVE if goal.sense > 0 else is_nonzero(factor)):
            raise RejectedError("a factor may be zero, or turn an inequality")
        return self._like(goal, goal.poly * self._defined(factor, set()))

    def multiply(self, statement: S, letter: Inverse, inverted: bool, turned: bool, on_left: bool) -> S:
        """Multiply a matrix equation by an invertible matrix or its inverse."""
        block = self._own(statement, equation=True)
        rows, columns = self.shapes[block] if block >= 0 else axes_of(statement.poly)
        if (rows if on_left else columns) != letter.rows or not letter.free <= statement.poly.free:
            raise RejectedError("the shapes do not fit")
        factor = word_grid(((letter, False),), letter.rows, letter.columns) if inverted else letter.base
        factor, grid = factor.transposed() if turned else factor, Grid.of(statement.poly, rows, columns)
        product = factor @ grid if on_left else grid @ factor
        return self._like(statement, product.cells[0][0], self._problem.inverses[letter])

    def rotations(self, theorem: Theorem) -> list[Theorem]:
        """For square matrices, AB = I gives BA = I."""
        self._own(theorem, Theorem, equation=True)
        size, columns = axes_of(theorem.poly)
        if size is None or size != columns:
            return []
        unit = identity(self.ring.one, (size,)).cells[0][0]
        words = square_words(theorem.poly + unit, size) or square_words(unit - theorem.poly, size) or []
        turns = [sum(words[start:] + words[:start], ()) for start in range(1, len(words))]
        return [self._like(theorem, word_grid(word, size, size).cells[0][0] - unit) for word in turns]

    def rewrite(self, statement: S, oracle: Oracle, opens: Callable[[Atom], bool]) -> S:
        """Subtract from each part the equation that the oracle offers for it, in the atoms that `opens` picks."""
        sources = set(statement.sources)

        def finish(poly: Poly) -> Poly:
            theorem = oracle(poly)
            if theorem is None:
                return poly
            self._own(theorem, Theorem, equation=True)
            sources.update(theorem.sources)
            return poly - theorem.poly

        poly = _Rewrite({}, finish, opens, sources)(statement.poly)
        self._problem.adopt_inverses(frozenset(sources))
        return self._like(statement, poly, frozenset(sources))

    def drop_squares(self, goal: Goal, squares: Iterable[tuple[Poly, Poly, Sequence[Dummy]]]) -> Goal:
        """Subtract from an inequality each weight times a square, summed over some variables."""
        self._own(goal, Goal)
        poly = goal.poly
        for weight, base, variables in squares:
            ranges = [variable.domain for variable in variables]
            counted = all(r.finite and r.lower and r.upper and factored_level(r.upper - r.lower + 1) for r in ranges)
            if goal.sense < NONNEGATIVE or not counted or not factored_level(weight):
                raise RejectedError("a weight may be negative")
            part = self._defined(weight * base * base, set())
            for variable in variables:
                part = total(variable, part)
            poly -= part
        return self._like(goal, poly)

    def closes(self, goal: Goal) -> bool:
        self._own(goal, Goal)
        if goal.sense == NOT_ZERO:
            return is_nonzero(goal.poly)
        if goal.sense != POSITIVE and is_zero(goal.poly):
            return True
        return goal.sense > EQUALS_ZERO and factored_level(goal.poly) >= goal.sense

    def conclude(self, goals: Sequence[Goal]) -> Proof:
        """The proof, once one closed goal stands for each block of the claim."""
        if [self._own(goal, Goal) for goal in goals] != list(range(len(self.shapes))) or not all(
            map(self.closes, goals)
        ):
            raise RejectedError("a goal is still open")
        used = set[Fact]().union(*[goal.sources for goal in goals])
        facts = dict.fromkeys([*self.ring.used, *sorted(used - self.ring.used.keys(), key=repr)])
        premises = tuple(fact for fact in dict.fromkeys(self.given) if fact in facts)
        return Proof(self.claim, premises, tuple(fact for fact in facts if fact not in premises))


def _limits_another(variable: Dummy, poly: Poly) -> bool:
    return any(variable in limit.free for atom in poly.free if isinstance(atom, Dummy) for limit in atom.domain.polys)


def _may_settle(atom: Atom) -> bool:
    return isinstance(atom, Negative | Special | Exp | Gamma) or not all(
        isinstance(v, Dummy) and v.domain.finite for v in atom.bound
    )


def _fixed_variables(fact: Fact) -> frozenset[Var]:
    own = [over.variable for over in fact.each] if isinstance(fact, Relation) else getattr(fact, "parameters", ())
    return free_variables(fact).difference(own if not isinstance(fact, Distributed) else ())


def _equations(fact: Fact) -> list[Relation]:
    match fact:
        case Distributed(subject) if subject.random:
            return laws.consequences(fact)
        case Property("positive definite" | "positive semidefinite", subject) if not isinstance(subject, Var):
            return [Relation("=", subject, Call("transpose", (subject,)))]
        case Relation("=", Var(random=False), right) if is_random(right):
            return []  # the variable is random too, and taking it for a constant would prove too much
        case Relation("="):
            return [fact]
    return []


class _Rewrite(Transform):
    deep = True

    def __init__(
        self,
        values: Mapping[Atom, Poly],
        finish: Callable[[Poly], Poly],
        opens: Callable[[Atom], bool],
        sources: set[Fact],
    ) -> None:
        super().__init__(values)
        self._finish, self._opens, self.sources = finish, opens, sources

    def touches(self, atom: Atom) -> bool:
        return super().touches(atom) or self._opens(atom)

    def finish(self, poly: Poly) -> Poly:
        return self._finish(poly)

    def extended(self, values: Mapping[Atom, Poly]) -> Transform:
        return _Rewrite(values, self._finish, self._opens, self.sources)

    def divide(self, old: Poly, new: Poly) -> Poly:
        if new != old and is_nonzero(old):
            learn_nonzero(new, frozenset(self.sources))
        refuse_zero_divisor(new)
        return super().divide(old, new)
