"""Derivations, results and findings as HTML for Jupyter. They take the notebook's text colour, and so its theme."""

from __future__ import annotations

from functools import cache

from olsproof.api.record import DerivationRecord
from olsproof.findings import Finding, Result

from .derivations import derivation_page, lone_step, result_page
from .rendering import Renderer
from .writing import drawings


def notebook_html(subject: DerivationRecord | Result | Finding) -> str:
    if isinstance(subject, Finding):
        return _renderer().render("notebook.html.j2", page=None, step=lone_step(subject))
    page = result_page(subject, subject.path) if isinstance(subject, Result) else derivation_page(subject, "")
    return _renderer().render("notebook.html.j2", page=page, drawings=drawings(page))


@cache
def _renderer() -> Renderer:
    return Renderer()
