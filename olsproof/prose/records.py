"""What the prose reader finds: cues, turns of the argument, declarations and caveats."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from olsproof.findings import Span
from olsproof.read.tokens import Tokens

Cue = Literal[
    "definition",  # define, denote, where, 记
    "explanation",  # the "where" that carries on the sentence of a display
    "assumption",  # assume, suppose, given, such that, 设
    "consequence",  # hence, gives, we obtain, 可得
    "solving",  # solving for, rearranging, 解得
    "substitution",  # substituting, plugging in, change of variable, 代入
    "equation",  # an equation to solve or a condition that picks out a value
    "set to zero",  # first-order conditions
    "update",  # an iteration's assignment
    "claim",  # a theorem, or a statement that is about to be proved
    "induction",
    "hypothesis",  # of a statistical test
    "contradiction",
    "mistake",  # false on purpose
    "quiz",
    "conditional",  # the "if" part of a sentence
    "special case",  # the "then" part, or "in that case": it holds under the last conditional only
    "redefinition",
    "approximation",
    "up to a constant",
    "variant",  # another version of something, with another factor
    "reason",  # the words justify it: since, because, using
    "no solution",
    "all reals",  # claimed for numbers of either sign
    "denied",  # negated, doubted or taken back
    "scaled",  # its sentence speaks of percentages, thousands or the like
]

# "any" is a weak "general", and "case" starts the next case of a distinction.
# "scene" is a section that states what the others rely on.
Turn = Literal["example", "general", "any", "case", "scene", "theorem", "proof", "end of proof"]

Trait = Literal[
    # Shapes. `values` has the size, such as `n \times p`, if the sentence gives one.
    "scalar",
    "vector",
    "row vector",
    "matrix",
    "square",
    "size",
    "identity",
    "ones",
    "rows",  # `values`: the i-th row
    # Things that are no real numbers.
    "complex",
    "element",  # of a group or a ring, or anything else that need not commute
    "structure",  # such a group or ring
    "set",
    "shift",  # the lag operator
    # Properties of matrices.
    "symmetric",
    "orthogonal",
    "orthonormal columns",
    "idempotent",
    "projection",
    "invertible",
    "singular",
    "positive definite",
    "positive semidefinite",
    "full column rank",
    "full row rank",
    "rank",  # `values`: the rank
    "diagonal",
    "unit length",
    # Properties of numbers.
    "positive",
    "negative",
    "non-negative",
    "non-zero",
    "integer",
    "binary",
    "centred",
    "sum to one",
    "depends on",  # `values`: the variables
    # Loose talk only.
    "standardised",
    "perpendicular",
    "equal",
    "signs",  # the values are 1 and −1
    "commuting",
    "stationary",
    "rate",  # of a gamma or an exponential law
    # Randomness. The subjects of `independent` and `uncorrelated` are so among themselves, or of the `values`.
    "random",
    "chosen",  # an index that depends on the data
    "constant",
    "independent",
    "identically distributed",  # `name` is "independent" if they are that too
    "uncorrelated",
    "mean",  # `values`: the subjects' expectation
    "variance",
    "standard deviation",
    "law",  # `name` is a key of `LAWS`, or "standard normal"; `values` are its parameters
    # Notation.
    "sample mean",
    "kronecker delta",
    "function",  # `name` is "logistic" or the like, if the sentence says which
    "operator",  # `name` is "expectation" or "variance"
    "log base",  # `name` is "2" or "10"; no subjects
    "bar",  # `name` is "other" if a bar is no mean; no subjects
    "prime",  # `name` is "transpose"; no subjects
    "superscript",  # superscripts are indices; no subjects
    "layout",  # a gradient has the shape of its variable; no subjects
    "range",  # the subject is an index, and `values` are its first and last value
    # Worked examples.
    "points",  # the subjects are the coordinates, point by point; `values` has their names, such as `x_i`
    "names",  # the subjects name the `values`, which are the matrices of the display before
]

# What only a square matrix can be. The same words mean something else when said of a function or of vectors.
SQUARE_TRAITS: tuple[Trait, ...] = (
    "symmetric", "orthogonal", "idempotent", "projection", "invertible", "positive definite", "positive semidefinite",
    "diagonal",
)  # fmt: skip


class Declaration(NamedTuple):
    """What a sentence says of some symbols. If `negated`, the trait may not hold.

    A subject can be a list, such as `A, B`. With no subject, it is a convention or loose talk about the trait.
    """

    trait: Trait
    span: Span
    subjects: tuple[Tokens, ...] = ()
    values: tuple[Tokens, ...] = ()
    name: str = ""
    negated: bool = False
    until: int | None = None  # the last block for which it holds, if it is only supposed in an "if"


class Caveat(NamedTuple):
    """The words give some notation a meaning that is not modelled, so a step that it concerns is never refuted."""

    reason: str
    concerns: Callable[[Tokens], bool]  # is given a step's left side, sign and right side in a row
    bars_proof: bool = False


class Note(NamedTuple):
    """What the words say at one block. Turns and declarations take effect before the block is read.

    A sentence's declarations are on its first formula, so that "where X is symmetric" serves the display before it.
    """

    cues: frozenset[Cue] = frozenset()
    references: tuple[str, ...] = ()  # the tags and labels that the formula's sentence cites
    turns: tuple[Turn, ...] = ()
    declarations: tuple[Declaration, ...] = ()
    caveats: tuple[Caveat, ...] = ()  # those that bar a proof come first
    until: int | None = None  # the last block of its container, such as a remark or a footnote
    lapses: int | None = None  # the last block that it serves, if it is only stated in passing
    fades: int | None = None  # the block from which the text may speak of another situation
    introduced: tuple[tuple[Tokens, int], ...] = ()  # symbols, and the block from which each has a new meaning
