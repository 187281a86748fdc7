"""Facts and readings that support no proof, and yet stop a refutation if they would make the step true."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from olsproof.checking import check_claim, glance, prove_claim
from olsproof.printing import text
from olsproof.review.asking.case import Case
from olsproof.review.asking.trials import other_readings
from olsproof.review.facts.ledger import Entry
from olsproof.review.facts.mentions import heads_in, is_constant, is_root, label_of, mentions, quantities_in
from olsproof.review.facts.places import cite
from olsproof.review.facts.support import facts_of, is_about_unknown_function
from olsproof.review.policy.gaps import Gap, ambiguous, first_gap
from olsproof.terms import ONE, ZERO, Definition, Fact, Relation, Var, free_variables, subterms, symbol_of

QUICK_DOUBTS = 2


def held_under_other_reading(case: Case, is_mendable: bool) -> Gap | None:
    for reading, seems_true in other_readings(case.step, case.ledger, case.barred):
        if seems_true:
            return ambiguous(reading)
        if seems_true is None and reading.supported and not is_mendable:
            return Gap("out-of-reach", f"it could not be evaluated under the reading that {reading.note}")
    return None


def held_through_next_side(case: Case) -> Gap | None:
    """If both sides equal the next one, the counterexample overlooked a fact that those two proofs could use."""
    step = case.step
    if step.following and case.agree(step.left, step.following) and case.agree(step.right, step.following):
        return Gap("out-of-reach", "both sides were shown to equal the next one, but not each other")
    return None


def held_in_doubt(case: Case, thorough: bool) -> Gap | None:
    """The fact outside the step's support that would make it true. Before a refutation, the search is thorough."""
    if gap := _slip_by_name(case):
        return gap
    main = case.trial.main
    doubts = case.ledger.doubts(main.claim, lambda entry: entry in main.support or _is_no_excuse(entry, case))
    values = [entry for entry in reversed(doubts) if entry.kind == "value"]
    groups = [[entry] for entry in doubts] + [values] * (len(values) > 1)
    rescuer = next(
        (group for group in groups[: None if thorough else QUICK_DOUBTS] if _rescued_by(case, group, thorough)), None
    )
    return _doubt(case, rescuer[-1]) if rescuer else first_gap(case, _lost_definition, _unrolled, _one_solution)


def _slip_by_name(case: Case) -> Gap | None:
    """The step is a refuted equation once more, with names for its parts."""
    formula = case.formula_named(case.claim.left) if case.opens and not case.repeats_slip else None
    if formula is None:
        return None
    names = tuple(Definition(head, part) for head in case.heads if (part := case.formula_named(head)))
    for entry in case.ledger.relations_on(heads_in(formula), lambda entry: entry.standing == "refuted"):
        if isinstance(fact := entry.fact, Relation) and fact.left == formula:
            same = replace(case.claim, left=fact.right)
            return _doubt(case, entry) if prove_claim(same, names).holds else None
    return None


def _unrolled(case: Case) -> Gap | None:
    """A recursion in a letter that also counts something is known at one index only, and may be meant at all."""
    for entry in case.trial.main.support:
        if entry.kind != "premise" or not isinstance(fact := entry.fact, Relation) or fact.each:
            continue
        members = {head for head in heads_in(fact) if isinstance(head, Var) and not all(map(is_constant, head.indices))}
        families = Counter(map(symbol_of, members))
        if any(families[symbol_of(head)] > 1 and head not in members for head in case.heads):
            place = cite(entry, case.step.span)
            return Gap("needs-fact", f"this may use the recursion in {place} at another index", because=entry)
    return None


def _lost_definition(case: Case) -> Gap | None:
    """The definition of one of its symbols was refuted, so what the symbol means is not known."""
    ledger = case.ledger
    reach = ledger.reach(case.claim)
    for entry in ledger.relations_on(reach, lambda entry: entry.standing == "refuted" and not entry.roots):
        head = entry.fact.left if isinstance(entry.fact, Relation) else None
        if isinstance(head, Var) and head in reach and not (ledger.meaning_of(head) or case.has_convention(head)):
            is_loose = any(free.sort == "integer" for free in free_variables(entry.fact) - free_variables(head))
            if is_loose and not case.repeats_slip:
                place = cite(entry, case.step.span)
                return Gap("after-slip", f"this needs {text(head)}, whose definition in {place} is refuted", (), entry)
    return None


def _is_no_excuse(entry: Entry, case: Case) -> bool:
    fact, barred = entry.fact, case.chain.barred
    if entry.kind == "goal" and entry.span == case.step.span:
        return True  # a claim is no excuse for itself
    if entry.kind != "goal" and _is_not_put_in(fact, case):
        return True
    if entry.kind == "definition" and entry in case.barred and entry.restates(case.claim):
        return True  # it is what the rows set out to reach
    if barred and (entry in barred or (entry.kind == "result" and entry.roots)):
        return True  # it may only say that the derivative in question is zero
    is_quoted = isinstance(fact, Relation) and not {fact.left, fact.right}.isdisjoint(subterms(case.claim))
    if is_about_unknown_function(entry, case.ledger):
        return entry.live or not is_quoted
    if entry.standing == "refuted":
        return case.repeats_slip or (not is_quoted and (_is_wrong_identity(entry) or _is_elsewhere(entry, case)))
    is_in_force = entry.standing == "firm" and not entry.numeric and all(root.kind != "goal" for root in entry.roots)
    return is_in_force and (entry.kind == "result" or entry.successor is not None)  # it was left out as redundant


def _is_not_put_in(fact: Fact, case: Case) -> bool:
    """Who puts in a zero or a one writes the symbol no more."""
    match fact:
        case Definition(quantity, value) | Relation("=", quantity, value) if value in (ZERO, ONE):
            return quantity in subterms(case.claim.right)
    return False


def _is_elsewhere(entry: Entry, case: Case) -> bool:
    """A link cannot use an equation neither side of which is in its symbols."""
    own = set(map(label_of, case.ledger.reach(case.claim)))
    sides = (entry.fact.left, entry.fact.right) if isinstance(entry.fact, Relation) else ()
    return not case.opens and not any(used and used <= own for used in map(quantities_in, sides))


def _is_wrong_identity(entry: Entry) -> bool:
    """Taken as an equation, such a slip would excuse nearly anything about its symbols."""
    fact = entry.fact
    is_derived = any(root.is_equation for root in entry.roots)
    return isinstance(fact, Relation) and not is_derived and quantities_in(fact.right) <= quantities_in(fact.left)


def _rescued_by(case: Case, doubts: Sequence[Entry], thorough: bool) -> bool:
    main = case.trial.main
    known = {*main.support, *case.chain.barred}
    extra = [*(entry for doubt in doubts for entry in case.ledger.behind(doubt) if entry not in known), *doubts]
    usable = {entry.fact: _without_loop(entry.fact, case) for entry in extra}
    facts = facts_of(main.reading, [*main.support, *extra])
    given = tuple(usable.get(fact, fact) for fact in facts)
    holds = glance(main.claim, given)
    if holds and check_claim(main.claim, given).status == "false":
        return False  # the sample was a special one
    # A slip may contradict the other facts, so that the step can only be seen to follow from it alone.
    alone = (*main.reading.facts, *(usable[entry.fact] for entry in doubts))
    if holds is None and thorough and any(prove_claim(main.claim, facts).holds for facts in (alone, given)):
        return True
    # Another form of a symbol that the step has may well be the one meant, even if it cannot be evaluated.
    return holds is True or (holds is None and any(_restates_a_head(entry, case) for entry in doubts))


def _restates_a_head(entry: Entry, case: Case) -> bool:
    return entry.kind == "result" and isinstance(entry.fact, Definition) and mentions(case.claim, entry.fact.head)


def _without_loop(fact: Fact, case: Case) -> Fact:
    if isinstance(fact, Definition) and case.ledger.would_loop(fact):
        return Relation("=", fact.head, fact.body)
    return fact


def _doubt(case: Case, entry: Entry) -> Gap:
    place = cite(entry, case.step.span)
    if entry.standing == "refuted":
        return Gap("after-slip", f"follows from {place}, which is refuted", because=entry)
    if entry.kind == "goal":
        return Gap("circular", f"follows only from {place}, which is the claim to be proved", because=entry)
    state = "is not checked" if entry.kind == "result" else "is not in force here"
    return Gap("needs-fact", f"holds if {text(entry.fact)}, from {place}, which {state}", (entry.fact,), entry)


def _one_solution(case: Case) -> Gap | None:
    """`x = 2` does not follow from `x² = 4`, but it is no slip either."""
    main = case.trial.main
    if not case.opens or main.claim.operator != "=":
        return None
    own = {label_of(head) for head in case.heads}
    source = next((entry for entry in case.sources if own & set(map(label_of, entry.reach))), None)
    if source is None or source.standing != "firm" or not isinstance(source.fact, Relation):
        return None
    definitions = tuple(fact for fact in main.given if isinstance(fact, Definition))
    solves = glance(source.fact, (*definitions, main.claim))
    if (solves and not glance(source.fact, definitions)) or (
        solves is None and any(map(is_root, subterms(main.claim)))
    ):
        message = f"this solves {cite(source, case.step.span)}, but does not follow from it"
        return Gap("one-solution", message, because=source)
    return None
