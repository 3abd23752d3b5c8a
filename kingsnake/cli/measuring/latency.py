"""`python -m bench.latency`."""

import statistics

import click

from bench.measure.latency import time_probing, time_responses


@click.command("latency", hidden=True)
@click.argument("syzygy_folders", nargs=-1)
def command(syzygy_folders: tuple[str, ...]) -> None:
    """Time how promptly Kingsnake starts, stops and probes."""
    for what, seconds in time_responses():
        median, worst = 1000 * statistics.median(seconds), 1000 * max(seconds)
        print(f"{what}: median {median:.1f} ms, worst {worst:.1f} ms, of {len(seconds)}")
    for folder in syzygy_folders:
        own, other = (1e6 * seconds for seconds in time_probing(folder))
        print(f"probe: median {own:.1f} us; python-chess {other:.0f} us, {other / own:.0f} times")
