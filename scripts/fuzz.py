"""Fuzz for soundness: `python -m scripts.fuzz --steps 100000`, from the project's root.

It generates true derivations in every theory, plants a slip in each, and compares the verdicts of the kernel, of the
evaluator and of the whole checker (on varied LaTeX) with independent floating-point evaluation. The kind
`edges` is random claims that may fail only at zero, at a negative number or on a short range. Every proof is tried at
such points, under just the premises and conditions that it lists.
"""

import contextlib
import gc
import itertools
from random import Random

import click

from tests.properties.campaign import Campaign
from tests.properties.generation import KINDS

EDGES = "edges"
ALL_KINDS = (*KINDS, EDGES)


@click.command(help=__doc__)
@click.option("--steps", default=100_000, show_default=True, help="Stop after this many steps.")
@click.option("--seed", default=0, show_default=True, help="The first seed.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(ALL_KINDS), help="Only these theories.")
@click.option("--documents", default=10, show_default=True, help="Also check one derivation in this many as LaTeX.")
def main(steps: int, seed: int, kinds: tuple[str, ...], documents: int) -> None:
    gc.set_threshold(20_000)  # the caches hold many objects, which frequent collections would keep visiting
    campaign = Campaign()
    with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C ends a run early, with its figures
        for next_seed, kind in zip(itertools.count(seed), itertools.cycle(kinds or ALL_KINDS)):
            if campaign.steps >= steps:
                break
            reported = len(campaign.faults)
            if kind == EDGES:
                campaign.check_near_truths(next_seed)
            else:
                campaign.check(kind, next_seed, as_documents=Random(next_seed).randrange(documents) == 0)
            for fault in campaign.faults[reported:]:
                click.echo(fault, err=True)
    for (judge, truth, verdict), count in sorted(campaign.counts.items(), key=str):
        click.echo(f"{judge:10} {str(truth).lower():9} steps  {verdict:12} {count:7}")
    click.echo(f"{campaign.steps} steps, {len(campaign.faults)} wrong verdicts")
    raise SystemExit(bool(campaign.faults))


if __name__ == "__main__":
    main()
