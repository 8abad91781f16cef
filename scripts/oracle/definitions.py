"""The functions and constants that `--let` defines."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from .syntax import Tree, parse


def replaced(tree: Tree, names: Mapping[str, Tree]) -> Tree:
    return names.get(tree.head) or Tree(tree.head, tuple(replaced(p, names) for p in tree.parts))


class Definitions(dict[str, Tree]):
    """The value of each name. Its parameters are `#0`, `#1` and so on, which hide no variable."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        for text in texts:
            head, value = parse(text).parts
            self[head.head] = replaced(value, {p.head: slot(i) for i, p in enumerate(head.parts)})

    def written_out(self, tree: Tree) -> Tree:
        """A tree without defined names, to inspect and to compare. It is not for evaluation."""
        name, parts = tree.head.rstrip("'"), tuple(map(self.written_out, tree.parts))
        if name not in self:
            return Tree(tree.head, parts)
        # With primes or in a fixed point, a function keeps a parameter that no caller can reach.
        is_call = name == tree.head and parts
        arguments = {slot(i).head: p for i, p in enumerate(parts if is_call else [Tree("#")])}
        value = replaced(self.written_out(self[name]), arguments)
        return value if name == tree.head else Tree(tree.head.removeprefix(name), (value, *parts))


def slot(index: int) -> Tree:
    return Tree(f"#{index}")
