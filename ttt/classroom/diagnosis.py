"""How a check tells a student what is wrong with their answer."""

from textwrap import indent

import numpy as np

from ttt.core.mcts import TreeNode
from ttt.core.state import State
from ttt.formats.moves import is_pair, square_name
from ttt.games.tictactoe import TicTacToe

MISSING_RETURN = "a `return` is missing, on every path or on this one"
NO_MOVE = (
    f"{MISSING_RETURN}; or no move beat the best score that it started with, as when all of them "
    "lose or are negative. Start from -infinity, not from -1 or 0"
)
MOST_CHARACTERS = 1500  # in the description of one value


class WrongAnswer(Exception):
    """Where an answer fails, what it did, what was expected, and the likely cause.

    `did` goes on from the words "Your function". The `hint` is given only if there is no `cause`.
    """

    def __init__(
        self, where: str, did: str, expected: str = "", cause: str = "", hint: str = ""
    ) -> None:
        lines = [where, "", _sentence("Your function", did)]
        if expected:
            lines.append(_sentence("What is right:", expected))
        if cause:
            lines.append(_sentence("Likely cause:", cause))
        elif hint:
            lines.append(_sentence("Remember:", hint))
        super().__init__("\n".join(lines).strip())


class NotWrittenYet(Exception):
    """The answer is still the stub that came with the sheet."""


def _sentence(opening: str, text: str) -> str:
    full_stop = "" if text.endswith("?") else "."
    return f"{opening} {text}{full_stop}"


def cause_if_none(answer: object) -> str:
    """The likely cause if the answer is None, and otherwise no cause."""
    return MISSING_RETURN if answer is None else ""


def describe(value: object) -> str:
    """A value as a student should see it: numbers are rounded, and boards and trees are drawn."""
    if isinstance(value, float):
        return f"{value + 0.0:.6g}"  # adding 0.0 turns -0.0 into 0.0
    if isinstance(value, set):
        return repr(sorted(value, key=repr))
    if isinstance(value, list) and value and all(isinstance(item, float) for item in value):
        numbers = ", ".join(describe(item) for item in value)
        return f"[{numbers}]"
    if isinstance(value, TicTacToe) and (value.reverse or value.k != value.size):
        outcome = "loses" if value.reverse else "wins"
        return f"{value}\n({value.k} in a row {outcome})"
    if isinstance(value, TreeNode):
        return _describe_tree(value)
    if isinstance(value, tuple) and is_pair(value):
        row, col = value
        return f"({int(row)}, {int(col)}), which is {square_name(value)}"

    text = str(value) if isinstance(value, State | np.ndarray) else repr(value)
    if len(text) < MOST_CHARACTERS:
        return text
    return f"{text[:MOST_CHARACTERS]} ..."


def _describe_tree(node: TreeNode) -> str:
    lines = [f"{node.visits} visits"]
    for move, child in node.children.items():
        lines.append(indent(f"{move}: {_describe_tree(child)}", "    "))
    return "\n".join(lines)
