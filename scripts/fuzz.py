"""Fuzz for soundness: `python -m scripts.fuzz --steps 100000`, from the project's root.

It generates true derivations in every theory, plants a slip in each, and compares the verdicts of the kernel, of the
evaluator and of the whole checker (on varied LaTeX) with independent floating-point evaluation.
"""

import contextlib
import gc
import itertools

import click

from tests.properties.campaign import Campaign
from tests.properties.generation import KINDS


@click.command(help=__doc__)
@click.option("--steps", default=100_000, show_default=True, help="Stop after this many steps.")
@click.option("--seed", default=0, show_default=True, help="The first seed.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(KINDS), help="Only these theories.")
@click.option("--documents", default=10, show_default=True, help="Also check one derivation in this many as LaTeX.")
def main(steps: int, seed: int, kinds: tuple[str, ...], documents: int) -> None:
    gc.set_threshold(20_000)  # the caches hold many objects, which frequent collections would keep visiting
    campaign = Campaign()
    with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C ends a run early, with its figures
        for next_seed, kind in zip(itertools.count(seed), itertools.cycle(kinds or KINDS)):
            if campaign.steps >= steps:
                break
            reported = len(campaign.faults)
            campaign.check(kind, next_seed, as_documents=next_seed % documents == 0)
            for fault in campaign.faults[reported:]:
                click.echo(fault, err=True)
    for (judge, truth, verdict), count in sorted(campaign.counts.items()):
        click.echo(f"{judge:10} {str(truth).lower():5} steps  {verdict:12} {count:7}")
    click.echo(f"{campaign.steps} steps, {len(campaign.faults)} wrong verdicts")
    raise SystemExit(bool(campaign.faults))


if __name__ == "__main__":
    main()
