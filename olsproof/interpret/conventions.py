"""Facts that go without saying: σ is positive, a covariance matrix is symmetric, yᵢ is an entry of y."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from olsproof.terms import (
    MINUS_ONE,
    ONE,
    ZERO,
    Call,
    Definition,
    Derivative,
    Entry,
    Fact,
    Mul,
    Pow,
    Property,
    Relation,
    Table,
    Term,
    Var,
    call,
    is_scalar,
    map_children,
    substitute,
    subterms,
    symbol_of,
)

from .drafts import COLUMN, NORMAL, ROW
from .names import letter_of
from .shaping.shapes import Shapes
from .usage import UPPER, Usage
from .vocabulary import COVARIANCE_LETTERS

_I, _J = Var("i", sort="integer"), Var("j", sort="integer")


class Conventions:
    def __init__(self, usage: Usage, shapes: Shapes) -> None:
        self._usage, self._shapes = usage, shapes
        self._covariances: set[str] = set()
        self._singular_values: set[str] = set()
        self._heads: set[tuple[str, int]] = set()  # of equations
        # The variables of functions and of derivatives.
        self._variables = {(node.text, 0) for nodes in usage.parameters.values() for node in nodes}
        self._spelt_out: set[str] = set()  # arrays that the text writes in terms of their entries
        self.ties: dict[tuple[str, int], Definition] = {}  # drafts, under each symbol that brings them in

    def learn(self, chains: Sequence[Sequence[Term]]) -> None:
        families: dict[tuple[str, int], Var] = {}
        for chain in chains:
            if isinstance(chain[0], Var) and len(chain) > 1:
                self._heads.add(_key(chain[0]))
            for part in [part for side in chain for part in subterms(side)]:
                if isinstance(part, Derivative):
                    self._variables.add(_key(part.variable))
                elif isinstance(part, Call) and part.function == NORMAL:
                    self._covariances.update(_sole_matrix(part.args[2]))
                elif isinstance(part, Mul):
                    self._singular_values.update(_middle_of_svd(part))
                elif isinstance(part, Var) and part.indices and part.sort == "real":
                    families.setdefault(_key(part), part)
                    if isinstance(chain[0], Var) and not chain[0].indices and chain[0].name in _array_names(part):
                        self._spelt_out.add(chain[0].name)
        for member in families.values():
            self._tie(member)

    def _tie(self, member: Var) -> None:
        shapes, indices = self._shapes, (_I, _J)[: len(member.indices)]
        stem = member.name
        if len(member.indices) > 2 or shapes.shape(member, 0) != (ONE, ONE):
            return
        if len(indices) == 2 and self._tie_to_vectors(Var(stem, indices)):
            return
        for name in _array_names(member):
            rows, columns = shapes.shape(Var(name), 0)
            if shapes.sizes.is_one(rows) or shapes.sizes.is_one(columns) != (len(indices) == 1):
                continue
            positions = [((stem, len(indices)), place) for place in range(len(indices))]
            ends = [self._usage.ranges.at(at, 0) or self._usage.ranges.at(((stem, 0), UPPER), 0) for at in positions]
            if stem in self._usage.from_zero or name in self._spelt_out:
                return
            for size, end in zip((rows, columns), ends, strict=False):
                if end and end[1].name and not shapes.sizes.unify(size, Var(end[1].name.text, sort="size")):
                    return
            self._define(Var(stem, indices), Var(name), (rows, columns))
            return

    def _tie_to_vectors(self, entry: Var) -> bool:
        """`x_{ij}` and `x_j^{(i)}` are the entries of the vector xᵢ."""
        stem, upper, _ = entry.name.partition("^")
        which, place = (_J, _I) if upper else (_I, _J)
        for name in _array_names(Var(stem, (which,))):
            vector = Var(name, (which,))
            rows, columns = self._shapes.shape(vector, 0)
            if rows != ONE and self._shapes.sizes.is_one(columns) and _key(entry) not in self._heads | self._variables:
                self.ties[_key(entry)] = Definition(entry, Entry(vector, place, ONE), (_I, _J))
                return True
        return False

    def _define(self, entry: Var, array: Var, shape: tuple[Term, Term]) -> None:
        """Whichever of the two the text does not work out itself is defined by the other."""
        is_entry_free = _key(entry) not in self._heads and _key(entry) not in self._variables
        is_array_free = _key(array) not in self._heads and _key(array) not in self._variables
        if is_entry_free or not (is_array_free or _key(entry) in self._heads):
            parameters = (_I, _J)[: len(entry.indices)]
            column = _J if len(parameters) > 1 else ONE
            self.ties[_key(entry)] = Definition(entry, Entry(array, _I, column), parameters)
        elif is_array_free:
            body = Var(entry.name, (ROW, COLUMN)[: len(entry.indices)])
            self.ties[_key(array)] = Definition(array, Table(ROW, COLUMN, shape, body))

    def ties_for(self, drafts: Sequence[Term]) -> list[Definition]:
        if not self.ties:
            return []
        keys = dict.fromkeys(_key(part) for draft in drafts for part in subterms(draft) if isinstance(part, Var))
        return [self.ties[key] for key in keys if key in self.ties]

    def facts(self, terms: Sequence[Term]) -> Iterator[Fact]:
        """What goes without saying of the symbols in some finished terms."""
        for symbol in dict.fromkeys(part for term in terms for part in subterms(term) if isinstance(part, Var)):
            letter = letter_of(symbol.name)
            if symbol.shape is None:
                if letter == r"\sigma" and _is_spread(symbol):
                    yield Relation(">", symbol, ZERO)
            elif symbol.shape[0] == symbol.shape[1] and symbol.name not in self._singular_values:
                if symbol.name in self._covariances:
                    yield Property("positive definite", symbol)
                elif letter in COVARIANCE_LETTERS and self._is_statistical and _is_diagonal_block(symbol):
                    yield Relation("=", call("transpose", symbol), symbol)

    @property
    def _is_statistical(self) -> bool:
        return bool(self._covariances) or self._usage.has_moments or "p" in self._usage.applied


def through_arrays(term: Term, ties: Sequence[Definition]) -> Term:
    """A derivative by an entry of an array is that entry of the derivative by the array."""
    if not any(isinstance(part, Derivative) for part in subterms(term)):
        return term
    term = map_children(term, lambda child: through_arrays(child, ties))
    for tie in ties:
        if isinstance(term, Derivative) and symbol_of(tie.head) == symbol_of(term.variable) and is_scalar(term.body):
            entry = substitute(tie.body, dict(zip(tie.parameters, term.variable.indices, strict=True)))
            if isinstance(entry, Entry) and isinstance(entry.matrix, Var):
                return replace(entry, matrix=Derivative(term.body, entry.matrix))
    return term


def _key(variable: Var) -> tuple[str, int]:
    return variable.name, len(variable.indices)


def _array_names(member: Var) -> list[str]:
    letter = letter_of(member.name)
    letters = [letter, letter.upper()] if len(member.indices) == 2 and len(letter) == 1 else [letter]
    spellings = [font.replace("#", other) for other in letters for font in ("#", r"\mathbf{#}", r"\vec{#}")]
    start = member.name.rfind(letter) if member.name.startswith("\\") else 0
    return [member.name[:start] + spelling + member.name[start + len(letter) :] for spelling in spellings]


def _sole_matrix(covariance: Term) -> list[str]:
    """The V of `σ²V` or of `(τV)⁻¹`."""
    match covariance:
        case Var(name) if letter_of(name).lstrip("\\")[:1].isupper():
            return [name]
        case Pow(base, exponent) if exponent == MINUS_ONE:
            return _sole_matrix(base)
        case Mul(factors) if not any(isinstance(part, Call) and part.function == "transpose" for part in factors):
            names = [name for factor in factors for name in _sole_matrix(factor)]
            return names if len(names) == 1 else []
    return []


def _middle_of_svd(product: Mul) -> list[str]:
    """The Σ of `UΣVᵀ`, which is no covariance matrix."""
    if len(product.factors) != 3:
        return []
    names = [next((part.name for part in subterms(factor) if isinstance(part, Var)), "") for factor in product.factors]
    return names[1:2] if all(names) and list(map(letter_of, names)) == ["U", r"\Sigma", "V"] else []


def _label(symbol: Var) -> str:
    return symbol.name.partition("_{")[2].partition("}")[0]


def _is_spread(symbol: Var) -> bool:
    """Whether a σ is a standard deviation or a variance, unlike σ₁₂."""
    label = _label(symbol)
    is_pair = len(label) == 2 or (label.count(",") == 1) or len(symbol.indices) > 1
    return not is_pair and not symbol.name.startswith(r"\mathbf")


def _is_diagonal_block(symbol: Var) -> bool:
    label = _label(symbol).replace(",", "")
    return len(symbol.indices) < 2 and (len(label) < 2 or (len(label) == 2 and label[0] == label[1]))
