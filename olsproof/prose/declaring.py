"""Tell the scope what kind of thing each declared symbol is. This comes before any formula is given a meaning."""

from __future__ import annotations

from itertools import pairwise

from olsproof.interpret.meanings import Role
from olsproof.interpret.names import is_capital
from olsproof.interpret.scope import Convention, Scope
from olsproof.prose.mentions import data_names, is_symbol_list, split_at_commas
from olsproof.prose.records import SQUARE_TRAITS, Declaration, Trait
from olsproof.read.formula import tokenize
from olsproof.read.tokens import Tokens

_ROLES: dict[Trait, Role] = {
    "square": "square",
    **dict.fromkeys(("matrix", "orthonormal columns", "full column rank", "full row rank"), "matrix"),
    **dict.fromkeys(("random", "law", "identically distributed"), "random"),
    "scalar": "scalar",
    "vector": "vector",
    "row vector": "row",
    "unit length": "vector",
    "size": "size",
    "integer": "integer",
    "ones": "ones",
    "constant": "constant",
    "function": "function",
    "kronecker delta": "kronecker",
}
_OPERATORS: dict[str, Role] = {"expectation": "expectation", "variance": "variance"}
_CONVENTIONS: dict[tuple[Trait, str], Convention] = {
    ("log base", "2"): "log base 2",
    ("log base", "10"): "log base 10",
    ("bar", "other"): "bar is not a mean",
    ("prime", "transpose"): "primes transpose",
    ("superscript", ""): "upper indices",
    ("layout", ""): "column gradients",
}
_DISCRETE = frozenset("ijklmnKMN")
_PARAMETERS = (r"\mu", r"\sigma", r"\Sigma")


def declare(declaration: Declaration, scope: Scope) -> None:
    trait, values = declaration.trait, declaration.values
    if convention := _CONVENTIONS.get((trait, declaration.name)):
        scope.declare_convention(convention)
    elif trait == "points":
        for name in data_names(values):
            scope.observe([name])
    elif trait == "names":
        for name, matrix in zip(declaration.subjects, values, strict=True):
            scope.observe([name, matrix], ["="])
    else:
        for subject in declaration.subjects:
            # What is said of E(X) or vec(M) is not said of E or of vec.
            if declaration.name == "logistic" or not _is_call(subject):
                _declare_subject(subject, declaration, scope)


def _declare_subject(subject: Tokens, declaration: Declaration, scope: Scope) -> None:
    trait, values = declaration.trait, declaration.values
    if trait in ("matrix", "vector", "square") and values:
        scope.declare_shape(subject, *(values * 2 if trait == "square" else values)[:2])
    elif trait == "rows":
        scope.declare_rows(subject, values[0])
    elif trait == "range" and len(values) == 2:
        scope.declare_range(subject, *values)
    elif trait == "depends on":
        _declare_dependence(subject, declaration, scope)
    elif trait == "operator":
        scope.declare(subject, _OPERATORS[declaration.name])
    elif trait == "sample mean" and subject[0].text in (r"\bar", r"\overline"):
        scope.declare(tuple(token for token in subject if token.kind == "letter")[:1], "data")
    elif _implies_randomness(declaration):
        scope.declare(subject, "random")
    elif trait in SQUARE_TRAITS and _is_capital(subject):
        scope.declare(subject, "square")
    elif trait in _ROLES and not declaration.negated:
        scope.declare(subject, _ROLES[trait])


def _declare_dependence(subject: Tokens, declaration: Declaration, scope: Scope) -> None:
    """To say that y depends on x is to say that there is a ∂y/∂x. An index or a count has no such derivative."""
    for variable in (part for value in declaration.values for part in split_at_commas(value)):
        is_continuous = variable[0].text not in _DISCRETE
        if is_continuous and is_symbol_list(subject + variable) and not _is_call(variable):
            for symbol in split_at_commas(subject):
                frame = tokenize(r"\frac{\partial}{\partial}")
                scope.observe([(*frame[:3], *symbol, *frame[3:6], *variable, *frame[6:])])


def _is_call(subject: Tokens) -> bool:
    return any(token.text in ("(", "[") and before.text not in ("{", ",") for before, token in pairwise(subject))


def _is_capital(subject: Tokens) -> bool:
    return any(token.kind == "letter" and is_capital(token.text) for token in subject)


def _implies_randomness(declaration: Declaration) -> bool:
    """Data have a mean too, and a constant can be "independent of" an index."""
    if declaration.trait in ("mean", "variance"):
        return any(token.text in _PARAMETERS for value in declaration.values for token in value)
    if declaration.trait == "uncorrelated":
        return True  # also where it is denied, as in "correlated with"
    return declaration.trait == "independent" and not declaration.values
