"""`make bench`: speed, mostly as ratios to peers. With no command, all but `keys` run."""

import os

import click

from tests.bench import kernels, keys, openssl, service, simulation

BENCHES = {
    "kernels": kernels.main,
    "service": service.main,
    "openssl": openssl.main,
    "simulation": simulation.main,
}


@click.group(commands=BENCHES | {"keys": keys.main}, invoke_without_command=True, help=__doc__)
@click.pass_context
def main(context):
    if context.invoked_subcommand:
        return
    cores = os.sched_getaffinity(0)
    for bench in BENCHES.values():
        context.invoke(bench)
        os.sched_setaffinity(0, cores)


if __name__ == "__main__":
    main()
