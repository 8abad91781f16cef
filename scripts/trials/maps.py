"""Draws definitions and fixed points, for `eval` at a point and for `prove` on a range."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from flint import ctx
from oracle.definitions import Definitions
from oracle.quantities import Gap
from oracle.values import Blurred

from .promises import faults
from .questions import BITS, DIGITS, draw_claim
from .regions import Region
from .runs import UNCHECKED, Finding, Kjump
from .scenes import Scene
from .texts import Variable

# Each factor, with all its real zeros.
FACTORS = {
    "(x - A)": ["A"],
    "(x - V)": ["V"],
    "(x + V - 1)": ["1 - V"],
    "(x - V)^2": ["V"],
    "(x - A)^2": ["A"],
    "(x - A)*(x - A - 1e-20)": ["A", "A + 1e-20"],
    "((x - A)^2 - W^2)": ["A - W", "A + W"],
    "((x - A)^2 + W^2)": [],
    "abs(x - A)": ["A"],
    "(exp(x) - exp(V))": ["V"],
    "x": ["0"],
    "(x - 1)": ["1"],
    "(1 - x)^2": ["1"],
    "(x + W)": ["-W"],
    "(x - W)": ["W"],
    "(x - 1 - W)": ["1 + W"],
    "(x - 1 + W)": ["1 - W"],
    "(1/(x - 100/307))": [],
}
# Ways to define f(x) as x + R. A parameter `t` must not reach the t in R.
SPELLINGS = [
    ["f(x) = x + R"],
    ["f(x) = x - 5*R"],
    ["r(x) = R", "f(z) = z + r(z)/3"],
    ["r(x) = R", "s(t, x) = x - t", "f(x) = s(r(x), x)"],
    ["r(x) = R", "s(t, x) = diff(t*x, t)", "f(x) = x + s(x, r(x))"],
    ["r(x) = R", "s(x) = x^2/2", "f(x) = s'(x) + r(x)"],
]
OF_A_BUILT_MAP = ["lfp(f)", "gfp(f)"] * 3 + ["(gfp(f) - lfp(f))", "diff(t*lfp(f), t)", "f(gfp(f))"]
GAME_MAPS = [
    "E(x) = 1 - G(1 - G(x) + chi(0))",
    "B(x) = 1 - G(1 - x) - x*G'(1 - x)",
    "q = A/4",
    "p = A/4",
    "f(x) = G(1 - q - (1 - p - q)*x)",
    "ff(x) = f(f(x))",
]
OF_A_GAME_MAP = ["lfp(G)", "gfp(G)", "gfp(H_K)", "gfp(E)", "gfp(E)", "lfp(E)", "gfp(B)", "gfp(B)"]
OF_A_GAME_MAP += ["lfp(f)", "lfp(ff)", "gfp(ff)", "ff'(lfp(f))", "G'(lfp(G))", "diff(ff(q), t)"]
CALLED = ["C = A*t", "u(x) = exp(-x*C) + x^3", "v(x, y) = x*u(y) - y^2", "d(t) = t^2/(1 + t^2)"]
CALLED += ["w(x, y) = diff(v(x, y)*x, y)", "z(x) = diff(x*u(x), t)"]
CALLS = ["u'(t)", "u''(C)", "v(u(t), t)", "v(C, d(1 - t))", "w(t, t)", "w(d(t), u'(C))", "z(t)"]
CALLS += ["d'''(2*t)", "d'(d'(t))", "diff(v(t, d(t)), t)", "z(z(t))"]


def try_map(kjump: Kjump, rng: Random) -> Iterator[Finding]:
    scene = Scene(kjump, rng, k=rng.choice([1, 2]), misere=rng.random() < 0.25)
    with ctx.workprec(BITS):
        rng.choices([built_map, game_map, calls], [3, 3, 1])[0](scene)
        scene.oracle.definitions = Definitions(scene.lets)
        findings = [try_value(scene)] if rng.random() < 0.5 else list(draw_claim(scene))
    yield from findings


def built_map(scene: Scene) -> None:
    rng, factors = scene.rng, []
    # A fixed point enters or leaves [0, 1] only where t is 0 or 1.
    t = Variable("t", rng, (-20, 120), ["0", "1"])
    solutions = scene.oracle.solutions["f"] = []
    for factor, zeros in rng.sample(list(FACTORS.items()), rng.randint(1, 3)):
        text, *places = t.fill(";".join([factor, *zeros]), ["A"] * ("A" in factor)).split(";")
        factors.append(text)
        solutions += places
    scene.lets = [text.replace("R", "*".join(factors)) for text in rng.choice(SPELLINGS)]
    scene.variables, scene.terms = [t], [rng.choice(OF_A_BUILT_MAP) + " + t/8"]


def game_map(scene: Scene) -> None:
    scene.variables, share = [scene.family()], Variable("", scene.rng, (1, 99))
    scene.lets = [share.fill(text, []) for text in GAME_MAPS]
    scene.terms = [scene.rng.choice(OF_A_GAME_MAP).replace("H_K", scene.spell("H_K"))]


def calls(scene: Scene) -> None:
    t = Variable("t", scene.rng, (-100, 100), ["0"])
    scene.lets = [t.fill(text, []) for text in CALLED]
    scene.variables, scene.terms = [t], [scene.rng.choice(CALLS)]


def try_value(scene: Scene) -> Finding:
    [text], digits = scene.terms, scene.rng.choice(DIGITS)
    scene.fixed["t"] = scene.variables[0].place()
    point = scene.point()
    options = scene.options(Region(scene.oracle, point, []))
    run = scene.kjump.run("eval", text, *options, "--digits", str(digits), seconds=2)
    numbers, truth = [row["values"][text] for row in run.rows], scene.oracle.answer(text, point)
    if truth is Gap.UNKNOWN and run.status != "crash":
        return UNCHECKED, run.line
    if isinstance(truth, Gap):
        has_value = any(number and number["value"] for number in numbers)
        return run.finding([f"a value, but {truth.value}"] * has_value, may_refuse=True)
    try:
        return run.finding([fault for number in numbers for fault in faults(number, truth, digits)])
    except Blurred:
        return UNCHECKED, run.line
