"""The facts that a document has stated so far, how far each can be trusted, and which of them bear on a claim."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Literal

from olsproof.findings import Span
from olsproof.interpret import as_definition
from olsproof.review.facts.mentions import Head, covers, heads_in, is_quantity, label_of, may_be_same
from olsproof.review.facts.trail import Trail
from olsproof.terms import Apply, Definition, Fact, Node, Relation, Term, Var

# A declaration is a property or a bound, a premise is an equation, and a result was derived or is claimed to be.
Kind = Literal["definition", "value", "declaration", "premise", "result", "goal"]

# From best to worst. An open fact is unchecked, and supports a proof that says so. A doubtful fact is out of scope,
# hypothetical or suspect: it can block a refutation, and never supports a proof.
Standing = Literal["firm", "tested", "open", "doubtful", "refuted"]
STANDINGS: tuple[Standing, ...] = ("firm", "tested", "open", "doubtful", "refuted")

# These bound the work for one claim, so that time grows linearly with the document.
RECENT_PER_NAME = 24
MAX_DEFINITIONS = 80
MAX_RELATIONS = 12
MAX_DOUBTS = 8


def worst(standings: Iterable[Standing]) -> Standing:
    return max(standings, key=STANDINGS.index, default="firm")


class Entry:
    """One fact. `implicit` has the conventions that it was read with, and `rests_on` what it was derived from."""

    __slots__ = (
        "dependents",
        "essential",
        "fact",
        "implicit",
        "kind",
        "labels",
        "number",
        "reach",
        "roots",
        "span",
        "standing",
        "successor",
        "used",
    )  # fmt: skip

    def __init__(
        self,
        fact: Fact,
        kind: Kind,
        span: Span,
        standing: Standing = "firm",
        labels: Sequence[str] = (),
        implicit: Sequence[Fact] = (),
        rests_on: Iterable[Entry] = (),
    ) -> None:
        self.fact, self.kind, self.span, self.standing = fact, kind, span, standing
        self.labels, self.implicit = tuple(labels), tuple(implicit)
        self.roots: frozenset[Entry] = frozenset().union(*(entry.roots or {entry} for entry in rests_on))
        self.dependents: list[Entry] = []
        self.reach: tuple[Head, ...] = ()  # its symbols, and those of the definitions that they lead to
        self.number = 0
        self.used = False
        self.successor: Entry | None = None  # a later equation that says the same, given the other facts
        self.essential = False  # a result that stands for earlier facts, or says more than they do

    @property
    def live(self) -> bool:
        return self.standing in ("firm", "tested", "open")

    @property
    def numeric(self) -> bool:
        """Whether it holds for one worked example only."""
        return self.kind == "value" or any(root.kind == "value" for root in self.roots)

    @property
    def is_equation(self) -> bool:
        return self.kind in ("premise", "result") and isinstance(self.fact, Relation) and self.fact.operator == "="

    def restates(self, claim: Relation) -> bool:
        fact = self.fact
        if isinstance(fact, Definition):
            return {fact.head, fact.body} == {claim.left, claim.right}
        return isinstance(fact, Relation) and {fact.left, fact.right} == {claim.left, claim.right}


Accept = Callable[[Entry], bool]


def _is_settled(entry: Entry) -> bool:
    return entry.live and entry.kind != "goal"


class Ledger:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.section_start = 0  # the number of entries before the current section
        self.goals: list[Entry] = []  # the claims whose proof is being read
        self.trail = Trail()
        self._used: set[str] = set()
        self._definitions: dict[str, list[Entry]] = {}  # by the name of the head
        self._matching: dict[str, dict[Head, list[Entry]]] = {}  # those of a name that each symbol was found to match
        self._relations: dict[str, list[Entry]] = {}  # by each name that they reach
        self._labelled: dict[str, list[Entry]] = {}

    def add(self, entry: Entry) -> Entry:
        self.entries.append(entry)
        entry.number = len(self.entries)
        entry.reach = self.reach(entry.fact)
        self._used.update(map(label_of, entry.reach))
        for root in entry.roots:
            root.dependents.append(entry)
        for label in entry.labels:
            self._labelled.setdefault(label, []).append(entry)
        if isinstance(entry.fact, Definition):
            self._definitions.setdefault(entry.fact.head.name, []).append(entry)
            self._matching.pop(entry.fact.head.name, None)
        else:
            quantities = [head for head in entry.reach if is_quantity(head)]
            for name in dict.fromkeys(head.name for head in quantities or entry.reach):
                self._relations.setdefault(name, []).append(entry)
        return entry

    def retire(self, entries: Iterable[Entry]) -> None:
        """Take facts out of scope, with all that was derived from them."""
        for root in entries:
            for entry in (root, *root.dependents):
                if entry.live:
                    entry.standing = "doubtful"

    def cited(self, references: Iterable[str]) -> list[Entry]:
        return [entry for label in references for entry in self._labelled.get(label, ())[-RECENT_PER_NAME:]]

    def definitions_of(self, head: Head, accept: Accept = lambda entry: entry.live) -> list[Entry]:
        """The definitions and values that may concern a symbol, the latest first."""
        if head.name not in self._definitions:
            return []
        matching = self._matching.setdefault(head.name, {})
        if head not in matching:
            recent = reversed(self._definitions[head.name][-MAX_DEFINITIONS:])
            matching[head] = [e for e in recent if isinstance(e.fact, Definition) and may_be_same(e.fact.head, head)]
        return list(filter(accept, matching[head]))

    def meaning_of(self, head: Head) -> Entry | None:
        """The definition or value of a symbol that is in force."""
        for entry in self.definitions_of(head, _is_settled):
            if isinstance(entry.fact, Definition) and covers(entry.fact, head):
                return entry
        return None

    def would_loop(self, definition: Definition, accept: Accept = _is_settled) -> bool:
        return any(may_be_same(head, definition.head) for head in self.reach(definition.body, accept))

    def as_definition(self, head: Term, body: Term) -> Definition | None:
        definition = as_definition(head, body)
        return None if definition is None or self.would_loop(definition) else definition

    def behind(self, entry: Entry) -> list[Entry]:
        """What a fact that is out of scope went with: its premises, and the meanings that its symbols had."""
        earlier = self._unfolding([entry.fact], lambda other: other.kind != "goal" and other.number < entry.number)
        return sorted({*entry.roots, *earlier}, key=lambda other: other.number)

    def about_namesakes(self, head: Var) -> list[Entry]:
        """The recent facts about a defined symbol that is written like this one, and has another shape."""
        defined = (entry.fact for entry in self._definitions.get(head.name, ())[-RECENT_PER_NAME:] if entry.live)
        others = {fact.head for fact in defined if isinstance(fact, Definition) and fact.head.shape != head.shape}
        others = {other for other in others if isinstance(other, Var) and other.indices == head.indices}
        return (
            [entry for entry in self.entries[-MAX_DEFINITIONS:] if not others.isdisjoint(entry.reach)] if others else []
        )

    def equations_on(self, head: Head) -> list[Entry]:
        return self.relations_on([head], lambda entry: entry.live and entry.is_equation)

    def has_used(self, head: Head) -> bool:
        return label_of(head) in self._used

    def is_goal(self, claim: Relation) -> bool:
        return any(goal.restates(claim) for goal in self.goals)

    def relations_on(self, heads: Sequence[Head], accept: Accept) -> list[Entry]:
        """The facts other than definitions that reach one of some symbols, the latest first."""
        names, own_heads = {head.name for head in heads}, set(heads)
        found = {entry for name in names for entry in self._relations.get(name, ())[-RECENT_PER_NAME:]}
        kept = [
            entry
            for entry in found
            if accept(entry)
            and any(own in own_heads or (own.name in names and _may_overlap(own, heads)) for own in entry.reach)
        ]
        return sorted(kept, key=lambda entry: -entry.number)

    def reach(self, root: Node, accept: Accept = lambda entry: entry.live) -> tuple[Head, ...]:
        """The symbols of a term or a fact, and of the definitions that it leads to."""
        definitions = self._unfolding([root], accept)
        nodes = (root, *(entry.fact for entry in definitions))
        return tuple(dict.fromkeys(head for node in nodes for head in heads_in(node)))

    def select(self, claim: Relation, implicit: Sequence[Fact], accept: Accept, cited: Sequence[Entry]) -> list[Entry]:
        """The facts that bear on a claim, in document order."""
        roots: list[Node] = [claim, *implicit]
        accept = cache(accept)
        chosen = dict.fromkeys(entry for entry in cited if accept(entry))
        # Two rounds, since one equation of a system can lead to another that shares nothing with the claim.
        for _ in range(2):
            chosen |= dict.fromkeys(self._unfolding([*roots, *_facts_of(chosen)], accept))
            heads = dict.fromkeys(head for node in (*roots, *_facts_of(chosen)) for head in heads_in(node))
            related, before = self.relations_on(list(heads), accept), len(chosen)
            chosen |= dict.fromkeys(_take(related, "declaration") + _take(related, "premise", "result", "goal"))
            if len(chosen) == before:
                break
        else:
            chosen |= dict.fromkeys(self._unfolding(_facts_of(chosen), accept))
        return sorted(chosen, key=lambda entry: entry.number)

    def doubts(self, claim: Relation, accept: Accept) -> list[Entry]:
        """The facts that are not accepted as support, and yet might be what the author had in mind."""
        heads = self.reach(claim)

        def doubted(entry: Entry) -> bool:
            return not accept(entry)

        found = {entry for head in heads for entry in self.definitions_of(head, doubted)[:2]}
        found.update(self.relations_on([head for head in heads if is_quantity(head)], doubted))
        return sorted(found, key=lambda entry: -entry.number)[:MAX_DOUBTS]

    def _unfolding(self, roots: Iterable[Node], accept: Accept) -> list[Entry]:
        found: dict[Entry, None] = {}
        heads = [head for root in roots for head in heads_in(root)]
        visited: set[Head] = set()
        for head in heads:  # grows as definitions are found
            if head in visited or len(found) >= MAX_DEFINITIONS:
                continue
            visited.add(head)
            for entry in self.definitions_of(head, accept):
                if entry not in found:
                    found[entry] = None
                    heads += [inner for fact in (entry.fact, *entry.implicit) for inner in heads_in(fact)]
        return list(found)


def _may_overlap(head: Head, others: Sequence[Head]) -> bool:
    return any(head.name == other.name and (isinstance(head, Apply) or may_be_same(head, other)) for other in others)


def _facts_of(entries: Iterable[Entry]) -> list[Fact]:
    return [fact for entry in entries for fact in (entry.fact, *entry.implicit)]


def _take(entries: Iterable[Entry], *kinds: Kind) -> list[Entry]:
    return [entry for entry in entries if entry.kind in kinds][:MAX_RELATIONS]
