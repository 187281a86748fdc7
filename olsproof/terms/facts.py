"""Statements about terms: what a step claims, what it may rely on, and the conditions that a proof needs."""

from __future__ import annotations

from typing import Literal

from .tree import Apply, Node, Term, Var, node

Operator = Literal["=", "≠", "<", "≤", ">", "≥", "≈", "∝", "≐"]  # ≐ is equality up to an added constant

MIRRORED: dict[Operator, Operator] = {"<": ">", "≤": "≥", ">": "<", "≥": "≤"}
INEQUALITIES = tuple(MIRRORED)

# Each named distribution and its parameters, in order.
LAWS: dict[str, tuple[str, ...]] = {
    "normal": ("mean", "variance"),  # of a scalar, or of a vector with its covariance matrix
    "bernoulli": ("probability",),
    "binomial": ("trials", "probability"),
    "poisson": ("rate",),
    "exponential": ("rate",),
    "gamma": ("shape", "rate"),
    "beta": ("alpha", "beta"),
    "uniform": ("lower", "upper"),
    "chi-squared": ("degrees of freedom",),
}


class Fact(Node):
    pass


@node
class Range(Node):
    """The values of a quantified variable: from `lower` to `upper`, those `within` a named set, or all of them."""

    variable: Var
    lower: Term | None = None
    upper: Term | None = None
    within: Term | None = None  # in the conditions of a proof only


@node
class Relation(Fact):
    """`left operator right`, for each value of the variables in `each`. Other variables are fixed.

    For ∝ and ≐, the constant is free of the variables in `varying`. A claim with ± on its right side alone says
    that one of the two signs is right; anywhere else, ± is one sign that the claim and its premises share.
    """

    operator: Operator
    left: Term
    right: Term
    each: tuple[Range, ...] = ()
    varying: tuple[Var, ...] = ()


@node
class Definition(Fact):
    """`head` stands for `body`, for all values of `parameters`, which are among the head's indices or arguments.

    Derivatives see through definitions and not through relations. Definitions are never circular. Where two match,
    one with no parameters wins, and then the later one.
    """

    head: Var | Apply
    body: Term
    parameters: tuple[Var, ...] = ()


@node
class Property(Fact):
    """A property that is no relation. Definite matrices are symmetric; `converges` means absolutely."""

    name: Literal["invertible", "positive definite", "positive semidefinite", "converges", "differentiable"]
    subject: Term


@node
class Independent(Fact):
    """The groups of random variables are mutually independent. An indexed variable stands for its whole family."""

    groups: tuple[tuple[Var, ...], ...]


@node
class Sample(Fact):
    """These random families are independent from one index to the next, and if `identical`, alike in law."""

    families: tuple[Var, ...]
    identical: bool


@node
class Distributed(Fact):
    """`subject` follows one of `LAWS`, for all values of the variables that are its indices."""

    subject: Var
    law: str
    parameters: tuple[Term, ...]
