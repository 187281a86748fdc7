"""A claim's premises, prepared once for all the points that are tried and for all the claims that are alike."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache

from olsproof.evaluate.values.failures import Unsupported
from olsproof.terms import (
    Definition,
    Fact,
    Node,
    Relation,
    ShapeError,
    Term,
    Var,
    common_shape,
    per_node,
    shape_of,
    symbol_of,
)

from .arbitrary import Arbitrary
from .dependence import Dependence, Inputs
from .idle import without_idle
from .premises import Premises
from .space import Space
from .survey import Survey, has_feature

# Names that usually count observations. These sizes are tried largest first, so that XᵀX is invertible at once.
_USUALLY_LARGE = ("m", "M", "T", "n", "N")


def problem_of(subject: Relation | Term | None, facts: Sequence[Fact]) -> Problem:
    """`subject` is a claim, or a term to evaluate; with none, the facts alone are to be met."""
    if subject is None:
        premises, dependence = _prepared(tuple(facts), False, ())
        return _problem(premises, dependence, premises.survey, frozenset())
    if not _fits(subject):
        raise Unsupported("the shapes do not fit")
    varying = subject.varying if isinstance(subject, Relation) else ()
    premises, dependence = _prepared(without_idle(subject, facts), has_feature(subject, "moments"), varying)
    reached = dependence.reach(subject) if premises.moments else ()
    randoms = frozenset([one for one in reached if isinstance(one, Var) and one.random])
    return _problem(premises, dependence, premises.survey.including(subject), randoms)


@lru_cache(maxsize=128)
def _prepared(facts: tuple[Fact, ...], moments: bool, varying: tuple[Var, ...]) -> tuple[Premises, Dependence]:
    if all(map(_fits, facts)):
        premises = Premises(facts, moments, varying)
        if all(map(_fits, premises.rules)):
            return premises, Dependence(premises)
    raise Unsupported("the shapes do not fit")


@per_node
def _fits(node: Node) -> bool:
    try:
        if has_feature(node, "matrices"):
            if isinstance(node, Relation):
                common_shape(node.left, (node.left, node.right))
            elif isinstance(node, Term | Definition):
                shape_of(node if isinstance(node, Term) else node.body)
    except ShapeError:
        return False
    return True


class Problem:
    """Of the claim it knows only the survey and, if anything takes an expectation, the random variables."""

    def __init__(self, premises: Premises, dependence: Dependence, survey: Survey, randoms: Inputs) -> None:
        self.premises, self.dependence, self.survey, self._randoms = premises, dependence, survey, randoms
        self.reach = dependence.reach
        self.decaying = "infinity" in survey.features  # arbitrary functions vanish far out
        drawn = [size for size in survey.sizes if not size.indices and size not in premises.definitions]
        self.sizes = sorted(drawn, key=lambda size: (size.name in _USUALLY_LARGE, size.name))
        self._settings: dict[Relation, tuple[Inputs, Hashable]] = {}

    def can_be_met(self) -> bool:
        """Whether the sampler has a way to meet each premise."""
        return not self.premises.unhandled and (not self.premises.moments or self.space.exact)

    def setting(self, equation: Relation) -> tuple[Inputs, Hashable]:
        """What solving an equation may draw, and all that this problem has to say about that."""
        if equation not in self._settings:
            survey, inputs = self.survey, self.reach(equation)
            layout = limits = None
            if self.premises.moments and any(isinstance(one, Var) and one.random for one in inputs):
                layout = self.space.layout
                inputs = inputs.union(*map(self.reach, self.space.free))
            quantified = [span.variable for span in equation.each]
            if any(role == "index" and one in inputs and one not in quantified for one, role in survey.roles.items()):
                limits = tuple(survey.closed_extents), tuple(survey.starts), survey.largest_limit
                inputs = inputs.union(*map(self.reach, survey.closed_extents))
            roles = frozenset([pair for pair in survey.roles.items() if pair[0] in inputs])
            self._settings[equation] = inputs, (self.dependence.meaning(inputs), roles, layout, limits)
        return self._settings[equation]

    @cached_property
    def space(self) -> Space:
        reached = self._randoms.union(*map(self.reach, (*self.premises.rules, *self.premises.facts)))
        return Space(self.premises, reached, self.survey.conditions)

    @cached_property
    def equations(self) -> list[Relation]:
        """In an order in which each, as far as possible, has an unknown that the earlier ones do not mention."""
        pending = {fact: self._unknowns(fact) for fact in self.premises.equations}
        last: list[Relation] = []
        while loose := next((fact for fact in reversed(pending) if _has_its_own(pending, fact)), None):
            last.insert(0, loose)
            del pending[loose]
        return [*sorted(pending, key=lambda fact: bool(pending[fact])), *last]

    def _unknowns(self, fact: Relation) -> set[Var]:
        """A function that is defined somewhere is taken to be used there."""
        inputs = self.reach(fact)
        stated = [
            one for one in inputs if isinstance(one, Arbitrary) and symbol_of(one.head) in self.premises.definitions
        ]
        variables = {one for one in inputs if isinstance(one, Var)}.difference(*[one.symbols for one in stated])
        return {one for one in variables if one not in self.survey.roles and self.premises.is_drawn(one)}


_problem = lru_cache(maxsize=128)(Problem)


def _has_its_own(table: dict[Relation, set[Var]], key: Relation) -> bool:
    return bool(table[key].difference(*[symbols for other, symbols in table.items() if other is not key]))
