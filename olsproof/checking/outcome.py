"""What checking one claim gives, in the engine's terms."""

from typing import Literal, NamedTuple

from olsproof.evaluate import Counterexample
from olsproof.terms import Fact, ShapeError


class Outcome(NamedTuple):
    """`false` says that the claim does not follow from the given facts. Whether that is a slip is for the caller."""

    status: Literal["proved", "tested", "false", "unknown"]
    premises: tuple[Fact, ...] = ()  # the given facts that the proof or the samples used
    conditions: tuple[Fact, ...] = ()  # what the step needs to be defined; for `unknown`, what would settle it
    counterexample: Counterexample | None = None
    clash: ShapeError | None = None
    reason: str = ""  # why the status is `unknown`, or `tested` and not `proved`
    rearranges: Fact | None = None  # an equation that says the same as the claim, if the proof showed one

    @property
    def holds(self) -> bool:
        return self.status in ("proved", "tested")
