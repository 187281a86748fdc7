"""A model such as `y = Xβ + ε` is read two ways: y follows from the noise, or the noise is what β leaves of y.

Moments need the first. A derivative by β needs the second, since the data do not move with β.
"""

from __future__ import annotations

from collections.abc import Sequence

from olsproof.interpret.names import letter_of
from olsproof.review.facts.mentions import derivatives_in, heads_in, mentions
from olsproof.terms import Add, Apply, Covariance, Definition, Distributed, Expect, Fact, Term, Var, subterms

_NOISE_LETTERS = (r"\varepsilon", r"\epsilon", "e", "u")


def for_the_noise(model: Definition) -> Definition | None:
    head, body = model.head, model.body
    if not isinstance(head, Var) or not isinstance(body, Add):
        return None
    *signal, noise = body.terms
    if not isinstance(noise, Var) or noise.indices != head.indices or any(mentions(term, noise) for term in signal):
        return None
    is_noise = letter_of(noise.name) in _NOISE_LETTERS or (noise.random and letter_of(noise.name) == "E")
    return Definition(noise, head - Add(tuple(signal)), model.parameters) if is_noise else None


def with_fixed_data(sides: Sequence[Term], facts: Sequence[Fact]) -> tuple[Fact, ...]:
    """The facts with each model turned round, if the sides vary its parameters and take no moment."""
    definitions = [fact for fact in facts if isinstance(fact, Definition)]
    if any(isinstance(term, Expect | Covariance) for side in sides for term in subterms(side)):
        return tuple(facts)
    differentiates = any(map(derivatives_in, sides))
    varied = {parameter for own in definitions if isinstance(own.head, Apply) for parameter in own.parameters}
    turned: dict[Fact, Definition] = {
        model: inverse
        for model in definitions
        if (differentiates or not varied.isdisjoint(heads_in(model))) and (inverse := for_the_noise(model))
        if not any(mentions(own.head, inverse.head) for own in definitions)
    }
    noises = [inverse.head for inverse in turned.values()]
    laws = [
        fact
        for fact in facts
        if isinstance(fact, Distributed) and any(mentions(fact.subject, noise) for noise in noises)
    ]
    return tuple(turned.get(fact, fact) for fact in facts if fact not in laws)
