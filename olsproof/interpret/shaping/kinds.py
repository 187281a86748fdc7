"""Infers from one statement which of its symbols are scalars, vectors and matrices.

What the notation forces comes first. Conventions settle the rest: capitals are matrices, and a small letter after a
matrix is a vector.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal

from olsproof.interpret.drafts import BARS, BY_TRANSPOSE, DOT, NORMAL, TUPLE
from olsproof.interpret.names import is_capital, letter_of
from olsproof.interpret.vocabulary import SCALAR_LETTERS
from olsproof.terms import (
    MINUS_ONE,
    ONE,
    ZERO,
    Add,
    Apply,
    Binder,
    Call,
    Covariance,
    Derivative,
    Entry,
    Expect,
    Identity,
    Matrix,
    Mul,
    Num,
    Pow,
    Table,
    Term,
    Var,
    subterms,
)

Kind = Literal["scalar", "column", "row", "matrix"]
Wanted = Kind | Literal["array"] | None  # an array is anything but a scalar

_TRANSPOSED: dict[Wanted, Kind] = {"scalar": "scalar", "column": "row", "row": "column", "matrix": "matrix"}
_FROM_SIDES: dict[tuple[bool, bool], Kind] = {
    (False, False): "scalar",
    (True, False): "column",
    (False, True): "row",
    (True, True): "matrix",
}
_MOST_ROUNDS = 12


def kind_from(has_rows: bool, has_columns: bool) -> Kind:
    return _FROM_SIDES[has_rows, has_columns]


class Inference:
    """`known` gives a symbol's kind, if it has one; `learn` receives the others.

    `small` is the kind of a small letter where a matrix is due. `as_rows` makes gradients and tuples rows.
    """

    def __init__(
        self,
        known: Callable[[Var | Apply], Kind | None],
        learn: Callable[[Var | Apply, Kind], None],
        small: Kind,
        as_rows: bool,
    ) -> None:
        self._known, self._learn, self._small, self._as_rows = known, learn, small, as_rows
        self._kinds: dict[int, Kind | None] = {}  # by the identity of a term
        self._settled: set[int] = set()  # the terms that have no symbol of unknown kind
        self._unknowns = 0  # how often such a symbol has been met
        self._guessing = self._changed = False

    def run(self, groups: Sequence[Sequence[Term]]) -> None:
        """The terms of each group have one shape."""
        for _ in range(_MOST_ROUNDS):
            self._kinds, self._changed, self._unknowns = {}, False, 0
            for group in groups:
                self._alike(group, None)
            if not self._unknowns:
                return
            if not self._changed:
                if self._guessing:
                    return
                self._guessing = True

    def kind(self, term: Term) -> Kind | None:
        key = id(term)
        if key not in self._kinds:
            self._kinds[key] = self._kind(term)
        return self._kinds[key]

    def _kind(self, term: Term) -> Kind | None:
        match term:
            case Var() | Apply():
                return self._known(term)
            case Mul(factors):
                return self._product_kind(factors)
            case Num():
                return None if term is ZERO else "scalar"
            case Add(terms):
                return self._common(terms)
            case Pow(base):
                return self.kind(base) or (None if _looks_like_matrix(base) else "scalar")
            case Call("transpose", (inner,)):
                return _TRANSPOSED.get(self.kind(_untupled(inner)))
            case Call(function, args):
                return self._call_kind(function, args)
            case Binder() | Expect():
                return self.kind(term.body)
            case Derivative(body, variable):
                return self._derivative_kind(body, variable)
            case Covariance(left, right):
                kinds = {self.kind(left), self.kind(right)}
                return "scalar" if kinds == {"scalar"} else None if {None, "scalar"} & kinds else "matrix"
            case Identity():
                return "matrix"
            case Matrix() | Table():
                return self._written_kind(term)
        return "scalar"

    def _call_kind(self, function: str, args: tuple[Term, ...]) -> Kind | None:
        if function == TUPLE:
            kind = self.kind(args[0])
            return "column" if kind == "row" and not self._as_rows else kind
        if function == BY_TRANSPOSE:
            assert isinstance(args[0], Derivative)
            return {"scalar": _TRANSPOSED["column"], None: None}.get(self.kind(args[0].body), "matrix")
        return self._common(args) if function == "hadamard" else "matrix" if function == "diag" else "scalar"

    def _derivative_kind(self, body: Term, variable: Var) -> Kind | None:
        of, by = self.kind(body), self.kind(variable)
        if by in (None, "scalar"):
            return of if by or of != "scalar" else None
        if of in (None, "scalar"):
            return _TRANSPOSED[by] if self._as_rows else by
        return "matrix"

    def _written_kind(self, term: Matrix | Table) -> Kind | None:
        if isinstance(term, Table):
            cells, has_rows, has_columns = [term.body], term.shape[0] != ONE, term.shape[1] != ONE
        else:
            cells, has_rows, has_columns = (
                [c for row in term.rows for c in row],
                len(term.rows) > 1,
                len(term.rows[0]) > 1,
            )
        kinds = {self.kind(cell) for cell in cells}
        return kind_from(has_rows or bool(kinds & {"column", "matrix"}), has_columns or bool(kinds & {"row", "matrix"}))

    def _common(self, terms: Sequence[Term]) -> Kind | None:
        """A capital that was taken for a matrix may be a vector, so any other kind says more."""
        kinds = [kind for kind in map(self.kind, terms) if kind]
        arrays = [kind for kind in kinds if kind in ("column", "row")]
        return arrays[0] if arrays else "scalar" if "scalar" in kinds else "matrix" if kinds else None

    def _product_kind(self, factors: Sequence[Term]) -> Kind | None:
        run: list[Kind] = []
        is_open = has_array = False
        for place, factor in enumerate(factors):
            kind = self.kind(factor)
            if kind is None:
                is_open |= factor is not ZERO and not _looks_like_scalar(factor)
            elif kind != "scalar":
                has_array = True
                if kind == "column" and "row" in run:
                    del run[len(run) - 1 - run[::-1].index("row") :]
                elif kind == "column" and run[-1:] == ["column"] and factors[place - 1] is DOT:
                    run.pop()
                else:
                    run.append(kind)
        if is_open and not (self._guessing and has_array and not self._unsettled(factors, None)):
            return None
        return kind_from(run[0] != "row", run[-1] != "column") if run else "scalar"

    def _alike(self, terms: Sequence[Term], wanted: Wanted) -> None:
        if all(id(term) in self._settled for term in terms):
            return
        common = self._common(terms)
        for term in terms:
            self.want(term, common if common and wanted in (None, "array", "matrix") else wanted)

    def want(self, term: Term, wanted: Wanted) -> None:
        if id(term) in self._settled:
            return
        unsettled = self._unknowns
        self._want(term, wanted)
        if unsettled == self._unknowns:
            self._settled.add(id(term))

    def _want(self, term: Term, wanted: Wanted) -> None:
        match term:
            case Var() | Apply():
                self._symbol(term, wanted)
            case Mul(factors):
                self._product(factors, wanted)
            case Add(terms):
                self._alike(terms, wanted)
            case Pow(base, exponent):
                self.want(exponent, "scalar")
                is_inverse = self._guessing and exponent == MINUS_ONE and wanted is None
                is_matrix = _looks_like_matrix(base) and (wanted not in (None, "scalar") or is_inverse)
                is_scalar = wanted == "scalar" or not (
                    _looks_like_matrix(base) or _has_capital(base) or _has_transpose(base)
                )
                self.want(base, "matrix" if is_matrix else "scalar" if is_scalar else None)
            case Call(function, args):
                self._call(function, args, wanted)
            case Binder() | Expect():
                self.want(term.body, wanted)
            case Derivative(body, variable):
                self._derivative(body, variable, wanted)
            case Covariance(left, right):
                self._alike((left, right), "scalar" if wanted == "scalar" else wanted and "column")
            case Matrix(rows):
                self._blocks(rows)
            case Table(_, _, _, body):
                self.want(body, None)
            case Entry(matrix):
                self.want(matrix, "array")

    def _symbol(self, symbol: Var | Apply, wanted: Wanted) -> None:
        if isinstance(symbol, Apply):
            for argument in symbol.args:
                self.want(argument, None)
        if self._known(symbol) is not None:
            return
        if wanted is None:
            self._unknowns += 1
            return
        is_big = is_capital(symbol.name)
        if wanted == "array":
            wanted = "matrix" if is_big else "column"
        elif wanted == "matrix" and not is_big:
            wanted = self._small
        self._learn(symbol, wanted)
        self._changed = True

    def _call(self, function: str, args: tuple[Term, ...], wanted: Wanted) -> None:
        if function == "transpose":
            inner = _untupled(args[0])
            is_symbol = isinstance(inner, Var) and not is_capital(inner.name)
            self.want(inner, "array" if is_symbol or wanted in (None, "scalar") else _TRANSPOSED.get(wanted, wanted))
        elif function in ("trace", "det"):
            self.want(args[0], "matrix" if _looks_like_matrix(args[0]) or isinstance(args[0], Var) else None)
        elif function in ("norm", "diag"):
            self.want(args[0], "array")
        elif function == BARS:
            is_determinant = self._guessing and _looks_like_matrix(args[0], but=("X", "Y", "Z"))
            self.want(args[0], "matrix" if is_determinant else None)
        elif function == NORMAL:
            kinds = {self.kind(arg) for arg in args} - {None}
            is_array = bool(kinds - {"scalar"}) or (self._guessing and not kinds and _looks_like_matrix(args[2]))
            self._alike(args[:2], "column" if is_array else None)
            self.want(args[2], "matrix" if is_array else None)
        elif function in ("hadamard", TUPLE, BY_TRANSPOSE):
            self._alike(args, wanted if function == "hadamard" else None)
            if function == BY_TRANSPOSE and isinstance(args[0], Derivative):
                self.want(args[0].variable, "array")
        else:
            for argument in args:
                self.want(argument, "scalar")

    def _derivative(self, body: Term, variable: Var, wanted: Wanted) -> None:
        by = self.kind(variable)
        if by == "scalar" or wanted == "scalar":
            self.want(body, wanted)
            self.want(variable, "scalar")
            return
        self.want(body, "column" if by == "column" and wanted == "matrix" and isinstance(body, Var) else None)
        if wanted and self.kind(body) == "scalar":
            self.want(variable, "array")

    def _blocks(self, rows: Sequence[Sequence[Term]]) -> None:
        has_blocks = any(self.kind(cell) == "matrix" and not isinstance(cell, Table) for row in rows for cell in row)
        for row in rows:
            is_tall = len(rows) == 1 and any(self.kind(cell) == "column" for cell in row)
            for cell in row:
                is_block = self._guessing and has_blocks and _looks_like_matrix(cell)
                self.want(cell, "array" if is_block or (is_tall and self._guessing and isinstance(cell, Var)) else None)

    def _product(self, factors: Sequence[Term], wanted: Wanted) -> None:
        kinds = [self.kind(factor) for factor in factors]
        has_array = any(kind not in (None, "scalar") for kind in kinds)
        unknown = [factor for factor, kind in zip(factors, kinds, strict=True) if kind is None and factor is not ZERO]
        wants: dict[Term, Wanted] = {}
        if not has_array and wanted == "scalar":
            is_plain = not any(map(_has_transpose, unknown))
            wants = dict.fromkeys(unknown, "scalar") if is_plain else {}
        elif not has_array and wanted and len(unknown) == 1:
            wants = {unknown[0]: wanted}
        elif self._guessing and (has_array or wanted):
            wants = self._unsettled(factors, wanted)
        elif (
            not unknown and wanted != "scalar" and len(arrays := [f for f in factors if self.kind(f) != "scalar"]) == 1
        ):
            wants = {arrays[0]: wanted}
        for factor in factors:
            self.want(factor, wants.get(factor))

    def _unsettled(self, factors: Sequence[Term], wanted: Wanted) -> dict[Term, Wanted]:
        """What convention makes of the unknown factors of a product that has, or is, an array."""
        unknown = [factor for factor in factors if self.kind(factor) is None and factor is not ZERO]
        if capitals := [factor for factor in unknown if _looks_like_matrix(factor) and not _has_transpose(factor)]:
            return dict.fromkeys(capitals, "array")
        if pending := [factor for factor in unknown if _has_transpose(factor)]:
            return dict.fromkeys(pending, None)
        last: Kind | None = None
        vector: Term | None = None
        for place, factor in enumerate(factors):
            kind = self.kind(factor)
            if kind not in (None, "scalar"):
                if vector is not None and last and kind == "row":
                    break
                last, vector = kind, None
            elif kind is None and factor is not ZERO and last != "column":
                if not _looks_like_scalar(factor) or (vector is None and wanted == "column"):
                    vector = factor
            elif kind is None and factors[place - 1] is DOT and wanted == "scalar":
                vector = factor
        if vector is None or not (last or wanted):
            return {}
        return {vector: "column" if last else wanted}


def could_be_vector(symbol: Var) -> bool:
    return not (symbol.indices or is_capital(symbol.name) or _looks_like_scalar(symbol))


def _untupled(term: Term) -> Term:
    return term.args[0] if isinstance(term, Call) and term.function == TUPLE else term


def _has_capital(term: Term) -> bool:
    return any(
        isinstance(part, Matrix | Table) or (isinstance(part, Var) and is_capital(part.name) and not part.indices)
        for part in subterms(term)
    )


def _has_transpose(term: Term) -> bool:
    if isinstance(term, Mul | Add):
        return any(map(_has_transpose, term.fields()[0]))
    return isinstance(term, Call) and term.function == "transpose"


def _looks_like_scalar(term: Term) -> bool:
    if isinstance(term, Mul | Add):
        return all(isinstance(part, Num) or _looks_like_scalar(part) for part in term.fields()[0])
    if isinstance(term, Var):
        return letter_of(term.name) in SCALAR_LETTERS
    return isinstance(term, Call) and term.function not in ("transpose", "hadamard")


def _looks_like_matrix(term: Term, but: tuple[str, ...] = ()) -> bool:
    match term:
        case Var(name, indices):
            letter = letter_of(name)
            is_word = letter.startswith(r"\mathrm")
            is_other = is_word or letter in SCALAR_LETTERS or letter in but or (bool(indices) and letter in "XYZ")
            return term.sort == "real" and is_capital(name) and not is_other
        case Add(parts) | Mul(parts):
            return any(_looks_like_matrix(part, but) for part in parts)
        case Pow(inner) | Call("transpose", (inner,)):
            return _looks_like_matrix(inner, but)
        case Binder() | Expect():
            return _looks_like_matrix(term.body, but)
    return isinstance(term, Identity)
