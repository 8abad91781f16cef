"""Proves thresholds for many laws on a Dask cluster:  many_laws.py [SCHEDULER]

Without the address of a scheduler, it starts two workers on this machine.
"""

import sys

from distributed import Client

import kjump

LAWS = [f"binomial({n}, p)" for n in range(3, 13)] + ["poisson(lambda)", "binomial(0, p)"]


def prove(law: str) -> kjump.Result:
    # Dask gives each task one core.
    return kjump.critical(law=law, k=2, digits=12, threads=1, timeout=600)


def report(client: Client) -> None:
    for law, future in zip(LAWS, client.map(prove, LAWS), strict=True):
        try:
            result: kjump.Result = future.result()
        except kjump.Error as error:
            print(f"{law}: {error}")
            continue
        # The certificate has come back with the rows, and is checked on this machine.
        check = result.certificate.verify().status if result.certificate else "none"
        places = [f"{name} = {at}" for row in result.rows for name, at in row["at"].items()]
        print(f"{law}: {', '.join(places)} ({result.status}, certificate {check})")


if __name__ == "__main__":
    local = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with Client(sys.argv[1]) if sys.argv[1:] else Client(**local) as client:
        report(client)
