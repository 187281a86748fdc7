"""LaTeX in a derivation. The document reader parses it, and the derivation's own symbols say what its names mean."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import cast

from olsproof import terms
from olsproof.interpret import Reading, Scope, Unreadable
from olsproof.printing import latex, plain_name, text
from olsproof.read.document import Statement
from olsproof.read.formula import read_formula, tokenize
from olsproof.terms import (
    ONE,
    Apply,
    Binder,
    Definition,
    Num,
    Pow,
    Relation,
    Term,
    Var,
    bound_variables,
    free_variables,
    map_children,
    subterms,
)

from .errors import DerivationError
from .statements import operator_of
from .vocabulary import BARS, Vocabulary, key_of

Mean = Callable[[terms.Sum], Term]  # from a sum over the data to the symbol for its mean
_tokens = lru_cache(maxsize=1024)(tokenize)

# What would read as other maths than its author meant, and the advice for each.
_PITFALLS = {
    r"[\a\b\f\v]|\r(?!\n)|(?<![\n\t])\t[a-z]": "has a control character; write LaTeX as a raw string, as in r'\\frac'",
    r"(?<![\^_{])\*\*": "has Python's `**`, but a string is LaTeX; write `^`, or pass a SymPy expression",
    r"\^\s*(?:\d\d|-\w)": "raises only one character, since a string is LaTeX; put the exponent in braces",
}


def read_latex(source: str, vocabulary: Vocabulary, points: tuple[Var, Term] | None, mean: Mean) -> Term | Relation:
    """An expression or one relation. `points` is the index of the data and their number, if there are data."""
    statement = _statement(source)
    scope = _scope(vocabulary.heads.values(), points)
    scope.observe(statement.sides, [sign.operator for sign in statement.signs])
    try:
        reading = next((each for each in scope.here().readings(statement.sides) if each.supported), None)
    except Unreadable as error:
        raise DerivationError(f"cannot read `{source}`: {error.reason}") from None
    if reading is None:
        raise DerivationError(f"`{source}` is ambiguous; add brackets, or write it in SymPy")
    binding = _Binding(vocabulary, reading, mean)
    sides = [binding.bound(side, frozenset()) for side in reading.sides]
    left, right = vocabulary.settled(sides[0]), vocabulary.settled(sides[-1])
    return Relation(operator_of(statement.signs[0].operator), left, right) if statement.signs else left


def _statement(source: str) -> Statement:
    _refuse_pitfalls(source)
    maths = read_formula(source)
    if maths.refusal:
        raise DerivationError(f"this formula is {maths.refusal}")
    match maths.statements:
        case (only,) if len(only.sides) <= 2 and not (only.qualifiers or only.remark or only.lead or only.prefix):
            return only
    raise DerivationError(f"`{source}` must be one expression or one relation, with no words")


def _refuse_pitfalls(source: str) -> None:
    for pattern, advice in _PITFALLS.items():
        if re.search(pattern, source):
            raise DerivationError(f"{source!r} {advice}")
    for word in re.findall(r"(?<![_{A-Za-z])[A-Za-z]{3,}", source) if "\\" not in source else ():
        if word == "sqrt" or len(plain_name(f"\\{word}")) == 1:
            raise DerivationError(f"a string is LaTeX, so `{word}` needs its backslash; or pass a SymPy expression")


def _scope(heads: Iterable[Var | Apply], points: tuple[Var, Term] | None) -> Scope:
    scope = Scope()
    if points is not None:
        scope.declare_range(_tokens(points[0].name), _tokens("1"), _tokens(latex(points[1])))
    for head in heads:
        if isinstance(head, Apply):
            scope.declare(_tokens(head.name), "function")
            continue
        name = _tokens(latex(head))
        if head.shape:
            scope.declare_shape(name, *[_tokens(latex(size)) for size in head.shape])
        else:
            scope.declare(name, "scalar" if head.sort == "real" else head.sort)
        if head.indices:
            scope.declare(name, "data")
        scope.declare(name, "random" if head.random else "constant")
    return scope


def _spelling(name: str) -> str:
    r"""What `\overline{x}` and `\bar x` have in common, or `\mathrm{SE}` and `SE`."""
    return plain_name(name).replace(" ", "")


def _places(term: Term) -> tuple[Term, ...]:
    """The parts of a term in which a letter that is usually a whole number, such as k or n, is taken for one."""
    match term:
        case Var(_, indices):
            return indices
        case terms.Sum(_, lower, upper) | terms.Product(_, lower, upper):
            return (lower or upper, upper)
        case Pow(_, place) | terms.Identity(place):
            return (place,)
        case terms.Entry(_, row, column):
            return row, column
        case terms.Call("factorial" | "binomial" | "delta", arguments):
            return arguments
    return ()


class _Binding:
    """Replaces each symbol that the reader made by the derivation's own. No convention of the reader's is a premise."""

    def __init__(self, vocabulary: Vocabulary, reading: Reading, mean: Mean) -> None:
        self.vocabulary, self.reading, self.mean = vocabulary, reading, mean
        parts = [part for side in reading.sides for part in subterms(side)]
        self.written = {part.name for part in parts if isinstance(part, Var | Apply)}
        self.whole = {variable for part in parts for place in _places(part) for variable in free_variables(place)}
        self.heads = dict(vocabulary.heads)

    def known(self, name: str, kind: str) -> Var | Apply | None:
        """A symbol may be spelt another way, as in bold, unless its own spelling is in the formula too."""
        alike = (
            head
            for (own, its_kind), head in self.heads.items()
            if its_kind == kind and own not in self.written and _spelling(own) == _spelling(name)
        )
        return self.heads.get((name, kind)) or next(alike, None)

    def bound(self, term: Term, local: frozenset[Var]) -> Term:
        if term in local:
            return term
        if isinstance(term, Num):
            return Num(term.value)  # a derivation's decimals are exact
        if head := self._named(term):
            return head
        if isinstance(term, Binder | terms.Table):
            local |= set(bound_variables(term))
        if isinstance(term, Var):
            variable = self._variable(term, tuple(self.bound(index, local) for index in term.indices))
            if term in self.whole and isinstance(variable, Var) and not variable.indices:
                self.vocabulary.promote(variable, term.sort)
            return variable
        term = map_children(term, lambda child: self.bound(child, local))
        return self._function(term) if isinstance(term, Apply) else term

    def _named(self, term: Term) -> Term | None:
        """R² or π is a plain symbol, if the derivation has named one so."""
        match term:
            case Pow(Var(), Num()) | terms.Const():
                return self.known(latex(term), "symbol")
        return None

    def _variable(self, written: Var, indices: tuple[Term, ...]) -> Term:
        if isinstance(head := self.known(*key_of(written)), Var):
            return self.vocabulary.settled(replace(head, indices=indices))
        if entry := self._entry(written.name, indices):
            return entry
        for fact in self.reading.facts:
            if isinstance(fact, Definition) and fact.head == written and written.name.startswith(BARS):
                total = next(part for part in reversed(subterms(fact.body)) if isinstance(part, terms.Sum))
                return self.mean(cast(terms.Sum, self.bound(total, frozenset())))
        if written.name.startswith("?"):
            raise DerivationError("give each identity matrix its size, as in `I_n`")
        if written.shape:
            raise DerivationError(f"`{text(written)}` has no shape yet; make it with `d.matrix` or `d.vector`")
        return self.vocabulary.adopt(replace(written, indices=indices, sort="real"))

    def _entry(self, name: str, indices: tuple[Term, ...]) -> Term | None:
        """v_i or A_{12}, where v is a vector and A a matrix. The reader keeps digits as part of the name."""
        if numbered := re.fullmatch(r"(.+)_\{(\d\d?)\}", name):
            name, indices = numbered[1], (*(terms.as_term(int(digit)) for digit in numbered[2]), *indices)
        whole = self.known(name, "symbol")
        if whole is None or not whole.shape or len(indices) != (1 if whole.shape[1] == ONE else 2):
            return None
        return terms.Entry(self.vocabulary.settled(whole), indices[0], indices[1] if indices[1:] else ONE)

    def _function(self, written: Apply) -> Apply:
        head = self.known(written.name, "function")
        if isinstance(head, Apply):
            return replace(head, args=written.args, derivatives=written.derivatives)
        if not self.reading.refutable:
            raise DerivationError(f"`{text(written)}` has no meaning that can be checked")
        return self.vocabulary.adopt(written)
