"""Review a document: which steps it claims, what each may rely on, and the verdict on each."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from olsproof.findings import Result
from olsproof.read.document import Comment, Document, Maths, Prose
from olsproof.review.directives import ignores_file, obey
from olsproof.review.text.order import in_document_order
from olsproof.review.text.passages import survey
from olsproof.review.walk import Walk

__all__ = ["review_document"]


def review_document(
    document: Document, facts: Sequence[Sequence[Prose | Maths]] = (), pause: Callable[[], None] = lambda: None
) -> Result:
    """The verdict on each step of a document. `facts` are those that the whole project assumes.

    `pause` is called before each block is judged, and may raise to give the review up.
    """
    if ignores_file(document.blocks, document.path):
        return Result(document.path, (), (), document.title)
    if not any(isinstance(block, Maths | Comment) for block in document.blocks):
        return Result(document.path, (), document.problems, document.title)
    walk = Walk(survey(document.blocks, facts))
    walk.run(pause)
    steps, problems = obey(document.blocks, in_document_order(walk.findings))
    return Result(document.path, tuple(steps), (*document.problems, *walk.problems, *problems), document.title)
