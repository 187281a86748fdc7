"""Conditions that authors often state in words only, or not at all, and that may excuse a failing step.

Each is offered where the step looks like a use of it. Someone who knows that x̄ = 0 drops x̄, so a right side that
still has x̄ is no use of centring, even if centring would make the step true.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import NamedTuple

from olsproof.evaluate import Probe, trial
from olsproof.interpret.names import letter_of
from olsproof.printing import text
from olsproof.prose.records import Declaration, Trait
from olsproof.terms import (
    INEQUALITIES,
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Covariance,
    Definition,
    Distributed,
    Expect,
    Fact,
    Identity,
    Independent,
    Matrix,
    Num,
    Pow,
    Property,
    Range,
    Relation,
    Sample,
    Sum,
    Table,
    Term,
    Var,
    call,
    definitions_by_symbol,
    family,
    free_variables,
    reachable_symbols,
    shape_of,
    subterms,
    symbol_of,
)

MAX_CONDITIONS = 8
RECENT_DECLARATIONS = 60
NEAR_DECLARATIONS = 8
_MOST_MEMBERS = 6

# The letters that suggest a condition by themselves.
_USUAL_LETTERS: dict[Trait, tuple[str, ...]] = {
    "sum to one": ("w", "p", "q", r"\pi", r"\omega", r"\alpha"),
    "binary": ("d", "D"),
    "orthogonal": ("Q", "U", "V"),
    "idempotent": ("P", "H", "M"),
    "unit length": ("u", "q"),
}
_GROUP_PARAMETERS = (r"\sigma", r"\mu", r"\tau", r"\lambda", r"\pi", r"\rho", "n", "N", "m", "p", "q", "s", "w")


class Stock(NamedTuple):
    wording: str  # completes "holds if ..."
    facts: tuple[Fact, ...]
    may_vanish: tuple[Term, ...] = ()  # what the condition lets be zero, and does not make zero


def stock_conditions(claim: Relation, given: Sequence[Fact], declarations: Sequence[Declaration] = ()) -> list[Stock]:
    """The conditions worth trying on a claim, the likeliest first. `declarations` are those made so far."""
    step = _Step(claim, given, declarations[-RECENT_DECLARATIONS:])
    offers = (_stationarity, _randomness, _data, _cross_terms, _equal_values, _matrices, _signs)
    stocks = dict.fromkeys(stock for offer in offers for stock in offer(step) if not set(stock.facts) <= set(given))
    return [stock for stock in list(stocks)[:MAX_CONDITIONS] if _may_explain(stock, claim, given)]


def _may_explain(stock: Stock, claim: Relation, given: Sequence[Fact]) -> bool:
    """Whether the claim may hold under the condition, with nothing on its right side that the condition makes zero."""
    facts = (*given, *stock.facts)
    sample = Probe(claim, facts, patient=False)
    if sample.holds(claim) is False or (claim.operator in INEQUALITIES and trial(claim, facts).status == "failed"):
        return False
    parts = [
        part for part in subterms(claim.right) if _can_vanish(part) and free_variables(part) <= free_variables(claim)
    ]
    vanishing = [part for part in parts if part not in stock.may_vanish and _is_zero(sample.value(part))]
    return not vanishing or all(map(_is_zero, map(Probe(claim, given, patient=False).value, vanishing)))


def _can_vanish(term: Term) -> bool:
    is_quantity = isinstance(term, Var) and term.sort == "real" and not term.indices  # one 0/1 value may well be 0
    return is_quantity or isinstance(term, Expect | Covariance | Sum)


def _is_zero(value: Term | None) -> bool:
    cells = [cell for row in value.rows for cell in row] if isinstance(value, Matrix) else [value]
    return all(cell == ZERO for cell in cells)


class _Step:
    def __init__(self, claim: Relation, given: Sequence[Fact], declarations: Sequence[Declaration]) -> None:
        self.claim, self._given, self._declarations = claim, given, declarations
        self._definitions = definitions_by_symbol(given)
        self._definite = {fact.subject for fact in given if isinstance(fact, Property) and "definite" in fact.name}
        reached = reachable_symbols(claim, self._definitions)
        bodies = [fact.body for fact in given if isinstance(fact, Definition) and symbol_of(fact.head) in reached]
        self.terms = list(dict.fromkeys(term for root in (claim, *bodies) for term in subterms(root)))
        self.on_right = frozenset(subterms(claim.right))
        variables = [term for term in self.terms if isinstance(term, Var) and term.sort == "real"]
        self.variables = list({family(variable): variable for variable in variables}.values())
        self.undefined = [variable for variable in self.variables if symbol_of(variable) not in self._definitions]

    def has_law(self, variable: Var) -> bool:
        return any(isinstance(fact, Distributed) and family(fact.subject) == family(variable) for fact in self._given)

    def denies(self, trait: Trait, variable: Var) -> bool:
        return any(said.negated and said.trait == trait and _names(said, variable) for said in self._declarations)

    def hints(self, *traits: Trait) -> bool:
        """Whether the words close by speak of one of the traits."""
        return any(said.trait in traits and not said.negated for said in self._declarations[-NEAR_DECLARATIONS:])

    @property
    def speaks_of_zero_means(self) -> bool:
        return any(said.trait == "mean" and said.name == "0" for said in self._declarations[-NEAR_DECLARATIONS:])

    def suggests(self, trait: Trait, variable: Var) -> bool:
        if self.denies(trait, variable):
            return False
        hinted = any(said.trait == trait and not said.negated and _names(said, variable) for said in self._declarations)
        by_letter = letter_of(variable.name) in _USUAL_LETTERS.get(trait, ()) and variable not in self._definite
        # A vector is often called u, and a special case rescues too many bounds.
        return hinted or (by_letter and (trait != "unit length" or self.claim.operator == "="))


def _names(said: Declaration, variable: Var) -> bool:
    """Whether a declaration may be about a variable; one with no subject may be about any."""
    letter = letter_of(variable.name)
    return not said.subjects or any(token.text == letter for subject in said.subjects for token in subject)


def _each(variable: Var) -> tuple[Range, ...]:
    return tuple(Range(index) for index in variable.indices if isinstance(index, Var))


def _randomness(step: _Step) -> Iterator[Stock]:
    if not any(isinstance(term, Expect | Covariance) for term in step.terms):
        return
    random = [variable for variable in step.undefined if variable.random]
    free = [variable for variable in random if not step.denies("independent", variable)]
    independence: list[Fact] = [Sample((variable,), identical=False) for variable in free if variable.indices]
    for vector in (variable for variable in free if variable.shape and variable.shape[1] == ONE):
        if any(variable.random and variable.indices for variable in step.variables):
            independence += _independent_entries(vector)
    if len(free) > 1:
        independence.append(Independent(tuple((variable,) for variable in free)))
    if independence:
        yield Stock("the random variables are independent", tuple(independence))
    centred = [variable for variable in random if Expect(variable) not in step.on_right and not step.has_law(variable)]
    for variable in centred[:3]:
        yield Stock(
            f"{text(variable)} has mean zero", (Relation("=", Expect(variable), ZERO, _each(variable)), *independence)
        )


def _stationarity(step: _Step) -> Iterator[Stock]:
    """The mean and the variance of a series at one time may give way to those at another."""
    members = [term for term in step.terms if isinstance(term, Var) and term.random and term.indices]
    facts = [
        Relation("=", lost, kept)
        for one, other in permutations(members[:_MOST_MEMBERS] if step.hints("stationary") else (), 2)
        if symbol_of(one) == symbol_of(other)
        for lost, kept in ((Expect(one), Expect(other)), (Covariance(one, one), Covariance(other, other)))
        if kept in step.on_right and lost not in step.on_right
    ]
    if facts:
        yield Stock("the series is stationary", tuple(facts))


def _independent_entries(vector: Var) -> list[Fact]:
    """Only a family can be a sample, so the vector is made of one. The prime keeps it apart from the text's own."""
    row, column = Var("i", sort="integer"), Var("j", sort="integer")
    entry = Var(vector.name + "'", (row,), random=True)
    return [Definition(vector, Table(row, column, shape_of(vector), entry)), Sample((entry,), identical=False)]


def _data(step: _Step) -> Iterator[Stock]:
    written = frozenset(subterms(step.claim.left))
    means = [mean for mean in step.variables if mean.name.startswith(r"\bar{") and mean not in step.on_right]
    for count in (1, 2):
        for chosen in combinations([mean for mean in means if mean in written], count):
            yield Stock("the data are centred", tuple(Relation("=", mean, ZERO) for mean in chosen))
    for total in (term for term in step.terms if isinstance(term, Sum)):
        members = _members(total)
        if members and step.hints("standardised"):
            yield from _standardised(total, members)
        for member in members:
            alone = replace(total, body=member)
            if alone not in step.on_right and step.suggests("sum to one", member):
                yield Stock("the weights sum to one", (Relation("=", alone, ONE),))
            if alone not in step.on_right and (step.suggests("centred", member) or step.speaks_of_zero_means):
                yield Stock("the data are centred", (Relation("=", alone, ZERO),))
    for variable in step.undefined:
        if not variable.shape and step.suggests("binary", variable):
            fact = Relation("=", variable**2, variable, _each(variable))
            yield Stock(f"{text(variable)} is 0 or 1", (fact,), (variable,) * step.hints("binary"))
        if not variable.shape and step.hints("signs") and variable**2 not in step.on_right:
            yield Stock(f"{text(variable)} is 1 or −1", (Relation("=", variable**2, ONE, _each(variable)),))


def _members(total: Sum) -> list[Var]:
    """The data that a sum runs over."""
    variables = (term for term in subterms(total.body) if isinstance(term, Var) and not term.shape)
    return list(dict.fromkeys(variable for variable in variables if total.variable in variable.indices))


def _standardised(total: Sum, members: Sequence[Var]) -> Iterator[Stock]:
    count = total.upper if total.lower == ONE else replace(total, body=ONE)
    scaled = [Relation("=", replace(total, body=member**2), count) for member in members]
    centred = [Relation("=", replace(total, body=member), ZERO) for member in members]
    yield Stock("the data have mean square one", tuple(scaled))
    yield Stock("the data are standardised", (*scaled, *centred))


def _cross_terms(step: _Step) -> Iterator[Stock]:
    if not step.hints("perpendicular", "orthogonal", "uncorrelated"):
        return
    totals = [term for term in subterms(step.claim.left) if isinstance(term, Sum)]
    vectors = [variable for variable in step.variables if variable.shape and variable.shape[1] == ONE]
    products: list[Term] = [
        *(replace(total, body=one * two) for total in totals for one, two in combinations(_members(total), 2)),
        *(call("transpose", one) * two for one, two in combinations(vectors, 2) if one.shape == two.shape),
    ]
    for product in products[:3]:
        yield Stock(f"{text(product)} = 0", (Relation("=", product, ZERO),))


def _equal_values(step: _Step) -> Iterator[Stock]:
    """After "equal variances", σ₂ may give way to σ₁."""
    if not step.hints("equal"):
        return
    variables = (term for term in step.terms if isinstance(term, Var) and letter_of(term.name) in _GROUP_PARAMETERS)
    scalars = [term for term in variables if not term.shape and all(isinstance(at, Num) for at in term.indices)]
    for lost in (scalar for scalar in scalars if scalar not in step.on_right):
        for kept in scalars:
            if kept in step.on_right and letter_of(kept.name) == letter_of(lost.name):
                yield Stock(f"{text(lost)} = {text(kept)}", (Relation("=", lost, kept),))


def _matrices(step: _Step) -> Iterator[Stock]:
    squares = [matrix for matrix in step.undefined if matrix.shape and matrix.shape[0] == matrix.shape[1]]
    for one, two in combinations(squares if step.hints("commuting") else (), 2):
        if one.shape == two.shape:
            yield Stock(f"{text(one)} and {text(two)} commute", (Relation("=", one * two, two * one),))
    for matrix in step.undefined:
        if not matrix.shape or matrix.indices:
            continue
        transposed, (rows, columns) = call("transpose", matrix), matrix.shape
        inverse = Pow(matrix, MINUS_ONE)
        transposed_right = not step.on_right.isdisjoint((transposed, call("transpose", inverse)))
        if rows == columns and not transposed_right and not step.denies("symmetric", matrix):
            yield Stock(f"{text(matrix)} is symmetric", (Relation("=", transposed, matrix),))
        if columns == ONE and step.suggests("unit length", matrix):
            yield Stock(f"{text(matrix)} has length one", (Relation("=", transposed * matrix, ONE),))
        if columns != ONE and step.suggests("orthogonal", matrix):
            yield Stock(
                f"{text(matrix)} has orthonormal columns", (Relation("=", transposed * matrix, Identity(columns)),)
            )
        if rows == columns and step.suggests("idempotent", matrix):
            facts = Relation("=", matrix * matrix, matrix), Relation("=", transposed, matrix)
            yield Stock(f"{text(matrix)} is a projection", facts)


def _signs(step: _Step) -> Iterator[Stock]:
    """Roots, absolute values and inequalities are often written with positive values in mind."""
    inside = [operand for term in step.terms if (operand := _depends_on_sign(term)) is not None]
    if step.claim.operator in INEQUALITIES:
        inside += [step.claim.left, step.claim.right]
    concerned = frozenset[Var]().union(*map(free_variables, inside))
    scalars = [variable for variable in step.undefined if not variable.shape and family(variable) in concerned]
    if scalars:
        facts = (Relation(">", scalar, ZERO, _each(scalar)) for scalar in scalars)
        yield Stock("the values are positive", tuple(facts))
    for term in step.terms:
        if isinstance(term, Call) and term.function in ("abs", "sign"):
            yield Stock(f"{text(term.args[0])} is positive", (Relation(">", term.args[0], ZERO),))
            yield Stock(f"{text(term.args[0])} is negative", (Relation("<", term.args[0], ZERO),))


def _depends_on_sign(term: Term) -> Term | None:
    if isinstance(term, Pow) and not (isinstance(term.exponent, Num) and term.exponent.value.denominator == 1):
        return term.base
    return term if isinstance(term, Call) and term.function in ("abs", "sign", "min", "max") else None
