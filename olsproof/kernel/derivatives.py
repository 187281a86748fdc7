"""Derivatives, computed on terms and through definitions.

A derivative by a matrix is the table of the changes along each of its entries, so one set of rules serves all shapes.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from olsproof.terms import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    Add,
    Apply,
    Binder,
    Call,
    Const,
    Covariance,
    Derivative,
    Entry,
    Expect,
    Identity,
    Integral,
    Matrix,
    Mul,
    Node,
    Num,
    Pow,
    Product,
    Sum,
    Table,
    Term,
    Var,
    arguments,
    as_term,
    bound_variables,
    call,
    family,
    free_variables,
    fresh_variable,
    is_scalar,
    map_children,
    shape_of,
    substitute,
    subterms,
    symbol_of,
)

from .poly import UndecidedError
from .unfolding import Definitions, is_random

TWO = as_term(2)
# The derivative of each function of one scalar.
SLOPES: dict[str, Callable[[Term], Term]] = {
    "exp": lambda u: call("exp", u),
    "log": lambda u: u**-1,
    "abs": lambda u: call("abs", u) / u,
    "sin": lambda u: call("cos", u),
    "cos": lambda u: -call("sin", u),
    "tan": lambda u: call("cos", u) ** -2,
    "sinh": lambda u: call("cosh", u),
    "cosh": lambda u: call("sinh", u),
    "tanh": lambda u: call("cosh", u) ** -2,
    "arcsin": lambda u: (1 - u**2) ** -HALF,
    "arccos": lambda u: -((1 - u**2) ** -HALF),
    "arctan": lambda u: (1 + u**2) ** -1,
    "erf": lambda u: 2 * PI**-HALF * call("exp", -(u**2)),
    "gamma": lambda u: call("gamma", u) * call("digamma", u),
    "digamma": lambda u: Apply("digamma", (u,), derivatives=(0,)),
}
# Functions that are defined by others. The normaliser reads this table too.
REWRITES: dict[str, Callable[..., Term]] = {
    "factorial": lambda n: call("gamma", n + 1),
    "binomial": lambda n, k: call("factorial", n) / (call("factorial", k) * call("factorial", n - k)),
    "beta": lambda a, b: call("gamma", a) * call("gamma", b) / call("gamma", a + b),
    "tan": lambda u: call("sin", u) / call("cos", u),
    "sinh": lambda u: HALF * (call("exp", u) - call("exp", -u)),
    "cosh": lambda u: HALF * (call("exp", u) + call("exp", -u)),
    "tanh": lambda u: call("sinh", u) / call("cosh", u),
    "max": lambda *args: _extreme(args, 1),
    "min": lambda *args: _extreme(args, -1),
}


def _extreme(args: tuple[Term, ...], direction: int) -> Term:
    if len(args) == 1:
        return args[0]
    rest = _extreme(args[1:], direction)
    return HALF * (args[0] + rest + direction * call("abs", args[0] - rest))


def transpose(term: Term) -> Term:
    return call("transpose", term)


def derivative(term: Derivative, definitions: Definitions) -> Term:
    body, variable = term.body, term.variable
    if is_scalar(variable):
        return Differential(variable, ONE, definitions)(body) or _zero_like(term)
    avoid = (term, *definitions.facts)
    row, column, i, j = (fresh_variable(Var(name, sort="integer"), *avoid) for name in ("r°", "c°", "i°", "j°"))
    if is_scalar(body):
        unit = Table(i, j, shape_of(variable), call("delta", i, row) * call("delta", j, column))
        change = Differential(variable, unit, definitions)(body)
        return Table(row, column, shape_of(term), change or ZERO)
    change = Differential(variable, Table(i, j, shape_of(variable), call("delta", i, column)), definitions)(body)
    return Table(row, column, shape_of(term), Entry(change, row, ONE) if change else ZERO)


def unfold(term: Var | Apply, definitions: Definitions) -> Term | None:
    """What a defined symbol stands for."""
    found = definitions.match(term)
    if found is None:
        return None
    definition, values = found
    body = definition.body
    for place in term.derivatives if isinstance(term, Apply) else ():
        parameter = arguments(definition.head)[place]
        if not isinstance(parameter, Var) or parameter not in values:
            return None
        body = Derivative(body, parameter)
    changed = {parameter: value for parameter, value in values.items() if parameter != value}
    if changed:
        body = exposed(body, frozenset(map(family, values)), definitions)
        drawn = {parameter for parameter, value in changed.items() if is_random(value) and not parameter.random}
        if drawn and any(
            isinstance(part, Expect | Covariance) and drawn & free_variables(part) for part in subterms(body)
        ):
            raise UndecidedError("it puts a random value inside an expectation")
        body = substitute(body, changed)
    if body != ZERO and is_scalar(body) != is_scalar(term):
        raise UndecidedError("a symbol and its definition differ in shape")
    return body


def exposed(term: Term, variables: frozenset[Var], definitions: Definitions) -> Term:
    """The term with derivatives worked out and definitions written in, wherever they may hide the variables.

    A definition reads as if it stood in the symbol's place: after y := x², the x of ∫ y dx is that x. A bound
    variable is never written in, even if its letter has a definition elsewhere.
    """
    if term in variables:
        return term
    if isinstance(term, Derivative):
        bound = (variables & free_variables(term.body)) - {term.variable}
        if any(family(term.variable) in definitions.leads_to(variable) for variable in bound):
            raise UndecidedError("it differentiates a letter that is both bound and defined")
        return exposed(derivative(term, definitions), variables, definitions)
    if isinstance(term, Var | Apply) and definitions.hides(term, variables):
        body = unfold(term, definitions)
        if body is not None:
            return exposed(body, variables, definitions)
        if isinstance(term, Var):
            raise UndecidedError("a symbol is defined for some of its indices only")
    if isinstance(term, Binder):
        limits = [limit and exposed(limit, variables, definitions) for limit in (term.lower, term.upper)]
        return type(term)(
            term.variable,
            limits[0],
            limits[1] or term.upper,
            exposed(term.body, variables | {term.variable}, definitions),
        )
    inner = variables.union(bound_variables(term))
    return map_children(term, lambda child: exposed(child, inner, definitions))


def renamed(variable: Var, body: Term, definitions: Definitions, *avoid: Node) -> tuple[Var, Term]:
    """A bound variable and its body, under a name that has no definition, and is free in none nor in `avoid`."""
    taken = variable in definitions.fixed or variable in definitions.table
    if not taken and not any(variable in free_variables(other) for other in avoid):
        return variable, body
    body = exposed(body, frozenset([variable]), definitions)
    name = fresh_variable(variable, body, *avoid, *definitions.facts)
    return name, substitute(body, {variable: name})


def _zero_like(term: Term) -> Term:
    return (
        ZERO
        if is_scalar(term)
        else Mul((ZERO, Table(Var("r°", sort="integer"), Var("c°", sort="integer"), shape_of(term), ONE)))
    )


def _sum(parts: list[Term | None]) -> Term | None:
    present = tuple(part for part in parts if part is not None)
    return Add(present) if len(present) > 1 else next(iter(present), None)


class Differential:
    """The change in a term when one variable moves in one direction. None stands for no change."""

    def __init__(self, variable: Var, direction: Term, definitions: Definitions) -> None:
        self.variable, self.direction, self.definitions = variable, direction, definitions
        laws = [
            law for law in definitions.laws if any(definitions.reaches(p, family(variable)) for p in law.parameters)
        ]
        self.swayed = [family(law.subject) for law in laws]  # the random variables whose laws move with it
        self.done: dict[Term, Term | None] = {}

    def __call__(self, term: Term) -> Term | None:
        if term not in self.done:
            moves = any(self.definitions.reaches(term, name) for name in (family(self.variable), *self.swayed))
            self.done[term] = self._change(term) if moves else None
        return self.done[term]

    def _change(self, term: Term) -> Term | None:
        match term:
            case Var() if family(term) == family(self.variable):
                pairs = zip(term.indices, self.variable.indices, strict=True)
                return Mul((*[call("delta", own, other) for own, other in pairs], self.direction))
            case Var() | Apply() if (body := unfold(term, self.definitions)) is not None:
                return self(body)
            case Var() | Apply() if family(self.variable) in self.definitions.leads_to(symbol_of(term)):
                raise UndecidedError("a symbol is defined for some of its indices only")
            case Var() if any(map(self, term.indices)):
                raise UndecidedError("it differentiates by an index")
            case Num() | Const() | Identity() | Var():
                return None
            case Apply():
                return _sum([self._along_argument(term, place) for place in range(len(term.args))])
            case Add(terms):
                return _sum([self(part) for part in terms])
            case Mul(parts):
                return _sum(
                    [(d := self(part)) and Mul((*parts[:k], d, *parts[k + 1 :])) for k, part in enumerate(parts)]
                )
            case Pow():
                return self._power(term)
            case Call():
                return self._call(term)
            case Sum() | Product() | Integral() | Table():
                return self._binder(term)
            case Derivative():
                return self(derivative(term, self.definitions))
            case Expect() | Covariance() if any(self.definitions.reaches(term, name) for name in self.swayed):
                raise UndecidedError("it differentiates an expectation by a parameter of its law")
            case Expect(body, given) if not self.variable.random and not any(map(self, given)):
                return (d := self(body)) and Expect(d, given)
            case Covariance(left, right, given) if not self.variable.random and not any(map(self, given)):
                return _sum(
                    [
                        (d := self(left)) and Covariance(d, right, given),
                        (d := self(right)) and Covariance(left, d, given),
                    ]
                )
            case Matrix(rows):
                return Matrix(tuple(tuple(self(cell) or _zero_like(cell) for cell in row) for row in rows))
            case Entry(matrix, row, column) if not self(row) and not self(column):
                return (d := self(matrix)) and Entry(d, row, column)
        raise UndecidedError(f"it differentiates a {type(term).__name__.lower()}")

    def _along_argument(self, term: Apply, place: int) -> Term | None:
        change, argument = self(term.args[place]), term.args[place]
        if change is None:
            return None
        places = (*term.derivatives, place)
        # Derivatives by two vectors, taken in the other order, give the transpose.
        commute = len({other for other in places if not is_scalar(term.args[other])}) < 2
        partial = replace(term, derivatives=tuple(sorted(places)) if commute else places)
        if is_scalar(argument):
            return Mul((change, partial))
        if is_scalar(term):
            return call("trace", Mul((transpose(replace(partial, shape=shape_of(argument))), change)))
        if shape_of(term)[1] == shape_of(argument)[1] == ONE:
            return Mul((replace(partial, shape=(shape_of(term)[0], shape_of(argument)[0])), change))
        raise UndecidedError("it differentiates an arbitrary matrix function")

    def _power(self, term: Pow) -> Term | None:
        base, exponent = term.base, term.exponent
        if exponent == TWO and isinstance(base, Call) and base.function in ("norm", "abs"):
            return self(call("trace", Mul((transpose(base.args[0]), base.args[0]))))  # smooth at zero too
        of_base, of_exponent = self(base), self(exponent)
        if is_scalar(base):
            lower = Num(exponent.value - 1) if isinstance(exponent, Num) else exponent - 1
            return _sum(
                [
                    of_base and Mul((exponent, base**lower, of_base)),
                    of_exponent and term * call("log", base) * of_exponent,
                ]
            )
        if exponent == MINUS_ONE:
            return of_base and Mul((MINUS_ONE, term, of_base, term))
        if isinstance(exponent, Num) and exponent.value.denominator == 1 and 0 < abs(exponent.value) <= 16:
            return self(Mul((base if exponent.value > 0 else base**-1,) * abs(int(exponent.value))))
        raise UndecidedError("it differentiates a power of a matrix")

    def _call(self, term: Call) -> Term | None:
        name, u = term.function, term.args[0]
        if name == "hadamard":
            return _sum(
                [(d := self(u)) and call(name, d, term.args[1]), (d := self(term.args[1])) and call(name, u, d)]
            )
        if name in REWRITES and name not in SLOPES:
            return self(REWRITES[name](*term.args))
        if not any(map(self, term.args)):
            return None
        change = self(u)
        if change and name in SLOPES:
            return SLOPES[name](u) * change
        if change and name in ("transpose", "trace", "diag"):
            return call(name, change)
        if change and name == "det":
            return term * call("trace", Mul((u**-1, change)))
        if change and name == "norm":
            return call("trace", Mul((transpose(u), change))) / term
        raise UndecidedError(f"it differentiates {name}")

    def _binder(self, term: Sum | Product | Integral | Table) -> Term | None:
        outside = (self.definitions, self.variable, self.direction)
        if isinstance(term, Table):
            row, body = renamed(term.row, term.body, *outside, term.column)
            column, body = renamed(term.column, body, *outside, row)
            change = self(body)
            return change and Table(row, column, term.shape, change)
        variable, body = renamed(term.variable, term.body, *outside)
        change = self(body)
        moved = [(end, self(end), side) for end, side in ((term.upper, 1), (term.lower, -1)) if end and self(end)]
        if isinstance(term, Integral) and term.lower is not None:
            ends = [
                Mul(
                    (
                        as_term(side),
                        d,
                        substitute(exposed(body, frozenset([variable]), self.definitions), {variable: end}),
                    )
                )
                for end, d, side in moved
                if d
            ]
            return _sum([change and Integral(variable, term.lower, term.upper, change), *ends])
        if moved:
            raise UndecidedError("it differentiates the limit of a sum")
        if isinstance(term, Product):
            if not is_scalar(body):
                raise UndecidedError("it differentiates a product of matrices")
            return change and term * Sum(variable, term.lower, term.upper, change / body)
        return change and type(term)(variable, term.lower, term.upper, change)
