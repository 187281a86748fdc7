"""Edits that make a step hold, and yet only undo something that the author meant."""

from __future__ import annotations

from olsproof.interpret.vocabulary import FONTS
from olsproof.read.tokens import Tokens, spell
from olsproof.repair import Repair
from olsproof.review.asking.case import Case
from olsproof.review.asking.mending import strays
from olsproof.review.facts.mentions import is_operation
from olsproof.terms import MINUS_ONE, ZERO, Add, Apply, Mul, Num, Pow, Term, Var, subterms


def is_innocent(case: Case, repair: Repair) -> bool:
    return any(rule(case, repair) for rule in _INNOCENT_EDITS)


def keeps_letters(repair: Repair) -> bool:
    return all([*filter(str.isalpha, edit.old)] == [*filter(str.isalpha, edit.new)] for edit in repair.fix.edits)


def is_contrived(case: Case, repair: Repair) -> bool:
    """Whether an edit mends the step in a way that no author would write."""
    mended = next(case.step.context.readings((repair.left, repair.right)))
    cancels_more = sum(map(_cancellations, mended.sides)) > sum(map(_cancellations, case.reading.sides))
    return cancels_more or _restores_the_left_side(case, repair)


def _cancellations(side: Term) -> int:
    """How many of its sums are like `n + 1 − 1`, and of its products like `(2/n) n`."""
    count = 0
    for term in subterms(side):
        if isinstance(term, Add):
            count += any(isinstance(part, Num) and part != ZERO and -part in term.terms for part in term.terms)
        elif isinstance(term, Mul):
            factors = _factors(term)
            scalars = [part for part in factors if isinstance(part, Num) or (isinstance(part, Var) and not part.shape)]
            count += any(Pow(scalar, MINUS_ONE) in factors for scalar in scalars)
    return count


def _factors(term: Term) -> list[Term]:
    return [inner for factor in term.factors for inner in _factors(factor)] if isinstance(term, Mul) else [term]


def _restores_the_left_side(case: Case, repair: Repair) -> bool:
    return _copies_the_left_side(case, repair) or _undoes_the_step(case, repair)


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


def _undoes_the_step(case: Case, repair: Repair) -> bool:
    """All that the step does is to get rid of a symbol, and the edit puts it back."""
    left, right = (
        sorted(token.text for token in side if token.text not in "{}") for side in (repair.left, repair.right)
    )
    return left == right and case.unknowns[1] < case.unknowns[0]


def _copies_the_left_side(case: Case, repair: Repair) -> bool:
    """Any step holds once its left side is written into its right one."""
    left = spell(case.step.left)
    return repair.rule == "wrong-term" and left in spell(repair.right) and left not in spell(case.step.right)


_INNOCENT_EDITS = (
    _restores_the_left_side,
    _mends_guessed_shapes,
    _changes_only_fonts,
    _drops_an_estimate,
    _removes_own_term,
    _restores_a_constant,
    _renames_the_subject,
)
