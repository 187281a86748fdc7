"""How much an edit that mends a step, or a sign that is not conclusive, says about a slip."""

from __future__ import annotations

from itertools import pairwise
from operator import eq

from olsproof.interpret.vocabulary import FONTS
from olsproof.read.tokens import Tokens
from olsproof.repair import Repair
from olsproof.review.case import Case
from olsproof.review.evidence import Evidence, families
from olsproof.review.mending import strays
from olsproof.review.mentions import heads_in, is_constant, is_operation, is_quantity, label_of, quantities_in
from olsproof.terms import (
    Add,
    Apply,
    Covariance,
    Distributed,
    Expect,
    Matrix,
    Mul,
    Relation,
    Term,
    Var,
    children,
    subterms,
)

SHORTER = 0.7  # of the size of the left side


def may_be_algebra(case: Case) -> bool:
    """Whether a small edit that mended the step would show it to be a slip. The search for one is costly."""
    if _has_guessed_shapes(case) or _brings_in_a_function(case):
        return False
    if case.said_to_be_given and _may_be_a_premise(case):
        return False
    if case.opens and case.step.is_last and not case.step.line.passage.maths.display and _has_other_grounds(case):
        return False
    if case.claim.operator != "=" and needs_strong_edit(case):
        return False  # many edits loosen a bound until it holds, so none is strong
    if not case.opens or case.repeats_slip or case.looks_like_identity or _works_out_entries(case):
        return True
    if not (case.step.continues or case.step.line.passage.maths.display):
        return False
    if case.has_only_known_symbols:
        return True
    if case.definition:
        grounds = [case.ledger.meaning_of(case.definition.head), *case.sources]
        return case.step.continues and any(entry and case.is_near(entry) for entry in grounds)
    if is_constant(case.claim.right) and not case.sources:
        return False
    left, right = case.unknowns
    return is_operation(case.claim.left) or (bool(left & right) and len(left ^ right) <= 2 and any(strays(case)))


def is_near_miss(case: Case) -> bool:
    """Whether the sides have nearly the same symbols, so that a long search may well find an edit."""
    left, right = _quantities(case)
    if _works_out_entries(case) or _rearranges_row_above(case):
        return True
    if case.opens and is_operation(case.claim.left) and left and left <= right:
        return case.step.line.passage.maths.display and not case.said_to_be_given  # terms are added and taken away
    if case.opens and isinstance(case.claim.left, Var) and case.has_only_known_symbols:
        return not case.said_to_be_given  # it solves for an unknown
    if not case.opens and left == right and _rewrites_an_argument(case.claim):
        return True
    return (not case.opens or case.looks_like_identity) and len(left ^ right) <= 1 and not _has_other_grounds(case)


def _quantities(case: Case) -> tuple[frozenset[str], frozenset[str]]:
    """The unknowns of each side. A count that is all that remains of the left side is no new symbol."""
    left, right = case.unknowns
    return left, right if any(map(is_quantity, case.ledger.reach(case.claim.right))) else right & left


def _rearranges_row_above(case: Case) -> bool:
    above = case.trial.main.support[-1:] if case.opens and case.step.line.adjacent else ()
    return any(quantities_in(entry.fact) == quantities_in(case.claim) for entry in above)


def _works_out_entries(case: Case) -> bool:
    """Whether arithmetic on written-out matrices is equated to one such matrix in the same symbols."""
    left, right = case.claim.left, case.claim.right
    is_written = isinstance(right, Matrix) and sum(isinstance(part, Matrix) for part in subterms(left)) > 1
    return is_written and eq(*families(case)) and not case.is_closed


def _rewrites_an_argument(claim: Relation) -> bool:
    """Whether both sides are one function, so that nothing need be known of it."""
    return isinstance(claim.left, Apply) and isinstance(claim.right, Apply) and claim.left.name == claim.right.name


def is_meant_as_algebra(case: Case, evidence: Evidence | None, repair: Repair | None) -> bool:
    if evidence and evidence.conclusive:
        return True
    if repair is None:
        return evidence is not None and _convinces_alone(case, evidence)
    if is_innocent(case, repair) or _is_of_one_number(case):
        return False
    return evidence is not None or _convinces(case, repair)


def _is_of_one_number(case: Case) -> bool:
    """The words give a reason, and an earlier link was no identity either: the one symbol has a particular value."""
    return "reason" in case.cues and case.chain.standing == "doubtful" and len(case.unknowns[0] | case.unknowns[1]) == 1


def is_innocent(case: Case, repair: Repair) -> bool:
    """Whether an edit only undoes something that the author meant."""
    return any(rule(case, repair) for rule in _INNOCENT_EDITS)


def may_be_solved(case: Case) -> bool:
    """Whether a chain may end in an equation to solve, as where demand meets supply."""
    claim, (left, right) = case.claim, case.unknowns
    if case.opens or not case.step.is_last or claim.operator != "=" or not left & right:
        return False
    is_asked = bool(case.cues & {"equation", "set to zero"})
    if len(left | right) == 1:
        return is_asked or (_is_linear(claim.left) and _is_linear(claim.right))
    return is_asked and not case.chain.derived and min(len(left - right), len(right - left)) > 1


def _is_linear(term: Term) -> bool:
    varying = [child for child in children(term) if not is_constant(child)]
    is_scaled = isinstance(term, Add) or (isinstance(term, Mul) and len(varying) == 1)
    return all(map(_is_linear, varying)) if is_scaled else not varying


def is_justified(case: Case) -> bool:
    """Whether the author gives a reason for the step that is not among its facts."""
    sign = case.step.sign
    cited = case.ledger.cited(sign.references)
    unknown_reference = bool(sign.references) and not (cited and all(entry.standing == "firm" for entry in cited))
    in_words = bool(case.cues & {"substitution", "reason"}) and (case.opens or not case.chain.derived)
    in_words &= "claim" not in case.cues  # the reasons for a theorem are in its proof
    return unknown_reference or bool(sign.remark) or in_words


def _has_other_grounds(case: Case) -> bool:
    """Whether the step may rest on something that was not read."""
    if any(label.startswith(r"\hat") for label in case.unknowns[0] & case.unknowns[1]) and not case.sources:
        return True  # an estimate that is not defined meets equations that are not stated
    reached = map(label_of, case.ledger.reach(case.claim))
    return not case.reading.refutable or not case.ledger.trail.unread.isdisjoint(reached)


def _convinces_alone(case: Case, evidence: Evidence) -> bool:
    """A fact that is known only from the words is announced by them, and makes the formula shorter."""
    signs = (sign for statement in case.step.line.passage.maths.statements for sign in statement.signs)
    drops_constants = "up to a constant" in case.cues or any(sign.operator == "∝" for sign in signs)
    drops_constants &= not case.claim.varying  # a `∝` allows for them itself
    if case.trial.main.outcome.clash or drops_constants or _has_other_grounds(case):
        return False
    if may_be_solved(case) or _puts_in_an_unknown_moment(case) or _reuses_a_letter(case):
        return False
    left, right = (len(subterms(side)) for side in (case.claim.left, case.claim.right))
    shortens = right < SHORTER * left and case.said_to_follow and case.step.is_last
    return evidence.rule != "false-step" or not (is_justified(case) or "reason" in case.cues or shortens)


def _convinces(case: Case, repair: Repair) -> bool:
    """Whether an edit is evidence by itself."""
    if not (repair.strong and keeps_letters(repair)) and (_puts_in_other_symbols(case) or _puts_in_a_moment(case)):
        return False
    if _may_be_a_premise(case):
        return repair.strong
    return repair.strong or not needs_strong_edit(case)


def needs_strong_edit(case: Case) -> bool:
    return is_justified(case) or _has_other_grounds(case)


def _may_be_a_premise(case: Case) -> bool:
    if not (case.opens and case.step.is_last) or case.said_to_follow:
        return False
    left, right = case.unknowns
    if len(left | right) == 1 and not case.step.continues and not is_operation(case.claim.left):
        return True  # an equation to solve
    return not (is_near_miss(case) or case.looks_like_identity or isinstance(case.claim.left, Var))


def _has_guessed_shapes(case: Case) -> bool:
    return case.trial.main.outcome.clash is not None and _has_other_grounds(case)


def _brings_in_a_function(case: Case) -> bool:
    """One comes in that the left side lacks, as in a rule of probability."""
    left, right = case.unknowns
    functions = {head.name for head in case.heads if isinstance(head, Apply)}
    return bool((right - left) & functions) and (len((left ^ right) & functions) > 2 or not any(strays(case)))


def _puts_in_other_symbols(case: Case) -> bool:
    """A known formula is written again for a special case."""
    left, right = _quantities(case)
    is_restated = case.opens and not (case.sources and isinstance(case.claim.left, Var))
    return (
        is_restated
        and not case.has_only_known_symbols
        and bool(left - right and right - left)
        and not any(strays(case))
    )


def _puts_in_a_moment(case: Case) -> bool:
    """The random variables are gone and their law is unknown, so their moments come from the words."""
    left, right = case.unknowns
    random = {label_of(head) for head in case.heads if head.random}
    return bool(random & left) and not random & right


def _reuses_a_letter(case: Case) -> bool:
    """A letter with no brackets is read as a function that another section defines. It may be a mere number here."""
    written = {token.text for token, after in pairwise(case.step.left) if after.text == "("}
    bare = (head for head in case.heads if isinstance(head, Apply) and head.name.islower() and head.name not in written)
    return any(entry and not case.is_near(entry) for entry in map(case.ledger.meaning_of, bare))


def _puts_in_an_unknown_moment(case: Case) -> bool:
    """The step gives a value to a moment that no law and no fact in its support speaks of."""
    given = case.trial.main.given
    if any(isinstance(fact, Distributed) for fact in given) or any(head.random for head in heads_in(case.claim.right)):
        return False
    plain = (fact for fact in given if not any(isinstance(head, Apply) for head in heads_in(fact)))
    valued = {fact.left for fact in plain if isinstance(fact, Relation)}
    return any(isinstance(part, Expect | Covariance) and part not in valued for part in subterms(case.claim.left))


def keeps_letters(repair: Repair) -> bool:
    return all([*filter(str.isalpha, edit.old)] == [*filter(str.isalpha, edit.new)] for edit in repair.fix.edits)


def _mends_guessed_shapes(case: Case, repair: Repair) -> bool:
    """The shape of a function's value, or of one member of a family, is inferred from its uses, perhaps wrongly."""
    has_functions = any(isinstance(head, Apply) and not case.ledger.meaning_of(head) for head in case.heads)
    has_members = any(head.shape and isinstance(head, Var) and head.indices for head in case.heads)
    is_guess = (has_functions and not repair.strong) or (
        has_members and not any(map(is_operation, subterms(case.claim)))
    )
    return case.trial.main.outcome.clash is not None and is_guess


def _changes_only_fonts(case: Case, repair: Repair) -> bool:
    def parted(tokens: Tokens) -> tuple[list[str], list[str]]:
        texts = [token.text for token in tokens if token.text not in "{}"]
        return [text for text in texts if text in FONTS], [text for text in texts if text not in FONTS]

    (old_fonts, old), (new_fonts, new) = parted(case.step.left + case.step.right), parted(repair.left + repair.right)
    return old == new and old_fonts != new_fonts


def _drops_an_estimate(case: Case, repair: Repair) -> bool:
    """A hat that is written more than once is meant. If its symbol is not defined, unstated equations are."""
    hats = sum(r"\hat" in edit.old and r"\hat" not in edit.new for edit in repair.fix.edits)
    return hats > 1 and any(label.startswith(r"\hat") for label in case.unknowns[1])


def _removes_own_term(case: Case, repair: Repair) -> bool:
    """A term with a symbol of its own, such as a penalty, is there on purpose."""
    has_own_symbol = bool(case.unknowns[1] - case.unknowns[0]) and not case.sources
    return repair.rule == "wrong-term" and has_own_symbol and (case.opens or not any(strays(case)))


def _restores_a_constant(case: Case, repair: Repair) -> bool:
    return "up to a constant" in case.cues and repair.rule in ("wrong-factor", "wrong-number")


def _renames_the_subject(case: Case, repair: Repair) -> bool:
    """The step says what an unknown is. That a namesake has the same value makes it no slip."""
    left, right = case.unknowns
    is_subject = len(left) == 1 and not left & right and not any(map(is_operation, subterms(case.claim.left)))
    return is_subject and repair.left != case.step.left and not any(strays(case))


_INNOCENT_EDITS = (
    _mends_guessed_shapes,
    _changes_only_fonts,
    _drops_an_estimate,
    _removes_own_term,
    _restores_a_constant,
    _renames_the_subject,
)
