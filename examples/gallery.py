"""Four other games on the same trees, and a phase diagram:  gallery.py DIRECTORY

Each game is a fixed point of a map built from G, as docs/gallery.md derives. This prints each
threshold, and writes the figures and the certificates to DIRECTORY.
"""

import sys
from pathlib import Path

import kjump

ESCAPE = {"E(x)": "1 - G(1 - G(x) + chi(0))"}
PERCOLATION = {"p": "0.1", "q": "0.05", "f(x)": "G(1 - q - (1 - p - q)*x)", "L(x)": "f(f(x))"}
BINARY_TREE = {"B(x)": "1 - G(1 - x) - x*G'(1 - x)"}
INFLATED = "mix(q: pmf(0: 1), 1 - q: poisson(lambda))"


def extinction() -> list[kjump.Result]:
    return [
        kjump.solve("G'(1) = 1", lambda_=(0, 4)),
        kjump.prove("lfp(G) = 1", lambda_=(0, 1)),
        kjump.prove("lfp(G) < 1", lambda_=(1.0001, 4)),
        kjump.plot("lfp(G)", lambda_=(0, 4)),
    ]


def escape() -> list[kjump.Result]:
    return [
        kjump.solve("E(x) = x and E'(x) = 1", let=ESCAPE, lambda_=(1, 10), over={"x": (0, 1)}),
        kjump.prove("gfp(E) = 0", let=ESCAPE, lambda_=(0, 3.3185)),
        kjump.prove("gfp(E) > 0.85", let=ESCAPE, lambda_=(3.3186, 20)),
        kjump.plot("gfp(E)", let=ESCAPE, lambda_=(1, 6)),
    ]


def percolation() -> list[kjump.Result]:
    turning = "f(x) = x and f'(x) = -1"
    return [
        kjump.solve(turning, let=PERCOLATION, lambda_=(1, 100), over={"x": (0, 1)}),
        kjump.prove("lfp(L) = gfp(L)", let=PERCOLATION, lambda_=(1, 3.8)),
        kjump.prove("lfp(L) < gfp(L)", let=PERCOLATION, lambda_=(4, 50)),
        kjump.plot("lfp(L)", "gfp(L)", let=PERCOLATION, lambda_=(1, 70)),
    ]


def binary_tree() -> list[kjump.Result]:
    return [
        kjump.solve("B(x) = x and B'(x) = 1", let=BINARY_TREE, lambda_=(1, 10), over={"x": (0, 1)}),
        kjump.prove("gfp(B) = 0", let=BINARY_TREE, lambda_=(0, 3.3509)),
        kjump.prove("gfp(B) > 0.53", let=BINARY_TREE, lambda_=(3.351, 20)),
        kjump.plot("gfp(B)", let=BINARY_TREE, lambda_=(1, 6)),
    ]


def window() -> list[kjump.Result]:
    tip = "H_2'(c_2) = 1 and diff(H_2'(c_2), lambda) = 0"
    return [
        kjump.solve(tip, law=INFLATED, over={"q": (0.03, 0.1), "lambda": (3, 10)}),
        kjump.phases(law=INFLATED, over={"q": (0, 0.1), "lambda": (1, 12)}),
    ]


def main(directory: Path) -> None:
    directory.mkdir(exist_ok=True)
    for entry in (extinction, escape, percolation, binary_tree, window):
        name, results = entry.__name__.replace("_", "-"), entry()
        for number, result in enumerate(results, 1):
            if result.certificate:
                result.certificate.save(directory / f"{name}-{number}.json")
            if result.figure:
                result.figure.save(directory / f"{name}.svg")
        places = ", ".join(str(row["at"]["lambda"]) for row in results[0].rows)
        print(f"{name}: lambda = {places} ({', '.join(result.status for result in results)})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
