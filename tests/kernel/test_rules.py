"""The rules of inference refuse what is not valid, whoever calls them."""

import ast
import sys
from pathlib import Path

import pytest

import olsproof
from olsproof.checking import check_claim, is_equivalence, prove_claim, simplified
from olsproof.kernel import Goal, RejectedError, Theorem, Theory, UndecidedError
from olsproof.kernel.matrices import ROW, axis
from olsproof.kernel.poly import NONNEGATIVE
from olsproof.kernel.quotients import reciprocal
from olsproof.kernel.sums import Order, order, total
from olsproof.kernel.transform import Domain, Dummy, fresh
from olsproof.printing import text
from olsproof.terms import (
    INFINITY,
    ONE,
    ZERO,
    Derivative,
    Distributed,
    Identity,
    Integral,
    Property,
    Range,
    Relation,
    as_term,
)

from .builders import (
    A,
    E,
    M,
    Q,
    S,
    T,
    U,
    V,
    X,
    a,
    b,
    c,
    eq,
    exp,
    f,
    ge,
    i,
    j,
    k,
    lam,
    log,
    matrix,
    n,
    over,
    p,
    r,
    t,
    u,
    v,
    x,
    y,
)


def theory_of(claim, *given):
    theory = Theory(claim, given)
    return theory, theory.goals[0], [theorem for fact in given for theorem in theory.assume(fact)]


def test_a_right_certificate_closes_the_goal():
    premise = eq(a, b)
    theory, goal, (theorem,) = theory_of(eq(2 * a, 2 * b), premise)
    closed = theory.add(goal, [(theory.ring.number(-2), theorem)])
    assert theory.conclude([closed]).premises == (premise,)


def test_a_wrong_certificate_leaves_it_open():
    theory, goal, (theorem,) = theory_of(eq(2 * a, 3 * b), eq(a, b))
    with pytest.raises(RejectedError):
        theory.conclude([theory.add(goal, [(theory.ring.number(-2), theorem)])])


def test_statements_cannot_be_forged():
    theory, goal, (theorem,) = theory_of(eq(a, 1), eq(b, 1))
    with pytest.raises(RejectedError):
        theory.add(goal, [(-theory.ring.one, Theorem(goal.poly, 0, frozenset()))])
    with pytest.raises(RejectedError):
        theory.conclude([Goal(theory.ring.zero, 0, frozenset())])
    with pytest.raises(RejectedError):
        theory.add(goal, [(-theory.ring.one, goal)])
    with pytest.raises(RejectedError):
        theory.conclude([])
    theorem.poly = goal.poly
    with pytest.raises(RejectedError):
        theory.add(goal, [(-theory.ring.one, theorem)])


RULES = {
    "instantiate": lambda theory, it: theory.instantiate(it, {}),
    "total": lambda theory, it: theory.total(it, axis(theory.ring.number(2), ROW)),
    "expect": lambda theory, it: theory.expect(it, ()),
    "apply": lambda theory, it: theory.apply("square", it, it.poly),
    "solve": lambda theory, it: theory.solve(it, max(it.poly.atoms)),
    "rotations": lambda theory, it: theory.rotations(it),
    "oracle": lambda theory, it: theory.rewrite(theory.goals[0], lambda poly: it, bool),
    "scale": lambda theory, it: theory.scale(it, theory.ring.one),
    "drop_squares": lambda theory, it: theory.drop_squares(it, []),
    "closes": lambda theory, it: theory.closes(it),
}


@pytest.mark.parametrize("rule", RULES)
def test_no_rule_takes_a_goal_for_a_theorem_or_the_reverse(rule):
    theory, goal, (theorem,) = theory_of(eq(a, 1), eq(b, 1))
    right, wrong = (goal, theorem) if rule in ("scale", "drop_squares", "closes") else (theorem, goal)
    RULES[rule](theory, right)
    with pytest.raises(RejectedError):
        RULES[rule](theory, wrong)


def test_matrix_rules_need_shapes_that_fit():
    theory, goal, (theorem,) = theory_of(eq(X * A**-1 * v, r), eq(T(Q) * Q, Identity(p)))
    with pytest.raises(RejectedError):
        theory.multiply(goal, theory.inverses[0], False, False, True)
    assert theory.rotations(theorem) == []
    theory, goal, _ = theory_of(eq(A**-1 * v, u))
    with pytest.raises(RejectedError):
        theory.multiply(goal, theory.inverses[0], False, False, False)


def test_a_theorem_serves_its_own_problem_only():
    theory, goal, _ = theory_of(eq(a, 1))
    _, _, (foreign,) = theory_of(eq(a, 1), eq(a, 1))
    with pytest.raises(RejectedError):
        theory.add(goal, [(-theory.ring.one, foreign)])
    with pytest.raises(RejectedError):
        theory.assume(eq(a, 1))


def test_no_rule_divides_by_what_may_be_zero():
    theory, goal, (theorem,) = theory_of(eq(lam, 1), eq(lam**2, lam))
    with pytest.raises(RejectedError):
        theory.add(goal, [(-reciprocal(goal.poly + 1), theorem)])
    with pytest.raises(RejectedError):
        theory.add(goal, [(reciprocal(goal.poly), theorem)])
    with pytest.raises(RejectedError):
        theory.scale(goal, goal.poly + 1)
    with pytest.raises(RejectedError):
        theory.apply("log", theorem, goal.poly + 1)
    other, _, (product,) = theory_of(eq(a, 0), eq(a * b, 0))
    with pytest.raises(RejectedError):
        other.solve(product, min(product.poly.atoms))
    assert theory.cancel(theorem).poly == theorem.poly


def test_an_inequality_keeps_its_direction():
    theory, goal, _ = theory_of(Relation("≥", -(a**2), ZERO))
    with pytest.raises(RejectedError):
        theory.scale(goal, -theory.ring.one)
    with pytest.raises(RejectedError):
        theory.drop_squares(goal, [(-theory.ring.one, max(goal.poly.atoms).poly, [])])
    with pytest.raises(RejectedError):
        theory.cancel(goal)
    theory, goal, _ = theory_of(eq(a**2, 0))
    with pytest.raises(RejectedError):
        theory.drop_squares(goal, [(theory.ring.one, max(goal.poly.atoms).poly, [])])


def test_a_premise_is_used_within_its_range_only():
    premise = Relation("=", x(i), y(i), (Range(i, ONE, n),))
    theory, _, (theorem,) = theory_of(eq(x(0), y(0)), premise)
    (index,) = (atom for atom in theorem.poly.free if isinstance(atom, Dummy))
    with pytest.raises(RejectedError):
        theory.instantiate(theorem, {index: theory.ring.zero})
    with pytest.raises(RejectedError):
        theory.instantiate(theorem, {max(index.domain.upper.atoms): theory.ring.one})
    assert prove_claim(eq(S(x(i)), S(y(i))), [premise]).status == "proved"


def dummies_of(statement):
    return sorted(atom for atom in statement.poly.free if isinstance(atom, Dummy))


def test_a_variable_takes_no_random_value_and_none_while_a_limit_holds_it():
    theory, goal, (theorem,) = theory_of(eq(U, 0), eq(f(t), 0, t))
    with pytest.raises(RejectedError):
        theory.instantiate(theorem, {dummies_of(theorem)[0]: goal.poly})
    theory, _, (theorem,) = theory_of(eq(a, 0), Relation("=", x(i, j), ZERO, (over(i), over(j, 1, i))))
    with pytest.raises(RejectedError):
        theory.instantiate(theorem, {dummies_of(theorem)[0]: theory.ring.one})
    with pytest.raises(RejectedError):
        theory.total(theorem, dummies_of(theorem)[0])


@pytest.mark.parametrize(
    ("fact", "count"),
    [(eq(a, U), 0), (eq(a, U + 1), 0), (eq(a, E(U, V)), 0), (Distributed(a, "poisson", (b,)), 0), (eq(a, E(U)), 1)],
)
def test_a_constant_is_never_taken_to_equal_a_random_value(fact, count):
    assert len(theory_of(eq(a, 0), fact)[2]) == count


def test_a_goal_keeps_its_sense_and_its_problem():
    theory, goal, _ = theory_of(eq(a**2, 0))
    other, foreign, _ = theory_of(eq(a, 0))
    with pytest.raises(RejectedError):
        theory.question(foreign.poly)
    with pytest.raises(RejectedError):
        theory.scale(goal, other.ring.number(2))
    goal.sense = NONNEGATIVE
    with pytest.raises(RejectedError):
        theory.closes(goal)


def test_every_block_must_be_closed():
    theory = Theory(eq(matrix([a, b]), matrix([a, c])), [])
    with pytest.raises(RejectedError):
        theory.conclude(theory.goals)


def test_a_fact_that_is_not_used_is_no_premise():
    theory, goal, _ = theory_of(eq(a, a), eq(b, 1))
    assert theory.conclude([goal]).premises == ()


def test_an_approximation_is_no_goal():
    with pytest.raises(UndecidedError):
        Theory(Relation("≈", exp(a), ZERO), [])


@pytest.mark.parametrize("limits", [(False, 1, 2), (True, 3, 1), (True, 1, None)])
def test_squares_are_summed_over_finite_ranges_in_order(limits):
    theory, goal, _ = theory_of(ge(a))
    integer, *ends = limits
    domain = Domain(integer, *[None if end is None else theory.ring.number(end) for end in ends])
    variables = [axis(theory.ring.number(2), ROW), fresh(theory.ring, domain, ())]
    with pytest.raises(RejectedError):
        theory.drop_squares(goal, [(theory.ring.one, goal.poly, variables)])


def test_a_sum_that_runs_backwards_is_no_sum_of_equations():
    theory, goal, (theorem,) = theory_of(eq(-n, 0), eq(a, 0))
    with pytest.raises(RejectedError):
        theory.total(theorem, axis(goal.poly, ROW))


def test_a_sum_is_not_split_at_a_point_outside_its_range():
    _theory, goal, _ = theory_of(eq(n, 0))
    size = goal.poly
    index = axis(size, ROW)
    value = total(index, order(index.poly - size - 2))
    assert value == -size or any(isinstance(atom, Order) for atom in value.contents)


def test_an_inverse_under_a_sum_multiplies_nothing_outside_it():
    theory, goal, _ = theory_of(eq(u, S(M(i) ** -1 * v, upper=k)))
    with pytest.raises(RejectedError):
        theory.multiply(goal, theory.inverses[0], False, False, True)


def test_a_multiplier_brings_the_grounds_of_its_inverses():
    invertible = Property("invertible", M(1))
    theory, goal, (theorem,) = theory_of(eq(a, 0), invertible, eq(a, 0))
    assert invertible in theory.add(goal, [(theory.inverses[0].poly, theorem)]).sources


def test_rewriting_learns_nothing_from_a_divisor_outside_its_sum():
    theory, goal, (theorem,) = theory_of(eq(S(1 / x(i), upper=n - 1), 0), eq(x(n), b))
    last = min(theorem.poly.atoms).poly
    theory.rewrite(goal, lambda poly: theorem if poly is last else None, lambda atom: True)
    with pytest.raises(RejectedError):
        theory.scale(goal, last - theorem.poly)


@pytest.mark.parametrize("claim", [eq(a, b), eq(log(a), log(a)), eq(a**2, c), ge(a)])
def test_the_blind_evaluator_is_never_asked(claim, blind_evaluator):
    files = set()
    sys.setprofile(lambda frame, event, argument: files.add(frame.f_code.co_filename))
    try:
        prove_claim(claim, [eq(a, c**2), eq(c, a + t)])
    finally:
        sys.setprofile(None)
    packages = {Path(file).parent.name for file in files}
    assert "kernel" in packages
    assert "evaluate" not in packages


def test_only_the_kernel_makes_statements_and_proofs():
    package = Path(olsproof.__file__).parent
    sealed = {"Theorem", "Goal", "Proof", "_make", "_like", "learn", "learn_sign", "learn_nonzero", "store_bound"}
    makers = {
        path.relative_to(package).parts[0]
        for folder in ("kernel", "prove", "checking")
        for path in (package / folder).glob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in sealed
    }
    assert makers == {"kernel"}


def test_premises_that_cannot_hold_together_prove_nothing():
    outcome = check_claim(eq(c, -1), [eq(a**2, c), eq(a**2, -1)])
    assert not outcome.holds


def test_a_proof_lists_what_it_used_and_no_more():
    spread = S(x(i) ** 2)
    used, idle = eq(a * spread, S(x(i) * y(i))), eq(b, a + 1)
    outcome = prove_claim(eq(a, S(x(i) * y(i)) / spread), [used, idle])
    assert (outcome.premises, outcome.conditions) == ((used,), (Relation("≠", spread, ZERO),))


def test_what_a_total_needs_to_converge_is_listed():
    outcome = prove_claim(eq(Integral(t, ZERO, INFINITY, exp(-(a * t))), 1 / a))
    assert outcome.status == "proved"
    assert Relation(">", a, ZERO) in outcome.conditions
    assert Relation(">", ONE, t) in prove_claim(eq(S(t**k, k, 0, INFINITY), 1 / (1 - t))).conditions


def test_a_step_is_an_equivalence_only_if_it_can_be_undone():
    assert is_equivalence(eq(2 * a, 2 * b), eq(a, b))
    assert not is_equivalence(eq(a * c, b * c), eq(a, b))


def test_a_derivative_is_worked_out_as_a_reader_would_write_it():
    gradient = simplified(Derivative(T(r - X * v) * (r - X * v), v))
    assert prove_claim(eq(gradient, 2 * T(X) * (X * v - r))).status == "proved"
    assert text(simplified(Derivative(a * t**3, t))) == text(3 * a * t**2)


@pytest.mark.parametrize("term", [as_term(9) ** as_term(9) ** as_term(9) ** 9, (a + b + c + t + lam) ** 1000])
def test_a_huge_power_is_refused(term):
    assert "too large" in prove_claim(eq(term, 2 * term)).reason
