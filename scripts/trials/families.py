"""Random families of laws in one parameter t."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal
from random import Random


@dataclass(frozen=True)
class Family:
    text: str
    # Whether t lies in (0, 1), and not in (0, ∞).
    is_bounded: bool = True
    # A large mean is made up for by a small parameter, to keep χ(0) within the oracle's reach.
    scale: int = 1

    def parameter(self, rng: Random) -> Decimal:
        """Ordinary three times in four, and otherwise extreme."""
        t = Decimal(rng.randint(1, 999)) / 1000
        if rng.random() < 0.75:
            return (t if self.is_bounded else 8 * t) / self.scale
        tiny = t.scaleb(-rng.choice([1, 2, 3, 5, 8, 12, 20, 40]))
        large = 1 - tiny if self.is_bounded else t * rng.choice([30, 100, 900])
        return rng.choice([tiny, large]) / self.scale


def poisson(rng: Random) -> Family:
    return Family("poisson(t)", is_bounded=False)


def binomial(rng: Random) -> Family:
    n = rng.choice([1, 2, 3, 4, 5, 7, 12, 30, 1000, 10**6])
    return Family(f"binomial({n}, t)", scale=n // 10 if n > 30 else 1)


def geometric(rng: Random) -> Family:
    return Family("geometric(t)")


def negative_binomial(rng: Random) -> Family:
    r = rng.choice(["0.01", "0.5", "1.5", "2", "3", "7.25", "20"])
    return Family(f"negbinomial({r}, t)")


def binary(rng: Random) -> Family:
    return Family("binary(t)")


def pmf(rng: Random) -> Family:
    children = rng.sample([1, 1, 2, 2, 3, 4, 5, 7, 10, 20, 50, 1000], rng.randint(1, 4))
    weights = {n: rng.choice([1, 2, 3, 5, 17, 100]) for n in sorted(children)}
    total = sum(weights.values())
    rest = ", ".join(f"{n}: t*{w}/{total}" for n, w in weights.items())
    return Family(f"pmf(0: 1-t, {rest})")


def mix(rng: Random) -> Family:
    moving, fixed = (rng.choice(MAKERS[:6])(rng) for _ in range(2))
    w, at = rng.choice(["0.001", "0.1", "0.5", "0.9"]), f"{fixed.parameter(rng):f}"
    part = substitute(fixed.text, "t", at)
    return Family(f"mix({w}: {part}, 1-{w}: {moving.text})", moving.is_bounded, moving.scale)


def pgf(rng: Random) -> Family:
    return rng.choice(
        [
            Family("pgf(exp(t*(s^2-1)))", is_bounded=False),
            Family("pgf(exp(t*(exp(s-1)-1)))", is_bounded=False),
            Family("pgf(1/(1+t*(1-s))^2)", is_bounded=False),
            Family("pgf((1-t+t*s^3)^2)"),
            Family("pgf(1-t+t*log(1-s/2)/log(1/2))"),
            # Its mean is infinite.
            Family("pgf(1-t*sqrt(1-s))"),
        ]
    )


MAKERS = [poisson, binomial, geometric, negative_binomial, binary, pmf, mix, pgf]


def random_family(rng: Random) -> Family:
    return rng.choice([poisson, *MAKERS])(rng)


def substitute(text: str, name: str, value: str) -> str:
    return re.sub(rf"\b{name}\b", value, text)
