"""Proofs that go through only because a symbol was taken for less than the author meant."""

from types import SimpleNamespace

import pytest

from olsproof.checking import Outcome
from olsproof.review.accidents import _entries_of_a_number
from olsproof.terms import ONE, Definition, Entry, Relation, Var


def test_a_function_whose_definition_ignores_its_argument_proves_no_derivative(review):
    text = (
        r"Let $h = g - a$. Define $$ F(a) = e^2 $$ Then"
        r"$$ \frac{d F(a)}{d a} = \frac{d}{d a} \, 7 (y - a - h)^2 $$"
    )
    assert not review(text).steps[-1].holds


def test_a_constant_of_integration_is_not_zero(review):
    text = r"We have $$ \int 0 \, dt = K $$ so that $$ G = t^2 + K = t \cdot t - K $$"
    assert not review(text).steps[-1].holds


@pytest.mark.parametrize(("shape", "is_doubted"), [(None, True), ((Var("m", sort="size"), ONE), False)])
def test_members_that_are_entries_of_a_number_prove_nothing(shape, is_doubted):
    k = Var("k", sort="integer")
    member = Var("z", (k,))
    tie = Definition(member, Entry(Var("z", shape=shape), k, ONE), (k,))
    main = SimpleNamespace(claim=Relation("=", member, member), outcome=Outcome("proved", (tie,)))
    assert bool(_entries_of_a_number(SimpleNamespace(trial=SimpleNamespace(main=main)))) == is_doubted


def test_the_first_link_of_a_chain_may_not_bring_in_a_free_index_either(verdicts):
    chain = r"$$ \frac{d}{da} \sum_{i=1}^m (t_i^2 + a t_i) = \frac{d}{da} \sum_{i=1}^m (t_i t_%s + a t_i) $$"
    assert (verdicts(chain % "i"), verdicts(chain % "k")) == ("proved", "unchecked")
