"""One traversal of a term for both notations. It decides the order, the signs and the brackets."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from olsproof.terms import (
    HALF,
    MINUS_ONE,
    ONE,
    PLUS_MINUS,
    SCALAR,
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
    Limit,
    Matrix,
    Mul,
    Node,
    Num,
    Pow,
    Product,
    Shape,
    ShapeError,
    Sum,
    Table,
    Term,
    Var,
    as_term,
    shape_of,
    subterms,
)

from .grids import grid_of
from .notations import ATOM, FUNCTION, OPERATOR, POWER, PRODUCT, QUOTIENT, SUM, Notation, Piece
from .numbers import magnitude

_MOST_KEPT = 4096
_CONSTANTS = {"pi": r"\pi", "infinity": r"\infty"}
_OPTIMISERS = (r"\arg\min", r"\arg\max")
_SLOT = r"\cdot"  # where the argument stands in a name such as that of a norm, ‖·‖₁
_FENCED = {"abs": "||", "norm": "‖‖", "floor": "⌊⌋", "ceiling": "⌈⌉"}
_BARE_FUNCTIONS = {"log", "sin", "cos", "tan", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan", "det"}
_FUNCTION_NAMES = {
    **{name: "\\" + name for name in (*_BARE_FUNCTIONS, "min", "max")},
    "trace": r"\operatorname{tr}",
    "sign": r"\operatorname{sgn}",
    "gamma": r"\Gamma",
    "digamma": r"\psi",
    "beta": r"\mathrm{B}",
}


def printer_for(root: Node, notation: Notation) -> TermPrinter:
    """If every sum and product runs from 1 to one size, their limits may go without saying."""
    sums = () if notation.spells_out_limits else [term for term in subterms(root) if isinstance(term, Sum | Product)]
    has_one_range = len({(term.lower, term.upper) for term in sums}) <= 1
    return _printer(notation, has_one_range and not notation.spells_out_limits)


class TermPrinter:
    """Remembers what it has printed, since one line of a derivation repeats most of the line before."""

    def __init__(self, notation: Notation, omits_limits: bool) -> None:
        self.notation, self._omits_limits = notation, omits_limits
        self.piece = lru_cache(maxsize=_MOST_KEPT)(self._piece)
        self._signed = lru_cache(maxsize=_MOST_KEPT)(self._sign_and_rest)

    def source(self, term: Term) -> str:
        return self.piece(term).source

    def listed(self, terms: Iterable[Term]) -> str:
        return ", ".join([self.source(term) for term in terms])

    def applied(self, name: str, arguments: str, pair: str = "()") -> Piece:
        return Piece(self.notation.name(name).source + self.notation.fence(pair, arguments).source)

    def _piece(self, term: Term) -> Piece:
        match term:
            case Var(name, indices):
                return self.notation.name(name, self._indices(indices))
            case Num() | Mul() | Const("plus-minus"):
                sign, rest = self._signed(term)
                return Piece(self.notation.sign(sign) + rest.source, SUM) if sign else rest
            case Add(terms):
                return self._sum(terms)
            case Pow():
                return self._power(term)
            case Call():
                return self._call(term)
            case Apply():
                return self._application(term)
            case Binder():
                return self._binder(term)
            case Derivative():
                return self._derivative(term)
            case Expect(body, given):
                return self.applied(r"\mathrm{E}", self._conditional([body], given), "[]")
            case Covariance(left, right, given):
                name, parts = ("Var", [left]) if left == right else ("Cov", [left, right])
                return self.applied(rf"\operatorname{{{name}}}", self._conditional(parts, given))
            case Matrix() | Table():
                return self.notation.matrix([[self._cell(cell) for cell in row] for row in grid_of(term)])
            case Identity(size):
                return self.notation.name("I", self.source(size))
            case Entry():
                return self._entry(term)
            case Const(name):
                return self.notation.name(_CONSTANTS[name])
        raise TypeError(f"cannot print a {type(term).__name__}")

    def _bound(self, level: int, term: Term) -> str:
        return self.notation.at_least(level, self.piece(term)).source

    def _cell(self, cell: Term | str) -> str:
        return self.notation.sign(cell) if isinstance(cell, str) else self.source(cell)

    def _indices(self, indices: Sequence[Term]) -> str:
        printed = [self.source(index) for index in indices]
        return ("" if all(len(index) == 1 for index in printed) else ",").join(printed)

    def _entry(self, entry: Entry) -> Piece:
        of_vector = (_shape(entry.matrix) or ())[1:] == (ONE,)
        indices = self._indices([entry.row] if of_vector else [entry.row, entry.column])
        if isinstance(entry.matrix, Var) and not entry.matrix.indices:
            return self.notation.name(entry.matrix.name, indices)
        return Piece(self.notation.fence("[]", self.source(entry.matrix)).source + self.notation.script("_", indices))

    def _conditional(self, parts: Sequence[Term], given: Sequence[Term]) -> str:
        return self.listed(parts) + (f" {self.notation.sign('given')} {self.listed(given)}" if given else "")

    def _sum(self, terms: Sequence[Term]) -> Piece:
        if len(terms) <= 1:
            return self.piece(terms[0]) if terms else Piece("0")
        parts = [self.source(terms[0])]
        for term in terms[1:]:
            sign, rest = self._signed(term)
            parts += [self.notation.sign(sign or "+").strip(), self.notation.at_least(OPERATOR, rest).source]
        return Piece(" ".join(parts), SUM)

    def _sign_and_rest(self, term: Term) -> tuple[str, Piece]:
        """The sign that a term opens with, if any, and the rest of it."""
        if isinstance(term, Num):
            return "−" if term.value < 0 else "", magnitude(term.value, term.slack, self.notation)
        if not isinstance(term, Mul | Const) or (isinstance(term, Const) and term != PLUS_MINUS):
            return "", self.piece(term)
        sign, factors = _split_sign(list(term.factors) if isinstance(term, Mul) else [term])
        rest = self._quotient(factors)
        return sign, self.notation.at_least(OPERATOR, rest) if sign else rest

    def _quotient(self, factors: list[Term]) -> Piece:
        """The factors up to the last divisor make one fraction, so (1/n) Σx and (Σx)/n each stay as written."""
        divisors = [_divisor(factor) for factor in factors]
        end = max([place + 1 for place, divisor in enumerate(divisors) if divisor], default=0)
        pieces = [self.piece(factor) for factor in factors[end:]]
        if end:
            above = [factor for factor, divisor in zip(factors[:end], divisors, strict=False) if not divisor]
            below = [divisor for divisor in divisors if divisor]
            if above and isinstance(first := above[0], Num) and first.value.denominator > 1 and not first.slack:
                above[0] = as_term(first.value.numerator)
                below.insert(0, as_term(first.value.denominator))
            if above[:1] == [ONE]:
                del above[0]
            parts = [self._product([self.piece(factor) for factor in part]) for part in (above, below)]
            pieces.insert(0, self.notation.fraction(*parts))
        return self._product(pieces)

    def _product(self, pieces: Sequence[Piece]) -> Piece:
        if len(pieces) <= 1:
            return pieces[0] if pieces else Piece("1")
        factors = []
        for piece, following in zip(pieces, [*pieces[1:], pieces[-1]], strict=True):
            # Σx Σy and 2 log x need no brackets; (Σx) y does.
            reaches_nothing = piece.level in (OPERATOR, FUNCTION) and following.level == piece.level
            factors.append(piece if reaches_nothing else self.notation.at_least(PRODUCT, piece))
        parts = [factors[0].source]
        for factor in factors[1:]:
            parts += [self.notation.beside(parts[-1], factor.source), factor.source]
        return Piece("".join(parts), min(factors[-1].level, PRODUCT))

    def _raised(self, base: Term, exponent: str) -> Piece:
        return Piece(self._bound(ATOM, base) + self.notation.script("^", exponent), POWER)

    def _power(self, power: Pow) -> Piece:
        if _divisor(power):
            return self._quotient([power])
        if power.exponent == HALF and _shape(power.base) == SCALAR:
            return self.notation.root(self.piece(power.base))
        if isinstance(power.exponent, Num) and not power.exponent.slack and power.exponent.value.denominator > 1:
            numerator, denominator = map(as_term, power.exponent.value.as_integer_ratio())
            return self._raised(power.base, f"{self.source(numerator)}/{self.source(denominator)}")
        return self._raised(power.base, self.source(power.exponent))

    def _call(self, call: Call) -> Piece:
        notation, first = self.notation, call.args[0]
        match call.function:
            case "transpose":
                return self._raised(first, notation.sign("T"))
            case "exp":
                return Piece("e") if first == ONE else notation.exponential(self.piece(first))
            case "factorial":
                return Piece(self._bound(ATOM, first) + "!", POWER)
            case "binomial":
                return notation.binomial(*map(self.source, call.args))
            case "delta":
                return notation.name(r"\delta", self._indices(call.args))
            case "hadamard":
                return Piece(f" {notation.sign('⊙')} ".join([self._bound(POWER, part) for part in call.args]), SUM)
            case function if function in _FENCED:
                return notation.fence(_FENCED[function], self.source(first))
        name = _FUNCTION_NAMES.get(call.function, rf"\operatorname{{{call.function}}}")
        if call.function not in _BARE_FUNCTIONS:
            return self.applied(name, self.listed(call.args))
        if isinstance(first, Var | Num) and self.piece(first).level == ATOM:
            return Piece(f"{notation.name(name).source} {self.source(first)}", FUNCTION)
        return Piece(self.applied(name, self.source(first)).source, POWER)

    def _application(self, application: Apply) -> Piece:
        name, orders = application.name, application.derivatives
        if name in _OPTIMISERS and application.args[1:]:
            objective, *variables = application.args
            operator = self.notation.name(name).source + self.notation.script("_", self.listed(variables))
            return Piece(f"{operator} {self._operand(objective)}", OPERATOR)
        if _SLOT in name and len(application.args) == 1 and not orders:
            outline, slot = self.notation.name(name), self.notation.name(_SLOT).source
            return Piece(outline.source.replace(slot, self.source(application.args[0]), 1), POWER)
        if len(application.args) == 1 and len(orders) <= 3:
            name += "'" * len(orders)
        elif orders:
            name = "".join([rf"\partial_{{{position + 1}}} " for position in orders]) + name
        return self.applied(name, self.listed(application.args)) if application.args else self.notation.name(name)

    def _derivative(self, derivative: Derivative) -> Piece:
        notation, partial = self.notation, self.notation.sign("∂")
        body: Term = derivative
        variables: list[Var] = []
        while isinstance(body, Derivative):
            variables.append(body.variable)
            body = body.body
        above = partial.strip() + (notation.script("^", str(len(variables))) if variables[1:] else "")
        if variables[1:] and len(set(variables)) == 1:
            below = partial + self._raised(variables[0], str(len(variables))).source
        else:
            below = " ".join([partial + self.source(variable) for variable in variables])
        denominator = Piece(below, PRODUCT if " " + partial in below else ATOM)
        if isinstance(body, Var | Apply):
            gap = partial[len(partial.strip()) :]
            return notation.fraction(Piece(above + gap + self.source(body)), denominator)
        operator = notation.fraction(Piece(above), denominator).source
        return Piece(f"{operator} {self._operand(body)}", OPERATOR)

    def _operand(self, body: Term) -> str:
        piece = self.piece(body)
        return self.notation.at_least(ATOM if piece.level == QUOTIENT else OPERATOR, piece).source

    def _binder(self, binder: Binder) -> Piece:
        notation, body = self.notation, self._operand(binder.body)
        variable, upper = self.source(binder.variable), self.source(binder.upper)
        if isinstance(binder, Limit):
            limits = notation.script("_", variable + notation.sign("→") + upper + self._side(binder))
            return Piece(f"{notation.sign('lim')}{limits} {body}", OPERATOR)
        if isinstance(binder, Integral):
            limits = self._limits(self.source(binder.lower) if binder.lower else None, upper)
            return Piece(f"{notation.sign('∫')}{limits} {body}{notation.sign('d')}{variable}", OPERATOR)
        if binder.lower is None:
            limits = notation.script("_", variable + notation.sign("∈") + upper)
        elif not (self._omits_limits and _has_usual_range(binder)):
            limits = self._limits(f"{variable}={self.source(binder.lower)}", upper)
        else:
            limits = "" if _indices_in(binder.body) == {binder.variable} else notation.script("_", variable)
        sign = notation.sign("Σ" if isinstance(binder, Sum) else "Π")
        return Piece(sign + limits + (" " if limits else "") + body, OPERATOR)

    def _limits(self, lower: str | None, upper: str) -> str:
        script = self.notation.script
        return script("_", upper) if lower is None else script("_", lower) + script("^", upper)

    def _side(self, limit: Limit) -> str:
        if limit.lower is None:
            return ""
        if isinstance(limit.lower, Num) and isinstance(limit.upper, Num):
            return self.notation.script("^", "+" if limit.lower.value > limit.upper.value else self.notation.sign("−"))
        return self.notation.words(" from ") + self.source(limit.lower)


_printer = cache(TermPrinter)


def _has_usual_range(binder: Binder) -> bool:
    return binder.lower == ONE and isinstance(binder.upper, Var) and binder.upper.sort == "size"


def _indices_in(body: Term) -> set[Term]:
    found: set[Term] = set()
    for term in subterms(body):
        if isinstance(term, Var):
            found.update(term.indices)
        elif isinstance(term, Entry):
            found.update({term.row, term.column})
    return {index for index in found if not isinstance(index, Num)}


def _split_sign(factors: list[Term]) -> tuple[str, list[Term]]:
    """Take one leading minus or ± off a product. A second minus stays, in brackets."""
    sign = ""
    while factors:
        first, rest = factors[0], factors[1:]
        if first == PLUS_MINUS and sign in ("", "−"):
            return "∓" if sign else "±", rest
        if isinstance(first, Num) and first.value < 0 and not sign:
            sign, factors = "−", rest if first == MINUS_ONE and rest else [-first, *rest]
        elif isinstance(first, Mul) and _merges(first, after_minus=bool(sign), last=not rest):
            factors = [*first.factors, *rest]
        else:
            break
    return sign, factors


def _merges(inner: Mul, after_minus: bool, last: bool) -> bool:
    """Whether a product that opens another can give up its sign. One that is a fraction keeps its own numerator."""
    if after_minus:
        return inner.factors[:1] == (PLUS_MINUS,)
    return last or not any(map(_divisor, inner.factors))


def _divisor(factor: Term) -> Term | None:
    """What a factor divides by, if it is a negative power of a scalar."""
    if not isinstance(factor, Pow) or not isinstance(exponent := factor.exponent, Num):
        return None
    if exponent.value.numerator >= 0 or _shape(factor.base) != SCALAR:
        return None
    return factor.base if exponent.value == -1 else Pow(factor.base, as_term(-exponent.value))


def _shape(term: Term) -> Shape | None:
    try:
        return shape_of(term)
    except ShapeError:  # a step whose shapes clash is printed too
        return None
