"""When a fact goes out of scope: values with their example, hypotheses with their theorem, an "if" with its "then"."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from heapq import heappop, heappush

from olsproof.prose import Turn
from olsproof.review.facts.ledger import Entry, Ledger
from olsproof.review.facts.mentions import Head, derivatives_in, heads_in, is_constant, is_quantity, mentions
from olsproof.review.text.steps import DERIVED, Passage
from olsproof.terms import (
    ONE,
    ZERO,
    Covariance,
    Definition,
    Distributed,
    Expect,
    Fact,
    Node,
    Num,
    Property,
    Relation,
    Var,
)

_CONTINUES_CONDITIONAL = DERIVED | {"conditional", "special case"}
_OUTSIDE = 0  # the level of what no section ends


class Lifetimes:
    def __init__(self, ledger: Ledger, cited: Mapping[str, int]) -> None:
        """`cited` has the last block that refers to each label."""
        self._ledger, self._cited = ledger, cited
        self._place = 0
        self._until: int | None = None  # the last block of the current container
        self._lapses: int | None = None  # the last block that the current formula serves
        self._fades: int | None = None  # the block from which the text may have left the current formula behind
        self._level = _OUTSIDE  # of the last section heading
        self._sets_scene = False  # whether that heading is "Assumptions" or the like
        self._setting = ""  # "example" or "theorem" while inside one
        self._places: dict[Entry, int] = {}
        self._contained: list[tuple[int, int, Entry]] = []  # a heap, by the last block for which each holds
        self._values: dict[Entry, int] = {}  # with the level of their section
        self._supposed: dict[Entry, int] = {}  # likewise
        self._conditional: list[Entry] = []
        self._passing: dict[Entry, int] = {}  # values, with the last block that they were meant for
        self._fading: dict[Entry, int] = {}  # restrictions, with the block from which they are in doubt
        self._theorems = 0
        self._part = ""  # "theorem" or "proof" while inside one
        self._names: dict[Entry, int] = {}  # what theorems define, with the number of the last theorem that it serves
        self._local: list[Entry] = []  # the premises of the current example or theorem

    def enter(self, place: int, until: int | None, fades: int | None) -> None:
        """Go on to a block, and end what was stated in the containers that lie behind."""
        self._place, self._until, self._fades, self._lapses = place, until, fades, None
        while self._contained and self._contained[0][0] < place:
            self._ledger.retire([heappop(self._contained)[2]])

    def note(self, entry: Entry, cues: frozenset[str]) -> None:
        """Register a fact that the document states. Derived ones end with what they rest on."""
        self._places[entry] = self._place
        if entry.kind == "value":
            self._values[entry] = self._level
        is_name = _is_name(entry, cues)
        until = self._place if "denied" in cues else self._until
        if until is not None and not is_name:
            self.limit(entry, until)
        if self._lapses is not None and not is_name and not derivatives_in(entry.fact):
            if entry.kind == "value":
                self._passing[entry] = self._lapses
            elif not is_datum(entry.fact):
                self.limit(entry, self._lapses)
        is_standing = self._setting == "theorem" or self._sets_scene
        if self._fades is not None and not (is_name or is_standing) and _restricts(entry.fact, cues):
            self._fading[entry] = self._fades
        if is_name and self._part:
            self._names[entry] = self._theorems + (self._part == "theorem")
        is_special = "special case" in cues and entry.kind == "premise" and self._setting != "theorem"
        if ("conditional" in cues or is_special) and not derivatives_in(entry.fact):
            self._conditional.append(entry)
        elif self._setting and not is_name:
            self._local.append(entry)
        elif "assumption" in cues and (entry.kind == "premise" or "definition" not in cues):
            self._supposed[entry] = _OUTSIDE if self._sets_scene else self._level

    def limit(self, entry: Entry, until: int) -> None:
        heappush(self._contained, (until, entry.number, entry))

    def passage(self, passage: Passage, lapses: int | None) -> None:
        self._lapses = lapses
        states = any(statement.signs for statement in passage.maths.statements)
        if states and not passage.adjacent and not passage.cues & _CONTINUES_CONDITIONAL:
            self._end(self._conditional)

    def section(self, level: int) -> None:
        """A subsection keeps the values and the assumptions of the section that it is in."""
        ledger = self._ledger
        ledger.retire(entry for entry, stated in self._values.items() if level <= stated or stated == _OUTSIDE)
        self._values = {entry: stated for entry, stated in self._values.items() if entry.live}
        self._end(self._conditional)
        # What a section assumes and makes use of is for its own case. What it only states is for those to come.
        left = [entry for entry, stated in self._supposed.items() if level <= stated]
        ledger.retire(entry for entry in left if entry.used)
        self._supposed |= dict.fromkeys(left, _OUTSIDE)
        if level <= self._level:
            self._leave("")
        self._part = ""
        self._sets_scene &= level > self._level
        self._level, ledger.section_start = level, len(ledger.entries)

    def turn(self, turn: Turn) -> None:
        if turn in ("example", "general", "any", "case", "theorem"):
            self._end(self._values)
            self._end(self._conditional)
        if turn == "general":
            self._end(self._supposed)
        self._sets_scene |= turn == "scene"
        if turn == "theorem":
            self._next_theorem()
        if turn in ("theorem", "proof", "end of proof", "example"):
            self._part = turn if turn in ("theorem", "proof") else ""
        if turn in ("example", "theorem"):
            self._leave(turn)
        elif turn == "end of proof" or (turn in ("general", "any") and self._setting == "example"):
            self._leave("")

    def close_theorem(self) -> None:
        """Its environment ends, so the names that follow belong to the running text."""
        self._part = ""

    def introduce(self, symbols: Sequence[Head], since: int) -> None:
        """Symbols have a new meaning, so what was said of them before some block is of the old one."""
        old = self._ledger.relations_on(symbols, lambda entry: self._places.get(entry, since) < since)
        self._ledger.retire(entry for entry in old if any(mentions(_subject(entry.fact), new) for new in symbols))

    def special_values(self, claim: Relation) -> list[Entry]:
        """The zeros and ones that were only mentioned. They make most slips true, so they serve arithmetic alone."""
        ledger = self._ledger
        heads = [head for head in ledger.reach(claim) if is_quantity(head)] if self._passing else []
        if all(map(ledger.meaning_of, heads)):
            return []
        values = (entry for head in heads for entry in ledger.definitions_of(head))
        lapsed = (entry for entry in values if self._passing.get(entry, self._place) < self._place)
        return [entry for entry in lapsed if isinstance(entry.fact, Definition) and entry.fact.body in (ZERO, ONE)]

    def faded(self, entries: Iterable[Entry]) -> list[Entry]:
        """The restrictions behind some facts that the text may have left behind, in words that were not understood."""
        roots = {root for entry in entries for root in entry.roots or (entry,)}
        faded = (root for root in roots if root in self._fading and self._fading[root] <= self._place)
        return sorted(faded, key=lambda root: root.number)

    def renew(self, entries: Iterable[Entry]) -> None:
        """The text calls on these again, so they are meant to last."""
        for entry in entries:
            del self._fading[entry]

    def _next_theorem(self) -> None:
        """A proof's names are its own. Those of a statement serve the next theorem too. One that is cited stays."""
        self._theorems += 1
        old = [entry for entry, last in self._names.items() if last < self._theorems]
        cited = {entry for entry in old for label in entry.labels if self._cited.get(label, 0) > self._place}
        self._ledger.retire(entry for entry in old if entry not in cited)
        self._names = {entry: last for entry, last in self._names.items() if last >= self._theorems}

    def _leave(self, setting: str) -> None:
        self._end(self._local)
        self._setting = setting

    def _end(self, entries: list[Entry] | dict[Entry, int]) -> None:
        self._ledger.retire(entries)
        entries.clear()


def _is_name(entry: Entry, cues: frozenset[str]) -> bool:
    """Whether it only gives a name. `σ₁ = σ₂` and "suppose λ = 2μ" are read as definitions, and yet restrict."""
    if entry.kind != "definition" or not isinstance(entry.fact, Definition):
        return False
    if "denied" in cues and isinstance(entry.fact.body, Num):
        return False
    return "definition" in cues or not (isinstance(entry.fact.body, Var) or cues & {"assumption", "denied"})


def _restricts(fact: Fact, cues: frozenset[str]) -> bool:
    """Whether it sets a special case apart. A model's equation and an equation to solve do not."""
    if isinstance(fact, Definition):
        return isinstance(fact.body, Num) or len(heads_in(fact.body)) == 1
    if not isinstance(fact, Relation):
        return not (isinstance(fact, Property) and fact.name == "invertible")  # a proof may list that as its condition
    is_worked_on = derivatives_in(fact) or cues & {"equation", "set to zero", "solving"}
    is_special = "assumption" in cues or is_constant(fact.right) or isinstance(fact.left, Expect | Covariance)
    return is_special and not is_worked_on


def is_datum(fact: Fact) -> bool:
    """As in `Σxᵢ = 55`. Unlike a zero or a one, such a number makes no slip true by chance."""
    match fact:
        case Definition(_, Num() as number) | Relation("=", _, Num() as number):
            return number not in (ZERO, ONE)
    return False


def _subject(fact: Fact) -> Node:
    """What a fact is about, without its parameters."""
    if isinstance(fact, Distributed):
        return fact.subject
    return fact.left if isinstance(fact, Relation) and heads_in(fact.left) else fact
