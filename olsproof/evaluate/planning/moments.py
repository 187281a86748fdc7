"""Random variables that have a stated mean, variance or law by construction."""

from typing import Literal, NamedTuple

from olsproof.evaluate.values.laws import Draw, general_form
from olsproof.terms import (
    HALF,
    ONE,
    ZERO,
    Call,
    Covariance,
    Distributed,
    Expect,
    Fact,
    Mul,
    Num,
    Pow,
    Relation,
    Table,
    Term,
    Var,
    free_variables,
    per_node,
)

from .hidden import COLUMN, ROW, hidden
from .structures import Cholesky


class Moment(NamedTuple):
    """A premise that gives one moment of one variable. A `square` is E[x xᵀ]."""

    fact: Relation
    kind: Literal["mean", "variance", "square"]
    subject: Var
    given: tuple[Term, ...]
    value: Term


@per_node
def moment_in(fact: Fact) -> Moment | None:
    if isinstance(fact, Relation) and fact.operator == "=":
        for side, value in ((fact.left, fact.right), (fact.right, fact.left)):
            match side:
                case Expect(Var(random=True) as subject, given):
                    return Moment(fact, "mean", subject, given, value)
                case Covariance(Var(random=True) as subject, other, given) if other == subject:
                    return Moment(fact, "variance", subject, given, value)
                case Expect(Pow(Var(random=True, shape=None) as subject, Num(2)), given):
                    return Moment(fact, "square", subject, given, value)
                case Expect(Mul((Var(random=True) as subject, Call("transpose", (other,)))), given) if other == subject:
                    return Moment(fact, "square", subject, given, value)
    return None


def compatible(moments: list[Moment]) -> list[Moment]:
    """Those of one variable's moments that `with_moments` can meet together: a mean, a variance or both."""
    first = moments[0]
    usable = [
        moment
        for moment in moments
        if (moment.subject, moment.fact.each) == (first.subject, first.fact.each)
        and _random_symbols(moment.value) <= _random_symbols(*moment.given)
    ]
    means = [moment for moment in usable if moment.kind == "mean"][:1]
    for moment in usable:
        if moment.kind == "variance" and all(_variance_survives(mean, moment) for mean in means):
            return [*means, moment]
        if moment.kind == "square" and means and (means[0].value, means[0].given) == (ZERO, moment.given):
            return [*means, moment]
    return means


def _variance_survives(mean: Moment, variance: Moment) -> bool:
    coarser = set(variance.given) <= set(mean.given) and not _random_symbols(mean.value)
    return coarser or set(mean.given) <= set(variance.given)


def _random_symbols(*terms: Term) -> set[Var]:
    return {variable for term in terms for variable in free_variables(term) if variable.random}


def stand_in(subject: Var) -> Var:
    """The free random variable from which a constrained one is made."""
    return hidden(subject, "raw")


def with_moments(subject: Var, moments: list[Moment]) -> Term:
    """A free variable, whitened, then scaled and shifted."""
    result: Term = stand_in(subject)
    mean = moments[0] if moments[0].kind == "mean" else None
    if moments[-1] is not mean:
        given, variance = moments[-1].given, moments[-1].value
        if mean and set(given) < set(mean.given):
            result = result - Expect(result, mean.given)
        white = Cholesky(Covariance(result, result, given), HALF) ** -1 * (result - Expect(result, given))
        result = Expect(result, given) + Cholesky(variance, HALF) * white
    return result - Expect(result, mean.given) + mean.value if mean else result


@per_node
def with_law(fact: Distributed) -> Term:
    (law, parameters), subject = general_form(fact), fact.subject
    if law != "normal":
        return Draw(law, parameters, subject.name, subject.indices)
    noise: Term = Draw(law, (), subject.name, (*subject.indices, ROW) if subject.shape else subject.indices)
    if subject.shape:
        noise = Table(ROW, COLUMN, (subject.shape[0], ONE), noise)
    return parameters[0] + Cholesky(parameters[1], HALF) * noise
