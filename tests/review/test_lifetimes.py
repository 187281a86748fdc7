"""A premise supports the steps that its author meant it for, and no others."""

import pytest

from olsproof import verify_text

ZERO_MEAN = "$E[V] = 0$"
ITS_USE = "\n$$ E[3V + c] = 3E[V] + c = c $$\n"
INDEPENDENCE_USED = "\n$$ E[UV + 1] = E[UV] + 1 = E[U]E[V] + 1 $$\n"
LAW_USED = "\n$$ E[3V] = 3E[V] = 3m $$\n"
ZERO_USED = "\n$$ (a + k) t = at + kt = at $$\n"


def last_verdict(text: str, path: str = "note.md") -> str:
    result = verify_text(text, path)
    assert not result.problems
    assert all(step.rule != "internal-error" for step in result.steps)
    return result.steps[-1].verdict


OUT_OF_FORCE = {
    "another value": f"Assume {ZERO_MEAN}. Now suppose that $E[V] = 2d$. Then" + ITS_USE,
    "said to differ": rf"Assume {ZERO_MEAN}. The scale is off, so $E[V] \ne 0$. Then" + ITS_USE,
    "a bound that excludes it": f"Assume {ZERO_MEAN}. Next suppose $E[V] > 0$. Then" + ITS_USE,
    "a covariance against independence": (
        r"Let $U$ and $V$ be independent. Now suppose $\mathrm{Cov}(U, V) = r$. Then" + INDEPENDENCE_USED
    ),
    "withdrawn": f"Assume {ZERO_MEAN}.\n\nFrom this point we do not assume {ZERO_MEAN}. Then" + ITS_USE,
    "negated": f"We cannot expect that {ZERO_MEAN}. So" + ITS_USE,
    "doubted": f"It is open whether {ZERO_MEAN}. So" + ITS_USE,
    "taken back in its sentence": f"The restriction {ZERO_MEAN} is not imposed. So" + ITS_USE,
    "taken back by the next sentence": f"Others assume {ZERO_MEAN}. We don't. So" + ITS_USE,
    "mentioned, then another frame": f"A calibrated sensor shows {ZERO_MEAN}. For a worn one we get" + ITS_USE,
    "in passing, and used later": f"A calibrated sensor has {ZERO_MEAN}. Ours is old. We get" + ITS_USE,
    "the object of an unknown verb": f"The vendor promises {ZERO_MEAN}. We get" + ITS_USE,
    "assumed by others": f"Most manuals assume {ZERO_MEAN}, to keep things short. We get" + ITS_USE,
    "asked": f"Does {ZERO_MEAN} hold? We get" + ITS_USE,
    "for the moment": f"Assume for now that {ZERO_MEAN}.\n\nNext comes the worn sensor. We get" + ITS_USE,
    "an unknown law": "Let $V \\sim \\mathrm{Poisson}(m)$. Or let $V \\sim \\mathrm{Zipf}(s)$. Then" + LAW_USED,
    "a property with a proviso": "Here $U$ and $V$ are independent only at night. Then" + INDEPENDENCE_USED,
    "a name from another proof": (
        "**Lemma 1.** All is well.\n\n**Proof.** Put $k = 2t$.\n\n**Lemma 2.** So it stays.\n\n"
        "**Proof.** We have $$ (k + t)^2 - t^2 = k^2 + 2kt = 8t^2 $$"
    ),
    "for some members": r"Here $c_k = 0$ for several groups. So $$ S = \sum_{k=1}^m c_k t_k = 0 $$",
    "by chance": "We have $k = 0$ with probability one half. So" + ZERO_USED,
    "the assumption fails": f"Assume {ZERO_MEAN}.\n\nAt night the assumption is violated. Then" + ITS_USE,
    "a law that is cut": r"Let $V \sim \mathrm{Poisson}(m)$, truncated at ten. Then" + LAW_USED,
    "a density by scale": r"Let $V \sim \mathrm{Exp}(s)$, so $f(v) = e^{-v/s}/s$. Then $$ E[2V] = 2E[V] = 2/s $$",
    "another I": r"Let $I$ be the inertia matrix and $w$ a vector. Then $$ K = w^T I w = w^T w $$",
    "half a contrast": f"In summer we assume {ZERO_MEAN}. In winter we get" + ITS_USE,
    "a zero in passing": "The older method is the choice $k = 0$. The new one computes" + ZERO_USED,
    "remark": f"**Remark.** Suppose {ZERO_MEAN}. All is then simple.\n\nWe have" + ITS_USE,
    "callout": f"::: {{.callout-tip}}\nSuppose {ZERO_MEAN}.\n:::\n\nWe have" + ITS_USE,
    "footnote": f"[^a]: Suppose {ZERO_MEAN}.\n\nWe have" + ITS_USE,
    "part of a list": f"1. Suppose {ZERO_MEAN}. Then the bias is gone.\n2. We have" + ITS_USE,
    "sibling section": f"## One\nSuppose {ZERO_MEAN}. Then {ITS_USE}\n## Two\nWe have" + ITS_USE,
    "section on a case": f"## A special case\nSuppose {ZERO_MEAN}.\n\n## The rest\nWe have" + ITS_USE,
    "introduced again": "Let $V \\sim \\mathrm{Poisson}(m)$.\n\nLet $V$ be the weight of a parcel. Then" + LAW_USED,
    "arbitrary": "Let $V \\sim \\mathrm{Poisson}(m)$. For every random variable $V$," + LAW_USED,
    "a law with a qualifier": "Let $V$ be a shifted Poisson variable with parameter $m$. Then" + LAW_USED,
    "a property with an adverb": "Let $U$ and $V$ be loosely independent. Then" + INDEPENDENCE_USED,
    "independent given words": "Let $U$ and $V$ be independent given the season. Then" + INDEPENDENCE_USED,
    "a value against a condition": r"Take $q = 2$. Then $$ \sum_{k=0}^\infty q^k = \frac{1}{1 - q} $$",
    "a size against a condition": r"Let $Z$ be an $m \times d$ matrix, $m < d$. $$ (Z^T Z)^{-1} Z^T Z v = v $$",
}
IN_FORCE = {
    "assumed": f"Assume {ZERO_MEAN}. For the total we get" + ITS_USE,
    "in passing, and used at once": f"A calibrated sensor has {ZERO_MEAN}. We get" + ITS_USE,
    "mentioned, and drawn on": f"The noise obeys {ZERO_MEAN}. Therefore" + ITS_USE,
    "a total in passing": r"For our data, $\sum_{i=1}^n t_i = 12$. It is small. So $$ S = \sum_{i=1}^n 2t_i = 24 $$",
    "in apposition": f"The noise is centred, {ZERO_MEAN}. It is small. For the total we get" + ITS_USE,
    "a negation in another clause": f"There is no bias, so {ZERO_MEAN}. Then" + ITS_USE,
    "a bound that agrees": rf"Assume {ZERO_MEAN} and $E[V] \le 1$. Then" + ITS_USE,
    "a zero that is set": "Let $k = 0$. Then" + ZERO_USED,
    "a mentioned zero in arithmetic": "The offset is $k = 0$ and the gain is $a = 3$. So $$ z = 2a + k = 6 $$",
    "list of assumptions": f"1. Assume {ZERO_MEAN}.\n2. Assume $c > 0$.\n\nWe have" + ITS_USE,
    "within its remark": f"**Remark.** Suppose {ZERO_MEAN}. Then" + ITS_USE,
    "throughout": f"**Remark.** We assume {ZERO_MEAN} throughout.\n\nWe have" + ITS_USE,
    "subsection": f"## One\nSuppose {ZERO_MEAN}. Then {ITS_USE}\n### Two\nWe have" + ITS_USE,
    "section that sets the scene": f"## The model\nSuppose {ZERO_MEAN}. Then {ITS_USE}\n## Two\nWe have" + ITS_USE,
    "described further": "Let $V \\sim \\mathrm{Poisson}(m)$.\n\nHere $V$ is the number that we see. Then" + LAW_USED,
    "a plain law": "Let $V$ be a Poisson variable with parameter $m$. Then" + LAW_USED,
    "plain independence": "Let $U$ and $V$ be independent. Then" + INDEPENDENCE_USED,
    "a name from the theorem before": (
        "**Lemma 1.** Put $k = 2t$.\n\n**Proof.** Trivial.\n\n**Lemma 2.** So it stays.\n\n"
        "**Proof.** We have $$ (k + t)^2 - t^2 = k^2 + 2kt = 8t^2 $$"
    ),
    "the newer value": f"Assume {ZERO_MEAN}. Now suppose that $E[V] = m$. Then" + LAW_USED,
}


@pytest.mark.parametrize("text", OUT_OF_FORCE.values(), ids=OUT_OF_FORCE)
def test_a_premise_that_is_out_of_force_proves_nothing(text):
    assert last_verdict(text) in ("unchecked", "refuted")


@pytest.mark.parametrize("text", IN_FORCE.values(), ids=IN_FORCE)
def test_a_premise_in_force_proves(text):
    assert last_verdict(text) == "proved"


@pytest.mark.parametrize(("environment", "verdict"), [("remark", "unchecked"), ("assumption", "proved")])
def test_a_remark_ends_its_premises_and_an_assumption_does_not(environment, verdict):
    text = rf"\begin{{{environment}}} Suppose {ZERO_MEAN}. \end{{{environment}}} We have" + ITS_USE
    assert last_verdict(text, "note.tex") == verdict


@pytest.mark.parametrize(
    ("sound", "slip"),
    [
        ("The rate is $18/6000 = 3$ per 1000 births.", "The rate is $18/6000 = 4$ per 1000 births."),
        ("In percent, the rise is $6/50 = 12$.", "The rise is $6/50 = 12$."),
        ("Die Summe ist $2.500 + 700 = 3.200$.", "The sum is $2.500 + 700 = 3.200$."),
        (r"The slope is $12/4 = 3.0\ (0.4)$.", r"The slope is $12/4 = 80.0\ (0.4)$."),
        (
            r"Let $V \sim \mathrm{Exp}(s)$. $$E[2V] = 2E[V] = 2s$$",
            r"Let $V \sim \mathrm{Exp}(s)$ by rate. $$E[2V] = 2E[V] = 2s$$",
        ),
        ("One reader wrote $(t^3)' = 2t^2$.", "Earlier we wrote $(t^3)' = 2t^2$."),
    ],
)
def test_the_words_excuse_only_what_they_speak_of(sound, slip):
    assert (last_verdict(sound), last_verdict(slip)) == ("unchecked", "refuted")


@pytest.mark.parametrize(("heading", "verdict"), [("\n\n## Lines\n", "unchecked"), ("", "refuted")])
def test_a_distant_definition_refutes_no_plain_algebra(heading, verdict):
    assert last_verdict(rf"Let $k = t^2$. {heading} Then $$ \frac{{d}}{{dt}}(3kt) = 3k $$") == verdict


def test_another_range_is_no_slip():
    assert last_verdict("Suppose $ab > 3$. It then grows. It decays in the range $0 < ab < 3$.") != "refuted"
