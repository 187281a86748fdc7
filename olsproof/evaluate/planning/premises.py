"""Sorting the given facts by how a point is made to meet them.

Best is a rule, which computes one symbol from the others, so that the fact holds by construction. The remaining
equations go to the solver. Conditions are checked, and the simple ones also bound the values that are drawn.
"""

from dataclasses import replace
from typing import NamedTuple

from olsproof.evaluate.values.laws import LAWS, general_form
from olsproof.terms import (
    INFINITY,
    MIRRORED,
    ZERO,
    Apply,
    Covariance,
    Definition,
    Distributed,
    Expect,
    Fact,
    Independent,
    Node,
    Num,
    Operator,
    Property,
    Range,
    Relation,
    Sample,
    Symbol,
    Term,
    Var,
    arguments,
    call,
    children,
    definitions_by_symbol,
    family,
    free_variables,
    is_scalar,
    reachable_symbols,
    shape_of,
    subterms,
    symbol_of,
)

from .arbitrary import form_of
from .hidden import hidden
from .isolation import isolations, without_logs
from .moments import Moment, compatible, moment_in, with_law, with_moments
from .structures import Structure, construction, gram_root, structure_in
from .survey import BLANK


class Bound(NamedTuple):
    """`variable operator limit`, as a hint for drawing."""

    variable: Var
    operator: Operator
    limit: Term
    each: tuple[Range, ...]


class Premises:
    """With `moments` false nothing takes an expectation, so a random variable is an ordinary unknown."""

    def __init__(self, facts: tuple[Fact, ...], moments: bool, varying: tuple[Var, ...]) -> None:
        self.facts = facts
        self.definitions = definitions_by_symbol(facts)
        self.rules: dict[Definition, tuple[Range, ...]] = {}
        self.equations: list[Relation] = []
        self.conditions: list[Relation | Property] = []
        self.bounds: dict[Symbol, list[Bound]] = {}
        self.independence = [fact for fact in facts if isinstance(fact, Independent | Sample)]
        self.laws: dict[Var, Distributed] = {}
        self.shaped: set[Var] = set()  # random variables made from a stand-in
        self.law_parameters: set[Symbol] = set()
        self.affine: dict[tuple[Relation, frozenset[Var]], bool] = {}  # what the solver has found out
        self.unhandled: list[Fact] = []
        self.approximate = any(isinstance(fact, Relation) and fact.operator == "≈" for fact in facts)
        self._kept_free = {symbol_of(variable) for variable in varying}
        self.survey = BLANK.including(*facts)
        self.moments = moments or "moments" in self.survey.features
        stated = dict.fromkeys([fact for fact in facts if not isinstance(fact, Definition)])
        if stated:
            self._sort([simple for fact in stated for simple in self._simplified(fact)])
            self.survey = self.survey.including(*self.rules, *self.conditions)

    def reach(self, node: Node) -> set[Symbol]:
        return reachable_symbols(node, self.definitions)

    def is_drawn(self, symbol: Var) -> bool:
        """Whether the definitions leave out the symbol, or some members of its family."""
        return all(len(one.parameters) < len(symbol.indices) for one in self.definitions.get(symbol, ()))

    def _simplified(self, fact: Fact) -> list[Relation | Property | Distributed]:
        match fact:
            case Relation("="):
                return [without_logs(fact)]
            case Relation("≈"):
                return [replace(fact, operator="=")]
            case Relation("∝" | "≐" as operator, left, right, each, varying):
                constant = hidden(Var(repr(fact)), "constant")
                spans = (*each, *(Range(one) for one in varying if all(one != span.variable for span in each)))
                return [Relation("=", left, constant * right if operator == "∝" else right + constant, spans)]
            case Relation(">" | "≥", Apply(derivatives=()) as use, Num(0), (_, *_)) if self._is_free(use):
                return [Relation(">", coefficient, ZERO) for coefficient in form_of(use).coefficients]
            case Distributed() if not self.moments:
                return self._support(fact)
            case Distributed(law="normal", parameters=(_, variance)):
                return [fact, *_definite_factors(variance)]
            case Relation() | Property() | Distributed():
                return [fact]
        return []

    def _support(self, fact: Distributed) -> list[Relation | Property | Distributed]:
        name, parameters = general_form(fact)
        if name == "normal":
            return [*_definite_factors(parameters[1])]
        if LAWS[name].discrete:
            self.survey = self.survey.counting(fact.subject)
        lower, upper = LAWS[name].support(*parameters)
        each = tuple(Range(index) for index in _variables_among(fact.subject.indices))
        inside = [Relation("≥", fact.subject, lower, each)]
        return [*inside, Relation("≤", fact.subject, upper, each)] if upper != INFINITY else [*inside]

    def _sort(self, facts: list[Relation | Property | Distributed]) -> None:
        equations = [fact for fact in facts if isinstance(fact, Relation) and fact.operator == "="]
        laws = [fact for fact in facts if isinstance(fact, Distributed)]
        sides = {symbol_of(side) for fact in equations for side in (fact.left, fact.right) if isinstance(side, Var)}
        laws = [law for law in laws if symbol_of(law.subject) in sides or not self._use_law(law)]
        facts = facts + self._use_moments(equations)
        constrained = {symbol_of(law.subject) for law in laws} | self._constrained(facts)
        self.equations = [fact for fact in equations if structure_in(fact) or not self._use_rule(fact, constrained)]
        facts += [need for fact in list(self.equations) for need in self._use_gram(fact)]
        self.unhandled += [law for law in laws if not self._use_law(law)]
        self._use_structures(facts)
        for fact in facts:
            if isinstance(fact, Property):
                self.conditions.append(fact)
                if fact.name.startswith("positive") and not is_scalar(fact.subject):
                    self.equations.append(Relation("=", call("transpose", fact.subject), fact.subject))
            elif isinstance(fact, Relation) and fact.operator != "=":
                self.conditions.append(fact)
                self._use_bound(fact)

    def _constrained(self, facts: list[Relation | Property | Distributed]) -> set[Symbol]:
        """The symbols that are better drawn than computed."""
        inequalities = [fact for fact in facts if isinstance(fact, Relation) and fact.operator in MIRRORED]
        sides = [side for fact in inequalities for side in (fact.left, fact.right)]
        sides += [structure[0] for structure in map(structure_in, facts) if structure]
        for fact in self.independence:
            sides += fact.families if isinstance(fact, Sample) else [one for group in fact.groups for one in group]
        return {symbol_of(side) for side in sides if isinstance(side, Var)}

    def _is_free(self, head: Var | Apply) -> bool:
        return symbol_of(head) not in self.definitions and symbol_of(head) not in self._kept_free

    def _can_compute(self, head: Var | Apply, body: Term, each: tuple[Range, ...]) -> bool:
        """Whether `head = body` for each value in the ranges can serve as a definition of the head."""
        variables = {span.variable for span in each}
        places = [place for place in arguments(head) if not variables.isdisjoint(free_variables(place))]
        limits = [limit for span in each for limit in (span.lower, span.upper) if limit]
        return (
            self._is_free(head)
            and len(places) == len(variables)
            and set(places) == variables
            and not any(symbol_of(head) in self.reach(term) for term in (body, *arguments(head), *limits))
        )

    def _add_rule(self, head: Var | Apply, body: Term, each: tuple[Range, ...]) -> None:
        rule = Definition(head, body, tuple(span.variable for span in each))
        self.definitions[symbol_of(head)] = [rule]
        self.rules[rule] = each

    def _use_rule(self, fact: Relation, constrained: set[Symbol]) -> bool:
        options = sorted(isolations(fact), key=lambda option: symbol_of(option[0]) in constrained)
        for head, body in options:
            if isinstance(head, Apply) and (head.derivatives or not fact.each):
                continue  # one value of a function must agree with its slopes, so the solver sets it
            if self._can_compute(head, body, fact.each) and self._keeps_its_kind(head, body):
                self._add_rule(head, body, fact.each)
                return True
        return False

    def _keeps_its_kind(self, head: Var | Apply, body: Term) -> bool:
        """A whole number is not computed from reals, nor a constant from random variables."""
        inputs, roles = free_variables(body), self.survey.roles
        if symbol_of(head) in roles and not all(variable in roles for variable in inputs):
            return False
        return head.random or not self.moments or not _is_random(body)

    def _use_law(self, fact: Distributed) -> bool:
        body, each = with_law(fact), tuple(Range(index) for index in _variables_among(fact.subject.indices))
        usable = self._can_compute(fact.subject, body, each) and (fact.law == "normal" or not fact.subject.shape)
        if usable:
            self._add_rule(fact.subject, body, each)
            self.laws[family(fact.subject)] = fact
            self.law_parameters.update(*map(self.reach, fact.parameters))
        return usable

    def _use_moments(self, equations: list[Relation]) -> list[Property]:
        """Take the stated means and variances out of the equations. Returns what the variances must then satisfy."""
        by_subject: dict[Var, list[Moment]] = {}
        for moment in filter(None, map(moment_in, equations)):
            names_a_matrix = isinstance(moment.value, Var) and moment.value.shape and not moment.fact.each
            if moment.kind == "mean" or not names_a_matrix:
                by_subject.setdefault(family(moment.subject), []).append(moment)
        needed = []
        for symbol, candidates in by_subject.items():
            if not (moments := compatible(candidates)):
                continue
            subject, each = moments[0].subject, moments[0].fact.each
            if not each and self._is_identical(symbol):
                places = [hidden(Var(str(place), sort="integer"), "index") for place in range(len(subject.indices))]
                subject, each = replace(subject, indices=tuple(places)), tuple(map(Range, places))
            body = with_moments(subject, moments)
            if self._can_compute(subject, body, each):
                self._add_rule(subject, body, each)
                self.shaped.add(symbol)
                self.law_parameters.update(*(self.reach(moment.value) for moment in moments))
                equations[:] = [fact for fact in equations if all(fact is not moment.fact for moment in moments)]
                needed += _definite_factors(moments[-1].value) if moments[-1].kind != "mean" else []
        return needed

    def _is_identical(self, symbol: Var) -> bool:
        samples = [fact for fact in self.independence if isinstance(fact, Sample) and fact.identical]
        return any(symbol == family(member) for fact in samples for member in fact.families)

    def _use_gram(self, fact: Relation) -> list[Property]:
        """Meet XᵀX = M by construction. Returns what M must then satisfy."""
        if not structure_in(fact) and (found := gram_root(fact)) and self._can_compute(found[0], found[1], fact.each):
            self._add_rule(found[0], found[1], fact.each)
            self.equations.remove(fact)
            return [Property("positive definite", found[2])]
        return []

    def _use_structures(self, facts: list[Relation | Property | Distributed]) -> None:
        wanted: dict[Var, list[Structure]] = {}
        for matrix, structure in filter(None, map(structure_in, facts)):
            wanted.setdefault(matrix, []).append(structure)
        for matrix, structures in wanted.items():
            each = tuple(Range(index) for index in _variables_among(matrix.indices))
            if self._can_compute(matrix, body := construction(matrix, *structures), each):
                self._add_rule(matrix, body, each)

    def _use_bound(self, fact: Relation) -> None:
        if fact.operator not in MIRRORED:
            return
        quantified = {span.variable for span in fact.each}
        for variable, operator, limit in (
            (fact.right, MIRRORED[fact.operator], fact.left),
            (fact.left, fact.operator, fact.right),
        ):
            if (
                isinstance(variable, Var)
                and symbol_of(variable) not in self.definitions
                and quantified & free_variables(limit) <= set(variable.indices)
                and not (variable.sort == "size" and any(one.sort == "integer" for one in free_variables(limit)))
                and not self._is_drawn_after(limit, symbol_of(variable))
            ):
                self.bounds.setdefault(symbol_of(variable), []).append(Bound(variable, operator, limit, fact.each))
                return

    def _is_drawn_after(self, term: Term, symbol: Symbol) -> bool:
        pending, seen = [term], set[Symbol]()
        while pending:
            for other in self.reach(pending.pop()) - seen:
                seen.add(other)
                if isinstance(other, Var) and self.survey.roles.get(other) == "index":
                    pending += self.survey.extents  # an index is drawn within these
                pending += [bound.limit for bound in self.bounds.get(other, ())]
        return symbol in seen


def _variables_among(indices: tuple[Term, ...]) -> list[Var]:
    return [index for index in dict.fromkeys(indices) if isinstance(index, Var)]


def _is_random(term: Term) -> bool:
    """Whether a random variable occurs outside every expectation."""
    if isinstance(term, Expect | Covariance):
        return False
    return (isinstance(term, Var | Apply) and term.random) or any(map(_is_random, children(term)))


def _definite_factors(variance: Term) -> list[Property]:
    """A covariance matrix such as σ²V has a root if V is positive definite."""
    matrices = [term for term in subterms(variance) if isinstance(term, Var) and term.shape and not term.indices]
    return [Property("positive definite", matrix) for matrix in matrices if shape_of(matrix) == shape_of(variance)]
