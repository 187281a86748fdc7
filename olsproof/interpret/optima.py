"""Two optimisers are the same if their objectives differ only by what cannot move an optimum."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from olsproof.terms import MINUS_ONE, Add, Apply, Call, Mul, Num, Pow, Term, Var, call, family, free_variables, subterms

from .drafting.functions import ARGMAX, ARGMIN
from .records import Reading


def comparisons(reading: Reading) -> Iterator[Reading]:
    """Readings of `arg min f = arg max g` that compare the objectives up to an added constant."""
    optima = [side for side in reading.sides if isinstance(side, Apply) and side.name in (ARGMIN, ARGMAX)]
    if len(optima) != 2 or len(reading.sides) != 2 or optima[0].args[1:] != optima[1].args[1:]:
        return
    variables = tuple([variable for variable in optima[0].args[1:] if isinstance(variable, Var)])
    if len(variables) != len(optima[0].args) - 1:
        return
    for sides in product(*[_objectives(optimum, variables) for optimum in optima]):
        yield reading._replace(sides=sides, varying=variables, note="the objectives have the same optimum")


def _objectives(optimum: Apply, variables: tuple[Var, ...]) -> list[Term]:
    """What is minimised: as written, without its positive factors, and on a logarithmic scale."""
    body = optimum.args[0]
    forms = [body, _unscaled(body, variables)]
    if optimum.name == ARGMAX and not (isinstance(body, Call) and body.function == "log"):
        forms.append(call("log", body))
    # A normal likelihood has its factor inside the exponential.
    exponents = [part.args[0] for part in subterms(body) if isinstance(part, Call) and part.function == "exp"]
    inverses = [part for exponent in exponents for part in subterms(exponent) if isinstance(part, Pow)]
    divisors = [part.base for part in inverses if part.exponent == MINUS_ONE and _is_positive(part.base)]
    forms += [divisor * forms[-1] for divisor in divisors[:1] if free_variables(divisor).isdisjoint(variables)]
    return [-form if optimum.name == ARGMAX else form for form in dict.fromkeys(forms)]


def _unscaled(term: Term, variables: tuple[Var, ...]) -> Term:
    def varies(part: Term) -> bool:
        return not free_variables(part).isdisjoint(map(family, variables))

    if isinstance(term, Add) and len(varying := [part for part in term.terms if varies(part)]) == 1:
        return _unscaled(varying[0], variables)
    if isinstance(term, Mul):
        kept = [factor for factor in term.factors if varies(factor) or not _is_positive(factor)]
        return Mul(
            tuple([_unscaled(factor, variables) if _is_sole(factor, kept) else _sign(factor) for factor in kept])
        )
    return term


def _is_sole(factor: Term, factors: list[Term]) -> bool:
    return not isinstance(factor, Num) and all(other is factor or isinstance(other, Num) for other in factors)


def _sign(factor: Term) -> Term:
    return Num(factor.value / abs(factor.value)) if isinstance(factor, Num) and factor.value else factor


def _is_positive(term: Term) -> bool:
    match term:
        case Num(value):
            return value > 0
        case Var(name):
            return term.sort == "size" or name.startswith(r"\sigma")
        case Pow(base):
            return _is_positive(base)
        case Mul(factors):
            return all(map(_is_positive, factors))
    return False
