"""The order in which proofs are tried, cheapest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from olsproof.kernel import Goal, Proof, RejectedError, Theorem, Theory
from olsproof.kernel.elementary import Exp, Log, Root
from olsproof.kernel.matrices import Inverse
from olsproof.kernel.poly import Atom
from olsproof.kernel.quotients import numerator
from olsproof.terms import Fact, Relation, Var, definitions_by_symbol, family, name_of, reachable_symbols

from .linear import eliminate
from .rewriting import Rules
from .squares import complete_squares

MAX_MULTIPLIERS = 12


def by_normal_form(theory: Theory) -> Proof | None:
    return theory.conclude(theory.goals) if all(map(theory.closes, theory.goals)) else None


def may_follow(theory: Theory, premises: Sequence[Fact], definitions: Sequence[Fact]) -> bool:
    """False if the goal has a part that no premise says anything about, so that a search is pointless."""
    if theory.inverses or theory.lemmas() or theory.goals[0].sense:
        return True
    table = definitions_by_symbol(definitions)
    symbols = set().union(*[reachable_symbols(fact, table) for fact in premises])
    names = set(map(name_of, symbols))

    def is_foreign(atom: Atom) -> bool:
        own = {getattr(name, "name", None) for name in atom.names}
        return not atom.integer and bool(own) and own.isdisjoint(names)

    parts = (part for goal in theory.goals for part in numerator(goal.poly)[0].separate(is_foreign).values())
    return bool(premises) and all(part.atoms for part in parts)


def is_left_in(theory: Theory, names: set[str]) -> bool:
    """Whether a symbol with one of these names is still in the goal."""
    return any(getattr(name, "name", None) in names for goal in theory.goals for name in goal.poly.names)


def from_equations(theory: Theory, premises: Sequence[Fact], thorough: bool) -> Proof | None:
    """A proof from some of the theory's facts, and the laws of its inverses. Raises `ContradictionError`."""
    rules, stated = Rules(theory), []
    for fact in premises:
        theorems = theory.assume(fact)
        stated += theorems
        rules.add(theorems, family(fact.left) if isinstance(fact, Relation) and isinstance(fact.left, Var) else None)
    lemmas = theory.lemmas()
    stated += lemmas
    rules.add(lemmas)
    closed = []
    for goal in theory.goals:
        rest = next(filter(theory.closes, _attempts(theory, rules, stated, goal, thorough)), None)
        if rest is None:
            return None
        closed.append(rest)
    proof = theory.conclude(closed)
    rules.check_signs()
    return proof


def as_multiple(theory: Theory, premise: Fact) -> Proof | None:
    """The commonest step: an equation rearranged, or scaled by what is not zero. It can always be taken back."""
    theorems = theory.assume(premise)
    if len(theorems) != len(theory.goals) or theory.goals[0].sense:
        return None
    closed = []
    for goal, theorem in zip(theory.goals, theorems, strict=True):
        if goal.poly not in (theorem.poly, -theorem.poly):
            goal, theorem = theory.cancel(goal), theory.cancel(theorem)
        closed.append(theory.add(goal, [(theory.ring.number(-1 if goal.poly == theorem.poly else 1), theorem)]))
    return None if any(goal.poly for goal in closed) else theory.conclude(closed)


def _attempts(theory: Theory, rules: Rules, stated: list[Theorem], goal: Goal, thorough: bool) -> Iterator[Goal]:
    yield goal
    reduced = rules.reduce(goal)
    yield reduced
    if goal.sense:
        yield complete_squares(theory, goal)
        yield complete_squares(theory, reduced)
        yield eliminate(theory, goal, stated)
        return
    reduced = rules.reduce(theory.cancel(reduced))
    yield reduced
    sums = [letter for letter in theory.inverses if not letter.inverts and _occurs(letter, reduced, stated)]
    laws = [law for letter in sums for law in theory.inverse_laws(letter)]
    rules.add([*laws, *_of_both_sides(theory, rules), *_rearranged(theory, stated)])
    reduced = rules.reduce(reduced)
    yield reduced
    yield from _multiplied(theory, rules, reduced)
    unsolved = [rule.theorem for rule in rules.rules if rule not in rules.solved] + rules.others
    if unsolved:
        yield eliminate(theory, reduced, unsolved)
    if not thorough:
        return
    if stated and (rules.solved or laws):
        yield eliminate(theory, theory.cancel(goal), [*map(theory.cancel, stated), *laws])
    divisor = theory.ring.product(factor for factor in theory.ring.nonzero if len(factor.terms) > 1 and not factor.free)
    if unsolved and divisor.atoms:
        yield eliminate(theory, rules.reduce(theory.scale(reduced, divisor)), unsolved)


def _occurs(letter: Inverse, goal: Goal, stated: list[Theorem]) -> bool:
    """Whether an inverse is in the goal, or its matrix may be in a premise."""
    return letter in goal.poly.contents or bool(stated)


def _of_both_sides(theory: Theory, rules: Rules) -> Iterator[Theorem]:
    """Exponentials, logs, roots and squares of the equations that are in terms of their inverses."""
    for rule in list(rules.rules):
        theorem, side = rule.theorem, rule.poly * rule.coefficient
        kinds = {type(atom) for atom in rule.poly.atoms}
        functions = ["exp"] if Log in kinds else ["log"] if Exp in kinds else ["square"] if Root in kinds else []
        if all(power % 2 == 0 for _, power in next(iter(rule.poly.terms))):
            functions += ["root", "log"]
        for function in functions:
            with suppress(RejectedError):
                yield theory.apply(function, theorem, side)


def _rearranged(theory: Theory, stated: list[Theorem]) -> Iterator[Theorem]:
    """From ABC = I, its rotations, and that BC is the inverse of A."""
    for theorem in stated:
        turns = theory.rotations(theorem)
        yield from turns
        for turn, letter in product([theorem, *turns] if turns else [], theory.inverses):
            with suppress(RejectedError):
                shorter = theory.multiply(turn, letter, True, False, True)
                if letter.inverts and sum(letter in atom.contents for atom in shorter.poly.atoms) == 1:
                    yield shorter


def _multiplied(theory: Theory, rules: Rules, goal: Goal) -> Iterator[Goal]:
    """The goal times an invertible matrix, on one side or on both."""
    letters = sorted(theory.inverses, key=lambda letter: letter not in goal.poly.contents)
    choices = [(letter, False, turned) for letter in letters for turned in (False, True)[: 2 - letter.symmetric]]
    found: list[Goal] = []
    for (letter, inverted, turned), on_left in product(choices[:MAX_MULTIPLIERS], (True, False)):
        with suppress(RejectedError):
            attempt = rules.reduce(theory.multiply(goal, letter, inverted, turned, on_left))
            yield attempt
            if on_left:
                found.append(attempt)
    for attempt, choice, on_left in product(found[:3], choices[:3], (False, True)):
        with suppress(RejectedError):
            yield rules.reduce(theory.multiply(attempt, *choice, on_left))
