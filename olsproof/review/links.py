"""Give each relation sign its verdict, and enter in the ledger what it establishes."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from olsproof.findings import Finding
from olsproof.interpret import Unreadable
from olsproof.printing import text
from olsproof.read.tokens import Tokens
from olsproof.review import diagnostics
from olsproof.review.asking.case import Case
from olsproof.review.asking.claims import claim_of
from olsproof.review.asking.trials import Attempt, equivalent_source
from olsproof.review.facts.chain import Chain
from olsproof.review.facts.ledger import Entry, Ledger, Standing
from olsproof.review.facts.lifetimes import Lifetimes
from olsproof.review.facts.mentions import derivatives_in, heads_in, is_constant, is_quantity, label_of
from olsproof.review.facts.places import cite
from olsproof.review.goals import Goals
from olsproof.review.policy.accidents import held_by_accident
from olsproof.review.policy.allowances import allowance
from olsproof.review.policy.arrows import converse_gap
from olsproof.review.policy.evidence import Slip
from olsproof.review.policy.fading import Fading
from olsproof.review.policy.gaps import Gap
from olsproof.review.policy.roles import Role, is_overdetermined, role_as_stated, role_by_default, role_on_sight
from olsproof.review.policy.verdicts import judge, slip_in_premise
from olsproof.review.recording import Recorder, is_lemma, standing_if_unchecked
from olsproof.review.text.steps import ON_PURPOSE, Line, Step
from olsproof.terms import ZERO, Relation, Var


class Links:
    def __init__(self, ledger: Ledger, recorder: Recorder, goals: Goals, lifetimes: Lifetimes) -> None:
        self._ledger, self._recorder, self._goals, self._lifetimes = ledger, recorder, goals, lifetimes
        self._fading = Fading(lifetimes)
        self.previous: Relation | None = None  # what the last statement came to

    def review(self, step: Step, chain: Chain) -> Finding:
        try:
            case = Case(step, chain, self._ledger, self._goals.barred(step, chain))
        except Unreadable as trouble:
            return self._unreadable(step, chain, trouble)
        case.barred += tuple(self._lifetimes.special_values(case.claim))
        if step.opens:
            chain.differentiates = bool(derivatives_in(case.claim.left))
        if "no solution" in case.cues and step.opens and step.is_last:
            return self._unsolvable(case)
        if role := role_on_sight(case):
            return self._assume(case, role)
        if chain.slip:
            return self._after_slip(case)
        case.barred += self._foregone_conclusion(case)
        if "denied" in case.cues and step.opens:
            self._withdraw(case)
        if case.trial.holds and (gap := held_by_accident(case)):
            return self._unchecked(case, gap, "doubtful")
        if case.trial.holds and not case.repeats_unchecked:
            doubt, finding = self._fading.doubt_of_proof(case), self._held(case, case.trial.main)
            return diagnostics.unchecked(case, doubt) if doubt else finding
        return self._failed(case)

    def close(self, step: Step, chain: Chain) -> None:
        """Record what a chain that ends with `step` says of its first and last sides."""
        self.previous = None
        with suppress(Unreadable):
            if chain.slip:
                self._conclude(step, chain, chain.last, "refuted")
            if chain.operator and chain.sound is not chain.first:
                self._conclude(step, chain, chain.sound, chain.standing)

    def note_elision(self, line: Line) -> None:
        """The members that a row of dots stands for are known to the reader, and not to the ledger."""
        with suppress(Unreadable):
            self._ledger.trail.unread.update(
                map(label_of, heads_in(line.passage.context.term(line.statement.sides[0])))
            )

    def _foregone_conclusion(self, case: Case) -> tuple[Entry, ...]:
        """Rows that work a symbol out must arrive at its definition by themselves."""
        definition, above = case.definition, self.previous
        if not (definition and above and case.opens and case.step.line.adjacent and above.left == definition.head):
            return ()
        meaning = self._ledger.meaning_of(definition.head)
        if not (meaning and meaning.kind == "definition" and meaning.restates(case.claim)):
            return ()
        has_other_source = any(meaning not in entry.roots for entry in self._ledger.equations_on(definition.head))
        return (meaning,) if has_other_source else ()

    def _conclude(self, step: Step, chain: Chain, last: Tokens, standing: Standing) -> None:
        reading = next(step.context.readings((chain.first, last)))
        claim = replace(claim_of(step, reading), operator=chain.operator or "=")
        self.previous = claim
        if chain.assigns and isinstance(claim.left, Var):
            self._recorder.assign(step, reading, claim.left, claim.right)
        if not chain.derived or chain.assigns or claim.left == claim.right:
            return
        definition = self._ledger.as_definition(claim.left, claim.right) if claim.operator == "=" else None
        needed = any(entry.kind != "definition" for entry in chain.rests_on) or is_lemma(claim)
        if definition and standing != "refuted" and (standing in ("open", "doubtful") or is_constant(claim.right)):
            self._recorder.derive(step, reading, definition, standing, chain.rests_on)
        elif standing != "firm" or needed:
            entry = self._recorder.derive(step, reading, claim, standing, chain.rests_on)
            entry.essential = chain.adapted
            if chain.replaces and standing == "firm" and claim.operator == "=":
                chain.replaces.successor, entry.essential = entry, True

    def _held(self, case: Case, attempt: Attempt) -> Finding:
        step, chain = case.step, case.chain
        finding = diagnostics.held(step, attempt, chain.slip)
        if step.opens and any(entry.is_equation for entry in attempt.rests_on):
            chain.replaces = equivalent_source(attempt)
            finding = finding._replace(direction="equivalence" if chain.replaces else "one way")
        if step.opens and self.previous and (gap := converse_gap(case, self.previous)):
            finding = diagnostics.unchecked(case, gap)
        chain.extend(attempt.claim.operator, step.right, attempt.standing, attempt.rests_on)
        chain.derived += 1
        chain.editable = False
        chain.adapted |= bool(attempt.remark)
        for entry in attempt.rests_on:
            entry.used = True
        return finding

    def _withdraw(self, case: Case) -> None:
        """The text denies what it once assumed."""
        copies = self._ledger.relations_on(case.heads, lambda entry: entry.restates(case.claim))
        self._ledger.retire(entry for entry in copies if entry.kind in ("premise", "declaration"))

    def _unsolvable(self, case: Case) -> Finding:
        copies = self._ledger.relations_on(case.heads, lambda entry: entry.restates(case.claim))
        self._ledger.retire(root for entry in copies for root in (entry, *entry.roots) if root.is_equation)
        self._ledger.trail.unsolvable.add(case.claim)
        return self._unchecked(case, Gap("on-purpose", "the text says that this has no solution"), "doubtful")

    def _after_slip(self, case: Case) -> Finding:
        """One slip gives one report: a side that agrees with the last sound one, or with the slip, is no new slip."""
        step, chain = case.step, case.chain
        against_sound = Case(step._replace(left=chain.sound), chain, self._ledger, case.barred)
        if against_sound.trial.holds:
            return self._held(against_sound, against_sound.trial.main)
        if case.trial.holds and chain.slip:
            chain.stray(step.right, chain.slip)
            return diagnostics.held(step, case.trial.main)
        return self._failed(against_sound)

    def _failed(self, case: Case) -> Finding:
        if case.repeats_unchecked:
            source = case.trial.main.rests_on[-1]
            gap = Gap("not-derived", f"this repeats {cite(source, case.step.span)}, which is not checked", (), source)
            return self._unchecked(case, gap, "open")
        if case.opens and "claim" in case.cues and not case.cues & ON_PURPOSE:
            return self._goals.open(case)
        if not case.cues & ON_PURPOSE and (role := role_as_stated(case)):
            slip = slip_in_premise(case)
            return self._refuted(case, slip) if slip else self._assume(case, role)
        ruling = allowance(case) or judge(case)
        if isinstance(ruling, Slip):
            doubt = self._fading.doubt_of_slip(case)
            return self._unchecked(case, doubt, "doubtful") if doubt else self._refuted(case, ruling)
        if ruling.rule not in ("on-purpose", "after-slip", "circular", "ambiguous") and (role := role_by_default(case)):
            return self._assume(case, role)
        if case.opens and case.is_false and ruling.rule != "on-purpose" and not case.step.line.adjacent:
            self._recorder.supersede(case.claim, case.cues)
        suspect = ruling.rule not in ("not-derived", "out-of-reach")
        if ruling.rule == "one-solution" and is_constant(case.claim.right):
            return self._unchecked(case, ruling, "open")
        return self._unchecked(case, ruling, "doubtful" if suspect else standing_if_unchecked(case))

    def _assume(self, case: Case, role: Role) -> Finding:
        step, chain, claim = case.step, case.chain, case.claim
        entries: tuple[Entry, ...] = ()
        if role.definition:
            if role.definition is case.naming and case.opens:
                self._recorder.supersede(claim, case.cues)
            old = self._ledger.meaning_of(role.definition.head)
            entries = (self._recorder.define(case, role.definition),)
            verb = "gives a value to" if entries[0].kind == "value" else "redefines" if old else "defines"
            message = f"{verb} {text(role.definition.head)}"
        elif role.name == "assignment":
            chain.assigns, message = True, f"assigns to {text(claim.left)}"
        elif role.name == "hypothesis":
            self._recorder.suppose(step, case.reading, claim, "doubtful")
            chain.standing, message = "doubtful", "a hypothesis, which supports no other step"
        elif is_overdetermined(case):
            self._recorder.suppose(step, case.reading, claim, "doubtful")
            chain.standing, message = "doubtful", "more equations than unknowns, so it supports no other step"
        elif role.name == "problem":
            self._recorder.forget([head for head in case.heads if is_quantity(head)])
            entries, message = self._suppose(case), "a new equation to solve"
        else:
            entries = self._suppose(case)
            message = f"a {role.name}"
        chain.extend(claim.operator, step.right, "firm", entries)
        chain.editable = True
        return diagnostics.assumed(case, message)

    def _suppose(self, case: Case) -> tuple[Entry, ...]:
        """Where a chain ends in a condition, the premise is about its first side, and the last form follows."""
        step, chain = case.step, case.chain
        if case.opens or case.claim.right != ZERO or chain.standing != "firm" or chain.operator != "=":
            return (self._recorder.suppose(step, case.reading, case.claim),)
        whole = next(step.context.readings((chain.first, step.right)))
        premise = self._recorder.suppose(step, whole, claim_of(step, whole))
        self._recorder.derive(step, case.reading, case.claim, "firm", (premise, *chain.rests_on))
        chain.derived = 0
        return (premise,)

    def _unchecked(self, case: Case, gap: Gap, standing: Standing) -> Finding:
        step, chain = case.step, case.chain
        if chain.slip:
            chain.stray(step.right, chain.slip)
        else:
            if not (step.opens and step.is_last):
                self._recorder.derive(step, case.reading, case.claim, "doubtful")
            chain.extend(case.claim.operator, step.right, standing)
        chain.derived += 1
        chain.editable = True
        return diagnostics.unchecked(case, gap)

    def _refuted(self, case: Case, slip: Slip) -> Finding:
        finding = diagnostics.refuted(case, slip)
        case.chain.stray(case.step.right, case.step.span)
        case.chain.derived += 1
        return finding

    def _unreadable(self, step: Step, chain: Chain, trouble: Unreadable) -> Finding:
        for side in (step.left, step.right):
            with suppress(Unreadable):
                term = step.context.term(side)
                self._ledger.trail.unread.update(map(label_of, heads_in(term)[-1:] if step.opens else ()))
                if step.opens and side is step.left and isinstance(term, Var) and "definition" in step.cues:
                    self._ledger.retire(self._ledger.definitions_of(term))
        chain.extend(step.operator, step.right, "open")
        chain.derived += 1
        chain.editable = True
        return diagnostics.unreadable(step, trouble)
