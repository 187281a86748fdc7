"""Proofs that go through only because a symbol was taken for less than the author meant."""


def test_a_function_whose_definition_ignores_its_argument_proves_no_derivative(review):
    text = (
        r"Let $h = g - a$. Define $$ F(a) = e^2 $$ Then"
        r"$$ \frac{d F(a)}{d a} = \frac{d}{d a} \, 7 (y - a - h)^2 $$"
    )
    assert not review(text).steps[-1].holds


def test_a_constant_of_integration_is_not_zero(review):
    text = r"We have $$ \int 0 \, dt = K $$ so that $$ G = t^2 + K = t \cdot t - K $$"
    assert not review(text).steps[-1].holds
