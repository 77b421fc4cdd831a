"""Checks of the parts of training: inputs, losses, splits, exploration and targets."""

from collections import Counter
from typing import Any

import numpy as np

from ttt.classroom.attempt import NOTHING, Attempt, Wrong, compare, exercise, shown
from ttt.classroom.puzzles import grow, positions, puzzle, random_line, true_value, views
from ttt.games.tictactoe import TicTacToe


@exercise("state")
def one_hot(attempt: Attempt) -> None:
    def right(state: Any, bug: str = "") -> Any:
        rows = np.eye(3)[(state.board.T if bug == "columns" else state.board).ravel()]
        return {"shape": rows, "planes": rows.T.ravel()}.get(bug, rows.ravel())

    states = positions(TicTacToe(), attempt.dice, 12)[::-1]
    states += positions(TicTacToe(4), attempt.dice, 4)
    mistakes = {
        "shape": "the result must be one flat list, not a row for each square",
        "planes": "each square's three inputs must stand together",
        "columns": "the squares go row by row",
    }
    compare(attempt, [(s,) for s in states], right, mistakes, "the order is empty, X, O")


def _numbers(attempt: Attempt) -> Any:
    return np.random.default_rng(attempt.dice.getrandbits(32))


@exercise("chances", "labels")
def cross_entropy(attempt: Attempt) -> None:
    def right(chances: Any, labels: Any, bug: str = "") -> float:
        given = chances[np.arange(len(labels)), chances.argmax(axis=1) if bug == "top" else labels]
        losses = -np.log(given) / {"base 2": np.log(2), "sign": -1}.get(bug, 1)
        return float(losses.sum() if bug == "sum" else losses.mean())

    dice = _numbers(attempt)
    cases = [(dice.dirichlet([3, 3, 3], n).round(3), dice.integers(0, 3, n)) for n in (1, 2, 3, 9)]
    mistakes = {
        "sum": "it adds the losses up, and does not average them",
        "sign": "the minus sign is missing",
        "base 2": "it takes logarithms to base 2, and not natural ones",
        "top": "it uses the chance of the likeliest result, and not of the one that happened",
    }
    compare(attempt, cases, right, mistakes, "average -log(chances[i][labels[i]])")


@exercise("layers", "x")
def forward(attempt: Attempt) -> None:
    def right(layers: Any, x: Any, bug: str = "") -> Any:
        for number, (weights, biases) in enumerate(layers, 1):
            x = x @ weights + biases * (bug != "biases")
            if (number < len(layers) and bug != "linear") or bug == "last":
                x = np.maximum(x, 0)
        return x if bug == "softmax" else np.exp(x) / np.exp(x).sum()

    dice, cases = _numbers(attempt), []
    for widths in [(2, 3), (2, 2, 3), (3, 4, 3), (9, 6, 5, 3), (9, 6, 5, 3)]:
        shapes = zip(widths, widths[1:])
        layers = [(dice.normal(size=s).round(1), dice.normal(size=s[1]).round(1)) for s in shapes]
        cases.append((layers, dice.integers(1, 3, widths[0]).astype(float)))
    mistakes = {
        "biases": "the biases are left out",
        "linear": "the hidden layers have no ReLU",
        "last": "the last layer has a softmax and no ReLU",
        "softmax": "the softmax is missing",
    }
    compare(attempt, cases, right, mistakes, "each layer is x @ weights + biases")


@exercise("states")
def split(attempt: Attempt) -> None:
    def shape(state: Any) -> bytes:
        return min(views(state.board))

    states = [state for _ in range(150) for state in random_line(TicTacToe(), attempt.dice)[2:]]
    answer, where = attempt(states), f"Given the {len(states)} positions of 150 games:"
    try:
        training, test = map(list, answer)
        whole = Counter(training + test) == Counter(states)
    except (TypeError, ValueError):
        cause = NOTHING if answer is None else ""
        raise Wrong(where, f"returned {shown(answer):.80}", "two lists of states", cause) from None
    if not whole:
        raise Wrong(where, "lost or added some", "each belongs in one list, repeats included")
    for key, what in (lambda state: state, "the same position"), (shape, "a turn or mirror image"):
        taught = set(map(key, training))
        if leaks := [state for state in test if key(state) in taught]:
            leak = max(leaks, key=lambda state: len(state.moves()))
            cause = f"{what} is on both sides of the split; assign whole shapes, not positions"
            raise Wrong(f"{where}\n{leak}", "tests on this, and trains on it too", cause=cause)
    if not 0.08 <= len(test) / len(states) <= 0.4:
        raise Wrong(where, f"kept {len(test) / len(states):.0%} for the test", "about a fifth")


@exercise("scores", "epsilon")
def epsilon_greedy(attempt: Attempt) -> None:
    for scores, epsilon in [
        ({"a": -0.5, "b": -0.2}, 0.0),
        ({"a": 0.1, "b": 0.7, "c": 0.3}, 0.3),
        ({"a": 0.9, "b": 0.1}, 1.0),
    ]:
        counts = Counter(repr(attempt(scores, epsilon)) for _ in range(3000))
        best = max(scores, key=scores.__getitem__)
        share, right = counts[repr(best)] / 3000, 1 - epsilon + epsilon / len(scores)
        if strange := set(counts) - set(map(repr, scores)):
            raise Wrong(attempt.where(), f"returned {strange.pop()}", "one of the moves")
        if abs(share - right) > 0.045:
            cause = "explore with chance epsilon, and otherwise take the highest score"
            if epsilon and abs(share - (1 - epsilon)) < 0.045:
                cause = "a random move is drawn from all the moves, the best one included"
            did = f"chose {best!r} {share:.0%} of the time"
            raise Wrong(attempt.where(), did, f"about {right:.0%}", cause)


@exercise("values", "result", "decay")
def td_lambda(attempt: Attempt) -> None:
    def right(values: Any, result: float, decay: float, bug: str = "") -> list[float]:
        side, decay = 1 if bug == "sign" else -1, 1 - decay if bug == "decay" else decay
        labels = [float(result)]
        for value in values[:0:-1]:
            labels.append(side * ((1 - decay) * value + decay * labels[-1]))
        return labels if bug == "order" else labels[::-1]

    dice = attempt.dice
    cases = [
        ([dice.randint(-9, 9) / 10 for _ in range(n)], dice.choice([-1, 1]), decay)
        for n in (1, 2, 3, 6)
        for decay in (1.0, 0.0, 0.7)
    ]
    mistakes = {
        "sign": "the sign must flip at each ply, since the next position is the opponent's",
        "decay": "decay and 1 - decay have changed places",
        "order": "the labels are in reverse order",
    }
    compare(attempt, cases, right, mistakes, "work backwards from the last label, `result`")


@exercise("start", "games")
def learn_values(attempt: Attempt) -> None:
    for depth in (1, 2, 2, 3, 3, 3, 3, 4, 4):
        start = puzzle(grow(attempt.dice, depth, ends=0.1, wide=[2]), attempt.dice)
        table = attempt(start, 1500)
        if not hasattr(table, "get"):
            cause = NOTHING if table is None else ""
            raise Wrong(attempt.where(), f"returned {shown(table):.80}", "a dict", cause)
        for state in [start, *(s for move in start.moves() if not (s := start.play(move)).over)]:
            if state not in table or abs(table[state] - true_value(state)) > 0.25:
                cause = (
                    "either its games do not explore, or it does not store the best move's value"
                )
                if state not in table:
                    cause = "its games never came here; they must explore"
                did = f"gives this position {shown(table.get(state))} after 1,500 games"
                raise Wrong(str(state), did, f"{true_value(state)}, for the player to move", cause)
