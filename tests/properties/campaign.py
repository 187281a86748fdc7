"""Checking random derivations, as terms and as documents, against the reference."""

from collections import Counter
from unittest.mock import patch

from olsproof import verify_text
from olsproof.checking import prove_claim
from olsproof.evaluate import trial
from olsproof.printing import text

from .generation import derivation
from .near_truths import near_truth
from .reference import at_the_edges, is_true
from .typesetting import Typesetter

# The verdicts that would be wrong for a true step, and for a false one.
WRONG = {True: ("failed", "refuted", "false"), False: ("proved", "held", "tested")}
LAW_POINTS = 2  # a step that is true by construction needs only a quick second opinion
SLIP_POINTS = 60
NEAR_TRUTHS = 20  # for each seed


def truth_of_slip(chain):
    """A few slips change nothing. Those that pass the usual points may still fail in a corner, so they get more."""
    truth = is_true(chain.slip, chain.given)
    if not truth:
        return truth
    return is_true(chain.slip, chain.given, SLIP_POINTS) if chain.slip.operator == "=" else None


def kernel_outcome(claim, given):
    """A failed sample would spare the kernel its search, so here every claim seems to hold."""
    with patch("olsproof.checking.claims.sampled", lambda *_: True):
        return prove_claim(claim, given)


class Campaign:
    """`counts` is keyed by judge, the truth of the step, and verdict. `faults` describes each wrong verdict."""

    def __init__(self):
        self.counts = Counter()
        self.faults = []
        self.steps = 0

    def check(self, kind, seed, as_documents=True):
        chain = derivation(kind, seed)
        typesetter = Typesetter(seed)
        claims = [*chain.steps, chain.slip]
        truths = [*(is_true(step, chain.given, LAW_POINTS) for step in chain.steps), truth_of_slip(chain)]
        for claim, truth in zip(claims, truths, strict=True):
            place = f"{kind} {seed}: {typesetter.relation(claim)}"
            if truth is False and claim is not chain.slip:
                self.faults.append(f"the reference denies a law, {place}")
            self._record("kernel", truth, (outcome := kernel_outcome(claim, chain.given)).status, place)
            self._check_edges(claim, outcome, f"{kind} {seed}")
            self._record("evaluator", truth, trial(claim, chain.given).status, place)
            self.steps += truth is not None
        # One document has the true steps; in the other, the slip takes the place of the last of them.
        for steps, known in ((claims[:-1], truths[:-1]), ([*claims[:-2], chain.slip], [*truths[:-2], truths[-1]])):
            if steps and as_documents:
                self._check_document(*typesetter.document(kind, steps, chain.given), known, f"{kind} {seed}")

    def check_near_truths(self, seed):
        for number in range(NEAR_TRUTHS * seed, NEAR_TRUTHS * (seed + 1)):
            claim, given = near_truth(number)
            self._check_edges(claim, kernel_outcome(claim, given), f"near truth {number}")
            self.steps += 1

    def _check_edges(self, claim, outcome, name):
        """A proof must hold wherever the premises and conditions that it lists do."""
        if outcome.status == "proved":
            facts = (*outcome.premises, *outcome.conditions)
            truth, values = at_the_edges(claim, facts)
            self.counts["edges", truth, "proved"] += 1
            if truth in ("false", "undefined"):
                given = "; ".join(map(text, facts)) or "nothing"
                self.faults.append(f"{name}: {text(claim)} is proved from {given}, and is {truth} at {values}")

    def _check_document(self, source, lines, truths, name):
        findings = verify_text(source).steps
        for line, truth in zip(lines, truths, strict=True):
            verdict = next((finding.verdict for finding in findings if finding.span.end_line == line), "not read")
            self._record("document", truth, verdict, f"{name}, line {line} of\n{source}")

    def _record(self, judge, truth, verdict, place):
        if truth is not None:
            self.counts[judge, truth, verdict] += 1
            if verdict in WRONG[truth]:
                self.faults.append(f"{judge}: a {str(truth).lower()} step is {verdict}, {place}")

    def share(self, judge, truth, *verdicts):
        total = sum(count for (by, of, _), count in self.counts.items() if (by, of) == (judge, truth))
        return sum(self.counts[judge, truth, verdict] for verdict in verdicts) / total
