"""The gallery runs, and its maps give what play by the rules gives on random trees."""

import math
import random
import runpy
from pathlib import Path

import pytest

import kjump

GALLERY = Path(__file__).parents[2] / "examples/gallery.py"
MAPS = runpy.run_path(str(GALLERY))
TREES = 6000


class Trees:
    """A tree grows only where a rule looks, and no rule looks at a vertex twice."""

    def __init__(self, weights):
        self.weights, self.random = weights, random.Random(1)

    def children(self):
        return range(self.random.choices(list(self.weights), list(self.weights.values()))[0])

    def dies(self, depth):
        return depth > 0 and all(self.dies(depth - 1) for _ in self.children())

    def escapes(self, rounds):
        """The escaper moves first, and wins if nobody is stuck for so many rounds."""
        return rounds == 0 or any(self.is_not_stopped(rounds) for _ in self.children())

    def is_not_stopped(self, rounds):
        moves = self.children()
        return len(moves) > 0 and all(self.escapes(rounds - 1) for _ in moves)

    def edge(self):
        return self.random.choices(["trap", "target", "open"], [0.1, 0.05, 0.85])[0]

    def loses(self, moves):
        """A move along a trap loses, and one along a target wins."""
        edges = (self.edge() for _ in self.children())
        return moves > 0 and all(e == "trap" or e == "open" and self.wins(moves - 1) for e in edges)

    def wins(self, moves):
        edges = (self.edge() for _ in self.children())
        return moves > 0 and any(
            e == "target" or e == "open" and self.loses(moves - 1) for e in edges
        )

    def holds_binary_tree(self, depth):
        found = (True for _ in self.children() if self.holds_binary_tree(depth - 1))
        return depth == 0 or next(found, False) and next(found, False)


# A short horizon is a few rounds of the map, and a long one is close to its fixed point.
@pytest.mark.parametrize(
    ("rule", "horizon", "weights", "text", "let"),
    [
        ("dies", 2, {0: 1, 1: 1, 3: 2}, "G(G(0))", None),
        ("dies", 12, {0: 1, 1: 1, 3: 2}, "lfp(G)", None),
        ("escapes", 2, {0: 2, 1: 2, 3: 3}, "E(E(1))", "ESCAPE"),
        ("escapes", 3, {0: 3, 1: 5, 4: 72}, "gfp(E)", "ESCAPE"),
        ("escapes", 12, {0: 2, 1: 2, 3: 3}, "gfp(E)", "ESCAPE"),
        ("loses", 2, {0: 1, 2: 2, 5: 3}, "L(0)", "PERCOLATION"),
        ("loses", 4, {0: 1, 9: 19}, "lfp(L)", "PERCOLATION"),
        ("wins", 4, {0: 1, 9: 19}, "1 - gfp(L)", "PERCOLATION"),
        ("holds_binary_tree", 2, {0: 1, 2: 2, 3: 3}, "B(B(1))", "BINARY_TREE"),
        ("holds_binary_tree", 4, {0: 1, 1: 1, 8: 6}, "gfp(B)", "BINARY_TREE"),
    ],
)
def test_a_map_agrees_with_play_by_the_rules(rule, horizon, weights, text, let):
    play = getattr(Trees(weights), rule)
    share = sum(bool(play(horizon)) for _ in range(TREES)) / TREES
    value = float(kjump.eval(text, law=weights, let=MAPS.get(let)).rows[0]["values"][text])
    assert abs(share - value) <= 4 * math.sqrt(value * (1 - value) / TREES) + 0.002


def test_the_gallery_proves_its_thresholds(python, cli):
    lines = python(GALLERY, "out").splitlines()
    assert [line.partition(":")[0] for line in lines] == [
        "extinction",
        "escape",
        "percolation",
        "binary-tree",
        "window",
    ]
    assert all("(certified, proved, proved, certified)" in line for line in lines[:4])
    assert lines[4].endswith("(certified, certified)")
    # The closed form of the percolation game.
    for place in lines[2].partition("= ")[2].partition(" (")[0].split(", "):
        assert 0.85 * float(place) * math.exp(-0.05 * float(place)) == pytest.approx(math.e, 1e-12)
    assert len(list(Path("out").glob("*.svg"))) == 5
    # A whole diagram takes long on MPFR, and the tests of certificates have smaller ones.
    proofs = [path for path in Path("out").glob("*.json") if path.name != "window-2.json"]
    assert len(proofs) == 13 and cli("verify", *proofs).returncode == 0


def test_definitions_come_as_a_text_a_list_or_a_dict():
    forms = ["f(x) = x/2 + 0.1", ["a = 0.1", "f(x) = x/2 + a"], {"a": 0.1, "f(x)": "x/2 + a"}]
    for let in forms:
        frame = kjump.eval("y", let=let, at={"y": "lfp(f)"}).to_pandas()
        assert frame.values.tolist() == [[0.2, 0.2]]
    with pytest.raises(kjump.Error, match="defined by itself") as error:
        kjump.eval("f(1)", let="f(x) = f(x)")
    assert error.value.span is not None


def test_one_diagram_has_a_figure():
    square = {"law": "poisson(a + b)", "over": {"a": (0, 1), "b": (2, 4)}, "resolution": 4}
    diagram = kjump.phases(**square, output="diagram.pdf", certificate="diagram.json")
    assert diagram.figure.to_bytes("pdf") == Path("diagram.pdf").read_bytes()
    assert kjump.verify(Path("diagram.json")).status == "proved"
    assert kjump.phases(**square, k=[1, 2]).figure is None
    with pytest.raises(kjump.Error, match="one diagram"):
        kjump.phases(**square, k=[1, 2], output="diagram.pdf")
